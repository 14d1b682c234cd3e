"""Reading and writing parts of a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax import dtypes
from pirjax.errors import ArgumentError, OutOfRangeError, ShapeError, UnknownSizeError
from pirjax.ops.context import Context
from pirjax.ops.elements import Elements
from pirjax.ops.families.common import (
    Sizes,
    as_size,
    broadcast_shapes,
    ceil_divide,
    check_indices,
    common_dtype,
    normalize_axes,
    normalize_axis,
    require_rank,
    require_stretches_to,
)
from pirjax.ops.registry import data_rule, lowering, rule
from pirjax.symbolic import Dim, Shape, Solver, TensorMeta, VectorMeta, format_shape

_FAR = 2**31 - 1
"""Paddle's programs write this, or more, for the end of an axis whose size is unknown."""


class _Range(NamedTuple):
    """The positions taken along one axis. Where `first` depends on data, rules see None and
    lowerings an array."""

    first: Any
    length: Dim
    step: int = 1
    is_dropped: bool = False

    def is_static(self) -> bool:
        return isinstance(self.first, int) and isinstance(self.length, int)

    def as_slice(self) -> slice:
        stop = self.first + self.length * self.step
        return (
            slice(self.first, stop if stop >= 0 else None, self.step) if self.length else slice(0)
        )

    def positions(self) -> Array:
        return jnp.arange(self.length) * self.step + self.first  # type: ignore[no-any-return]


def _from_start(dims: Solver, index: Dim, size: Dim) -> Dim:
    """Turn an index that may count from the end into one that counts from the start."""
    if isinstance(index, int) and abs(index) >= _FAR and not isinstance(size, int):
        return size if index > 0 else -1
    return index + size * dims.min(dims.max(-index, 0), 1)


def _range(dims: Solver, size: Dim, start: Dim | None, end: Dim | None, step: int) -> _Range:
    if step == 0:
        raise ArgumentError("a slice's step must not be 0")
    if start is None or end is None:
        return _Range(None, dims.fresh(at_most=size), step)
    start, end = _from_start(dims, start, size), _from_start(dims, end, size)
    if step > 0:
        first = dims.max(start, 0)
        span = dims.min(end, size) - first
    else:
        first = dims.min(start, size - 1)
        span = first - dims.max(end, -1)
    return _Range(first, ceil_divide(dims.max(span, 0), abs(step)), step)


def _position(dims: Solver, size: Dim, index: Dim | None) -> _Range:
    if index is None or isinstance(index, Array):
        return _Range(index, 1, is_dropped=True)
    message = f"index {index} is out of range: the axis has size {{}}, and needs size {{}}"
    try:
        dims.at_least(size, dims.max(index + 1, -index), message)
    except ShapeError as error:
        raise OutOfRangeError(error.message) from None
    return _Range(_from_start(dims, index, size), 1, is_dropped=True)


def _ranges(
    dims: Solver,
    shape: Shape,
    *,
    axes: Sequence[int],
    starts: Sizes,
    ends: Sizes,
    **attrs: Any,
) -> list[_Range]:
    """One range for every axis, from the attributes of any of the slicing ops."""
    steps = attrs.get("strides", attrs.get("steps", [1] * len(axes)))
    if not len(axes) == len(starts) == len(ends) == len(steps):
        lists = ", ".join(map(format_shape, (axes, starts, ends, steps)))
        raise ArgumentError(f"axes, starts, ends and steps must be equally long, not {lists}")
    if axes and not shape:
        raise OutOfRangeError("a 0-D tensor has no axis to slice")
    dropped = normalize_axes(attrs.get("decrease_axis", attrs.get("decrease_axes", ())), len(shape))
    ranges = [_Range(0, size) for size in shape]
    for axis, start, end, step in zip(normalize_axes(axes, len(shape)), starts, ends, steps):
        size = shape[axis]
        ranges[axis] = (
            _position(dims, size, start)
            if axis in dropped
            else _range(dims, size, start, end, step)
        )
    return ranges


