"""Sorting, and finding elements."""

from __future__ import annotations

from typing import Any, NamedTuple

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, Kind
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.frontend.policy import NO_POLICY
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
    """The positions that sort x along an axis. The sort is always stable.

    Args:
        x: Real numbers of any shape.
        axis: The axis to sort along.
        descending: Put the largest first.
        stable: It makes no difference, since equal elements always keep their order.

    Returns:
        int64 positions, in the shape of x.
    """
    return _C_ops.argsort(x, axis, descending, stable)[1]


@args_from(argsort)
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
    """The k largest or smallest elements along an axis, always in order, and their positions.

    Args:
        x: Real numbers of any shape.
        k: How many to take, an int or a tensor with one element.
        axis: The axis to search along. None means the last.
        largest: Take the largest, in descending order. If not, the smallest, in ascending order.
        sorted: It makes no difference, since the result is always in order.

    Returns:
        The pair `(values, indices)`, each with k entries along the axis. The indices are int64.
    """
    return TopK(*_C_ops.topk(x, k, -1 if axis is None else axis, largest, sorted))


@public
def kthvalue(
    x: TensorLike, k: int, axis: int | None = None, keepdim: bool = False, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The k-th smallest element along an axis, counting from 1, and its position.

    Args:
        x: Real numbers of any shape.
        k: The rank of the element, from 1 for the smallest to the size of the axis.
        axis: The axis to search along. None means the last.
        keepdim: Keep the reduced axis in the result, with size 1.

    Returns:
        The values, and their int64 positions.
    """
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
    """Find where each value would be inserted to keep a sequence in ascending order.

    Args:
        sorted_sequence: One ascending vector for all values, or ascending rows, [..., n].
        values: What to look up. For rows, it has the same leading axes, [..., count].
        out_int32: Give the positions in int32, not int64.
        right: Insert after equal elements, not before them.
        side: "right" means the same as `right=True`. "left" and None leave it to `right`.
        sorter: The positions that sort each row, if the rows themselves are not in order.

    Returns:
        Positions from 0 to n, in the shape of the values.
    """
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
    """Find the bucket that each element falls in.

    Args:
        x: The values to look up, of any shape.
        sorted_sequence: The buckets' boundaries, an ascending vector of n elements.
        out_int32: Give the positions in int32, not int64.
        right: An element that equals a boundary goes to the bucket after it, not before it.

    Returns:
        Bucket numbers from 0 to n, in the shape of x.
    """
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
    """Test whether each element of x occurs in test_x.

    Args:
        x: The values to look up, of any shape. NaN is never found.
        test_x: The values to look among, of any shape.
        assume_unique: It makes no difference, since repeated values need no extra work.
        invert: Test that the element does not occur.
    """
    ordered = sort(_C_ops.flatten(test_x, 0, -1))
    has_room = searchsorted(ordered, x) < searchsorted(ordered, x, right=True)
    found = _C_ops.logical_and(has_room, _C_ops.equal(x, x))
    return _C_ops.logical_not(found) if invert else found


@public
def nonzero(x: TensorLike, as_tuple: bool = False) -> Any:
    """The coordinates of the nonzero elements, as rows or as one vector for each axis.

    Args:
        x: A tensor of rank 1 or more.
        as_tuple: Give a tuple with one int64 vector for each axis, not one matrix, [count, rank].
    """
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
    """Take x where the condition holds and y elsewhere. With neither, say where it holds.

    Args:
        condition: Bools that broadcast with x and y.
        x: The values where it holds, a tensor or a number.
        y: The values elsewhere. If both are None, this is `nonzero(condition, as_tuple=True)`.
    """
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
    """`where`, updating x in place.

    Args:
        condition: Bools that broadcast with x and y.
        x: The tensor to update. It keeps its elements where the condition holds.
        y: The values elsewhere, which broadcast to the shape of x.
    """
    if not isinstance(x, Tensor):
        raise ArgumentError(f"where_ updates x, which must be a tensor, not {x!r}")
    with NO_POLICY:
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
    """The distinct elements, or slices along an axis, in ascending order.

    Args:
        x: Real numbers of any shape.
        return_index: Also give the position at which each first occurs.
        return_inverse: Also give, for each element or slice of x, its position in the result.
        return_counts: Also give how often each occurs.
        axis: The axis whose slices are compared. With None, x is flattened.
        dtype: The type of the positions and counts, "int64" or "int32".
        sorted: It makes no difference, since the result is always in order.

    Returns:
        The distinct values, or a tuple of them and what else was asked for, in the order above.
    """
    return _requested(
        _C_ops.unique(x, return_index, return_inverse, return_counts, as_ints(axis), dtype, sorted)
    )


@aliased()
@args_from(unique)
def unique_consecutive(
    x: TensorLike,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Any:
    """The first of each run of equal elements, or slices along an axis.

    Args:
        return_counts: Also give the length of each run.

    Returns:
        The values, or a tuple of them and what else was asked for, in the order above.
    """
    return _requested(
        _C_ops.unique_consecutive(x, return_inverse, return_counts, as_ints(axis), dtype)
    )


def _requested(results: tuple[Tensor | None, ...]) -> Any:
    present = tuple(result for result in results if result is not None)
    return present if len(present) > 1 else present[0]
