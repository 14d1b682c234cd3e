"""Callbacks that steer training: they save it, stop it, or change its learning rate."""

from __future__ import annotations

import math
import os
import warnings

from pirjax import optimizer
from pirjax.errors import UsageError
from pirjax.frontend.docstrings import args_from
from pirjax.hapi.callbacks.base import Callback, Logs, is_first_process, scalar

__all__ = ["EarlyStopping", "LRScheduler", "ModelCheckpoint", "ReduceLROnPlateau"]


class ModelCheckpoint(Callback):
    """Saves the model as `{save_dir}/{epoch}` after some epochs, and as `final` at the end.

    Args:
        save_freq: Save after the epochs whose numbers, from 0, are multiples of this.
        save_dir: The folder. With None, nothing is saved.
    """

    def __init__(self, save_freq: int = 1, save_dir: str | None = None) -> None:
        super().__init__()
        UsageError.unless_counts(save_freq=save_freq)
        self.save_freq, self.save_dir = save_freq, save_dir

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        if epoch % self.save_freq == 0:
            self._save(str(epoch))

    def on_train_end(self, logs: Logs = None) -> None:
        self._save("final")

    def _save(self, name: str) -> None:
        if self.save_dir and is_first_process():
            path = os.path.join(self.save_dir, name)
            self.model.save(path)
            print(f"Saved a checkpoint at {os.path.abspath(path)}")


class LRScheduler(Callback):
    """Steps the optimizer's schedule, if it has one. Unless given another, `fit` uses the default.

    Args:
        by_step: After each batch.
        by_epoch: After each epoch. `by_step` must then be False.
    """

    def __init__(self, by_step: bool = True, by_epoch: bool = False) -> None:
        super().__init__()
        UsageError.unless(not (by_step and by_epoch), "by_step and by_epoch exclude each other")
        self.by_step, self.by_epoch = by_step, by_epoch

    def on_train_batch_end(self, step: int, logs: Logs = None) -> None:
        if self.by_step:
            self._step()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        if self.by_epoch:
            self._step()

    def _step(self) -> None:
        rate = getattr(self.model._optimizer, "_learning_rate", None)
        if isinstance(rate, optimizer.lr.LRScheduler):
            rate.step()


class _Monitor(Callback):
    """Follows the best value that the evaluations have given.

    Args:
        monitor: "loss", or a metric's name.
        mode: Whether "min" or "max" is best. "auto" is "max" if the name contains "acc".
        min_delta: By how much a value must beat the best one to count as better.
        verbose: With 0, nothing is printed.
    """

    def __init__(self, monitor: str, mode: str, min_delta: float, verbose: int) -> None:
        super().__init__()
        if mode not in ("auto", "min", "max"):
            warnings.warn(f"the mode {mode!r} is unknown, so 'auto' is used", stacklevel=3)
        self.monitor, self.min_delta, self.verbose = monitor, min_delta, verbose
        self._sign = 1 if mode == "max" or (mode != "min" and "acc" in monitor) else -1
        self._worst = -self._sign * math.inf

    def _value(self, logs: Logs) -> float | None:
        if self.monitor not in (logs or {}):
            text = f"{type(self).__name__} monitors {self.monitor!r}, which is not in the logs"
            warnings.warn(text, stacklevel=2)
        return scalar(logs, self.monitor)

    def _beats(self, value: float, best: float) -> bool:
        return self._sign * value - self.min_delta > self._sign * best

    def _say(self, text: str) -> None:
        if self.verbose and is_first_process():
            print(text)


@args_from(_Monitor)
class EarlyStopping(_Monitor):
    """Ends training once the evaluations no longer improve.

    Args:
        patience: Stop after so many evaluations in a row that are no better. As in Paddle, 0 stops
            after the first evaluation, whatever it gives.
        baseline: A value that counts as the best one at the start.
        save_best_model: If `fit` has a `save_dir`, save each better model there as `best_model`.
    """

    best_value: float
    wait_epoch: int
    stopped_epoch: int

    def __init__(
        self,
        monitor: str = "loss",
        mode: str = "auto",
        patience: int = 0,
        verbose: int = 1,
        min_delta: float = 0,
        baseline: float | None = None,
        save_best_model: bool = True,
    ) -> None:
        super().__init__(monitor, mode, abs(min_delta), verbose)
        self.patience, self.baseline, self.save_best_model = patience, baseline, save_best_model
        self.save_dir: str | None = None
        self._reset()

    def on_train_begin(self, logs: Logs = None) -> None:
        self._reset()

    def on_eval_end(self, logs: Logs = None) -> None:
        if (value := self._value(logs)) is None:
            return
        self.wait_epoch += 1
        self.stopped_epoch += 1
        if self._beats(value, self.best_value):
            self.best_value, self.wait_epoch = value, 0
            if self.save_best_model and self.save_dir is not None:
                self.model.save(os.path.join(self.save_dir, "best_model"))
        if self.wait_epoch >= self.patience:
            self.model.stop_training = True
            self._say(f"Epoch {self.stopped_epoch}: stopping early")

    def _reset(self) -> None:
        self.best_value = self._worst if self.baseline is None else self.baseline
        self.wait_epoch = self.stopped_epoch = 0


@args_from(_Monitor)
class ReduceLROnPlateau(_Monitor):
    """Lowers the learning rate, which must be a number, once the evaluations no longer improve.

    Args:
        factor: What the rate is multiplied by, below 1.
        patience: Lower it after so many evaluations in a row that are no better.
        cooldown: For how many evaluations after that it is left alone.
        min_lr: The lowest rate.
    """

    best: float
    wait: int
    cooldown_counter: int
    epoch: int

    def __init__(
        self,
        monitor: str = "loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 1,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0,
    ) -> None:
        super().__init__(monitor, mode, min_delta, verbose)
        UsageError.unless(factor < 1, f"factor must be below 1, not {factor}")
        self.factor, self.patience, self.cooldown, self.min_lr = factor, patience, cooldown, min_lr
        self._reset()

    def on_train_begin(self, logs: Logs = None) -> None:
        self._reset()

    def on_eval_end(self, logs: Logs = None) -> None:
        if (value := self._value(logs)) is None:
            return
        if not isinstance(getattr(self.model._optimizer, "_learning_rate", None), float):
            warnings.warn("ReduceLROnPlateau needs a learning rate that is a float", stacklevel=2)
            return
        self.epoch += 1
        if self.in_cooldown():
            self.cooldown_counter -= 1
        if self._beats(value, self.best):
            self.best, self.wait = value, 0
        elif not self.in_cooldown():
            self.wait += 1
            if self.wait >= self.patience:
                self._lower_rate()

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def _lower_rate(self) -> None:
        if (rate := self.model._optimizer.get_lr()) > self.min_lr:
            self.model._optimizer.set_lr(rate := float(max(rate * self.factor, self.min_lr)))
            self.cooldown_counter, self.wait = self.cooldown, 0
            self._say(f"Epoch {self.epoch}: lowering the learning rate to {rate:g}")

    def _reset(self) -> None:
        self.best = self._worst
        self.cooldown_counter = self.wait = self.epoch = 0
