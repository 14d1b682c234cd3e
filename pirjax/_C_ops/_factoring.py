"""Generated from opdefs/factoring.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "cholesky",
    "lu",
    "lu_",
    "lu_unpack",
    "qr",
]


def cholesky(x: TensorLike, upper: bool = False) -> Tensor:
    """Find the triangular factor of positive-definite matrices, reading that triangle.

    Args:
        x: Hermitian positive-definite matrices, [..., n, n].
        upper: Give U with x = U^H @ U, instead of L with x = L @ L^H.
    """
    result: Tensor = bind("pd_op.cholesky", x, upper=upper)[0]
    return result


def qr(x: TensorLike, mode: str = "reduced") -> tuple[Tensor, Tensor]:
    """Factor matrices into orthonormal columns and an upper triangle."""
    results = bind("pd_op.qr", x, mode=mode)
    return results[0], results[1]


def lu(x: TensorLike, pivot: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """Factor matrices into two triangles, packed in one, with row swaps counted from 1."""
    results = bind("pd_op.lu", x, pivot=pivot)
    return results[0], results[1], results[2]


def lu_(x: TensorLike, pivot: bool = True) -> tuple[Tensor, Tensor, Tensor]:
    """`lu`, updating x in place."""
    results = bind("pd_op.lu_", x, pivot=pivot)
    return results[0], results[1], results[2]


def lu_unpack(
    x: TensorLike,
    y: TensorLike,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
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
    results = bind(
        "pd_op.lu_unpack",
        x,
        y,
        unpack_ludata=unpack_ludata,
        unpack_pivots=unpack_pivots,
    )
    return results[0], results[1], results[2]
