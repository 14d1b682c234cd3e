"""Waiting for collectives. An op on a result waits by itself, so only the host ever needs to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax

from pirjax.distributed.groups import Group, get_world_size
from pirjax.frontend import Tensor, current_mode


class Task:
    """A collective that has been started. Its `results` can be used at once."""

    def __init__(self, results: Sequence[Tensor] = ()) -> None:
        self._results = results

    def wait(self) -> bool:
        """Return when the results have arrived."""
        jax.block_until_ready(self._arrays())
        return True

    synchronize = wait

    def is_completed(self) -> bool:
        return all(array.is_ready() for array in self._arrays() if hasattr(array, "is_ready"))

    def _arrays(self) -> list[Any]:
        """A program keeps its own order, so in a trace there is nothing to wait for."""
        return [tensor.payload for tensor in self._results] if current_mode().has_values else []


def wait(tensor: Tensor, group: Group | None = None, use_calc_stream: bool = True) -> None:
    """Return when a tensor has been computed.

    Args:
        tensor: Such as the result of a collective.
        group: Has no effect: XLA orders the work of all groups.
        use_calc_stream: Has no effect, for the same reason.
    """
    Task([tensor]).wait()


def finished(results: Sequence[Tensor], sync_op: bool) -> Task:
    """As in Paddle, `sync_op` holds the host back on a CPU, and only later ops on a GPU."""
    if get_world_size() == 1:
        return Task()
    task = Task(results)
    if sync_op and jax.default_backend() == "cpu":
        task.wait()
    return task
