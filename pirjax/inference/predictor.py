"""The predictor, which runs a saved model through named input and output handles."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

from pirjax import frontend
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Builder
from pirjax.compiler.ops.program import LENGTHS_OF, lengths_name
from pirjax.compiler.passes import for_test
from pirjax.errors import ArgumentError
from pirjax.frontend.calls.calling import Shapes
from pirjax.frontend.calls.saved import Runner, read_program
from pirjax.inference.config import Config
from pirjax.inference.handle import Tensor
from pirjax.runtime import find_device
from pirjax.runtime.progress import ReportsCompilations


class Predictor(ReportsCompilations):
    """Runs a model for one thread. Give each other thread a `clone`."""

    def __init__(self, config: Config) -> None:
        self._device = find_device(config.device())
        program = for_test(read_program(config.model(), self._device, config.cache_dir))
        inputs = program.ops_with("input")
        self._feeds = [(op.result(0), op.attributes.get(LENGTHS_OF)) for op in inputs]
        """Each input and, if it stands for LoD, the name of the input that has that LoD."""
        self._fetches = [(op.label or "", op.reads()[0]) for op in program.ops_with("output")]
        self._with_lod = [n for n, _ in self._fetches if lengths_name(n) in program.aliases]
        builder = Builder(program.global_block())
        for column, name in enumerate(map(lengths_name, self._with_lod), len(self._fetches)):
            attributes: dict[str, Any] = {"output_name": name, "col": column}
            builder.create("builtin.shadow_output", [program.aliases[name]], attributes)
        options = {"precision": config.precision(), "cache_dir": config.cache_dir}
        self._runner = Runner(program, config.buckets, device=self._device, **options)
        self.compile_log = self._runner.compile_log
        self._runner.compiled()  # An op that is missing shows now, not at the first run.
        self._make_handles()

    def _make_handles(self) -> None:
        def handle(name: str, value: Value) -> Tensor:
            return Tensor(name, value.shape, value.dtype, self._device)

        self._inputs = [handle(value.name, value) for value, owner in self._feeds if not owner]
        self._outputs = [handle(name, value) for name, value in self._fetches]

    def get_input_names(self) -> list[str]:
        return [handle.name for handle in self._inputs]

    def get_output_names(self) -> list[str]:
        return [handle.name for handle in self._outputs]

    def get_input_handle(self, name: str) -> Tensor:
        return _named(self._inputs, name, "input")

    def get_output_handle(self, name: str) -> Tensor:
        return _named(self._outputs, name, "output")

    def run(self, inputs: Sequence[Any] | None = None) -> Any:
        """Run on the input handles' values or, given a list of inputs, return the outputs."""
        names = self.get_input_names()
        given = [handle.require() for handle in self._inputs] if inputs is None else inputs
        is_list = isinstance(given, (list, tuple))
        if not is_list or len(given) != len(names):
            count = f"{len(given)} inputs were" if is_list else "no list was"
            raise ArgumentError(f"{count} given, but the model takes {', '.join(names)}")
        by_name = dict(zip(names, given))
        arguments = [
            self.get_input_handle(owner).lengths() if owner else by_name[value.name]
            for value, owner in self._feeds
        ]
        with frontend.EAGER, frontend.grad_mode(False):
            results = self._runner.run(arguments)
        outputs, lengths = results[: len(self._outputs)], results[len(self._outputs) :]
        for handle, output in zip(self._outputs, outputs):
            handle.value = output
        for name, rows in zip(self._with_lod, lengths):
            self.get_output_handle(name).set_lengths(rows.tolist())
        return True if inputs is None else outputs

    def warm_up(self, *shapes: Shapes) -> None:
        """Compile ahead for these input shapes. Paddle has no such method."""
        self._runner.warm_up(*shapes)

    # Names that older deployment code uses.
    get_input_tensor, get_output_tensor, zero_copy_run = get_input_handle, get_output_handle, run

    def clone(self, stream: Any = None) -> Predictor:
        """A predictor with handles of its own, which shares the weights and compiled code."""
        predictor = copy.copy(self)
        predictor._make_handles()
        return predictor

    def clear_intermediate_tensor(self) -> None:
        """Nothing is kept between runs but the weights and the handles' values."""

    def try_shrink_memory(self) -> int:
        """The bytes that were freed: 0, since a run frees its own memory."""
        return 0


class PredictorPool:
    """Clones of one predictor, one for each thread.

    Args:
        config: The model and its settings. It is loaded and compiled once for the whole pool.
        size: The number of predictors, at least 1.
    """

    def __init__(self, config: Config, size: int = 1) -> None:
        if size < 1:
            raise ArgumentError(f"a pool must hold at least 1 predictor, not {size}")
        first = Predictor(config)
        self._predictors = [first, *(first.clone() for _ in range(size - 1))]

    def retrieve(self, index: int) -> Predictor:
        if not 0 <= index < (size := len(self._predictors)):
            raise ArgumentError(f"the pool has {size} predictors, so no number {index}")
        return self._predictors[index]


def create_predictor(config: Config) -> Predictor:
    """Load the model onto its device. Dropout and batch norm run as at inference."""
    return Predictor(config)


def _named(handles: list[Tensor], name: str, what: str) -> Tensor:
    for handle in handles:
        if handle.name == name:
            return handle
    names = ", ".join(handle.name for handle in handles)
    raise ArgumentError(f"the model has no {what} named {name!r}; it has {names}")
