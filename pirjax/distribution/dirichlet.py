"""Distributions of shares that add up to 1."""

from __future__ import annotations

from pirjax.compiler.dtypes import finfo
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
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor
from pirjax.nn.functional import softmax
from pirjax.tensor import stack, standard_gamma
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_least_rank


class Dirichlet(ExponentialFamily):
    """Shares along the last axis, with a density proportional to `prod(x**(concentration - 1))`."""

    def __init__(self, concentration: Data) -> None:
        (self.concentration,) = floats(concentration)
        require_least_rank(self.concentration, "concentration", 1)
        *batch, classes = sizes(self.concentration)
        require(classes > 0, "concentration must have at least one class", ShapeError)
        super().__init__(batch, [classes])

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.concentration.sum(-1, keepdim=True)

    @property
    def variance(self) -> Tensor:
        mean = self.mean
        return mean * (1 - mean) / (self.concentration.sum(-1, keepdim=True) + 1)

    def sample(self, shape: Shape = ()) -> Tensor:
        order = self.concentration.detach().expand(self._extend_shape(shape))
        # The logarithms of gamma draws, since for a small order the draws themselves underflow.
        logs = (
            standard_gamma(order + 1).log() + open_uniform(sizes(order), order.dtype).log() / order
        )
        limits = finfo(order.dtype)
        return softmax(logs).clip(limits.tiny, 1 - limits.eps / 2)

    def log_prob(self, value: Data) -> Tensor:
        shares = of_type(value, self.concentration.dtype)
        return xlogy(self.concentration - 1, shares).sum(-1) - self._log_beta()

    def entropy(self) -> Tensor:
        return self._log_beta() - ((self.concentration - 1) * self._mean_logs()).sum(-1)

    def kl_divergence(self, other: Dirichlet) -> Tensor:
        require_instance(other, "other", Dirichlet)
        excess = self.concentration - other.concentration
        return other._log_beta() - self._log_beta() + (excess * self._mean_logs()).sum(-1)

    def _log_beta(self) -> Tensor:
        return self.concentration.lgamma().sum(-1) - self.concentration.sum(-1).lgamma()

    def _mean_logs(self) -> Tensor:
        return self.concentration.digamma() - self.concentration.sum(-1, keepdim=True).digamma()


class Beta(ExponentialFamily):
    """The density on [0, 1] that is proportional to `x**(alpha - 1) * (1 - x)**(beta - 1)`.

    Args:
        alpha: The concentration towards 1, which is positive.
        beta: The concentration towards 0, which is positive.
    """

    def __init__(self, alpha: Data, beta: Data) -> None:
        self.alpha, self.beta = broadcast(*floats(alpha, beta))
        self._pair = Dirichlet(stack([self.alpha, self.beta], -1))
        """The distribution of x and 1 - x."""
        super().__init__(sizes(self.alpha))

    @property
    def mean(self) -> Tensor:
        return self._pair.mean[..., 0]

    @property
    def variance(self) -> Tensor:
        return self._pair.variance[..., 0]

    def sample(self, shape: Shape = ()) -> Tensor:
        return self._pair.sample(shape)[..., 0]

    def log_prob(self, value: Data) -> Tensor:
        x = of_type(value, self.alpha.dtype)
        return self._pair.log_prob(stack([x, 1 - x], -1))

    def entropy(self) -> Tensor:
        return self._pair.entropy()

    def kl_divergence(self, other: Beta) -> Tensor:
        require_instance(other, "other", Beta)
        return self._pair.kl_divergence(other._pair)
