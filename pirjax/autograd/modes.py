"""Turning the recording of gradients on and off."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from pirjax.frontend import STATE, current_mode, grad_mode

F = TypeVar("F", bound=Callable[..., Any])


def is_grad_enabled() -> bool:
    return STATE.records_gradients


class _GradMode:
    """A context manager, and a decorator, that turns the tape on or off in this thread."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._previous: list[bool] = []

    def __enter__(self) -> None:
        self._previous.append(STATE.records_gradients)
        STATE.records_gradients = self._enabled

    def __exit__(self, *exception: object) -> None:
        STATE.records_gradients = self._previous.pop()

    def __call__(self, function: F) -> F:
        @functools.wraps(function)
        def in_mode(*args: Any, **kwargs: Any) -> Any:
            with grad_mode(self._enabled):
                return current_mode().convert(function)(*args, **kwargs)

        @functools.wraps(function)
        def generate_in_mode(*args: Any, **kwargs: Any) -> Any:
            with grad_mode(self._enabled):
                return (yield from function(*args, **kwargs))

        return cast(F, generate_in_mode if inspect.isgeneratorfunction(function) else in_mode)


def no_grad(func: Callable[..., Any] | None = None) -> Any:
    """Record no gradients: `with no_grad():`, `@no_grad()` or `@no_grad`."""
    return _GradMode(False) if func is None else _GradMode(False)(func)


def enable_grad() -> _GradMode:
    """Record gradients again inside `no_grad`."""
    return _GradMode(True)


class set_grad_enabled(_GradMode):
    """Takes effect at once. As a context manager, it restores the earlier mode at the end."""

    def __init__(self, mode: bool) -> None:
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        pass

    def __call__(self, function: F) -> F:
        """As a decorator, it applies to the function's calls and to nothing else."""
        self.__exit__()
        return super().__call__(function)
