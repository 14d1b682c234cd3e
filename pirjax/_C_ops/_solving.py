"""Generated from opdefs/solving.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "cholesky_solve",
    "det",
    "inverse",
    "lstsq",
    "lu_solve",
    "matrix_power",
    "slogdet",
    "solve",
    "triangular_solve",
]


def inverse(x: TensorLike) -> Tensor:
    """Invert the matrices in the last two axes.

    Args:
        x: Square matrices, [..., n, n].
    """
    result: Tensor = bind("pd_op.inverse", x)[0]
    return result


def matrix_power(x: TensorLike, n: int) -> Tensor:
    """Multiply n copies of each matrix, or of its inverse if n is negative.

    Args:
        x: Square matrices, [..., m, m].
        n: The exponent. 0 gives identity matrices.
    """
    result: Tensor = bind("pd_op.matrix_power", x, n=n)[0]
    return result


def det(x: TensorLike) -> Tensor:
    """Take the determinant of each matrix.

    Args:
        x: Square matrices, [..., n, n].
    """
    result: Tensor = bind("pd_op.det", x)[0]
    return result


def slogdet(x: TensorLike) -> Tensor:
    """Stack the determinants' signs on the logarithms of their magnitudes.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        The signs and then the logarithms, [2, ...].
    """
    result: Tensor = bind("pd_op.slogdet", x)[0]
    return result


def solve(x: TensorLike, y: TensorLike) -> Tensor:
    """Solve x @ out = y, where y holds matrices, one vector, or a vector for each matrix."""
    result: Tensor = bind("pd_op.solve", x, y)[0]
    return result


def triangular_solve(
    x: TensorLike,
    y: TensorLike,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Tensor:
    """Solve x @ out = y, reading one triangle of x.

    Args:
        x: Triangular matrices, [..., n, n].
        y: The right-hand sides, [..., n, k]. The leading axes broadcast with those of x.
        upper: Read the upper triangle of x, not the lower.
        transpose: Solve with the transpose of x.
        unitriangular: Take the diagonal of x to be ones, without reading it.
    """
    result: Tensor = bind(
        "pd_op.triangular_solve",
        x,
        y,
        upper=upper,
        transpose=transpose,
        unitriangular=unitriangular,
    )[0]
    return result


def cholesky_solve(x: TensorLike, y: TensorLike, upper: bool = False) -> Tensor:
    """Solve a @ out = x, where y is the Cholesky factor of a.

    Args:
        x: The right-hand sides, [..., n, k].
        y: The Cholesky factors, [..., n, n]. The leading axes broadcast with those of x.
        upper: Whether y is the upper factor, not the lower.
    """
    result: Tensor = bind("pd_op.cholesky_solve", x, y, upper=upper)[0]
    return result


def lu_solve(b: TensorLike, lu: TensorLike, pivots: TensorLike, trans: str = "N") -> Tensor:
    """Solve a @ out = b, given what lu makes of a; T transposes a, and C also conjugates it."""
    result: Tensor = bind("pd_op.lu_solve", b, lu, pivots, trans=trans)[0]
    return result


def lstsq(
    x: TensorLike,
    y: TensorLike,
    rcond: TensorLike = 0,
    driver: str = "gels",
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Find the shortest solution that minimises the squared error of x @ solution = y."""
    results = bind("pd_op.lstsq", x, y, rcond=rcond, driver=driver)
    return results[0], results[1], results[2], results[3]
