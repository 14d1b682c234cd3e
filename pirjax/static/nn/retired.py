"""Stand-ins for the functions that Paddle 3 can no longer put in a program."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from pirjax.errors import RetiredError


def retired(name: str, replacement: str) -> Callable[..., NoReturn]:
    """A function that raises an error, with a hint to use the replacement."""

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RetiredError(f"Paddle 3 retired static.nn.{name}", hint=f"use {replacement}")

    refuse.__name__ = refuse.__qualname__ = name
    refuse.__doc__ = f"Retired in Paddle 3. Use {replacement}."
    return refuse
