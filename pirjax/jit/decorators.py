"""The `to_static` decorator, and the functions that turn it off."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from pirjax.errors import ArgumentError
from pirjax.frontend.conversion.context import IGNORED_PACKAGES
from pirjax.frontend.conversion.operators import NOT_CONVERTED
from pirjax.jit.static_function import StaticFunction
from pirjax.nn import Layer


def to_static(
    function: Any = None,
    input_spec: Sequence[Any] | None = None,
    build_strategy: Any = None,
    backend: Any = None,
    *,
    full_graph: bool = False,
) -> Any:
    """Make a function, a method or a layer run as compiled code.

    Args:
        function: What to compile. A layer is changed in place, and returned. With None, the result
            is a decorator.
        input_spec: An `InputSpec` for each argument, which calls are checked against. `jit.save`
            and `full_graph` make one program for all the sizes that it leaves open.
        build_strategy: Has no effect: it tunes Paddle's own compiler.
        backend: Has no effect: XLA always compiles.
        full_graph: Trace it into one program, in which branches and loops on tensors are regions
            and Python's own values are fixed. By default it does all that eager code does.
    """
    if function is None:
        return functools.partial(to_static, input_spec=input_spec, full_graph=full_graph)
    if input_spec is not None and not isinstance(input_spec, (list, tuple)):
        raise ArgumentError(f"input_spec must be a list, not {type(input_spec).__name__}")
    if isinstance(function, Layer):
        function.forward = to_static(function.forward, input_spec, full_graph=full_graph)
        return function
    return StaticFunction(getattr(function, "dygraph_function", function), input_spec, full_graph)


def enable_to_static(enable_to_static_bool: bool) -> None:
    """With False, static functions run as the plain Python that they wrap, for debugging."""
    StaticFunction.is_enabled = bool(enable_to_static_bool)


def not_to_static(func: Callable[..., Any] | None = None) -> Any:
    """Mark a function whose control flow is not converted. Its ops are traced all the same."""
    if func is None:
        return not_to_static
    setattr(getattr(func, "__func__", func), NOT_CONVERTED, True)
    return func


def ignore_module(modules: Sequence[ModuleType]) -> None:
    """`not_to_static` for every function of some modules, or of whole top-level packages."""
    IGNORED_PACKAGES.update(module.__name__ for module in modules)
