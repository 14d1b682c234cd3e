"""The Gumbel distribution."""

from __future__ import annotations

import math

import numpy as np

from pirjax.distribution.base import Distribution
from pirjax.distribution.numerics import Data, Shape, broadcast, floats, of_type, open_uniform
from pirjax.frontend import Tensor
from pirjax.tensor.arguments import sizes


class Gumbel(Distribution):
    """The limit of the maximum of many draws, whose `cdf` is `exp(-exp((loc - x) / scale))`.

    Args:
        loc: The mode.
        scale: The spread, which is positive.
    """

    def __init__(self, loc: Data, scale: Data) -> None:
        self.loc, self.scale = broadcast(*floats(loc, scale))
        super().__init__(sizes(self.loc))

    @property
    def mean(self) -> Tensor:
        return self.loc + self.scale * np.euler_gamma

    @property
    def variance(self) -> Tensor:
        return self.scale.square() * (math.pi**2 / 6)

    def rsample(self, shape: Shape = ()) -> Tensor:
        noise = open_uniform(self._extend_shape(shape), self.loc.dtype)
        return self.loc - self.scale * (-noise.log()).log()

    def log_prob(self, value: Data) -> Tensor:
        exponent = self._exponent(value)
        return exponent - exponent.exp() - self.scale.log()

    def cdf(self, value: Data) -> Tensor:
        """The probability of a draw of at most `value`."""
        return (-self._exponent(value).exp()).exp()

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + np.euler_gamma)

    def _exponent(self, value: Data) -> Tensor:
        return (self.loc - of_type(value, self.loc.dtype)) / self.scale
