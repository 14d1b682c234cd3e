"""`help()` is enough to call a public function, class or method."""

import enum
import functools
import inspect
import re

import pytest

import pirjax
from pirjax.frontend.docstrings import args_from

NAMESPACES = [
    *("vision", "vision.datasets", "vision.models", "vision.transforms"),
    "amp",
    *("distribution", "sparse", "incubate.autograd"),
    *("callbacks", "dataset.common", "metric", "profiler", "utils.download"),
    *("", "autograd", "device", "device.cuda", "dispatch", "display", "fft", "framework"),
    *("geometric", "inference", "io", "jit", "linalg", "nn", "nn.functional", "nn.init"),
    *("nn.initializer", "nn.utils", "ops", "optimizer", "optimizer.lr", "pir", "regularizer"),
    *("signal", "static", "static.nn", "symbolic", "testing", "utils", "vision.ops"),
    *("distributed", "distributed.fleet", "distributed.fleet.utils.hybrid_parallel_util"),
    *("distributed.stream", "distributed.fleet.meta_parallel", "text"),
    *("incubate.nn", "incubate.nn.functional", "nn.functional.flash_attention"),
]
CLASSES = [
    *("Tensor", "inference.Config", "inference.Predictor", "jit.CompiledProgram", "nn.Layer"),
    *("optimizer.Optimizer", "static.Executor", "static.Program", "Model", "profiler.Profiler"),
]
"""Those whose methods users call most."""
NOT_CALLED = (enum.Enum, Exception, pirjax.ops.OpDef)
"""Users get these from pirjax, and do not construct them."""
NOT_COUNTED = {"self", "cls", "name"}
"""Paddle's `name` labels the result in a static program, wherever it appears."""


def several_parameters(owner):
    """The public callables of a module or a class that take several arguments, with their names."""
    for name in getattr(owner, "__all__", dir(owner)):
        item = None if name.startswith("_") else getattr(owner, name)
        is_ours = callable(item) and getattr(item, "__module__", "").startswith("pirjax")
        if is_ours and not (inspect.isclass(item) and issubclass(item, NOT_CALLED)):
            try:
                parameters = inspect.signature(item).parameters.keys() - NOT_COUNTED
            except ValueError:  # It has a built-in constructor.
                continue
            if len(parameters) > 1:
                yield name, item, parameters


def explained(item):
    section = re.search(r"^Args:\n((?:    .*\n)+)", (inspect.getdoc(item) or "") + "\n", re.M)
    return set(re.findall(r"^    \**(\w+): +\S", section[1], re.M)) if section else set()


@pytest.mark.parametrize("path", NAMESPACES + CLASSES)
def test_each_argument_is_explained(path):
    owner = functools.reduce(getattr, filter(None, path.split(".")), pirjax)
    wrong = {
        name: sorted(differing)
        for name, item, parameters in several_parameters(owner)
        if (differing := parameters ^ (explained(item) - NOT_COUNTED))
    }
    assert not wrong


def test_a_family_shares_its_entries():
    def first(x, axis, unused):
        """One.

        Args:
            x: A tensor,
                of any shape.
            axis: An axis.
            unused: Nothing.
        """

    @args_from(first, "Args:\n    more: Others.\n    x: Too late.")
    def second(axis, *more, x):
        """Two.

        Args:
            axis: Its own.

        Returns:
            None.
        """

    assert second.__doc__ == (
        "Two.\n\nArgs:\n    axis: Its own.\n    more: Others.\n    x: A tensor,\n"
        "        of any shape.\n\nReturns:\n    None."
    )
