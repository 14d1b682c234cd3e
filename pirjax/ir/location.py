"""Where an operation came from."""

from __future__ import annotations

from typing import NamedTuple


class Location(NamedTuple):
    """A line of the user's Python or of PIR text, or a model file as a whole."""

    file: str
    line: int | None = None
    function: str | None = None

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{where}, in {self.function}" if self.function else where


def at(location: Location | None) -> str:
    """The line of an error message that says where; empty if that is not known."""
    return f"at {location}" if location else ""