def _checked_ranges(ctx: Context, x: Array, **attrs: Any) -> list[_Range]:
    return [
        taken._replace(first=wrapped_index(ctx, taken.first, size))
        if isinstance(taken.first, Array)
        else taken
        for taken, size in zip(_ranges(ctx.dims, x.shape, **attrs), x.shape)
    ]


def wrapped_index(ctx: Context, index: Array, size: Any) -> Array:
    """Check positions that may count from the end, and make them count from the start."""
    check_indices(ctx, "index", index, size, wraps=True)
    return jnp.where(index < 0, index + size, index)


@rule("slice")
def slice_rule(dims: Solver, x: TensorMeta, **attrs: Any) -> TensorMeta:
    return x.like(r.length for r in _ranges(dims, x.shape, **attrs) if not r.is_dropped)


@data_rule("pd_op.slice", "pd_op.strided_slice")
def slice_data(dims: Solver, x: Elements, **attrs: Any) -> Any:
    ranges = _ranges(dims, x.shape, **attrs)
    return x[tuple(r.as_slice() for r in ranges)] if all(r.is_static() for r in ranges) else None


@lowering("pd_op.slice", "pd_op.strided_slice")
def slice_(ctx: Context, x: Array, **attrs: Any) -> Array:
    for axis, taken in enumerate(_checked_ranges(ctx, x, **attrs)):
        size = x.shape[axis]
        if isinstance(taken.first, int) and taken == _Range(0, size):
            continue
        if taken.is_static() and isinstance(size, int):
            x = x[(slice(None),) * axis + (taken.as_slice(),)]
        elif taken.step == 1 and ctx.dims.proves_at_least(size, taken.length):
            x = lax.dynamic_slice_in_dim(x, taken.first, taken.length, axis)  # type: ignore[arg-type]
        else:
            x = jnp.take(x, taken.positions(), axis, mode="clip")
    return x.reshape(ctx.shape)


def _target_shape(ranges: Sequence[_Range], none_axes: Sequence[int]) -> Shape:
    """The shape of `x[...]`, to which the values must broadcast."""
    shape: list[Dim] = []
    for axis, taken in enumerate(ranges):
        shape += [1] * none_axes.count(axis) + ([] if taken.is_dropped else [taken.length])
    return (*shape, *(1 for axis in none_axes if axis >= len(ranges)))


def _assigned(dims: Solver, x: TensorMeta, values: TensorMeta, target: Shape) -> TensorMeta:
    for size, wanted in zip(reversed(values.shape), (*reversed(target), *[1] * values.rank)):
        require_stretches_to(dims, size, wanted)
    return x.like(dtype=common_dtype(x, values))


def _without_leading_ones(values: Array, rank: int) -> Array:
    return values.reshape(values.shape[max(values.ndim - rank, 0) :])


@rule("set_value")
def set_value_rule(dims: Solver, x: TensorMeta, values: TensorMeta, **attrs: Any) -> TensorMeta:
    target = _target_shape(_ranges(dims, x.shape, **attrs), attrs["none_axes"])
    return _assigned(dims, x, values, target)


@lowering("pd_op.set_value_with_tensor")
def set_value(ctx: Context, x: Array, values: Array, **attrs: Any) -> Array:
    ranges = _checked_ranges(ctx, x, **attrs)
    target: Any = _target_shape(ranges, attrs["none_axes"])
    values = jnp.broadcast_to(_without_leading_ones(values, len(target)), target)
    values = values.reshape([taken.length for taken in ranges])
    if all(r.is_static() for r in ranges) and all(isinstance(size, int) for size in x.shape):
        return x.at[tuple(taken.as_slice() for taken in ranges)].set(values)
    return x.at[jnp.ix_(*(taken.positions() for taken in ranges))].set(values, unique_indices=True)


