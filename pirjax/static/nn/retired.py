"""Stand-ins for the functions that Paddle 3 can no longer put in a program."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from pirjax.errors import RetiredError

_DOCSTRING = """Retired in Paddle 3. Use {}.

Args:
    *args: Not read, since the call always raises `RetiredError`.
    **kwargs: Not read either.
"""


def retired(name: str, replacement: str) -> Callable[..., NoReturn]:
    """A function that raises an error, with a hint to use the replacement."""

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RetiredError(f"Paddle 3 retired static.nn.{name}", hint=f"use {replacement}")

    refuse.__name__ = refuse.__qualname__ = name
    refuse.__doc__ = _DOCSTRING.format(replacement)
    return refuse
