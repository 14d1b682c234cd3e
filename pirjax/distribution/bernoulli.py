"""The Bernoulli distribution, and its continuous relative."""

from __future__ import annotations

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.exponential_family import ExponentialFamily
from pirjax.distribution.numerics import (
    Data,
    Shape,
    floats,
    inside_unit_interval,
    log_odds,
    of_type,
    open_uniform,
    select,
)
from pirjax.frontend import Tensor
from pirjax.nn.functional import log_sigmoid
from pirjax.tensor import bernoulli, ones_like, rand
from pirjax.tensor.arguments import sizes


class Bernoulli(ExponentialFamily):
    """1 with the probability `probs`, and otherwise 0."""

    def __init__(self, probs: Data, name: str | None = None) -> None:
        self.probs = inside_unit_interval(*floats(probs))
        self.logits = log_odds(self.probs)
        super().__init__(sizes(self.probs))

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, shape: Shape = ()) -> Tensor:
        return bernoulli(self.probs.detach().expand(self._extend_shape(shape)))

    def rsample(self, shape: Shape = (), temperature: float = 1.0) -> Tensor:
        """The logits of relaxed draws. Their sigmoid lies between 0 and 1.

        Args:
            shape: The sizes that come before the batch's.
            temperature: Divides the logits. Towards 0, their sigmoid becomes a true draw.
        """
        noise = open_uniform(self._extend_shape(shape), self.probs.dtype)
        return (self.logits + log_odds(noise)) / temperature

    def log_prob(self, value: Data) -> Tensor:
        x = of_type(value, self.probs.dtype)
        return x * log_sigmoid(self.logits) + (1 - x) * log_sigmoid(-self.logits)

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        x = of_type(value, self.probs.dtype)
        return (x >= 0).astype(x.dtype) * (1 - self.probs * (x < 1).astype(x.dtype))

    def entropy(self) -> Tensor:
        return -self.log_prob(self.probs)

    def kl_divergence(self, other: Bernoulli) -> Tensor:
        require_instance(other, "other", Bernoulli)
        # `log_prob` is affine, so its expectation is its value at the mean.
        return self.log_prob(self.probs) - other.log_prob(self.probs)


class ContinuousBernoulli(Distribution):
    """The density on [0, 1] that is proportional to `probs**x * (1 - probs)**(1 - x)`.

    Args:
        probs: The shape parameter, between 0 and 1. A number gives a batch of one.
        lims: The closed forms divide 0 by 0 at 0.5. For `probs` between these two numbers, series
            replace them, and `cdf`, `icdf` and draws are those of the uniform distribution.
    """

    def __init__(self, probs: Data, lims: tuple[float, float] = (0.499, 0.501)) -> None:
        (given,) = floats([probs] if isinstance(probs, (int, float)) else probs)
        self.probs, self.lims = inside_unit_interval(given), of_type(lims, given.dtype)
        self._is_flat = (self.probs > self.lims[0]) & (self.probs <= self.lims[1])
        self._slope = log_odds(self.probs)
        """That of the density's logarithm."""
        self._steep = select(self._is_flat, ones_like(given), self._slope)
        """The slope for the closed forms, which keeps NaN out of the gradients of unused ones."""
        super().__init__(sizes(given))

    @property
    def mean(self) -> Tensor:
        series = 1 / 2 + self._slope / 12 - self._slope**3 / 720
        return select(self._is_flat, series, -1 / (-self._steep).expm1() - 1 / self._steep)

    @property
    def variance(self) -> Tensor:
        series = 1 / 12 - self._slope**2 / 240 + self._slope**4 / 6048
        return select(self._is_flat, series, self._steep**-2 - (self._steep / 2).sinh() ** -2 / 4)

    def rsample(self, shape: Shape = ()) -> Tensor:
        return self.icdf(rand(self._extend_shape(shape), self.probs.dtype))

    def log_prob(self, value: Data) -> Tensor:
        series = self._slope / 2 + self._slope**2 / 24 - self._slope**4 / 2880
        log_normalizer = select(self._is_flat, series, (self._steep.expm1() / self._steep).log())
        return of_type(value, self.probs.dtype) * self._slope - log_normalizer

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        x = of_type(value, self.probs.dtype).clip(0, 1)
        return select(self._is_flat, x, (x * self._steep).expm1() / self._steep.expm1())

    def icdf(self, value: Data) -> Tensor:
        """The quantile at the probability `value`."""
        share = of_type(value, self.probs.dtype)
        return select(self._is_flat, share, (share * self._steep.expm1()).log1p() / self._steep)

    def entropy(self) -> Tensor:
        return -self.log_prob(self.mean)

    def kl_divergence(self, other: ContinuousBernoulli) -> Tensor:
        require_instance(other, "other", ContinuousBernoulli)
        mean = self.mean
        return self.log_prob(mean) - other.log_prob(mean)
