"""The normal distribution, and that of its exponential."""

from __future__ import annotations

import math

from pirjax.compiler.dtypes import Kind, complex64
from pirjax.compiler.nests import leaves
from pirjax.compiler.ops.families.precisions import real_of
from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import Data, Shape, broadcast, floats, of_type
from pirjax.distribution.transform import ExpTransform
from pirjax.distribution.transformed_distribution import TransformedDistribution
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.tensor import broadcast_shapes
from pirjax.tensor.arguments import sizes
from pirjax.tensor.sampling import gaussian


class Normal(Distribution):
    """The normal distribution or, with a complex `loc`, the circular complex one.

    Args:
        loc: The mean.
        scale: The standard deviation, which is real and positive.
    """

    def __init__(self, loc: Data, scale: Data, name: str | None = None) -> None:
        if any(isinstance(x, complex) for x in leaves(loc)):
            loc = of_type(loc, complex64)
        self.loc = floats(loc, scale)[0]
        self._parts = 2 if self.loc.dtype.kind == Kind.COMPLEX else 1
        """How many real numbers an outcome has. They share the variance."""
        self.scale = of_type(scale, real_of(self.loc.dtype) if self._parts == 2 else self.loc.dtype)
        super().__init__(broadcast_shapes(sizes(self.loc), sizes(self.scale)))

    @property
    def mean(self) -> Tensor:
        return broadcast(self.loc, of_type(self.scale, self.loc.dtype))[0]

    @property
    def variance(self) -> Tensor:
        return self._batch_scale().square()

    def sample(self, shape: Shape = (), seed: int = 0) -> Tensor:
        """Draws that, as in Paddle, carry gradients just as those of `rsample` do.

        Args:
            shape: The sizes that come before the batch's.
            seed: With 0, draw from the global generator. Any other always gives the same draw.
        """
        noise = gaussian(self._extend_shape(shape), seed=seed, dtype=self.loc.dtype)
        return self.loc + noise * self.scale

    def rsample(self, shape: Shape = ()) -> Tensor:
        return Normal.sample(self, shape)

    def log_prob(self, value: Data) -> Tensor:
        distance = self._squared_distance(of_type(value, self.loc.dtype))
        return distance * (-self._parts / 2) - self._log_normalizer(self.scale)

    def probs(self, value: Data) -> Tensor:
        """The same as `prob`."""
        return self.prob(value)

    def entropy(self) -> Tensor:
        return self._log_normalizer(self._batch_scale()) + self._parts / 2

    def kl_divergence(self, other: Normal) -> Tensor:
        require_instance(other, "other", Normal)
        if self._parts != other._parts:
            raise ArgumentError("a real and a complex normal distribution have no divergence")
        ratio = (self.scale / other.scale).square()
        return (other._squared_distance(self.loc) + (ratio - 1 - ratio.log())) * (self._parts / 2)

    def _batch_scale(self) -> Tensor:
        return broadcast(self.scale, self.loc.real() if self._parts == 2 else self.loc)[0]

    def _squared_distance(self, value: Tensor) -> Tensor:
        standard = (value - self.loc) / self.scale
        return standard.conj() * standard if self._parts == 2 else standard.square()

    def _log_normalizer(self, scale: Tensor) -> Tensor:
        return (scale.log() + math.log(2 * math.pi / self._parts) / 2) * self._parts


class LogNormal(TransformedDistribution):
    """The distribution of a positive number whose logarithm is normal.

    Args:
        loc: The mean of the logarithm.
        scale: The standard deviation of the logarithm.
    """

    _base: Normal

    def __init__(self, loc: Data, scale: Data) -> None:
        super().__init__(Normal(loc, scale), [ExpTransform()])
        self.loc, self.scale = self._base.loc, self._base.scale

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.scale.square() / 2).exp()

    @property
    def variance(self) -> Tensor:
        return self.scale.square().expm1() * self.mean.square()

    def log_prob(self, value: Data) -> Tensor:
        return super().log_prob(of_type(value, self.loc.dtype))

    def probs(self, value: Data) -> Tensor:
        """The same as `prob`."""
        return self.prob(value)

    def entropy(self) -> Tensor:
        return self._base.entropy() + self.loc

    def kl_divergence(self, other: LogNormal) -> Tensor:
        require_instance(other, "other", LogNormal)
        return self._base.kl_divergence(other._base)
