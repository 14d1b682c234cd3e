"""Where an operation came from."""

from __future__ import annotations

import sys
from typing import NamedTuple


class Location(NamedTuple):
    """A line of the user's Python or of PIR text, or a model file as a whole."""

    file: str
    line: int | None = None
    function: str | None = None
    layers: tuple[str, ...] = ()
    """The layers that were being called, from the outermost inward."""

    @property
    def title(self) -> str:
        """The file or, in IPython, the cell that the temporary file stands for."""
        try:
            compiler = sys.modules["IPython"].get_ipython().compile
            named = compiler.format_code_name(self.file)
        except (KeyError, AttributeError):  # No shell is running, or it is too old to name cells.
            named = None
        return named[1] if named else self.file

    def __str__(self) -> str:
        where = self.title if self.line is None else f"{self.title}:{self.line}"
        return f"{where}, in {self.function}" if self.function else where


def at(location: Location | None) -> str:
    """The line of an error message that says where; empty if that is not known."""
    return f"at {location}" if location else ""
