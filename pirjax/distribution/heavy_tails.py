"""Symmetric distributions whose tails are heavier than the normal one's."""

from __future__ import annotations

import math

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.gamma import Gamma
from pirjax.distribution.numerics import Data, Shape, broadcast, floats, of_type, open_uniform
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, grad_mode
from pirjax.tensor import randn
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require


class Laplace(Distribution):
    """The density that is proportional to `exp(-abs(x - loc) / scale)`.

    Args:
        loc: The mean.
        scale: The mean distance from it, which is positive.
    """

    def __init__(self, loc: Data, scale: Data) -> None:
        self.loc, self.scale = broadcast(*floats(loc, scale))
        super().__init__(sizes(self.loc))

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * 2

    def rsample(self, shape: Shape = ()) -> Tensor:
        noise = open_uniform([2, *self._extend_shape(shape)], self.loc.dtype).log()
        return self.loc + self.scale * (noise[0] - noise[1])

    def log_prob(self, value: Data) -> Tensor:
        return -_standardized(self, value).abs() - (self.scale * 2).log()

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        z = _standardized(self, value)
        return (1 - z.sign() * (-z.abs()).expm1()) / 2

    def icdf(self, value: Data) -> Tensor:
        """The quantile at the probability `value`."""
        centred = of_type(value, self.loc.dtype) * 2 - 1
        return self.loc - self.scale * centred.sign() * (-centred.abs()).log1p()

    def entropy(self) -> Tensor:
        return (self.scale * 2).log() + 1

    def kl_divergence(self, other: Laplace) -> Tensor:
        require_instance(other, "other", Laplace)
        distance, ratio = _standardized(self, other.loc).abs(), self.scale / other.scale
        return ratio * (distance + (-distance).exp()) - ratio.log() - 1


class Cauchy(Distribution):
    """The density that is proportional to `1 / (1 + ((x - loc) / scale)**2)`. It has no moments.

    Args:
        loc: The median.
        scale: The distance from the median to either quartile.
    """

    def __init__(self, loc: Data, scale: Data, name: str | None = None) -> None:
        self.loc, self.scale = broadcast(*floats(loc, scale))
        super().__init__(sizes(self.loc))

    @property
    def mean(self) -> Tensor:
        raise ArgumentError("a Cauchy distribution has no mean")

    @property
    def variance(self) -> Tensor:
        raise ArgumentError("a Cauchy distribution has no variance")

    def sample(self, shape: Shape = (), name: str | None = None) -> Tensor:
        return super().sample(shape)

    def rsample(self, shape: Shape = (), name: str | None = None) -> Tensor:
        noise = open_uniform(self._extend_shape(shape), self.loc.dtype)
        return self.loc + self.scale * ((noise - 0.5) * math.pi).tan()

    def log_prob(self, value: Data) -> Tensor:
        return -_standardized(self, value).square().log1p() - (self.scale * math.pi).log()

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        return _standardized(self, value).atan() / math.pi + 0.5

    def entropy(self) -> Tensor:
        return (self.scale * (4 * math.pi)).log()

    def kl_divergence(self, other: Cauchy) -> Tensor:
        require_instance(other, "other", Cauchy)
        distance = (self.loc - other.loc).square() + (self.scale - other.scale).square()
        return (distance / (self.scale * other.scale * 4)).log1p()


class StudentT(Distribution):
    """Student's t distribution. A moment that does not exist is NaN.

    Args:
        df: The degrees of freedom. 1 gives a Cauchy distribution, and many a normal one.
        loc: The median.
        scale: The factor by which the standard distribution is stretched.
    """

    def __init__(self, df: Data, loc: Data, scale: Data, name: str | None = None) -> None:
        self.df, self.loc, self.scale = broadcast(*floats(df, loc, scale))
        require((self.df >= 0) & (self.scale >= 0), "df and scale must not be negative")
        super().__init__(sizes(self.df))

    @property
    def mean(self) -> Tensor:
        return self.loc.masked_fill(self.df <= 1, math.nan)

    @property
    def variance(self) -> Tensor:
        is_unbounded = self.df <= 2
        finite = self.scale.square() * self.df / (self.df - 2).masked_fill(is_unbounded, 1)
        return finite.masked_fill(is_unbounded, math.inf).masked_fill(self.df <= 1, math.nan)

    def sample(self, shape: Shape = ()) -> Tensor:
        """As in Paddle, the draws carry gradients to `loc` and `scale`."""
        with grad_mode(False):
            precision = Gamma(self.df / 2, self.df / 2).sample(shape)
        return self.loc + self.scale * randn(sizes(precision), self.df.dtype) * precision.rsqrt()

    def log_prob(self, value: Data) -> Tensor:
        spread = (_standardized(self, value).square() / self.df).log1p()
        return -(self.df + 1) / 2 * spread - self._log_normalizer()

    def entropy(self) -> Tensor:
        power = (self.df + 1) / 2
        return power * (power.digamma() - (self.df / 2).digamma()) + self._log_normalizer()

    def _log_normalizer(self) -> Tensor:
        gammas = (self.df / 2).lgamma() - ((self.df + 1) / 2).lgamma()
        return gammas + (self.df * math.pi).log() / 2 + self.scale.log()


def _standardized(distribution: Laplace | Cauchy | StudentT, value: Data) -> Tensor:
    return (of_type(value, distribution.loc.dtype) - distribution.loc) / distribution.scale
