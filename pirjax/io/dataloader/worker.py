"""A worker's identity and random seeds, and `get_worker_info`."""

from __future__ import annotations

import random
from typing import Any, NamedTuple

import numpy as np

from pirjax.frontend import GENERATOR
from pirjax.frontend.generator import Generator
from pirjax.runtime.processes import identity


class WorkerInfo(NamedTuple):
    """`dataset` is this worker's copy. `seed` is the same in all the workers of an epoch."""

    id: int
    num_workers: int
    dataset: Any
    seed: int


_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """In a `DataLoader`'s worker, its `id`, `num_workers`, `dataset` and `seed`; elsewhere None."""
    return _info


def become_worker(info: WorkerInfo, parents_rank_and_world_size: tuple[int, int]) -> None:
    """Seed this process. `random` and `np.random` then give the numbers that they do in Paddle."""
    global _info
    _info = info
    identity.inherit(parents_rank_and_world_size)
    words = np.random.SeedSequence([info.id, info.seed % 2**32, info.seed >> 32]).generate_state(4)
    np.random.seed(words)
    random.seed(info.seed + info.id)
    Generator.__init__(GENERATOR)  # One of the parent's threads may have held its lock.
    GENERATOR.manual_seed(info.seed + info.id)
