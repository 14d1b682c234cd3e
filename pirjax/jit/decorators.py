"""`to_static`, and the switches that go with it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from pirjax.errors import ArgumentError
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

    Python that needs a size which `input_spec` leaves open is traced again for each such size.
    Python that needs a tensor's value runs eagerly, with a warning, or raises if `full_graph` is
    set. `build_strategy` and `backend` tune Paddle's own compiler, and change nothing here.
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
    """Paddle leaves such a function's source unconverted and traces it, as pirjax does with all."""
    return not_to_static if func is None else func


def ignore_module(modules: Sequence[ModuleType]) -> None:
    """`not_to_static` for every function of some modules."""
