"""Schedules that fall and rise."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from pirjax.errors import UsageError
from pirjax.optimizer.lr.scheduler import LRScheduler, require_choice, require_rates

__all__ = ["CosineAnnealingDecay", "CosineAnnealingWarmRestarts", "CyclicLR", "OneCycleLR"]


def _cosine(start: float, end: float, done: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * done)) / 2


def _line(start: float, end: float, done: float) -> float:
    return start + (end - start) * done


class CosineAnnealingDecay(LRScheduler):
    """Follow a cosine that reaches `eta_min` at epoch `T_max`, and rises again after it."""

    def __init__(
        self,
        learning_rate: float,
        T_max: int,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless_counts(T_max=T_max)
        self.T_max, self.eta_min = T_max, float(eta_min)
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        """As in Paddle, the previous rate is scaled, except from the trough, where it cannot be."""
        if self.last_epoch == 0:
            return self.base_lr
        before, now = (_cosine(1, 0, (self.last_epoch - back) / self.T_max) for back in (1, 0))
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            return self.last_lr + (self.base_lr - self.eta_min) * now
        return self.eta_min + (self.last_lr - self.eta_min) * now / before

    def _get_closed_form_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.last_epoch / self.T_max)


class CosineAnnealingWarmRestarts(LRScheduler):
    """Fall along a cosine for `T_0` epochs and start again, each time `T_mult` times as long."""

    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless_counts(T_0=T_0, T_mult=T_mult)
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        self._time: float = last_epoch
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        """Go to the next epoch, or to the one given, which may be fractional."""
        time = self._time + 1 if epoch is None else epoch
        require_rates(epoch=time)
        self._count(math.floor(time))
        self._seek(time)
        self._set_rate(self.get_lr())

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().set_state_dict(state_dict)
        self._seek(self.last_epoch)

    def _seek(self, time: float) -> None:
        """Find the length of the period that holds `time`, and the time since it began."""
        self._time, self.T_i = time, self.T_0
        self.T_cur = time % self.T_0 if self.T_mult == 1 else time
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult


class OneCycleLR(LRScheduler):
    """Rise to `max_learning_rate` during `phase_pct` of the steps, then fall to the end rate.

    With `three_phase` it first returns to the initial rate, as fast as it rose.
    """

    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require_rates(max_learning_rate=max_learning_rate, end_learning_rate=end_learning_rate)
        UsageError.unless_counts(total_steps=total_steps)
        UsageError.unless(
            0 <= phase_pct <= 1 and not (three_phase and phase_pct >= 0.5),
            f"phase_pct must lie in [0, 1], and below 0.5 for three phases, but is {phase_pct}",
        )
        is_cosine = require_choice("anneal_strategy", anneal_strategy, "cos", "linear") == "cos"
        self.total_steps, self.anneal_func = total_steps, _cosine if is_cosine else _line
        initial, peak = max_learning_rate / divide_factor, phase_pct * total_steps - 1
        self._knots = [
            (0, initial),
            (peak, max_learning_rate),
            *([(2 * peak, initial)] if three_phase else []),
            (total_steps - 1, end_learning_rate),
        ]
        super().__init__(initial, last_epoch, verbose)

    def get_lr(self) -> float:
        step = self.last_epoch
        UsageError.unless(step <= self.total_steps, f"the cycle has only {self.total_steps} steps")
        phase = sum(step > time for time, _ in self._knots[1:-1])
        (begin, first), (end, last) = self._knots[phase : phase + 2]
        return self.anneal_func(first, last, (step - begin) / (end - begin) if end != begin else 1)


class CyclicLR(LRScheduler):
    """Move linearly up and down between two rates, by a height that `mode` or `scale_fn` scales."""

    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        self._up = step_size_up
        self._down = step_size_up if step_size_down is None else step_size_down
        require_rates(max_learning_rate=max_learning_rate)
        UsageError.unless_counts(step_size_up=self._up, step_size_down=self._down)
        if scale_fn is None:
            require_choice("mode", mode, "triangular", "triangular2", "exp_range")
        self.max_lr, self.mode, self.gamma = float(max_learning_rate), mode, exp_gamma
        self.scale_fn = scale_fn
        self.scale_mode = require_choice("scale_mode", scale_mode, "cycle", "iterations")
        super().__init__(base_learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        cycles, offset = divmod(self.last_epoch, self._up + self._down)
        height = min(offset / self._up, 1 - (offset - self._up) / self._down)
        return _line(self.base_lr, self.max_lr, height * self._scale(cycles))

    def _scale(self, cycles: int) -> float:
        if self.scale_fn is not None:
            return self.scale_fn(cycles + 1.0 if self.scale_mode == "cycle" else self.last_epoch)
        if self.mode == "exp_range":
            return self.gamma**self.last_epoch
        return 0.5**cycles if self.mode == "triangular2" else 1.0
