"""The distribution of Lewandowski, Kurowicka and Joe, over correlation matrices."""

from __future__ import annotations

import math

from pirjax.distribution.base import Distribution
from pirjax.distribution.dirichlet import Beta
from pirjax.distribution.gamma import Gamma
from pirjax.distribution.numerics import Data, Shape, floats, of_type
from pirjax.errors import UsageError
from pirjax.frontend import Tensor
from pirjax.tensor import arange, concat, diag_embed, eye, ones_like, randn
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_at_least, require_choice


class LKJCholesky(Distribution):
    """Cholesky factors of correlation matrices C, whose density is `det(C)**(concentration - 1)`.

    Args:
        dim: The number of rows, 2 or more.
        concentration: With 1, all matrices are equally likely. More favours weak correlations.
        sample_method: "onion" draws each row as a direction, and "cvine" draws partial
            correlations. Both give the same distribution.
    """

    def __init__(
        self, dim: int = 2, concentration: Data = 1.0, sample_method: str = "onion"
    ) -> None:
        UsageError.unless_counts(dim=dim)
        require_at_least("dim", dim, 2)
        require_choice("sample_method", sample_method, ("onion", "cvine"))
        (self.concentration,) = floats(concentration)
        require(self.concentration > 0, "concentration must be positive")
        self.dim, self.sample_method = dim, sample_method
        super().__init__(sizes(self.concentration), (dim, dim))

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        draw = self._by_rows if self.sample_method == "onion" else self._by_partial_correlations
        return draw(sample_shape)

    def log_prob(self, value: Data) -> Tensor:
        diagonal = of_type(value, self.concentration.dtype).diagonal(0, -2, -1)
        orders = self._orders()
        # Each row after the first lies on a half sphere, and they are independent.
        log_areas = orders.lgamma() - orders[..., :1].lgamma()
        terms = (orders - 1)[..., 1:] * diagonal[..., 1:].log() * 2 - log_areas[..., 1:]
        return terms.sum(-1) - self.dim * (self.dim - 1) / 4 * math.log(math.pi)

    def _orders(self) -> Tensor:
        """For each row, half the degrees of freedom of its element on the diagonal."""
        rows_below = arange(self.dim - 1, -1, -1, dtype=self.concentration.dtype)
        return self.concentration.unsqueeze(-1) + rows_below / 2

    def _by_rows(self, shape: Shape) -> Tensor:
        """Bartlett's factor of a Wishart matrix, with its rows scaled to length 1."""
        diagonal = Gamma(self._orders(), 0.5).sample(shape).sqrt()
        rows = randn(self._extend_shape(shape), diagonal.dtype).tril(-1) + diag_embed(diagonal)
        return rows / rows.square().sum(-1, keepdim=True).sqrt()

    def _by_partial_correlations(self, shape: Shape) -> Tensor:
        """Each element takes its share of the length that those before it in the row have left."""
        # The last column has nothing below the diagonal, so any order serves it.
        orders = self._orders().roll(-1, -1).unsqueeze(-2).expand(self._extend_shape(()))
        partial = (Beta(orders, orders).sample(shape) * 2 - 1).tril(-1)
        left = (1 - partial.square()).sqrt().cumprod(-1)
        before = concat([ones_like(left[..., :1]), left[..., :-1]], -1)
        return (partial + eye(self.dim, dtype=partial.dtype)) * before
