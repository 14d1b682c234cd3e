"""Functions that also take their positional arguments in PyTorch's order."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from pirjax.errors import DTypeError

F = TypeVar("F", bound=Callable[..., Any])


def reordered(position: int, applies: Callable[[Any], bool], *names: str) -> Callable[[F], F]:
    """If the argument at `position` satisfies `applies`, those from there on have these names."""

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if len(args) <= position or not applies(args[position]):
                return function(*args, **kwargs)
            if len(args) > position + len(names):
                raise DTypeError(f"{function.__name__} takes no argument after {names[-1]}")
            return function(*args[:position], **dict(zip(names, args[position:])), **kwargs)

        return cast(F, call)

    return decorate
