"""The normal distribution of vectors."""

from __future__ import annotations

import math

from pirjax.distribution.base import Distribution, require_instance
from pirjax.distribution.numerics import Data, Shape, broadcast, floats, of_type
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor
from pirjax.linalg import cholesky, triangular_solve
from pirjax.tensor import atleast_1d, eye, matmul, randn
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_least_rank


class MultivariateNormal(Distribution):
    """Normal vectors, given by their mean and exactly one of three matrices, [..., n, n].

    Args:
        loc: The mean, [..., n].
        covariance_matrix: The covariance, which is positive definite.
        precision_matrix: The inverse of the covariance.
        scale_tril: The covariance's Cholesky factor: lower triangular, with a positive diagonal.
    """

    def __init__(
        self,
        loc: Data,
        covariance_matrix: Data | None = None,
        precision_matrix: Data | None = None,
        scale_tril: Data | None = None,
    ) -> None:
        choices = covariance_matrix, precision_matrix, scale_tril
        given = [matrix for matrix in choices if matrix is not None]
        if len(given) != 1:
            raise ArgumentError("give one of covariance_matrix, precision_matrix and scale_tril")
        mean, matrix = floats(loc, *given)
        mean = atleast_1d(mean)
        require_least_rank(matrix, "the matrix", 2)
        length = sizes(mean)[-1]
        for size in sizes(matrix)[-2:]:
            require(size == length, f"the matrix must be {length} by {length}", ShapeError)
        self.loc = broadcast(mean, matrix[..., 0])[0]
        super().__init__(sizes(self.loc)[:-1], [length])
        expanded = matrix.expand([*self.batch_shape, length, length])
        self.covariance_matrix, self.precision_matrix, self.scale_tril = (
            None if choice is None else expanded for choice in choices
        )
        if precision_matrix is not None:
            # With its axes reversed, a matrix factors into upper times lower triangular.
            matrix = _inverse(cholesky(matrix.flip([-2, -1])).flip([-2, -1]).mT)
        self._factor = matrix if covariance_matrix is None else cholesky(matrix)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self._factor.square().sum(-1).expand(sizes(self.loc))

    def rsample(self, shape: Shape = ()) -> Tensor:
        return self.loc + _times(self._factor, randn(self._extend_shape(shape), self.loc.dtype))

    def log_prob(self, value: Data) -> Tensor:
        return -self._squared_distance(of_type(value, self.loc.dtype)) / 2 - self._log_normalizer()

    def entropy(self) -> Tensor:
        entropy: Tensor = self._log_normalizer() + self.event_shape[0] / 2
        return entropy.expand(self.batch_shape)

    def kl_divergence(self, other: MultivariateNormal) -> Tensor:
        require_instance(other, "other", MultivariateNormal)
        trace = matmul(_inverse(other._factor), self._factor).square().sum([-2, -1])
        cross_entropy = (trace + other._squared_distance(self.loc)) / 2 + other._log_normalizer()
        return cross_entropy - self.entropy()

    def _squared_distance(self, value: Tensor) -> Tensor:
        return _times(_inverse(self._factor), value - self.loc).square().sum(-1)

    def _log_normalizer(self) -> Tensor:
        return (self._factor.diagonal(0, -2, -1).log() + math.log(2 * math.pi) / 2).sum(-1)


def _inverse(lower: Tensor) -> Tensor:
    return triangular_solve(lower, eye(sizes(lower)[-1], dtype=lower.dtype), upper=False)


def _times(matrix: Tensor, vectors: Tensor) -> Tensor:
    return matmul(vectors.unsqueeze(-2), matrix, transpose_y=True).squeeze(-2)
