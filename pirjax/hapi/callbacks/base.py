"""`Callback`, and the list that passes each event on to several."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any, TypeAlias

from pirjax.distributed import ParallelEnv

__all__ = ["Callback", "CallbackList"]

Logs: TypeAlias = dict[str, Any] | None


class Callback:
    """The base of callbacks. A subclass overrides the methods of the events that concern it.

    Steps and epochs count from 0. `logs` has the latest batch's `step` and `batch_size`, its `loss`
    as a list, and each metric's value over the epoch so far. `self.model` is the `Model`, and
    `self.params` has `epochs`, `steps`, `verbose` and the names of the `metrics`.
    """

    def __init__(self) -> None:
        self.model: Any = None
        self.params: dict[str, Any] = {}

    def set_model(self, model: Any) -> None:
        self.model = model

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def on_train_begin(self, logs: Logs = None) -> None:
        """Before `fit`'s first epoch. `logs` is None."""

    def on_train_end(self, logs: Logs = None) -> None:
        """After `fit`'s last epoch."""

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        """Before each epoch of training. `logs` is None."""

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        """After each epoch of training, and before its evaluation."""

    def on_eval_begin(self, logs: Logs = None) -> None:
        """Before an evaluation. `logs` has the number of `steps`, and the `metrics`' names."""

    def on_eval_end(self, logs: Logs = None) -> None:
        """After an evaluation."""

    def on_predict_begin(self, logs: Logs = None) -> None:
        """Before `predict`'s first batch. `logs` has the number of `steps`."""

    def on_predict_end(self, logs: Logs = None) -> None:
        """After `predict`'s last batch."""

    def on_train_batch_begin(self, step: int, logs: Logs = None) -> None:
        """Before each batch of training."""

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        """After each batch of training."""

    def on_eval_batch_begin(self, step: int, logs: Logs = None) -> None:
        """Before each batch of evaluation."""

    def on_eval_batch_end(self, step: int, logs: Logs = None) -> None:
        """After each batch of evaluation."""

    def on_predict_batch_begin(self, step: int, logs: Logs = None) -> None:
        """Before each batch of prediction."""

    def on_predict_batch_end(self, step: int, logs: Logs = None) -> None:
        """After each batch of prediction."""


class CallbackList:
    """Calls some callbacks in their order."""

    def __init__(self, callbacks: Iterable[Callback]) -> None:
        self.callbacks = list(callbacks)

    def __iter__(self) -> Iterator[Callback]:
        return iter(self.callbacks)

    def call(self, method: str, *args: Any) -> None:
        for callback in self.callbacks:
            getattr(callback, method)(*args)


def is_first_process() -> bool:
    """Of a distributed run's processes, only the first prints and writes files."""
    return ParallelEnv().rank == 0


def scalar(logs: Logs, key: str) -> float | None:
    """A logged number, or the first of a list."""
    value = (logs or {}).get(key)
    value = value[0] if isinstance(value, (list, tuple)) and value else value
    return float(value) if isinstance(value, Real) else None