@rule("gather")
def gather_rule(dims: Solver, x: TensorMeta, index: TensorMeta, *, axis: int) -> TensorMeta:
    require_rank(index, "index", 0, 1, 2)
    if index.rank == 2:
        dims.equal(index.shape[1], 1, "a 2-D index has {} columns, but must have {}")
    if x.rank == 0:
        raise ShapeError("a 0-D tensor has no axis to gather along")
    axis = normalize_axis(axis, x.rank)
    return x.like([*x.shape[:axis], *index.shape[:1], *x.shape[axis + 1 :]])


@data_rule("pd_op.gather")
def gather_data(dims: Solver, x: Elements, index: Elements, *, axis: int) -> Any:
    size = x.shape[axis]
    is_valid = all(isinstance(i, int) and -size <= i < size for i in index.flat)
    return np.take(x, index.astype(int).ravel(), axis) if is_valid else None


@lowering("pd_op.gather")
def gather(ctx: Context, x: Array, index: Array, *, axis: int) -> Array:
    index = wrapped_index(ctx, index.reshape(index.shape[:1]), x.shape[axis])
    if x.shape[axis] == 0:
        return jnp.zeros(ctx.shape, x.dtype)
    return jnp.take(x, index, axis, mode="clip")


def _leading(x: TensorMeta, count: Dim) -> Shape:
    """What is left of the shape once `count` coordinates are given."""
    if not isinstance(count, int):
        raise UnknownSizeError(
            f"the result's rank depends on the size {count}",
            hint="fix the last size of the index",
            symbols=getattr(count, "symbols", frozenset()),
        )
    if count > x.rank:
        raise ShapeError(f"{count} coordinates cannot index a tensor of rank {x.rank}")
    return x.shape[count:]


def _coordinates(ctx: Context, x: Array, indices: Sequence[Array]) -> tuple[Array, ...]:
    return tuple(wrapped_index(ctx, index, size) for index, size in zip(indices, x.shape))


@rule("gather_nd")
def gather_nd_rule(dims: Solver, x: TensorMeta, index: TensorMeta) -> TensorMeta:
    if index.rank == 0:
        raise ShapeError("index must have rank 1 or more")
    return x.like(index.shape[:-1] + _leading(x, index.shape[-1]))


@data_rule("pd_op.gather_nd")
def gather_nd_data(dims: Solver, x: Elements, index: Elements) -> Any:
    return gather_data(dims, x, index, axis=0) if index.shape[-1] == 1 else None


@lowering("pd_op.gather_nd")
def gather_nd(ctx: Context, x: Array, index: Array) -> Array:
    where = _coordinates(ctx, x, [index[..., axis] for axis in range(index.shape[-1])])
    if 0 in x.shape:
        return jnp.zeros(ctx.shape, x.dtype)
    return jnp.broadcast_to(x.at[where].get(mode="clip"), ctx.shape)


@rule("index_put")
def index_put_rule(
    dims: Solver, x: TensorMeta, indices: VectorMeta, value: TensorMeta, **_: Any
) -> TensorMeta:
    places: Shape = ()
    for index in indices:
        places = broadcast_shapes(dims, places, index.shape)
    return _assigned(dims, x, value, places + _leading(x, len(indices)))


@lowering("pd_op.index_put")
def index_put(
    ctx: Context, x: Array, indices: list[Array], value: Array, *, accumulate: bool
) -> Array:
    target = x.at[_coordinates(ctx, x, indices)]
    value = _without_leading_ones(value, max(i.ndim for i in indices) + x.ndim - len(indices))
    return x if 0 in x.shape else target.add(value) if accumulate else target.set(value)


@rule("one_hot")
def one_hot_rule(dims: Solver, x: TensorMeta, *, num_classes: Dim | None) -> TensorMeta:
    return x.like([*x.shape, as_size(dims, num_classes)], dtypes.float32)


@lowering("pd_op.one_hot")
def one_hot(ctx: Context, x: Array, *, num_classes: int) -> Array:
    check_indices(ctx, "class", x, num_classes, wraps=False)
    return (x[..., None] == jnp.arange(num_classes)).astype(ctx.dtype)
