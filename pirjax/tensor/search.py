"""Sorting, and finding elements. The sizes of most of these results depend on the data."""

from __future__ import annotations

from typing import Any

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.tensor.arguments import as_ints, operands

__all__ = ["argsort", "masked_select", "nonzero", "sort", "unique", "unique_consecutive", "where"]


def argsort(
    x: TensorLike,
    axis: int = -1,
    descending: bool = False,
    stable: bool = False,
    name: str | None = None,
) -> Tensor:
    """The positions that sort x along an axis. The sort is always stable."""
    return _C_ops.argsort(x, axis, descending, stable)[1]


def sort(
    x: TensorLike,
    axis: int = -1,
    descending: bool = False,
    stable: bool = False,
    name: str | None = None,
) -> Tensor:
    """Sort along an axis. NaN counts as the largest value."""
    return _C_ops.argsort(x, axis, descending, stable)[0]


def nonzero(x: TensorLike, as_tuple: bool = False) -> Any:
    """The coordinates of the nonzero elements, as rows or as one vector for each axis."""
    rows = _C_ops.nonzero(x)
    return tuple(rows[:, axis] for axis in range(rows.shape[1])) if as_tuple else rows


def where(
    condition: TensorLike,
    x: TensorLike | None = None,
    y: TensorLike | None = None,
    name: str | None = None,
) -> Any:
    """Take x where the condition holds and y elsewhere. With neither, say where it holds."""
    if x is None and y is None:
        return nonzero(condition, as_tuple=True)
    if x is None or y is None:
        raise ArgumentError("where needs both x and y, or neither")
    return _C_ops.where(condition, *operands(x, y))


def masked_select(x: TensorLike, mask: TensorLike, name: str | None = None) -> Tensor:
    """The elements at which the mask holds, as a vector."""
    return _C_ops.masked_select(x, mask)


def unique(
    x: TensorLike,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    sorted: bool = True,
    name: str | None = None,
) -> Any:
    """The distinct elements, or slices along an axis, always in ascending order.

    On request also where each first occurs, which one each element of x is, and their counts.
    """
    return _requested(
        _C_ops.unique(x, return_index, return_inverse, return_counts, as_ints(axis), dtype, sorted)
    )


def unique_consecutive(
    x: TensorLike,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Any:
    """The first of each run of equal elements, or slices along an axis."""
    return _requested(
        _C_ops.unique_consecutive(x, return_inverse, return_counts, as_ints(axis), dtype)
    )


def _requested(results: tuple[Tensor | None, ...]) -> Any:
    present = tuple(result for result in results if result is not None)
    return present if len(present) > 1 else present[0]
