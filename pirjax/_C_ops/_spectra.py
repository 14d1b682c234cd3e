"""Generated from opdefs/spectra.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "matrix_rank",
    "matrix_rank_atol_rtol",
    "matrix_rank_tol",
    "svd",
    "svdvals",
]


def svd(x: TensorLike, full_matrices: bool = False) -> tuple[Tensor, Tensor, Tensor]:
    """Factor matrices into u @ diag(s) @ vh, with s descending.

    Args:
        x: Matrices, [..., m, n]. Below, k is min(m, n).
        full_matrices: Make u and vh square, instead of keeping k columns and k rows.

    Returns:
        u: The left singular vectors as columns, [..., m, k].
        s: The singular values, [..., k].
        vh: The conjugated right singular vectors as rows, [..., k, n].
    """
    results = bind("pd_op.svd", x, full_matrices=full_matrices)
    return results[0], results[1], results[2]


def svdvals(x: TensorLike) -> Tensor:
    """Find the singular values of matrices, in descending order.

    Args:
        x: Matrices, [..., m, n].

    Returns:
        Real numbers, [..., min(m, n)].
    """
    result: Tensor = bind("pd_op.svdvals", x)[0]
    return result


def eig(x: TensorLike) -> tuple[Tensor, Tensor]:
    """Find the complex eigenvalues and right eigenvectors of matrices.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        out_w: The eigenvalues, in no particular order, [..., n].
        out_v: The eigenvectors as columns, [..., n, n].
    """
    results = bind("pd_op.eig", x)
    return results[0], results[1]


def eigvals(x: TensorLike) -> Tensor:
    """Find the complex eigenvalues of matrices.

    Args:
        x: Square matrices, [..., n, n].

    Returns:
        The eigenvalues, in no particular order, [..., n].
    """
    result: Tensor = bind("pd_op.eigvals", x)[0]
    return result


def eigh(x: TensorLike, UPLO: str = "L") -> tuple[Tensor, Tensor]:
    """Find the ascending eigenvalues and the eigenvectors of Hermitian matrices.

    Args:
        x: Hermitian matrices, [..., n, n].
        UPLO: Which triangle is read, "L" for the lower or "U" for the upper.

    Returns:
        out_w: The real eigenvalues, [..., n].
        out_v: The eigenvectors as columns, [..., n, n].
    """
    results = bind("pd_op.eigh", x, UPLO=UPLO)
    return results[0], results[1]


def eigvalsh(x: TensorLike, uplo: str = "L", is_test: bool = False) -> tuple[Tensor, Tensor]:
    """Find the ascending eigenvalues of Hermitian matrices."""
    results = bind("pd_op.eigvalsh", x, uplo=uplo, is_test=is_test)
    return results[0], results[1]


def matrix_rank(
    x: TensorLike,
    tol: float,
    use_default_tol: bool = True,
    hermitian: bool = False,
) -> Tensor:
    """Count the singular values above tol, or by default above the rounding error."""
    result: Tensor = bind(
        "pd_op.matrix_rank",
        x,
        tol=tol,
        use_default_tol=use_default_tol,
        hermitian=hermitian,
    )[0]
    return result


def matrix_rank_tol(
    x: TensorLike,
    atol_tensor: TensorLike,
    use_default_tol: bool = True,
    hermitian: bool = False,
) -> Tensor:
    """Count the singular values above a tolerance for each matrix."""
    result: Tensor = bind(
        "pd_op.matrix_rank_tol",
        x,
        atol_tensor,
        use_default_tol=use_default_tol,
        hermitian=hermitian,
    )[0]
    return result


def matrix_rank_atol_rtol(
    x: TensorLike,
    atol: TensorLike,
    rtol: TensorLike | None,
    hermitian: bool = False,
) -> Tensor:
    """Count the singular values above both atol and rtol times the largest."""
    result: Tensor = bind("pd_op.matrix_rank_atol_rtol", x, atol, rtol, hermitian=hermitian)[0]
    return result
