"""Workers that take turns in this process, and see what a process of their own would."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    dataset: Any
    seed: int


_ACTIVE: ContextVar[WorkerInfo | None] = ContextVar("worker", default=None)


def get_worker_info() -> WorkerInfo | None:
    """The worker that is loading, if this is called by one."""
    return _ACTIVE.get()


class Worker:
    """It has a shallow copy of the dataset, and its own states for `random` and `np.random`."""

    def __init__(self, id: int, num_workers: int, dataset: Any, seed: int) -> None:
        self.info = WorkerInfo(id, num_workers, copy.copy(dataset), seed)
        words = np.random.SeedSequence([id, seed % 2**32, seed >> 32]).generate_state(4)
        self._states: tuple[Any, Any] = (
            random.Random(seed + id).getstate(),
            np.random.RandomState(words).get_state(),
        )

    @contextmanager
    def active(self) -> Iterator[None]:
        token = _ACTIVE.set(self.info)
        self._swap_states()
        try:
            yield
        finally:
            self._swap_states()
            _ACTIVE.reset(token)

    def _swap_states(self) -> None:
        (python, numpy), self._states = self._states, (random.getstate(), np.random.get_state())
        random.setstate(python)
        np.random.set_state(numpy)
