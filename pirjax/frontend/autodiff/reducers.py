"""Telling the leaves' reducers, which average gradients over processes, that a pass has ended."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Reducer(Protocol):
    number: int
    """Orders the reducers, alike in all processes."""

    def after_backward(self) -> None: ...


class _Reached(threading.local):
    reducers: set[Reducer | None] | None = None


_REACHED = _Reached()


@contextmanager
def backward_pass() -> Iterator[set[Reducer | None]]:
    """Gives a set for the `reducer` of each leaf. A pass within another shares the outer one's."""
    if _REACHED.reducers is not None:
        yield _REACHED.reducers
        return
    reached: set[Reducer | None] = set()
    _REACHED.reducers = reached
    try:
        yield reached
    finally:
        _REACHED.reducers = None
    for reducer in sorted(filter(None, reached), key=lambda each: each.number):
        reducer.after_backward()
