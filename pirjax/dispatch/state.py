"""The modes that calls run in, and the counters behind names and random numbers."""

from __future__ import annotations

import itertools
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from pirjax.ir.location import Location, at

if TYPE_CHECKING:
    from pirjax.dispatch.trace import Trace

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class _ThreadState(threading.local):
    trace: Trace | None = None
    records_gradients = True
    saving_hooks: tuple[Any, Any] | None = None
    """The functions that pack and unpack the tensors which the tape keeps."""


STATE = _ThreadState()


@contextmanager
def grad_mode(enabled: bool) -> Iterator[None]:
    previous, STATE.records_gradients = STATE.records_gradients, enabled
    try:
        yield
    finally:
        STATE.records_gradients = previous


class Generator:
    """A seed and a count of draws. Compiled code takes each draw's key as an argument."""

    def __init__(self) -> None:
        self.manual_seed(np.random.SeedSequence().entropy)  # type: ignore[arg-type]

    def manual_seed(self, seed: int) -> Generator:
        self._stream = seed % 2**128, itertools.count()
        return self

    def next_key(self) -> np.ndarray[Any, np.dtype[np.uint32]]:
        seed, draws = self._stream
        return np.random.SeedSequence(seed, spawn_key=[next(draws)]).generate_state(2)  # type: ignore[return-value]


GENERATOR = Generator()
_NAME_COUNTERS: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)


def unique_name(prefix: str) -> str:
    return f"{prefix}_{next(_NAME_COUNTERS[prefix])}"


def user_location() -> Location | None:
    """The innermost line of the call stack that is not pirjax's own."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return frame and Location(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_qualname)


def user_line() -> str:
    return at(user_location())
