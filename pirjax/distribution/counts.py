"""Distributions of counts."""

from __future__ import annotations

import math

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import (
    Data,
    Shape,
    broadcast,
    floats,
    inside_unit_interval,
    of_type,
    open_uniform,
    select,
    xlogy,
)
from pirjax.frontend import Tensor
from pirjax.tensor import arange, binomial, full_like, minimum, poisson
from pirjax.tensor.arguments import sizes

_TAIL_DEVIATIONS = 30
"""A sum over a Poisson distribution ends this many standard deviations above the mean."""


class Binomial(Distribution):
    """The number of successes in independent trials.

    Args:
        total_count: The number of trials.
        probs: The probability that a trial succeeds.
    """

    def __init__(self, total_count: Data, probs: Data) -> None:
        self.probs, self.total_count = broadcast(*floats(probs, total_count))
        super().__init__(sizes(self.probs))

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, shape: Shape = ()) -> Tensor:
        probs = self.probs.detach().expand(self._extend_shape(shape))
        return binomial(self.total_count, probs).astype(probs.dtype)

    def log_prob(self, value: Data) -> Tensor:
        successes, probs = of_type(value, self.probs.dtype), inside_unit_interval(self.probs)
        failures = self.total_count - successes
        ways = (self.total_count + 1).lgamma() - (successes + 1).lgamma() - (failures + 1).lgamma()
        return ways + successes * probs.log() + failures * (-probs).log1p()

    def entropy(self) -> Tensor:
        counts, masses = self._support(len(self.batch_shape))
        return -(masses * self.log_prob(counts)).sum(0)

    def kl_divergence(self, other: Binomial) -> Tensor:
        require_instance(other, "other", Binomial)
        counts, masses = self._support(max(len(self.batch_shape), len(other.batch_shape)))
        log_ratios = self.log_prob(counts) - other.log_prob(minimum(counts, other.total_count))
        total = (masses * log_ratios).sum(0)
        return select(self.total_count > other.total_count, full_like(total, math.inf), total)

    def _support(self, rank: int) -> tuple[Tensor, Tensor]:
        """Counts and their masses along a new axis. A shorter support repeats, without mass."""
        counts = _counts_below(self.total_count.max() + 1, rank)
        return minimum(counts, self.total_count), self.prob(counts)


class Geometric(Distribution):
    """The number of failures before the first success, where `probs` is the chance of one."""

    def __init__(self, probs: Data) -> None:
        (self.probs,) = floats(probs)
        super().__init__(sizes(self.probs))

    @property
    def mean(self) -> Tensor:
        return 1 / self.probs - 1

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def rsample(self, shape: Shape = ()) -> Tensor:
        """The draws are whole numbers, so their gradient is 0."""
        noise = open_uniform(self._extend_shape(shape), self.probs.dtype)
        return (noise.log() / (-self.probs).log1p()).floor()

    def log_prob(self, value: Data) -> Tensor:
        return xlogy(of_type(value, self.probs.dtype), 1 - self.probs) + self.probs.log()

    def log_pmf(self, k: Data) -> Tensor:
        """The same as `log_prob`."""
        return self.log_prob(k)

    def pmf(self, k: Data) -> Tensor:
        """The same as `prob`."""
        return self.prob(k)

    def cdf(self, k: Data) -> Tensor:
        """The probability of at most `k` failures."""
        return 1 - (1 - self.probs) ** (of_type(k, self.probs.dtype) + 1)

    def entropy(self) -> Tensor:
        return -self.log_prob(self.mean)

    def kl_divergence(self, other: Geometric) -> Tensor:
        require_instance(other, "other", Geometric)
        # `log_prob` is affine, so its expectation is its value at the mean.
        return self.log_prob(self.mean) - other.log_prob(self.mean)


class Poisson(Distribution):
    """The number of independent events, whose mean is `rate`. A number gives a batch of one."""

    def __init__(self, rate: Data) -> None:
        (self.rate,) = floats([rate] if isinstance(rate, (int, float)) else rate)
        super().__init__(sizes(self.rate))

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, shape: Shape = ()) -> Tensor:
        return poisson(self.rate.detach().expand(self._extend_shape(shape)))

    def log_prob(self, value: Data) -> Tensor:
        count = of_type(value, self.rate.dtype)
        return xlogy(count, self.rate) - self.rate - (count + 1).lgamma()

    def entropy(self) -> Tensor:
        largest = self.rate.max().clip(min=1)
        end = largest + largest.sqrt() * _TAIL_DEVIATIONS
        log_masses = self.log_prob(_counts_below(end, len(self.batch_shape)))
        masses = log_masses.exp()
        return -(masses * log_masses.masked_fill(masses == 0, 0)).sum(0)

    def kl_divergence(self, other: Poisson) -> Tensor:
        require_instance(other, "other", Poisson)
        return xlogy(self.rate, self.rate) - xlogy(self.rate, other.rate) + other.rate - self.rate


def _counts_below(end: Tensor, rank: int) -> Tensor:
    """0, 1, ... along an axis that comes before `rank` others."""
    return arange(end.detach(), dtype=end.dtype).reshape([-1] + [1] * rank)
