"""Generated from opdefs/ranking.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "kthvalue",
    "searchsorted",
    "topk",
]


def topk(
    x: TensorLike,
    k: TensorLike = 1,
    axis: int = -1,
    largest: bool = True,
    sorted: bool = True,
) -> tuple[Tensor, Tensor]:
    """Take the k largest or smallest elements along an axis, in order, and say where they were."""
    results = bind("pd_op.topk", x, k=k, axis=axis, largest=largest, sorted=sorted)
    return results[0], results[1]


def kthvalue(
    x: TensorLike,
    k: int = 1,
    axis: int = -1,
    keepdim: bool = False,
) -> tuple[Tensor, Tensor]:
    """Take the k-th smallest element along an axis, and say where it was."""
    results = bind("pd_op.kthvalue", x, k=k, axis=axis, keepdim=keepdim)
    return results[0], results[1]


def searchsorted(
    sorted_sequence: TensorLike,
    values: TensorLike,
    out_int32: bool = False,
    right: bool = False,
) -> Tensor:
    """Find where each value would be inserted into its ascending row."""
    result: Tensor = bind(
        "pd_op.searchsorted",
        sorted_sequence,
        values,
        out_int32=out_int32,
        right=right,
    )[0]
    return result
