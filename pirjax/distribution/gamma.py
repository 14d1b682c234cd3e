"""The gamma distribution and its special cases."""

from __future__ import annotations

from pirjax.distribution.base import require_instance
from pirjax.distribution.exponential_family import ExponentialFamily
from pirjax.distribution.numerics import (
    Data,
    Shape,
    broadcast,
    floats,
    of_type,
    open_uniform,
    xlogy,
)
from pirjax.frontend import Tensor
from pirjax.tensor import full_like, standard_gamma
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require


class Gamma(ExponentialFamily):
    """The density that is proportional to `x**(concentration - 1) * exp(-rate * x)` for x > 0.

    Args:
        concentration: The shape parameter, which is positive.
        rate: The inverse of the scale, which is positive.
    """

    def __init__(self, concentration: Data, rate: Data) -> None:
        self.concentration, self.rate = floats(concentration, rate)
        super().__init__(sizes(broadcast(self.concentration, self.rate)[0]))

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def variance(self) -> Tensor:
        return self.mean / self.rate

    def rsample(self, shape: Shape = ()) -> Tensor:
        """As in Paddle, gradients flow only to `rate`."""
        return standard_gamma(self.concentration.expand(self._extend_shape(shape))) / self.rate

    def log_prob(self, value: Data) -> Tensor:
        x, order = of_type(value, self.rate.dtype), self.concentration
        return xlogy(order - 1, x) - self.rate * x + order * self.rate.log() - order.lgamma()

    def entropy(self) -> Tensor:
        order = self.concentration
        return order + order.lgamma() + (1 - order) * order.digamma() - self.rate.log()

    def kl_divergence(self, other: Gamma) -> Tensor:
        require_instance(other, "other", Gamma)
        ours, theirs, ratio = self.concentration, other.concentration, other.rate / self.rate
        of_orders = (ours - theirs) * ours.digamma() - ours.lgamma() + theirs.lgamma()
        return of_orders + ours * (ratio - 1) - theirs * ratio.log()


class Chi2(Gamma):
    """The sum of the squares of `df` standard normal numbers. `df` need not be whole."""

    def __init__(self, df: Data) -> None:
        (self.df,) = floats(df)
        require(self.df > 0, "df must be positive")
        super().__init__(self.df / 2, full_like(self.df, 0.5))


class Exponential(ExponentialFamily):
    """The waiting time for an event that happens `rate` times in a unit of time."""

    def __init__(self, rate: Data) -> None:
        (self.rate,) = floats(rate)
        super().__init__(sizes(self.rate))

    @property
    def mean(self) -> Tensor:
        return 1 / self.rate

    @property
    def variance(self) -> Tensor:
        return self.mean.square()

    def rsample(self, shape: Shape = ()) -> Tensor:
        return -open_uniform(self._extend_shape(shape), self.rate.dtype).log() / self.rate

    def log_prob(self, value: Data) -> Tensor:
        return self.rate.log() - self.rate * of_type(value, self.rate.dtype)

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        return -(-self.rate * of_type(value, self.rate.dtype)).expm1()

    def icdf(self, value: Data) -> Tensor:
        """The quantile at the probability `value`."""
        return -(-of_type(value, self.rate.dtype)).log1p() / self.rate

    def entropy(self) -> Tensor:
        return 1 - self.rate.log()

    def kl_divergence(self, other: Exponential) -> Tensor:
        require_instance(other, "other", Exponential)
        ratio = other.rate / self.rate
        return ratio - 1 - ratio.log()
