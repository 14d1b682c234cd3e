"""Naming spans of one's own code in a trace."""

from __future__ import annotations

import enum
import os
from contextlib import ContextDecorator, ExitStack
from pathlib import Path
from typing import Self

from pirjax.profiler.trace import Recording, Trace, annotation

__all__ = ["RecordEvent", "TracerEventType", "load_profiler_result"]


class TracerEventType(enum.Enum):
    """The kinds of span that Python code can record."""

    Dataloader = enum.auto()
    ProfileStep = enum.auto()
    Forward = enum.auto()
    Backward = enum.auto()
    Optimization = enum.auto()
    PythonOp = enum.auto()
    PythonUserDefined = enum.auto()


class RecordEvent(ContextDecorator):
    """A named span: a `with` block, a decorated function's calls, or from `begin` to `end`.

    Args:
        name: What the trace and the summary call it.
        event_type: Its kind, which the trace keeps as an attribute.
    """

    def __init__(
        self, name: str, event_type: TracerEventType = TracerEventType.PythonUserDefined
    ) -> None:
        self.name, self.event_type = name, event_type
        self._open = ExitStack()

    def begin(self) -> None:
        if in_profiler_mode():
            self._open.enter_context(annotation(self.name, self.event_type.name))

    def end(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        self.begin()
        return self

    def __exit__(self, *exception: object) -> None:
        self.end()

    def _recreate_cm(self) -> Self:
        """Each call of a decorated function is a span of its own, also in a recursion."""
        return type(self)(self.name, self.event_type)


def in_profiler_mode() -> bool:
    """Whether a profiler is recording."""
    return Recording.is_running


def load_profiler_result(filename: str | os.PathLike[str]) -> Trace:
    """Read a trace that pirjax has exported as "pb". Its `save` converts it to "json"."""
    return Trace(Path(filename).read_bytes())
