"""Learning rate schedules that rise as well as fall: cosines and cycles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping
from typing import Any

from pirjax.errors import UsageError
from pirjax.optimizer.lr.scheduler import LRScheduler, require_choice, require_rates

__all__ = ["CosineAnnealingDecay", "CosineAnnealingWarmRestarts", "CyclicLR", "OneCycleLR"]


def _cosine(start: float, end: float, done: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * done)) / 2


class CosineAnnealingDecay(LRScheduler):
    """Follow a cosine that reaches `eta_min` at epoch `T_max`, and rises again after it.

    Args:
        learning_rate: The rate at epoch 0.
        T_max: The number of epochs from the peak to the trough.
        eta_min: The rate at the trough.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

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
    """Fall along a cosine for `T_0` epochs and start again, each time `T_mult` times as long.

    Args:
        learning_rate: The rate at the start of each period.
        T_0: The number of epochs in the first period.
        T_mult: An integer factor, at least 1, from each period's length to the next's.
        eta_min: The rate that each period falls towards.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    T_i: int
    T_cur: float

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
        self._seek(max(last_epoch, 0))
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return _cosine(self.base_lr, self.eta_min, self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        """Go to the next epoch, or to the one given, which may be fractional."""
        if epoch is None and self.last_epoch >= 0:
            self._advance_epoch(None)
            self.T_cur += 1
            self._restart_if_over()
        else:
            require_rates(epoch=epoch or 0)
            self._advance_epoch(math.floor(epoch or 0))
            self._seek(epoch or 0)
        self._set_rate(self.get_lr())

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().set_state_dict(state_dict)
        self._seek(self.last_epoch)

    def _seek(self, time: float) -> None:
        """Find the length of the period that holds `time`, and the time since it began."""
        self.T_i = self.T_0
        self.T_cur = time % self.T_0 if self.T_mult == 1 else time
        self._restart_if_over()

    def _restart_if_over(self) -> None:
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult


class OneCycleLR(LRScheduler):
    """Rise to `max_learning_rate` once, and then fall to `end_learning_rate`.

    Args:
        max_learning_rate: The rate at the peak.
        total_steps: The length of the cycle. Stepping past it is an error.
        divide_factor: The initial rate is `max_learning_rate` divided by this.
        end_learning_rate: The rate at the last step.
        phase_pct: The share of the steps spent rising, from 0 to 1; below 0.5 with `three_phase`.
        anneal_strategy: The shape of each phase: "cos" or "linear".
        three_phase: After the peak, first return to the initial rate, as fast as it rose.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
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
        if not 0 <= phase_pct <= 1 or (three_phase and phase_pct >= 0.5):
            raise UsageError(f"phase_pct {phase_pct} must lie in [0, 1], or [0, 0.5) for 3 phases")
        is_cosine = require_choice("anneal_strategy", anneal_strategy, "cos", "linear") == "cos"
        self.total_steps = total_steps
        self.anneal_func = self._cos_annealing if is_cosine else self._linear_annealing
        initial, peak = max_learning_rate / divide_factor, phase_pct * total_steps - 1
        self._step_config = [0, peak, *[2 * peak] * three_phase, total_steps - 1]
        self._steps_size = [end - begin for begin, end in itertools.pairwise(self._step_config)]
        self._lr_config = [initial, max_learning_rate, *[initial] * three_phase, end_learning_rate]
        super().__init__(initial, last_epoch, verbose)

    def _cos_annealing(self, start_lr: float, end_lr: float, pct: float) -> float:
        return _cosine(start_lr, end_lr, pct)

    def _linear_annealing(self, start_lr: float, end_lr: float, pct: float) -> float:
        return start_lr + (end_lr - start_lr) * pct

    def get_lr(self) -> float:
        step, rates = self.last_epoch, self._lr_config
        UsageError.unless(step <= self.total_steps, f"the cycle has only {self.total_steps} steps")
        phase = sum(step > time for time in self._step_config[1 : len(rates) - 1])
        gone, length = step - self._step_config[phase], self._steps_size[phase]
        return self.anneal_func(rates[phase], rates[phase + 1], gone / length if length else 1)


class CyclicLR(LRScheduler):
    """Move linearly up and down between two rates, by a height that `mode` or `scale_fn` scales.

    Args:
        base_learning_rate: The rate at the start and the end of each cycle.
        max_learning_rate: The rate at a peak, before the height is scaled.
        step_size_up: The number of steps in a rise.
        step_size_down: The number of steps in a fall. None means `step_size_up`.
        mode: "triangular" keeps the height, "triangular2" halves it each cycle, and "exp_range"
            multiplies it by `exp_gamma` each step.
        exp_gamma: The factor for "exp_range".
        scale_fn: Returns the factor on the height, in place of `mode`.
        scale_mode: What `scale_fn` is given: "cycle" for the cycle's number, from 1, or
            "iterations" for the step's.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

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
        up, down = step_size_up, step_size_up if step_size_down is None else step_size_down
        require_rates(base_learning_rate=base_learning_rate, max_learning_rate=max_learning_rate)
        UsageError.unless_counts(step_size_up=up, step_size_down=down)
        self.cycle_size, self.step_up_pct = up + down, up / (up + down)
        self.amplitude = float(max_learning_rate) - base_learning_rate
        self.mode, self.gamma = mode, exp_gamma
        self.scale_mode = require_choice("scale_mode", scale_mode, "cycle", "iterations")
        if scale_fn is None:
            require_choice("mode", mode, "triangular", "triangular2", "exp_range")
            scale_fn = getattr(self, f"_{mode}_scale_fn")
            self.scale_mode = "iterations" if mode == "exp_range" else "cycle"
        self.scale_fn: Any = scale_fn
        super().__init__(base_learning_rate, last_epoch, verbose)

    @property
    def max_lr(self) -> float:
        return self.base_lr + self.amplitude

    @max_lr.setter
    def max_lr(self, rate: float) -> None:
        self.amplitude = rate - self.base_lr

    def get_lr(self) -> float:
        cycles, offset = divmod(self.last_epoch, self.cycle_size)
        done, peak = offset / self.cycle_size, self.step_up_pct
        height = done / peak if done <= peak else (1 - done) / (1 - peak)
        time = cycles + 1.0 if self.scale_mode == "cycle" else self.last_epoch
        scale: float = self.scale_fn(time)
        return self.base_lr + self.amplitude * height * scale

    def _triangular_scale_fn(self, x: float) -> float:
        return 1.0

    def _triangular2_scale_fn(self, x: float) -> float:
        return math.pow(0.5, x - 1)

    def _exp_range_scale_fn(self, x: float) -> float:
        return math.pow(self.gamma, x)
