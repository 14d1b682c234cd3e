"""Factoring matrices, exactly or approximately, and multiplying factors out again."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.ops.families.precisions import real_of
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor, constant
from pirjax.linalg.common import adjoint, as_matrices
from pirjax.tensor import matmul, matrix_transpose, randn
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_at_least, require_rank

__all__ = [
    "eigvalsh",
    "householder_product",
    "lu",
    "matrix_rank",
    "ormqr",
    "pca_lowrank",
    "qr",
    "svd_lowrank",
]


def qr(
    x: TensorLike, mode: str = "reduced", name: str | None = None
) -> Tensor | tuple[Tensor, Tensor]:
    """Factor matrices into Q @ R, where Q has orthonormal columns and R is upper triangular.

    Args:
        x: Matrices, [..., m, n]. Below, k is min(m, n).
        mode: "reduced" gives Q [..., m, k] and R [..., k, n]. "complete" gives Q [..., m, m] and R
            [..., m, n]. "r" gives only the reduced R.
    """
    q, r = _C_ops.qr(x, mode)
    return r if mode == "r" else (q, r)


def lu(
    x: TensorLike, pivot: bool = True, get_infos: bool = False, name: str | None = None
) -> tuple[Tensor, ...]:
    """Factor matrices into a permutation and two triangles, in the form that `lu_unpack` takes.

    Args:
        x: Matrices, [..., m, n].
        pivot: Must be True, since rows are always swapped.
        get_infos: Also return, for each matrix, where its first zero pivot is, or 0 if it has none.

    Returns:
        Both triangles packed in the shape of x, and the int32 row swaps, [..., min(m, n)], counted
        from 1.
    """
    return _C_ops.lu(x, pivot)[: 3 if get_infos else 2]


def eigvalsh(x: TensorLike, UPLO: str = "L", name: str | None = None) -> Tensor:
    """The ascending eigenvalues of Hermitian matrices, of which one triangle is read.

    Args:
        x: Hermitian matrices, [..., n, n].
        UPLO: Which triangle is read, "L" for the lower or "U" for the upper.

    Returns:
        Real numbers, [..., n].
    """
    return _C_ops.eigvalsh(x, UPLO)[0]


def matrix_rank(
    x: TensorLike,
    tol: TensorLike | None = None,
    hermitian: bool = False,
    atol: TensorLike | None = None,
    rtol: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Count the singular values of each matrix that exceed a tolerance.

    Args:
        x: Matrices, [..., m, n].
        tol: The absolute tolerance. It excludes `atol` and `rtol`. With none of the three, it is
            max(m, n) times the type's epsilon times the largest singular value.
        hermitian: Take x to be Hermitian, and use its eigenvalues, which is faster.
        atol: An absolute tolerance, as a number or one for each matrix.
        rtol: A tolerance as a fraction of the largest singular value. The larger tolerance counts.

    Returns:
        int64, with the leading axes of x.
    """
    x = as_tensor(x)
    real = real_of(x.dtype)

    def tolerance(given: TensorLike) -> Tensor:
        return given.astype(real) if isinstance(given, Tensor) else constant(given, real)

    if atol is None and rtol is None:
        if tol is None:
            return _C_ops.matrix_rank(x, 0.0, True, hermitian)
        return _C_ops.matrix_rank_tol(x, tolerance(tol), False, hermitian)
    if tol is not None:
        raise ArgumentError("tol cannot be given together with atol or rtol")
    relative = None if rtol is None else tolerance(rtol)
    absolute = tolerance(0 if atol is None else atol)
    return _C_ops.matrix_rank_atol_rtol(x, absolute, relative, hermitian)


def householder_product(x: TensorLike, tau: TensorLike, name: str | None = None) -> Tensor:
    """The leading columns of the product of the reflections that LAPACK's `geqrf` describes.

    Args:
        x: The reflections' vectors, as the columns below the diagonal, [..., m, n] with m >= n.
        tau: The scale of each reflection, [..., k] with k <= n.

    Returns:
        Orthonormal columns, [..., m, n].
    """
    x, tau = as_matrices(x), as_tensor(tau)
    require_rank(tau, "tau", x.ndim - 1)
    (m, n), k = sizes(x)[-2:], sizes(tau)[-1]
    require(m >= n, f"x must have as many rows as columns or more, but has {m} and {n}")
    require(n >= k, f"tau must have at most one element for each of {n} columns, not {k}")
    # All the reflections at once are 1 - V T V*, where T is triangular, so no loop is needed.
    identity, scales = _C_ops.eye(m, n, x.dtype), tau[..., None]
    v = (_C_ops.tril(x, -1) + identity)[..., :k]
    overlaps, heads = scales * matmul(adjoint(v), v), scales * adjoint(v[..., :n, :])
    return identity - matmul(v, _C_ops.triangular_solve(overlaps, heads, unitriangular=True))


def ormqr(
    x: TensorLike,
    tau: TensorLike,
    y: TensorLike,
    left: bool = True,
    transpose: bool = False,
    name: str | None = None,
) -> Tensor:
    """Multiply y, from the left or the right, by `householder_product(x, tau)` or its transpose.

    Args:
        x: The reflections' vectors, as the columns below the diagonal, [..., m, n] with m >= n.
        tau: The scale of each reflection, [..., k] with k <= n.
        y: The matrices to multiply. Their shape must fit Q, the [..., m, n] product of reflections.
        left: Compute Q @ y, not y @ Q.
        transpose: Use the transpose of Q, without conjugating it.
    """
    q, y = householder_product(x, tau), as_matrices(y)
    q = matrix_transpose(q) if transpose else q
    return matmul(q, y) if left else matmul(y, q)


def svd_lowrank(
    x: TensorLike,
    q: int | None = None,
    niter: int = 2,
    M: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Approximate the q largest singular values and their vectors, by random projection.

    Args:
        x: Matrices, [..., m, n].
        q: How many to find, at most min(m, n). With None, min(6, m, n).
        niter: The number of power iterations. More of them give a more accurate result.
        M: What to subtract from x first, such as a mean. It broadcasts with x.

    Returns:
        U [..., m, q], S [..., q] and V [..., n, q], such that x - M is about U @ diag(S) @ V^H.
    """
    x = as_matrices(x) if M is None else as_matrices(x) - M
    m, n = sizes(x)[-2:]
    q = min(6, m, n) if q is None else q
    for holds in q >= 0, q <= m, q <= n:
        require(holds, f"q must be from 0 to the smaller of {m} and {n}, not {q}")
    require_at_least("niter", niter, 0)

    def basis(a: Tensor, b: Tensor) -> Tensor:
        return _C_ops.qr(matmul(a, b))[0]

    row_space = basis(adjoint(x), randn([m, q]).astype(x.dtype))
    for _ in range(niter):
        row_space = basis(adjoint(x), basis(x, row_space))
    u, s, vh = _C_ops.svd(matmul(x, row_space))
    return u, s, matmul(row_space, adjoint(vh))


def pca_lowrank(
    x: TensorLike,
    q: int | None = None,
    center: bool = True,
    niter: int = 2,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Approximate the q leading principal components, by `svd_lowrank`.

    Args:
        x: One observation in each row, [..., m, n].
        q: How many to find, at most min(m, n). With None, min(6, m, n).
        center: Subtract the mean of each column first.
        niter: The number of power iterations. More of them give a more accurate result.

    Returns:
        U [..., m, q], S [..., q] and V [..., n, q], whose columns are the principal directions.
    """
    return svd_lowrank(x, q, niter, as_matrices(x).mean(-2, keepdim=True) if center else None)
