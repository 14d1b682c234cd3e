"""Generated from opdefs/search.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "argsort",
    "masked_select",
    "nms",
    "nonzero",
    "unique",
    "unique_consecutive",
]


def argsort(
    x: TensorLike,
    axis: int = -1,
    descending: bool = False,
    stable: bool = False,
) -> tuple[Tensor, Tensor]:
    """Sort along an axis, NaN being the largest, and say where each element came from."""
    results = bind("pd_op.argsort", x, axis=axis, descending=descending, stable=stable)
    return results[0], results[1]


def nonzero(condition: TensorLike) -> Tensor:
    """List the coordinates of the nonzero elements."""
    result: Tensor = bind("pd_op.nonzero", condition)[0]
    return result


def masked_select(x: TensorLike, mask: TensorLike) -> Tensor:
    """List the elements at which the mask holds.

    Args:
        x: The tensor to read.
        mask: Bools that broadcast with x.

    Returns:
        A vector in row-major order, whose length depends on the mask.
    """
    result: Tensor = bind("pd_op.masked_select", x, mask)[0]
    return result


def unique(
    x: TensorLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Sequence[int] = (),
    dtype: DTypeLike | None = "int64",
    is_sorted: bool = False,
) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
    """List the distinct elements, or slices along an axis, in ascending order."""
    results = bind(
        "pd_op.unique",
        x,
        return_index=return_index,
        return_inverse=return_inverse,
        return_counts=return_counts,
        axis=axis,
        dtype=dtype,
        is_sorted=is_sorted,
    )
    return results[0], results[1], results[2], results[3]


def unique_consecutive(
    x: TensorLike,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: Sequence[int] = (),
    dtype: DTypeLike | None = "int64",
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Keep the first of each run of equal elements, or slices along an axis."""
    results = bind(
        "pd_op.unique_consecutive",
        x,
        return_inverse=return_inverse,
        return_counts=return_counts,
        axis=axis,
        dtype=dtype,
    )
    return results[0], results[1], results[2]


def nms(x: TensorLike, threshold: float = 1.0) -> Tensor:
    """List the boxes that no earlier kept box overlaps by more than the threshold."""
    result: Tensor = bind("pd_op.nms", x, threshold=threshold)[0]
    return result
