"""Distances between the rows of matrices."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.checks import require_at_least, require_choice, require_rank

__all__ = ["cdist", "pdist"]

_ROWS_FOR_MATMUL = {
    "use_mm_for_euclid_dist_if_necessary": 26,
    "use_mm_for_euclid_dist": 0,
    "donot_use_mm_for_euclid_dist": None,
}
"""For each `compute_mode`, the least number of rows at which a matrix product is used."""


def cdist(
    x: TensorLike,
    y: TensorLike,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
    name: str | None = None,
) -> Tensor:
    """The distance of order p from each row of x to each row of y. Leading axes broadcast.

    Args:
        x: Points, [..., m, features].
        y: Points, [..., n, features].
        p: The order of the norm, from 0 to inf.
        compute_mode: When to get distances of order 2 from a matrix product, which is faster and
            less exact. "use_mm_for_euclid_dist" always does, "donot_use_mm_for_euclid_dist" never
            does, and the default does for more than 25 rows.

    Returns:
        Distances, [..., m, n].
    """
    x, y = as_tensor(x), as_tensor(y)
    require_choice("compute_mode", compute_mode, _ROWS_FOR_MATMUL)
    require_at_least("p", p, 0)
    shapes = x.meta.shape, y.meta.shape
    if min(x.ndim, y.ndim) < 2 or len({s[-1] for s in shapes if isinstance(s[-1], int)}) > 1:
        message = "x and y must be matrices with equally long rows, but have the shapes {} and {}"
        raise ShapeError(message.format(*map(format_shape, shapes)))
    rows = max(shape[-2] if isinstance(shape[-2], int) else 0 for shape in shapes)
    least = _ROWS_FOR_MATMUL[compute_mode]
    if p == 2 and least is not None and rows >= least:
        return _euclidean(x, y)
    return _C_ops.p_norm(x[..., None, :] - y[..., None, :, :], p, -1)


def _euclidean(x: Tensor, y: Tensor) -> Tensor:
    """Faster than subtracting every pair, and less exact. The gradient at 0 is 0."""
    products = _C_ops.matmul(x, y, False, True)
    squares = (y * y).sum(-1)[..., None, :] - products * 2 + (x * x).sum(-1, keepdim=True)
    is_zero = squares <= 0
    return squares.masked_fill(is_zero, 1).sqrt().masked_fill(is_zero, 0)


def pdist(x: TensorLike, p: float = 2.0, name: str | None = None) -> Tensor:
    """The distance of order p from each row of a matrix to each later row.

    Args:
        x: Points, [n, features].
        p: The order of the norm, such as 2 for the Euclidean distance.

    Returns:
        A vector of n * (n - 1) / 2 distances, with those from the first row first.
    """
    x = as_tensor(x)
    require_rank(x, "x", 2)
    distances = _C_ops.p_norm(x[:, None] - x, p, -1)
    return _C_ops.masked_select(distances, _C_ops.triu(_C_ops.full_like(distances, 1, "bool"), 1))
