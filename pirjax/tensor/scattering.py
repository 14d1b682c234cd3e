"""Writing to the entries of a tensor at listed positions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.errors import DTypeError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, axis_of, sizes
from pirjax.tensor.conventions import aliased, in_place, public
from pirjax.tensor.creation import zeros, zeros_like
from pirjax.tensor.gathering import or_axis_first, shared_axis
from pirjax.tensor.indexing import values_for
from pirjax.tensor.manipulation import expand, expand_as, flatten, reshape, transpose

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
    """Write or merge values into the elements that `take_along_axis` would take."""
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
    """Merge `src` into the elements at `index` by `sum`, `prod`, `mean`, `amax` or `amin`."""
    reduce = {"sum": "add", "prod": "multiply"}.get(reduce, reduce)
    return put_along_axis(input, index, src, dim, reduce, include_self, broadcast=False)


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


@or_axis_first(_scatter_along)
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
    """
    return _C_ops.scatter(x, index, updates, overwrite)


def scatter_nd(
    index: TensorLike, updates: TensorLike, shape: Ints, name: str | None = None
) -> Tensor:
    """`scatter_nd_add` into zeros of a shape."""
    return _C_ops.scatter_nd_add(zeros(shape, as_tensor(updates).dtype), index, updates)


@aliased(value="source")
def _add_along(
    x: TensorLike, dim: int, index: TensorLike, value: TensorLike, *, alpha: complex = 1
) -> Tensor:
    return _C_ops.index_add(x, index, value if alpha == 1 else as_tensor(value) * alpha, dim)


@or_axis_first(_add_along)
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
    """Add `alpha * value` to the entries at the listed positions along an axis."""
    return _add_along(x, axis, index, value, alpha=alpha)


@aliased(value="values")
def index_put(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
    name: str | None = None,
) -> Tensor:
    """Write or add `value` where indices or masks select along the leading axes."""
    return _C_ops.index_put(x, indices, _operand(x, value), accumulate)


def index_fill(
    x: TensorLike, index: TensorLike, axis: int, value: TensorLike, name: str | None = None
) -> Tensor:
    """Set the entries at the listed positions along an axis to one number."""
    value = _operand(x, value)
    if value.ndim:
        raise ShapeError(f"value must be a number or 0-D, not of rank {value.ndim}")
    return transpose(index_put(transpose(x, 0, axis), [index], value), 0, axis)


def masked_fill(
    x: TensorLike, mask: TensorLike, value: TensorLike, name: str | None = None
) -> Tensor:
    """`value` where the mask holds, and x elsewhere."""
    return _C_ops.masked_fill(x, as_tensor(mask).astype("bool"), _operand(x, value))


def masked_scatter(
    x: TensorLike, mask: TensorLike, value: TensorLike, name: str | None = None
) -> Tensor:
    """x, with one element of `value` after another at the places where the mask holds."""
    mask = _C_ops.logical_or(mask, zeros_like(x, "bool"))
    counts = _C_ops.cumsum(flatten(mask).astype("int64"), 0)
    # A spare element in front serves the places at which the count is still 0.
    elements = _C_ops.concat([zeros([1], as_tensor(x).dtype), flatten(value)], 0)
    return _C_ops.where(mask, reshape(_C_ops.gather(elements, counts, 0), sizes(mask)), x)


def select_scatter(
    x: TensorLike, values: TensorLike, axis: int, index: Any, name: str | None = None
) -> Tensor:
    """x, with the entry at one position along an axis replaced."""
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
    """x, with the elements that `strided_slice` would take replaced."""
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
    """x, with a diagonal of two axes replaced by the last axis of y."""
    x, y = as_tensor(x), as_tensor(y)
    return _C_ops.fill_diagonal_tensor(
        x, y[None] if y.ndim == 1 else y, offset, axis_of(x, dim1), axis_of(x, dim2)
    )


def diagonal_scatter(
    x: TensorLike,
    y: TensorLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    name: str | None = None,
) -> Tensor:
    """x, with the elements that `diagonal` would take replaced by y."""
    return fill_diagonal_tensor(x, y, offset, axis1, axis2)


def fill_diagonal_(
    x: Tensor, value: float, offset: int = 0, wrap: bool = False, name: str | None = None
) -> Tensor:
    """Set a diagonal to a number. With `wrap`, that of a tall matrix starts again below."""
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
