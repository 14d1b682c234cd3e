"""Turning what a damaged file does to a reader into an error that says where."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pirjax.errors import FormatError, PirjaxError


@contextmanager
def reading(what: str) -> Iterator[None]:
    """A file can break the expected layout anywhere; these are the ways in which that shows."""
    try:
        yield
    except PirjaxError as error:
        error.within(f"in {what}")
        raise
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise FormatError(f"the file is malformed: {cause}").within(f"in {what}") from error
