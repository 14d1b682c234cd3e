"""The source of the keys from which random ops draw."""

from __future__ import annotations

import operator
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from pirjax.frontend.state import STATE

Key: TypeAlias = np.ndarray[Any, np.dtype[np.uint32]]
GeneratorState: TypeAlias = tuple[int, int]
"""The seed and the number of draws so far: plain data, which a checkpoint can hold."""


class Generator:
    """A seed and a count of draws. Compiled code takes each draw's key as an argument."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._state = int.from_bytes(os.urandom(8)), 0

    def manual_seed(self, seed: int) -> Generator:
        self.set_state((seed, 0))
        return self

    def seed(self) -> int:
        """Restart from an unpredictable seed, and return it."""
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        return self.get_state()[0]

    def get_state(self) -> GeneratorState:
        STATE.mode.prevent_replay("it reads the random generator's state")
        return self._state

    def set_state(self, state: GeneratorState) -> None:
        STATE.mode.prevent_replay("it seeds the random generator")
        seed, draws = map(operator.index, state)
        with self._lock:
            self._state = seed % 2**128, draws

    def next_key(self) -> Key:
        return self.next_draw()()

    def next_draw(self) -> Callable[[], Key]:
        """Move on as `next_key` does, but leave computing the key to whoever needs it."""
        STATE.mode.prevent_replay("it draws random numbers outside its ops")
        return partial(key_at, *self.reserve(1))

    def reserve(self, count: int) -> list[GeneratorState]:
        """Move on by so many draws, and return the state before each. A replay can repeat this."""
        if (draw := STATE.draw) is not None:
            return [draw() for _ in range(count)]
        return self._advance(count)

    def _advance(self, count: int) -> list[GeneratorState]:
        with self._lock:
            seed, draws = self._state
            self._state = seed, draws + count
        return [(seed, draw) for draw in range(draws, draws + count)]

    def noting(self, states: list[GeneratorState]) -> AbstractContextManager[None]:
        """Within it, this thread's draws are added to `states`."""
        outer = STATE.draw

        def draw() -> GeneratorState:
            states.append(outer() if outer else self._advance(1)[0])
            return states[-1]

        return _drawing_with(draw)

    def repeating(self, states: list[GeneratorState]) -> AbstractContextManager[None]:
        """Within it, this thread makes those draws again, and the generator does not move on."""
        remaining = iter(states)
        return _drawing_with(lambda: next(remaining, None) or self._advance(1)[0])


@contextmanager
def _drawing_with(draw: Callable[[], GeneratorState]) -> Iterator[None]:
    previous, STATE.draw = STATE.draw, draw
    try:
        yield
    finally:
        STATE.draw = previous


def key_at(state: GeneratorState) -> Key:
    seed, draws = state
    return np.random.SeedSequence(seed, spawn_key=[draws]).generate_state(2)  # type: ignore[return-value]


GENERATOR = Generator()
