"""The base class of learning rate schedules, with `LinearWarmup` and `ReduceOnPlateau`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from numbers import Real
from typing import Any, SupportsFloat

from pirjax.errors import UsageError
from pirjax.frontend import Tensor, current_mode
from pirjax.nn.guards import GuardedOnRead

__all__ = ["LRScheduler", "LinearWarmup", "ReduceOnPlateau"]


def require_rates(**rates: Any) -> None:
    for name, rate in rates.items():
        is_rate = isinstance(rate, Real) and float(rate) >= 0
        UsageError.unless(is_rate, f"{name} must be a number of 0 or more, not {rate!r}")


def require_choice(name: str, given: str, *choices: str) -> str:
    UsageError.unless(given in choices, f"{name} must be one of {choices}, not {given!r}")
    return given


class LRScheduler(GuardedOnRead):
    """Subclasses define `get_lr`, the rate at `last_epoch`. Calling it gives the present rate.

    Args:
        learning_rate: The rate that the schedule starts from, kept as `base_lr`.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        require_rates(learning_rate=learning_rate)
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch, self.verbose = last_epoch, verbose
        self.step()

    def __call__(self) -> float:
        return self.last_lr

    def get_lr(self) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def step(self, epoch: int | None = None) -> None:
        """Go to the next epoch, or to the one given."""
        self._advance_epoch(epoch)
        self._set_rate(self.get_lr() if epoch is None else self._get_closed_form_lr())

    def _get_closed_form_lr(self) -> float:
        """The rate after a jump, for schedules whose `get_lr` builds on the previous rate."""
        return self.get_lr()

    def _advance_epoch(self, epoch: int | None) -> None:
        current_mode().forbid_side_effect(f"{type(self).__name__}.step()")
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch

    def _set_rate(self, rate: float) -> None:
        self.last_lr = rate
        if self.verbose:
            print(f"Epoch {self.last_epoch}: {type(self).__name__} set learning rate to {rate}.")

    def state_keys(self) -> None:
        """Set `keys` to the names of the attributes that a checkpoint holds."""
        self.keys = ["last_epoch", "last_lr"]

    def state_dict(self) -> dict[str, Any]:
        self.state_keys()
        state = {key: getattr(self, key) for key in self.keys if hasattr(self, key)}
        return {key: float(x) if isinstance(x, Tensor) else x for key, x in state.items()}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        current_mode().forbid_side_effect("set_state_dict()")
        self.state_keys()
        missing = [key for key in self.keys if key not in state_dict]
        UsageError.unless(not missing, f"the state of {type(self).__name__} lacks {missing}")
        if unused := sorted(state_dict.keys() - set(self.keys)):
            warnings.warn(f"{type(self).__name__} has no use for the state {unused}", stacklevel=2)
        for key in self.keys:
            setattr(self, key, state_dict[key])

    def set_dict(self, state_dict: Mapping[str, Any]) -> None:
        self.set_state_dict(state_dict)


class LinearWarmup(LRScheduler):
    """Rise from `start_lr` towards `end_lr`, then follow `learning_rate`, a number or schedule.

    Args:
        learning_rate: What follows the warm-up. A schedule counts its epochs from the warm-up's
            end.
        warmup_steps: The number of epochs in the rise.
        start_lr: The rate at epoch 0.
        end_lr: The rate that the rise would reach at `warmup_steps`. It must exceed `start_lr`.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    _INNER = "LinearWarmup_LR"

    def __init__(
        self,
        learning_rate: float | LRScheduler,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if not isinstance(learning_rate, LRScheduler):
            require_rates(learning_rate=learning_rate)
        UsageError.unless_counts(warmup_steps=warmup_steps)
        UsageError.unless(end_lr > start_lr, f"end_lr {end_lr} must exceed start_lr {start_lr}")
        self.learning_rate, self.warmup_steps = learning_rate, warmup_steps
        self.start_lr, self.end_lr = start_lr, end_lr
        super().__init__(start_lr, last_epoch, verbose)

    def get_lr(self) -> float:
        if self.last_epoch < self.warmup_steps:
            rise = (self.end_lr - self.start_lr) * self.last_epoch / self.warmup_steps
            return self.start_lr + rise
        if not isinstance(self.learning_rate, LRScheduler):
            return self.learning_rate
        self.learning_rate.step(self.last_epoch - self.warmup_steps)
        return self.learning_rate()

    def state_dict(self) -> dict[str, Any]:
        state = super().state_dict()
        if isinstance(self.learning_rate, LRScheduler):
            state[self._INNER] = self.learning_rate.state_dict()
        return state

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        own = dict(state_dict)
        if isinstance(self.learning_rate, LRScheduler):
            self.learning_rate.set_state_dict(own.pop(self._INNER, {}))
        super().set_state_dict(own)


class ReduceOnPlateau(LRScheduler):
    """Multiply the rate by `factor` once a metric has not improved for over `patience` epochs.

    Args:
        learning_rate: The rate until the first reduction.
        mode: "min" if a lower metric is better, or "max" if a higher one is.
        factor: Multiplies the rate at each reduction. It must be below 1.
        patience: How many epochs in a row may pass without improvement.
        threshold: How much the metric must beat the best so far to count as an improvement.
        threshold_mode: "rel" if the threshold is a share of the best metric, or "abs" if it is an
            amount.
        cooldown: How many epochs after a reduction are ignored.
        min_lr: The rate is not reduced below this.
        epsilon: A reduction of no more than this is skipped.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        learning_rate: float,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        epsilon: float = 1e-8,
        verbose: bool = False,
    ) -> None:
        require_rates(learning_rate=learning_rate)
        UsageError.unless(factor < 1, f"factor must be below 1, not {factor}")
        self.mode = require_choice("mode", mode.lower(), "min", "max")
        self.threshold_mode = require_choice("threshold_mode", threshold_mode.lower(), "rel", "abs")
        self.factor, self.patience, self.threshold = factor, patience, threshold
        self.cooldown, self.min_lr, self.epsilon = cooldown, min_lr, epsilon
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch = self.cooldown_counter = self.num_bad_epochs = 0
        self.best: float | None = None
        self.verbose = verbose

    def state_keys(self) -> None:
        self.keys = ["cooldown_counter", "best", "num_bad_epochs", "last_epoch", "last_lr"]

    def step(self, metrics: SupportsFloat, epoch: int | None = None) -> None:  # type: ignore[override]
        """Note this epoch's metric: a number, or a tensor or array of one element."""
        metric: Any = metrics
        is_single = isinstance(metric, Real) or getattr(metric, "size", None) == 1
        UsageError.unless(is_single, f"metrics must be a single number, not {metrics!r}")
        self._advance_epoch(epoch)
        if self.cooldown_counter > 0:
            self.cooldown_counter -= 1
            return
        value = float(metric.item() if hasattr(metric, "item") else metric)
        if self.best is None or self._is_better(value, self.best):
            self.best, self.num_bad_epochs = value, 0
        else:
            self.num_bad_epochs += 1
        if self.num_bad_epochs > self.patience:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            reduced = max(self.last_lr * self.factor, self.min_lr)
            if self.last_lr - reduced > self.epsilon:
                self._set_rate(reduced)

    def _is_better(self, current: float, best: float) -> bool:
        margin = self.threshold * (best if self.threshold_mode == "rel" else 1)
        return current < best - margin if self.mode == "min" else current > best + margin
