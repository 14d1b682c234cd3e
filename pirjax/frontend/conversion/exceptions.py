"""What converted `assert`, `raise` and `try` statements call."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pirjax.errors import TracingError
from pirjax.frontend.conversion.conditions import (
    Thunk,
    known,
)
from pirjax.frontend.conversion.context import check, conversion
from pirjax.frontend.conversion.staging import (
    catching,
    require_uncaught,
)
from pirjax.frontend.traced_tensor import TracedTensor


def assert_statement(condition: Any, *message: Thunk) -> None:
    if (condition := known(condition)) is False:
        raise raised(AssertionError(*(each() for each in message)))
    if condition is not True:
        require_uncaught(AssertionError)
        check(condition, ": ".join(["AssertionError", *(str(each()) for each in message)]))


class _Unknown:
    def __format__(self, spec: str) -> str:
        return "?"


def printable(value: Any) -> Any:
    """What an error's message shows of a value, which it cannot if only the program has it."""
    return _Unknown() if isinstance(value, TracedTensor) else value


def raised(error: Any) -> Any:
    """Note an exception as the user's own, which a program can raise in its turn."""
    is_class = isinstance(error, type) and issubclass(error, BaseException)
    conversion().raised = error = error() if is_class else error
    return error


def uncatchable() -> Any:
    """The first handler of each `try`. It matches what plain Python would not have raised."""
    error, context = sys.exception(), conversion()
    is_ours = isinstance(error, TracingError) or error is context.escaped or context.explain(error)
    return BaseException if is_ours else ()


@contextmanager
def suppress(*classes: Any) -> Iterator[None]:
    """`contextlib.suppress`, as converted code would write it with `try`."""
    try:
        with catching(lambda: classes):
            yield
    except classes:
        if uncatchable():
            raise
