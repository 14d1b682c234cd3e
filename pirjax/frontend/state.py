"""The modes that calls run in, and the counters behind names and random numbers."""

from __future__ import annotations

import itertools
import operator
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np

from pirjax.compiler.ir.location import Location, at

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class TensorObserver(Protocol):
    """As much of `interpreter.Mode` as a tensor itself needs."""

    has_values: bool

    def before_read(self, tensor: Any, how: str) -> None: ...
    def before_freezing(self, tensor: Any, stop: bool) -> None: ...


class _ThreadState(threading.local):
    mode: TensorObserver
    interpreters: tuple[Any, ...] = ()
    """Those above the mode, the innermost last."""
    suspended: Any = None
    """The mode and the interpreters to return to when this mode ends, and so on."""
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


GeneratorState: TypeAlias = tuple[int, int]
"""The seed and the number of draws so far: plain data, which a checkpoint can hold."""


class Generator:
    """A seed and a count of draws. Compiled code takes each draw's key as an argument."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.seed()

    def manual_seed(self, seed: int) -> Generator:
        self.set_state((seed, 0))
        return self

    def seed(self) -> int:
        """Restart from an unpredictable seed, and return it."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        return self._state[0]

    def get_state(self) -> GeneratorState:
        return self._state

    def set_state(self, state: GeneratorState) -> None:
        seed, draws = map(operator.index, state)
        with self._lock:
            self._state = seed % 2**128, draws

    def next_key(self) -> np.ndarray[Any, np.dtype[np.uint32]]:
        with self._lock:
            seed, draws = self._state
            self._state = seed, draws + 1
        return np.random.SeedSequence(seed, spawn_key=[draws]).generate_state(2)  # type: ignore[return-value]


GENERATOR = Generator()


class NameGenerator:
    """Numbers the names that are made from each key, and starts them all with a prefix."""

    current: ClassVar[NameGenerator]

    def __init__(self, prefix: str | None = None) -> None:
        self._prefix = prefix or ""
        self._counters: defaultdict[str, Iterator[int]] = defaultdict(itertools.count)

    def __call__(self, key: str) -> str:
        return f"{self._prefix}{key}_{next(self._counters[key])}"


NameGenerator.current = NameGenerator()


def unique_name(key: str) -> str:
    return NameGenerator.current(key)


def user_location() -> Location | None:
    """The innermost line of the call stack that is not pirjax's own."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    return frame and Location(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_qualname)


def user_line() -> str:
    return at(user_location())
