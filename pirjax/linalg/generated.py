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
    """Find the triangular factor of positive-definite matrices, reading that triangle.

    Args:
        x: Hermitian positive-definite matrices, [..., n, n].
        upper: Give U with x = U^H @ U, instead of L with x = L @ L^H.
    """
    return _C_ops.cholesky(x, upper)


@public
def cholesky_solve(
    x: TensorLike,
    y: TensorLike,
    upper: bool = False,
    name: str | None = None,
) -> Tensor:
    """Solve a @ out = x, where y is the Cholesky factor of a.

    Args:
        x: The right-hand sides, [..., n, k].
        y: The Cholesky factors, [..., n, n]. The leading axes broadcast with those of x.
        upper: Whether y is the upper factor, not the lower.
    """
    return _C_ops.cholesky_solve(x, y, upper)


@public
def det(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the determinant of each matrix.

    Args:
        x: Square matrices, [..., n, n].
    """
    return _C_ops.det(x)


@public
def eig(x: TensorLike, name: str | None = None) -> tuple[Tensor, Tensor]:
    """Find the complex eigenvalues and right eigenvectors of matrices.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        out_w: The eigenvalues, in no particular order, [..., n].
        out_v: The eigenvectors as columns, [..., n, n].
    """
    return _C_ops.eig(x)


@public
def eigh(x: TensorLike, UPLO: str = "L", name: str | None = None) -> tuple[Tensor, Tensor]:
    """Find the ascending eigenvalues and the eigenvectors of Hermitian matrices.

    Args:
        x: Hermitian matrices, [..., n, n].
        UPLO: Which triangle is read, "L" for the lower or "U" for the upper.

    Returns:
        out_w: The real eigenvalues, [..., n].
        out_v: The eigenvectors as columns, [..., n, n].
    """
    return _C_ops.eigh(x, UPLO)


@public
def eigvals(x: TensorLike, name: str | None = None) -> Tensor:
    """Find the complex eigenvalues of matrices.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        The eigenvalues, in no particular order, [..., n].
    """
    return _C_ops.eigvals(x)


@public
def lu_unpack(
    x: TensorLike,
    y: TensorLike,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Turn what lu gives into a permutation matrix and two triangles.

    Args:
        x: The packed triangles from `lu`, [..., m, n].
        y: The row swaps from `lu`, [..., k], where k is min(m, n).
        unpack_ludata: Whether to compute l and u. If not, they are empty.
        unpack_pivots: Whether to compute pmat. If not, it is empty.

    Returns:
        pmat: The permutation, [..., m, m]. The factored matrix is pmat @ l @ u.
        l: The lower triangle, with ones on its diagonal, [..., m, k].
        u: The upper triangle, [..., k, n].
    """
    return _C_ops.lu_unpack(x, y, unpack_ludata, unpack_pivots)


@public
def matrix_power(x: TensorLike, n: int, name: str | None = None) -> Tensor:
    """Multiply n copies of each matrix, or of its inverse if n is negative.

    Args:
        x: Square matrices, [..., m, m].
        n: The exponent. 0 gives identity matrices.
    """
    return _C_ops.matrix_power(x, n)


@public
def multi_dot(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Multiply a chain of matrices in the cheapest order; the first and last may be vectors.

    Args:
        x: A list of matrices, each with as many rows as the one before has columns.
    """
    return _C_ops.multi_dot(x)


@public
def slogdet(x: TensorLike, name: str | None = None) -> Tensor:
    """Stack the determinants' signs on the logarithms of their magnitudes.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        The signs and then the logarithms, [2, ...].
    """
    return _C_ops.slogdet(x)


@public
def svd(
    x: TensorLike,
    full_matrices: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Factor matrices into u @ diag(s) @ vh, with s descending.

    Args:
        x: Matrices, [..., m, n]. Below, k is min(m, n).
        full_matrices: Make u and vh square, instead of keeping k columns and k rows.

    Returns:
        u: The left singular vectors as columns, [..., m, k].
        s: The singular values, [..., k].
        vh: The conjugated right singular vectors as rows, [..., k, n].
    """
    return _C_ops.svd(x, full_matrices)


@public
def svdvals(x: TensorLike, name: str | None = None) -> Tensor:
    """Find the singular values of matrices, in descending order.

    Args:
        x: Matrices, [..., m, n].

    Returns:
        Real numbers, [..., min(m, n)].
    """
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
    """Solve x @ out = y, reading one triangle of x.

    Args:
        x: Triangular matrices, [..., n, n].
        y: The right-hand sides, [..., n, k]. The leading axes broadcast with those of x.
        upper: Read the upper triangle of x, not the lower.
        transpose: Solve with the transpose of x.
        unitriangular: Take the diagonal of x to be ones, without reading it.
    """
    return _C_ops.triangular_solve(x, y, upper, transpose, unitriangular)
