"""Reading and writing ranges of a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.elements import Elements
from pirjax.compiler.ops.families.common import Sizes, as_size, ceil_divide, normalize_axes
from pirjax.compiler.ops.families.creation import assign_value_rule, literal
from pirjax.compiler.ops.families.indexing import wrapped_index
from pirjax.compiler.ops.families.scattering import assigned, without_leading_ones
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, format_shape
from pirjax.errors import ArgumentError, OutOfRangeError, ShapeError

_FAR = 2**31 - 1
"""Paddle's programs write this, or more, for the end of an axis whose size is unknown."""


class _Range(NamedTuple):
    """The positions taken along one axis. Where `first` depends on data, rules see None and
    lowerings an array."""

    first: Any
    length: Dim
    step: int = 1
    is_dropped: bool = False
    is_checked: bool = False

    def is_static(self) -> bool:
        return isinstance(self.first, int) and isinstance(self.length, int)

    def is_block_in(self, dims: Solver, size: Dim) -> bool:
        return self.step == 1 and dims.proves_at_least(size, self.length)

    def as_slice(self) -> slice:
        stop = self.first + self.length * self.step
        return (
            slice(self.first, stop if stop >= 0 else None, self.step) if self.length else slice(0)
        )

    def positions(self) -> Array:
        return jnp.arange(self.length) * self.step + self.first  # type: ignore[no-any-return]


class Length(NamedTuple):
    """In place of an end: the size of a range whose start is on the device, and known to fit."""

    size: int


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
    /,
    *,
    axes: Sequence[int],
    starts: Sizes,
    ends: Sequence[Dim | Length | None],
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
        if isinstance(end, Length):
            ranges[axis] = _Range(start, end.size, is_dropped=axis in dropped, is_checked=True)
        elif axis in dropped:
            ranges[axis] = _position(dims, shape[axis], start)
        else:
            ranges[axis] = _range(dims, shape[axis], start, end, step)
    return ranges


def as_block(
    dims: Solver, x: TensorMeta, **attrs: Any
) -> tuple[list[int], tuple[Length, ...]] | None:
    """The `starts` and `ends` with which the same code serves a block wherever it lies in x.

    None if the op takes no elements, or skips some.
    """
    every = _ranges(dims, x.shape, **attrs)
    ranges: list[Any] = [every[axis] for axis in attrs["axes"]]
    if not ranges or any(taken.step != 1 or not taken.length for taken in every):
        return None
    return [taken.first for taken in ranges], tuple(Length(taken.length) for taken in ranges)


def _checked_ranges(ctx: Context, x: Array, **attrs: Any) -> list[_Range]:
    return [
        taken._replace(first=wrapped_index(ctx, taken.first, size))
        if isinstance(taken.first, Array) and not taken.is_checked
        else taken
        for taken, size in zip(_ranges(ctx.dims, x.shape, **attrs), x.shape)
    ]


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
        elif taken.is_block_in(ctx.dims, size):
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


def _spread(xp: Any, values: Any, ranges: Sequence[_Range], none_axes: Sequence[int]) -> Any:
    """One value for each position in the ranges. `xp` is `numpy` or `jax.numpy`."""
    target = _target_shape(ranges, none_axes)
    values = xp.broadcast_to(without_leading_ones(values, len(target)), target)
    return values.reshape([taken.length for taken in ranges])


@rule("set_value_with_tensor")
def set_value_with_tensor_rule(
    dims: Solver, x: TensorMeta, values: TensorMeta, **attrs: Any
) -> TensorMeta:
    target = _target_shape(_ranges(dims, x.shape, **attrs), attrs["none_axes"])
    return assigned(dims, x, values, target)


@lowering("pd_op.set_value_with_tensor")
def set_value_with_tensor(ctx: Context, x: Array, values: Array, **attrs: Any) -> Array:
    ranges = _checked_ranges(ctx, x, **attrs)
    if not ranges:
        return values.reshape(())
    values = _spread(jnp, values, ranges, attrs["none_axes"])
    if all(r.is_static() for r in ranges) and all(isinstance(size, int) for size in x.shape):
        return x.at[tuple(taken.as_slice() for taken in ranges)].set(values)
    if all(taken.is_block_in(ctx.dims, size) for taken, size in zip(ranges, x.shape)):
        firsts = [jnp.asarray(taken.first, index_dtype()) for taken in ranges]
        return lax.dynamic_update_slice(x, values, firsts)
    return x.at[jnp.ix_(*(taken.positions() for taken in ranges))].set(values, unique_indices=True)


@rule("set_value")
def set_value_rule(
    dims: Solver, x: TensorMeta, *, shape: Sizes, values: Sequence[complex], **attrs: Any
) -> TensorMeta:
    given = assign_value_rule(dims, shape=shape, dtype=x.dtype, values=values)
    return set_value_with_tensor_rule(dims, x, given, **attrs)


@lowering("pd_op.set_value")
def set_value(
    ctx: Context, x: Array, *, shape: Sequence[int], values: Sequence[complex], **attrs: Any
) -> Array:
    return set_value_with_tensor(ctx, x, literal(values, x.dtype).reshape(shape), **attrs)


@data_rule("pd_op.set_value_with_tensor")
def set_value_with_tensor_data(dims: Solver, x: Elements, values: Elements, **attrs: Any) -> Any:
    ranges = _ranges(dims, x.shape, **attrs)
    if not all(taken.is_static() for taken in ranges):
        return None
    x[tuple(r.as_slice() for r in ranges)] = _spread(np, values, ranges, attrs["none_axes"])
    return x if x.ndim else values


@data_rule("pd_op.set_value")
def set_value_data(
    dims: Solver, x: Elements, *, shape: Sequence[int], values: Sequence[complex], **attrs: Any
) -> Any:
    return set_value_with_tensor_data(dims, x, np.array(values, object).reshape(shape), **attrs)


@rule("crop")
def crop_rule(dims: Solver, x: TensorMeta, *, shape: Sizes, offsets: Sizes) -> TensorMeta:
    if len(shape) != x.rank or len(offsets) not in (0, x.rank):
        raise ShapeError(f"shape and offsets must have an entry for each of x's {x.rank} axes")
    sizes = []
    for whole, size, offset in zip(x.shape, shape, offsets or [0] * x.rank):
        if size == -1:
            size = None if offset is None else whole - offset
        sizes.append(as_size(dims, size))
        end = sizes[-1] + (0 if offset is None else as_size(dims, offset))
        dims.at_least(whole, end, "an axis has size {}, but the crop reaches to {}")
    return x.like(sizes)


@lowering("pd_op.crop")
def crop(ctx: Context, x: Array, *, offsets: Sequence[Any], **_: Any) -> Array:
    starts = [jnp.asarray(offset, index_dtype()) for offset in offsets or [0] * x.ndim]
    for start, whole, size in zip(starts, x.shape, ctx.shape):
        fits = (start >= 0) & (start <= whole - size)
        ctx.check(fits, start, OutOfRangeError, "the offset {} puts the crop outside x")
    return lax.dynamic_slice(x, starts, ctx.shape)
