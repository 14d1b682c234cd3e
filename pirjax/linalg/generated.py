"""Generated from the `api` entries in opdefs/ by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.tensor.conventions import public

__all__ = [
    "cholesky",
    "cholesky_solve",
    "det",
    "eig",
    "eigh",
    "eigvals",
    "lu_unpack",
    "matrix_power",
    "multi_dot",
    "slogdet",
    "svd",
    "svdvals",
    "triangular_solve",
]


@public
def cholesky(x: TensorLike, upper: bool = False, name: str | None = None) -> Tensor:
    """Find the triangular factor of positive-definite matrices, reading that triangle."""
    return _C_ops.cholesky(x, upper)


@public
def cholesky_solve(
    x: TensorLike,
    y: TensorLike,
    upper: bool = False,
    name: str | None = None,
) -> Tensor:
    """Solve a @ out = x, where y is the Cholesky factor of a."""
    return _C_ops.cholesky_solve(x, y, upper)


@public
def det(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the determinant of each matrix."""
    return _C_ops.det(x)


@public
def eig(x: TensorLike, name: str | None = None) -> tuple[Tensor, Tensor]:
    """Find the complex eigenvalues and right eigenvectors of matrices."""
    return _C_ops.eig(x)


@public
def eigh(x: TensorLike, UPLO: str = "L", name: str | None = None) -> tuple[Tensor, Tensor]:
    """Find the ascending eigenvalues and the eigenvectors of Hermitian matrices."""
    return _C_ops.eigh(x, UPLO)


@public
def eigvals(x: TensorLike, name: str | None = None) -> Tensor:
    """Find the complex eigenvalues of matrices."""
    return _C_ops.eigvals(x)


@public
def lu_unpack(
    x: TensorLike,
    y: TensorLike,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Turn what lu gives into a permutation matrix and two triangles."""
    return _C_ops.lu_unpack(x, y, unpack_ludata, unpack_pivots)


@public
def matrix_power(x: TensorLike, n: int, name: str | None = None) -> Tensor:
    """Multiply n copies of each matrix, or of its inverse if n is negative."""
    return _C_ops.matrix_power(x, n)


@public
def multi_dot(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Multiply a chain of matrices in the cheapest order; the first and last may be vectors."""
    return _C_ops.multi_dot(x)


@public
def slogdet(x: TensorLike, name: str | None = None) -> Tensor:
    """Stack the determinants' signs on the logarithms of their magnitudes."""
    return _C_ops.slogdet(x)


@public
def svd(
    x: TensorLike,
    full_matrices: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Factor matrices into u @ diag(s) @ vh, with s descending."""
    return _C_ops.svd(x, full_matrices)


@public
def svdvals(x: TensorLike, name: str | None = None) -> Tensor:
    """Find the singular values of matrices, in descending order."""
    return _C_ops.svdvals(x)


@public
def triangular_solve(
    x: TensorLike,
    y: TensorLike,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    name: str | None = None,
) -> Tensor:
    """Solve x @ out = y, reading one triangle of x."""
    return _C_ops.triangular_solve(x, y, upper, transpose, unitriangular)
