"""This process's place in a distributed run."""

from __future__ import annotations

import os

import jax

SELECTED_GPUS = "FLAGS_selected_gpus"
"""The variable that names this process's GPU."""
_inherited: tuple[int, int] | None = None
data_parallel_ranks: tuple[int, ...] = ()
"""The processes that share each batch, from `init_parallel_env` on."""


def launched_rank_and_world_size() -> tuple[int, int]:
    """What the launcher has said, in Paddle's variables."""
    return int(os.getenv("PADDLE_TRAINER_ID", "0")), int(os.getenv("PADDLE_TRAINERS_NUM", "1"))


def rank_and_world_size() -> tuple[int, int]:
    """JAX's numbers if it knows of other processes, and otherwise the launcher's."""
    if _inherited is None and not jax.distributed.is_initialized():
        return launched_rank_and_world_size()
    return _inherited or (jax.process_index(), jax.process_count())


def inherit(parents_rank_and_world_size: tuple[int, int]) -> None:
    """In a forked worker, which cannot ask its parent's XLA."""
    global _inherited
    _inherited = parents_rank_and_world_size
