"""Generated from opdefs/ranking.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "kthvalue",
    "median",
    "mode",
    "nanmedian",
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


def mode(x: TensorLike, axis: int = -1, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    """Take the least of the commonest elements along an axis, and say where it last occurs.

    Args:
        x: Real numbers.
        axis: The axis along which equal elements are counted.
        keepdim: Keep that axis in the results, with size 1.

    Returns:
        out: The values.
        indices: Their positions along the axis, in int64.
    """
    results = bind("pd_op.mode", x, axis=axis, keepdim=keepdim)
    return results[0], results[1]


def median(
    x: TensorLike,
    axis: Sequence[int] = (),
    keepdim: bool = True,
    mode: str = "avg",
) -> tuple[Tensor, Tensor]:
    """Take the middle element along axes, or NaN; of two, their average or the lesser."""
    results = bind("pd_op.median", x, axis=axis, keepdim=keepdim, mode=mode)
    return results[0], results[1]


def nanmedian(
    x: TensorLike,
    axis: Sequence[int] = (),
    keepdim: bool = True,
    mode: str = "avg",
) -> tuple[Tensor, Tensor]:
    """Take the median of the elements that are not NaN."""
    results = bind("pd_op.nanmedian", x, axis=axis, keepdim=keepdim, mode=mode)
    return results[0], results[1]
