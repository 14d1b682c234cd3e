"""The source of the keys from which random ops draw."""

from __future__ import annotations

import operator
import os
import threading
from typing import Any, TypeAlias

import numpy as np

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
