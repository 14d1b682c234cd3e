"""Requiring a release of Paddle's API, and retiring one's own functions."""

from __future__ import annotations

import functools
import inspect
import re
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

from pirjax.errors import ArgumentError, DTypeError, UsageError
from pirjax.version import full_version

__all__ = ["deprecated", "require_version"]

F = TypeVar("F", bound=Callable[..., Any])


class VisibleDeprecationWarning(UserWarning):
    """Unlike a `DeprecationWarning`, it is shown by default."""


def require_version(min_version: str, max_version: str | None = None) -> None:
    """Raise unless the release of Paddle whose API this is, 3.3.1, lies in a range.

    Args:
        min_version: The oldest release that will do, as up to four numbers: "2.5.1".
        max_version: The newest one. None sets no limit.
    """
    limits = [min_version] if max_version is None else [min_version, max_version]
    for limit in limits:
        if not isinstance(limit, str):
            raise DTypeError(f"a version must be a str, not {type(limit).__name__}")
        if not re.fullmatch(r"\d+(\.\d+){0,3}", limit):
            raise ArgumentError(f"a version is up to four numbers, as in '2.5.1', not {limit!r}")
    fits = _numbers(min_version) <= _numbers(full_version) <= _numbers(max_version or full_version)
    wanted = f"{min_version} to {max_version}" if max_version else f"{min_version} or later"
    UsageError.unless(fits, f"this needs Paddle {wanted}, and pirjax has the API of {full_version}")


def deprecated(
    update_to: str = "", since: str = "", reason: str = "", level: int = 0
) -> Callable[[F], F]:
    """A decorator that marks a function as deprecated, at the top of its docstring.

    Args:
        update_to: What to use in its place.
        since: The release of Paddle from which calls warn.
        reason: Why it is deprecated.
        level: With 1 each call also warns, and with 2 it raises a `RuntimeError`.
    """
    UsageError.unless(level in (0, 1, 2), f"level must be 0, 1 or 2, not {level!r}")

    def decorate(function: F) -> F:
        notice = f"{function.__module__}.{function.__name__} is deprecated"
        notice += f" since {since}." if since else "."
        notice += f" Use {update_to} instead." if update_to else ""
        notice += f" Reason: {reason}" if reason else ""
        if function.__doc__:
            function.__doc__ = f"Warning:\n    {notice}\n\n{inspect.cleandoc(function.__doc__)}"

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            UsageError.unless(level == 1, notice)
            if _numbers(since) <= _numbers(full_version):
                warnings.warn(notice, VisibleDeprecationWarning, stacklevel=2)
            return function(*args, **kwargs)

        return cast(F, guarded) if level else function

    return decorate


def _numbers(version: str) -> list[int]:
    numbers = [int(part) for part in version.strip().split(".") if part.isdigit()]
    return numbers + [0] * (4 - len(numbers))
