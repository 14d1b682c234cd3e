"""Learning rate schedules that do not repeat: decays and ramps."""

from __future__ import annotations

import bisect
import itertools
import math
from collections.abc import Callable, Sequence

from pirjax.errors import UsageError
from pirjax.optimizer.lr.scheduler import LRScheduler

__all__ = [
    "ExponentialDecay",
    "InverseTimeDecay",
    "LambdaDecay",
    "LinearLR",
    "MultiStepDecay",
    "MultiplicativeDecay",
    "NaturalExpDecay",
    "NoamDecay",
    "PiecewiseDecay",
    "PolynomialDecay",
    "StepDecay",
]


class _GammaDecay(LRScheduler):
    _gamma_bounds = -math.inf, math.inf

    def __init__(
        self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        low, high = self._gamma_bounds
        UsageError.unless(low < gamma < high, f"gamma must lie in ({low}, {high}), not {gamma}")
        self.gamma = gamma
        super().__init__(learning_rate, last_epoch, verbose)


class NaturalExpDecay(_GammaDecay):
    """`learning_rate * exp(-gamma * epoch)`.

    Args:
        learning_rate: The rate at epoch 0.
        gamma: A positive number. The rate falls by a factor of e every `1 / gamma` epochs.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    _gamma_bounds = 0, math.inf

    def get_lr(self) -> float:
        return self.base_lr * math.exp(-self.gamma * self.last_epoch)


class InverseTimeDecay(_GammaDecay):
    """`learning_rate / (1 + gamma * epoch)`.

    Args:
        learning_rate: The rate at epoch 0.
        gamma: The rate has halved after `1 / gamma` epochs.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def get_lr(self) -> float:
        return self.base_lr / (1 + self.gamma * self.last_epoch)


class ExponentialDecay(_GammaDecay):
    """`learning_rate * gamma ** epoch`.

    Args:
        learning_rate: The rate at epoch 0.
        gamma: The factor for each epoch, strictly between 0 and 1.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    _gamma_bounds = 0, 1

    def get_lr(self) -> float:
        return self.base_lr * self.gamma**self.last_epoch


class StepDecay(_GammaDecay):
    """Multiply the rate by `gamma` every `step_size` epochs.

    Args:
        learning_rate: The rate at epoch 0.
        step_size: The number of epochs between reductions.
        gamma: The factor for each reduction, below 1.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    _gamma_bounds = -math.inf, 1

    def __init__(
        self,
        learning_rate: float,
        step_size: int,
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless_counts(step_size=step_size)
        self.step_size = step_size
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** (self.last_epoch // self.step_size)


class MultiStepDecay(_GammaDecay):
    """Multiply the rate by `gamma` at each milestone.

    Args:
        learning_rate: The rate at epoch 0.
        milestones: The epochs at which the rate is reduced, in increasing order.
        gamma: The factor for each reduction, below 1.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    _gamma_bounds = -math.inf, 1

    def __init__(
        self,
        learning_rate: float,
        milestones: Sequence[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        rises = all(a < b for a, b in itertools.pairwise(milestones))
        UsageError.unless(rises, f"milestones must increase, but are {milestones}")
        self.milestones = milestones
        super().__init__(learning_rate, gamma, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.gamma ** bisect.bisect(self.milestones, self.last_epoch)


class PiecewiseDecay(LRScheduler):
    """`values[i]` until epoch `boundaries[i]`, and the last value after them all.

    Args:
        boundaries: The epochs at which the next value takes over, in increasing order.
        values: The rates, one more than there are boundaries.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        boundaries: Sequence[int],
        values: Sequence[float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if not 0 < len(boundaries) < (count := len(values)):
            raise UsageError(f"{count} values need 1 to {count - 1} boundaries, not {boundaries}")
        self.boundaries, self.values = boundaries, values
        super().__init__(last_epoch=last_epoch, verbose=verbose)

    def get_lr(self) -> float:
        ahead = (rate for end, rate in zip(self.boundaries, self.values) if self.last_epoch < end)
        return next(ahead, self.values[-1])


class NoamDecay(LRScheduler):
    """The Transformer's schedule: a linear rise, then a fall with the epoch's square root.

    Args:
        d_model: The model's width. The rate is divided by its square root.
        warmup_steps: The epoch of the peak, where the rate is
            `learning_rate / sqrt(d_model * warmup_steps)`.
        learning_rate: A factor on the whole schedule.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        d_model: int,
        warmup_steps: int,
        learning_rate: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless(d_model > 0, f"d_model must be positive, not {d_model}")
        self.d_model, self.warmup_steps = d_model, warmup_steps
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        rise = self.last_epoch * math.pow(self.warmup_steps, -1.5)
        fall = math.pow(self.last_epoch or 1, -0.5)
        return self.base_lr * math.pow(self.d_model, -0.5) * min(rise, fall)


class PolynomialDecay(LRScheduler):
    """Fall from `learning_rate` to `end_lr` along a power of the time that is left.

    Args:
        learning_rate: The rate at epoch 0.
        decay_steps: The epoch at which `end_lr` is reached.
        end_lr: The final rate, which stays unless `cycle` is set.
        power: A positive exponent. With 1, the fall is linear.
        cycle: Each time the span ends, extend it by `decay_steps`, so that the rate jumps back up.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        end_lr: float = 0.0001,
        power: float = 1.0,
        cycle: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless_counts(decay_steps=decay_steps)
        UsageError.unless(power > 0, f"power must be positive, not {power}")
        self.decay_steps, self.end_lr, self.power, self.cycle = decay_steps, end_lr, power, cycle
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        spans = max(math.ceil(self.last_epoch / self.decay_steps), 1) if self.cycle else 1
        left = max(1 - self.last_epoch / (self.decay_steps * spans), 0)
        return (self.base_lr - self.end_lr) * math.pow(left, self.power) + self.end_lr


class LinearLR(LRScheduler):
    """Move a factor on the rate from `start_factor` to `end_factor` in `total_steps`.

    Args:
        learning_rate: The rate that the factor multiplies.
        total_steps: The epoch at which `end_factor` is reached. It stays from then on.
        start_factor: The factor at epoch 0, above 0 and at most 1.
        end_factor: The final factor, from 0 to 1.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        learning_rate: float,
        total_steps: int,
        start_factor: float = 1.0 / 3,
        end_factor: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless(total_steps > 0, f"total_steps must be positive, not {total_steps}")
        UsageError.unless(0 < start_factor <= 1, f"start_factor {start_factor} must lie in (0, 1]")
        UsageError.unless(0 <= end_factor <= 1, f"end_factor {end_factor} must lie in [0, 1]")
        self.total_steps, self.start_factor, self.end_factor = total_steps, start_factor, end_factor
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        """As in Paddle, the previous rate is scaled, even after a jump to another epoch."""
        if self.last_epoch == 0:
            return self.base_lr * self.start_factor
        if self.last_epoch > self.total_steps:
            return self.last_lr
        return self.last_lr * self._factor(self.last_epoch) / self._factor(self.last_epoch - 1)

    def _factor(self, epoch: int) -> float:
        done = epoch / self.total_steps
        return self.start_factor * (1 - done) + self.end_factor * done


class LambdaDecay(LRScheduler):
    """`learning_rate * lr_lambda(epoch)`.

    Args:
        learning_rate: The rate that the factor multiplies.
        lr_lambda: Takes the epoch, and returns the factor on `learning_rate`.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def __init__(
        self,
        learning_rate: float,
        lr_lambda: Callable[[int], float],
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        UsageError.unless(callable(lr_lambda), f"lr_lambda must be a function, not {lr_lambda!r}")
        self.lr_lambda = lr_lambda
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return self.base_lr * self.lr_lambda(self.last_epoch)


class MultiplicativeDecay(LambdaDecay):
    """Multiply the rate by `lr_lambda(epoch)` at each epoch after the first.

    Args:
        learning_rate: The rate at epoch 0.
        lr_lambda: Takes the epoch, from 1, and returns the factor on the previous epoch's rate.
        last_epoch: The epoch before the first, for resuming. With -1, the schedule starts at 0.
        verbose: Print the rate each time it is set.
    """

    def get_lr(self) -> float:
        return math.prod(map(self.lr_lambda, range(1, self.last_epoch + 1)), start=self.base_lr)
