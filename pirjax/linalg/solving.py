"""Linear systems and inverses."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.compiler.dtypes import float32
from pirjax.frontend import Tensor, TensorLike
from pirjax.linalg.common import adjoint, as_matrices
from pirjax.tensor import broadcast_shapes, inverse, matmul, matrix_transpose, maximum, zeros
from pirjax.tensor.arguments import sizes
from pirjax.tensor.conventions import aliased, public

__all__ = ["cholesky_inverse", "inv", "lstsq", "lu_solve", "pinv", "solve"]


@public
@aliased(x="A", y="B")
def solve(x: TensorLike, y: TensorLike, left: bool = True, name: str | None = None) -> Tensor:
    """Solve `x @ out = y`, or unless `left`, `out @ x = y`.

    Args:
        x: Invertible matrices, [..., n, n].
        y: The right-hand sides, [..., n, k], or one vector, [n]. Leading axes broadcast.
        left: Whether x stands to the left of the unknown. If not, y is [..., k, n].
    """
    if left:
        return _C_ops.solve(x, y)
    return matrix_transpose(_C_ops.solve(matrix_transpose(x), matrix_transpose(y)))


def lu_solve(
    b: TensorLike, lu: TensorLike, pivots: TensorLike, trans: str = "N", name: str | None = None
) -> Tensor:
    """Solve `a @ out = b`, given the factors from `lu(a)`.

    Args:
        b: The right-hand sides, [..., n, k]. The leading axes of all three broadcast.
        lu: The packed triangles, [..., n, n].
        pivots: The row swaps, [..., n].
        trans: "N" solves with a, "T" with its transpose and "C" with its conjugate transpose.
    """
    operands = [(as_matrices(b), 2), (as_matrices(lu), 2), (pivots, 1)]
    batch = broadcast_shapes(*(sizes(x)[:-rank] for x, rank in operands))
    b, lu, pivots = (_C_ops.expand(x, batch + sizes(x)[-rank:]) for x, rank in operands)
    return _C_ops.lu_solve(b, lu, pivots, trans)


def lstsq(
    x: TensorLike,
    y: TensorLike,
    rcond: TensorLike | None = None,
    driver: str | None = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Find the solution of `x @ out = y` with the least squared error.

    Args:
        x: Matrices, [..., m, n].
        y: The right-hand sides, [..., m, k].
        rcond: The fraction of the largest singular value below which others count as 0. With None,
            max(m, n) times 1e-7 for float32, or times 1e-15 otherwise.
        driver: One of LAPACK's names: "gels", "gelsy", "gelsd" or "gelss". None means "gelsy".

    Returns:
        The solution [..., n, k], the residuals, the rank and the singular values. What the driver
        does not give is empty: "gelsd" and "gelss" give the most.
    """
    x, driver = as_matrices(x), driver or "gelsy"
    if rcond is None:
        longer = maximum(*sizes(x)[-2:]).astype(x.dtype)
        rcond = longer * (1e-7 if x.dtype is float32 else 1e-15)
    solution, residuals, rank, values = _C_ops.lstsq(x, y, rcond, driver)
    rank = zeros([0], "int64") if driver == "gels" else rank
    return solution, residuals, rank, zeros([0], x.dtype) if driver in ("gels", "gelsy") else values


def pinv(
    x: TensorLike, rcond: TensorLike = 1e-15, hermitian: bool = False, name: str | None = None
) -> Tensor:
    """The Moore-Penrose pseudo-inverse of each matrix.

    Args:
        x: Matrices, [..., m, n].
        rcond: Singular values up to this fraction of the largest count as 0.
        hermitian: Take x to be Hermitian, and use its eigenvalues, which is faster.

    Returns:
        Matrices, [..., n, m].
    """
    if hermitian:
        values, u = _C_ops.eigh(x)
        v = u
    else:
        u, values, vh = _C_ops.svd(x)
        v = adjoint(vh)
    largest = _C_ops.p_norm(values, math.inf, keepdim=True)
    inverted = 1 / values.masked_fill(values.abs() <= largest * rcond, math.inf)
    return matmul(v * inverted[..., None, :], adjoint(u))


def cholesky_inverse(x: TensorLike, upper: bool = False, name: str | None = None) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is x.

    Args:
        x: Triangular factors, [..., n, n], with zeros in the other triangle.
        upper: Whether x is the upper factor, not the lower.
    """
    factor = inverse(x)
    return matmul(factor, adjoint(factor)) if upper else matmul(adjoint(factor), factor)


inv = inverse
