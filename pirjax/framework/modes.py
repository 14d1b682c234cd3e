"""The questions that Paddle's libraries ask about how their code is being run."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from pirjax.autograd import is_grad_enabled, set_grad_enabled
from pirjax.device import device_guard
from pirjax.errors import TracingError
from pirjax.framework.flags import get_flags
from pirjax.frontend import EAGER, current_mode
from pirjax.frontend.interpreter import in_static_mode
from pirjax.runtime import DeviceLike
from pirjax.static.graph import in_dynamic_mode

__all__ = [
    "_dygraph_tracer",
    "dygraph_only",
    "guard",
    "in_dygraph_mode",
    "in_dynamic_or_pir_mode",
    "in_pir_mode",
    "non_static_only",
    "use_pir_api",
]

P = ParamSpec("P")
T = TypeVar("T")

in_dygraph_mode = in_dynamic_mode


def use_pir_api() -> bool:
    """False if `FLAGS_enable_pir_api` asks libraries to build programs as for Paddle 2."""
    return bool(*get_flags("FLAGS_enable_pir_api").values())


def in_pir_mode() -> bool:
    """Whether ops are being recorded instead of run, and are to be called through `_C_ops`."""
    return not in_dynamic_mode() and use_pir_api()


def in_dynamic_or_pir_mode() -> bool:
    """Whether ops are to be called through `_C_ops`, and not through a `LayerHelper`."""
    return in_dynamic_mode() or use_pir_api()


def non_static_only(function: Callable[P, T]) -> Callable[P, T]:
    """A decorator for a function that cannot be used in a static program."""
    return _only_if(lambda: not in_static_mode(), function, "in static mode")


def dygraph_only(function: Callable[P, T]) -> Callable[P, T]:
    """A decorator for a function that needs its tensors' values, and so cannot be traced."""
    return _only_if(lambda: current_mode().has_values, function, "while a program is built")


def _only_if(is_allowed: Callable[[], bool], function: Callable[P, T], when: str) -> Callable[P, T]:
    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        if not is_allowed():
            raise TracingError(f"{function.__name__} cannot be called {when}")
        return function(*args, **kwargs)

    return checked


@contextmanager
def guard(place: DeviceLike = None) -> Iterator[None]:
    """Within the block, calls run at once, and on `place` if one is given."""
    with EAGER, device_guard(place):
        yield


class _Tracer:
    """Paddle's record of eager mode, from which libraries take whether gradients are on."""

    @property
    def _has_grad(self) -> bool:
        return is_grad_enabled()

    @_has_grad.setter
    def _has_grad(self, enabled: bool) -> None:
        set_grad_enabled(enabled)


def _dygraph_tracer() -> _Tracer | None:
    return _Tracer() if current_mode().has_values else None
