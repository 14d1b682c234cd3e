"""Sorting, and finding elements."""

from __future__ import annotations

from typing import Any, NamedTuple

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, Kind
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.frontend.promotion import wider
from pirjax.tensor.arguments import as_ints, operands, sizes
from pirjax.tensor.checks import require_choice, require_rank, require_shape
from pirjax.tensor.conventions import aliased, overwrite, public
from pirjax.tensor.elementwise import cast

__all__ = [
    "argsort",
    "argwhere",
    "bucketize",
    "isin",
    "kthvalue",
    "msort",
    "nonzero",
    "searchsorted",
    "sort",
    "topk",
    "unique",
    "unique_consecutive",
    "where",
    "where_",
]


class TopK(NamedTuple):
    values: Tensor
    indices: Tensor


@aliased()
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


@public
def msort(input: TensorLike) -> Tensor:
    """Sort along the first axis."""
    return sort(input, 0)


@public
def topk(
    x: TensorLike,
    k: TensorLike,
    axis: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    name: str | None = None,
) -> TopK:
    """The k largest or smallest elements along an axis, always in order, and their positions."""
    return TopK(*_C_ops.topk(x, k, -1 if axis is None else axis, largest, sorted))


@public
def kthvalue(
    x: TensorLike, k: int, axis: int | None = None, keepdim: bool = False, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The k-th smallest element along an axis, counting from 1, and its position."""
    return _C_ops.kthvalue(x, k, -1 if axis is None else axis, keepdim)


@aliased(values="input")
@public
def searchsorted(
    sorted_sequence: TensorLike,
    values: TensorLike,
    out_int32: bool = False,
    right: bool = False,
    name: str | None = None,
    *,
    side: str | None = None,
    sorter: TensorLike | None = None,
) -> Tensor:
    """Where each value would be inserted into its row, which ascends in the order of `sorter`."""
    require_choice("side", side, (None, "left", "right"))
    if sorter is not None:
        require_shape(sorter, "sorter", sizes(sorted_sequence))
        sorted_sequence = _C_ops.take_along_axis(sorted_sequence, sorter, -1)
    return _C_ops.searchsorted(sorted_sequence, values, out_int32, right or side == "right")


@aliased(sorted_sequence="boundaries")
@public
def bucketize(
    x: TensorLike,
    sorted_sequence: TensorLike,
    out_int32: bool = False,
    right: bool = False,
    name: str | None = None,
) -> Tensor:
    """For each element, the number of its bucket among those that ascending boundaries make."""
    require_rank(sorted_sequence, "sorted_sequence", 1)
    return _C_ops.searchsorted(sorted_sequence, x, out_int32, right)


@aliased(x="elements", test_x="test_elements")
def isin(
    x: TensorLike,
    test_x: TensorLike,
    assume_unique: bool = False,
    invert: bool = False,
    name: str | None = None,
) -> Tensor:
    """Whether each element occurs in test_x. `assume_unique` is a promise that is not needed."""
    ordered = sort(_C_ops.flatten(test_x, 0, -1))
    has_room = searchsorted(ordered, x) < searchsorted(ordered, x, right=True)
    found = _C_ops.logical_and(has_room, _C_ops.equal(x, x))
    return _C_ops.logical_not(found) if invert else found


@public
def nonzero(x: TensorLike, as_tuple: bool = False) -> Any:
    """The coordinates of the nonzero elements, as rows or as one vector for each axis."""
    if not (rank := as_tensor(x).ndim):
        raise ShapeError("nonzero: a 0-D tensor has no coordinates")
    rows = _C_ops.nonzero(x)
    return tuple(rows[:, axis] for axis in range(rank)) if as_tuple else rows


def argwhere(input: TensorLike) -> Tensor:
    """The coordinates of the nonzero elements, as rows."""
    rows: Tensor = nonzero(input)
    return rows


@public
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
    x, y = operands(x, y)
    if x.dtype.kind == y.dtype.kind == Kind.FLOAT:  # Unlike in arithmetic, a 0-D tensor counts.
        dtype = wider(x.dtype, y.dtype)
        x, y = cast(x, dtype), cast(y, dtype)
    return _C_ops.where(condition, x, y)


def where_(condition: TensorLike, x: Tensor, y: Tensor, name: str | None = None) -> Tensor:
    """`where`, updating x in place."""
    if not isinstance(x, Tensor):
        raise ArgumentError(f"where_ updates x, which must be a tensor, not {x!r}")
    return overwrite(x, where(condition, x, y), "where_")


@aliased()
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


@aliased()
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
