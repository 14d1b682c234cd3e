"""Writing to the entries of a tensor at listed positions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import DTypeError, ShapeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, axis_of, sizes
from pirjax.tensor.conventions import aliased, in_place, public
from pirjax.tensor.filling import zeros, zeros_like
from pirjax.tensor.gathering import shared_axis, with_pytorch_overload
from pirjax.tensor.indexing import values_for
from pirjax.tensor.reshaping import expand, expand_as, flatten, reshape, transpose

__all__ = [
    "diagonal_scatter",
    "fill_diagonal_",
    "fill_diagonal_tensor",
    "fill_diagonal_tensor_",
    "index_add",
    "index_add_",
    "index_fill",
    "index_fill_",
    "index_put",
    "index_put_",
    "masked_fill",
    "masked_fill_",
    "masked_scatter",
    "masked_scatter_",
    "put_along_axis",
    "put_along_axis_",
    "scatter",
    "scatter_",
    "scatter_add",
    "scatter_add_",
    "scatter_nd",
    "scatter_reduce",
    "select_scatter",
    "slice_scatter",
]


def _operand(x: TensorLike, value: Any) -> Tensor:
    """Numbers take the type of x. A tensor keeps its own, which the op then checks."""
    return value if isinstance(value, Tensor) else values_for(as_tensor(x), value)


def put_along_axis(
    arr: TensorLike,
    indices: TensorLike,
    values: TensorLike,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
    broadcast: bool = True,
) -> Tensor:
    """Write or merge values into the elements that `take_along_axis` would take.

    Args:
        arr: The tensor to start from, of rank 1 or more.
        indices: Integer positions along the axis, with the rank of `arr`.
        values: A number, or a tensor of the type of `arr` with a value for each position.
        axis: The axis that the positions refer to.
        reduce: "assign" overwrites. "add", "mul" or "multiply", "mean", "amax" and "amin" merge.
        include_self: Whether the element that was there takes part in a merge.
        broadcast: Broadcast the indices to `arr` along the other axes, and the values to them.
    """
    arr, indices, values = as_tensor(arr), as_tensor(indices), _operand(arr, values)
    axis = shared_axis(arr, indices, axis)
    # As in Paddle, indices that outgrow the tensor along any axis are taken as they are.
    pairs = zip(indices.meta.shape, arr.meta.shape)
    if broadcast and not any(isinstance(m, int) and isinstance(n, int) and m > n for m, n in pairs):
        indices = expand(indices, [-1 if i == axis else n for i, n in enumerate(sizes(arr))])
    if broadcast or values.ndim == 0:
        values = expand_as(values, indices)
    return _C_ops.put_along_axis(arr, indices, values, axis, reduce, include_self)


def scatter_reduce(
    input: TensorLike,
    dim: int,
    index: TensorLike,
    src: TensorLike,
    reduce: str,
    *,
    include_self: bool = True,
) -> Tensor:
    """Merge `src` into the elements at `index` along an axis.

    Args:
        input: The tensor to start from, of rank 1 or more.
        dim: The axis that the positions refer to.
        index: Integer positions along that axis, with the rank of the input. It is not broadcast.
        src: A value for each position, of the type of the input.
        reduce: How to merge: "sum", "prod", "mean", "amax" or "amin".
        include_self: Whether the element that was there takes part in a merge.
    """
    reduce = {"sum": "add", "prod": "multiply"}.get(reduce, reduce)
    return put_along_axis(input, index, src, dim, reduce, include_self, broadcast=False)


@args_from(scatter_reduce)
def scatter_add(input: TensorLike, dim: int, index: TensorLike, src: TensorLike) -> Tensor:
    """Add `src` to the elements at `index` along an axis."""
    return scatter_reduce(input, dim, index, src, "sum")


def _scatter_along(
    x: TensorLike,
    dim: int,
    index: TensorLike,
    src: TensorLike | None = None,
    reduce: str | None = None,
    *,
    value: TensorLike | None = None,
) -> Tensor:
    given = [each for each in (src, value) if each is not None]
    if len(given) != 1:
        raise DTypeError("scatter takes either src or value")
    return scatter_reduce(x, dim, index, given[0], reduce or "assign")


@with_pytorch_overload(_scatter_along)
@public
def scatter(
    x: TensorLike,
    index: TensorLike,
    updates: TensorLike,
    overwrite: bool = True,
    name: str | None = None,
) -> Tensor:
    """Replace rows by their last update, or by the sum of their updates.

    `scatter(x, dim, index, src)` is `put_along_axis` instead.

    Args:
        x: The tensor to start from, [rows, ...].
        index: Integer row numbers, [count].
        updates: The new rows, [count, ...].
        overwrite: A row that is listed twice takes its last update. If not, it takes their sum, to
            which the old row does not contribute.
    """
    return _C_ops.scatter(x, index, updates, overwrite)


def scatter_nd(
    index: TensorLike, updates: TensorLike, shape: Ints, name: str | None = None
) -> Tensor:
    """`scatter_nd_add` into zeros of a shape.

    Args:
        index: Integers, [..., k]. Each row holds positions along the first k axes of the result.
        updates: What to add, of shape index.shape[:-1] + shape[k:]. Repeated rows add up.
        shape: The sizes of the result.
    """
    return _C_ops.scatter_nd_add(zeros(shape, as_tensor(updates).dtype), index, updates)


@aliased(value="source")
def _add_along(
    x: TensorLike, dim: int, index: TensorLike, value: TensorLike, *, alpha: complex = 1
) -> Tensor:
    return _C_ops.index_add(x, index, value if alpha == 1 else as_tensor(value) * alpha, dim)


@with_pytorch_overload(_add_along)
@public
@aliased(value="source")
def index_add(
    x: TensorLike,
    index: TensorLike,
    axis: int,
    value: TensorLike,
    alpha: complex = 1,
    name: str | None = None,
) -> Tensor:
    """Add `alpha * value` to the entries at the listed positions along an axis.

    Args:
        x: The tensor to start from.
        index: A vector of integer positions. What goes to a repeated one adds up.
        axis: The axis that the positions refer to.
        value: A tensor shaped like x, but with one entry along the axis for each position.
        alpha: A factor for the value.
    """
    return _add_along(x, axis, index, value, alpha=alpha)


@aliased(value="values")
def index_put(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
    name: str | None = None,
) -> Tensor:
    """Write or add `value` where indices or masks select along the leading axes.

    Args:
        x: The tensor to start from.
        indices: A list of integer tensors that broadcast together, one for each leading axis, or of
            bool masks.
        value: A number, or a tensor that broadcasts to the shape of `x[tuple(indices)]`.
        accumulate: Add to the selected elements, instead of replacing them.
    """
    return _C_ops.index_put(x, indices, _operand(x, value), accumulate)


def index_fill(
    x: TensorLike, index: TensorLike, axis: int, value: TensorLike, name: str | None = None
) -> Tensor:
    """Set the entries at the listed positions along an axis to one number.

    Args:
        x: The tensor to start from.
        index: A vector of integer positions.
        axis: The axis that the positions refer to.
        value: A number, or a 0-D tensor of the type of x.
    """
    value = _operand(x, value)
    if value.ndim:
        raise ShapeError(f"value must be a number or 0-D, not of rank {value.ndim}")
    return transpose(index_put(transpose(x, 0, axis), [index], value), 0, axis)


def masked_fill(
    x: TensorLike, mask: TensorLike, value: TensorLike, name: str | None = None
) -> Tensor:
    """`value` where the mask holds, and x elsewhere.

    Args:
        x: The tensor to start from.
        mask: Bools that broadcast with x. Other types are converted.
        value: A number, or a tensor of the type of x that broadcasts with it.
    """
    return _C_ops.masked_fill(x, as_tensor(mask).astype("bool"), _operand(x, value))


def masked_scatter(
    x: TensorLike, mask: TensorLike, value: TensorLike, name: str | None = None
) -> Tensor:
    """Fill the places where a mask holds with successive elements of `value`.

    Args:
        x: The tensor to start from.
        mask: Bools that broadcast with x.
        value: A tensor of the type of x, read in row-major order. It needs an element for each
            place.
    """
    mask = _C_ops.logical_or(mask, zeros_like(x, "bool"))
    counts = _C_ops.cumsum(flatten(mask).astype("int64"), 0)
    # A spare element in front serves the places at which the count is still 0.
    elements = _C_ops.concat([zeros([1], as_tensor(x).dtype), flatten(value)], 0)
    return _C_ops.where(mask, reshape(_C_ops.gather(elements, counts, 0), sizes(mask)), x)


def select_scatter(
    x: TensorLike, values: TensorLike, axis: int, index: Any, name: str | None = None
) -> Tensor:
    """A copy of x with the entry at one position along an axis replaced.

    Args:
        x: The tensor to start from.
        values: The new entry, in the shape of x without the axis.
        axis: The axis that the position refers to.
        index: The position. A negative one counts from the end.
    """
    x = as_tensor(x)
    axis, values = axis_of(x, axis), values_for(x, values)
    given, wanted = values.meta.shape, x.meta.shape[:axis] + x.meta.shape[axis + 1 :]
    if shapes_differ(given, wanted):
        shapes = format_shape(wanted), format_shape(given)
        raise ShapeError("values must have the shape {}, not {}".format(*shapes))
    index = sizes(x)[axis] - 1 if isinstance(index, int) and index == -1 else index
    return _C_ops.set_value_with_tensor(x, values, [index], [index + 1], [1], [axis], [axis])


def slice_scatter(
    x: TensorLike,
    value: TensorLike,
    axes: Sequence[int],
    starts: Ints,
    ends: Ints,
    strides: Ints,
    name: str | None = None,
) -> Tensor:
    """A copy of x with the elements that `strided_slice` would take replaced.

    Args:
        x: The tensor to start from.
        value: The new elements, which broadcast to the shape of the slice.
        axes: The axes to narrow. The others are written whole.
        starts: The first position along each. Negative ones count from the end.
        ends: The position to stop before along each.
        strides: The step along each.
    """
    x = as_tensor(x)
    bounds = as_ints(starts), as_ints(ends), as_ints(strides)
    return _C_ops.set_value_with_tensor(x, values_for(x, value), *bounds, axes)


def fill_diagonal_tensor(
    x: TensorLike,
    y: TensorLike,
    offset: int = 0,
    dim1: int = 0,
    dim2: int = 1,
    name: str | None = None,
) -> Tensor:
    """A copy of x with a diagonal of two axes replaced by y.

    Args:
        x: A tensor of rank 2 or more.
        y: The new diagonal, with the other axes of x first and the diagonal's length last.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        dim1: The axis that counts as the rows.
        dim2: The axis that counts as the columns.
    """
    x, y = as_tensor(x), as_tensor(y)
    y = y[None] if y.ndim == 1 else y
    return _C_ops.fill_diagonal_tensor(x, y, offset, axis_of(x, dim1), axis_of(x, dim2))


def diagonal_scatter(
    x: TensorLike,
    y: TensorLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    name: str | None = None,
) -> Tensor:
    """A copy of x with the elements that `diagonal` would take replaced by y.

    Args:
        x: A tensor of rank 2 or more.
        y: The new diagonal, with the other axes of x first and the diagonal's length last.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        axis1: The axis that counts as the rows.
        axis2: The axis that counts as the columns.
    """
    return fill_diagonal_tensor(x, y, offset, axis1, axis2)


def fill_diagonal_(
    x: Tensor, value: float, offset: int = 0, wrap: bool = False, name: str | None = None
) -> Tensor:
    """Set a diagonal of x to a number, in place.

    Args:
        x: A matrix, or a tensor of higher rank whose sizes are all equal.
        value: The number to write.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        wrap: In a tall matrix, start the diagonal again below, after skipping one row.
    """
    return _C_ops.fill_diagonal_(x, value, offset, wrap or x.ndim > 2)


fill_diagonal_tensor_ = in_place(fill_diagonal_tensor)
index_add_ = in_place(index_add)
index_fill_ = in_place(index_fill)
index_put_ = in_place(index_put)
masked_fill_ = in_place(masked_fill)
masked_scatter_ = in_place(masked_scatter)
put_along_axis_ = in_place(put_along_axis)
scatter_ = in_place(scatter)
scatter_add_ = in_place(scatter_add)
