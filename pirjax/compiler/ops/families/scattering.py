"""Writing to the entries of a tensor at listed positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import (
    require_least_rank,
    require_rank,
    require_stretches_to,
)
from pirjax.compiler.ops.families.common import broadcast_shapes, common_dtype, same_shape
from pirjax.compiler.ops.families.indexing import (
    coordinates_along,
    gather_nd_rule,
    gather_rule,
    take_along_axis_rule,
    trailing_shape,
    wrapped_coordinates,
    wrapped_index,
)
from pirjax.compiler.ops.families.numerics import exact_divide, highest, lowest
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Shape, Solver, TensorMeta, VectorMeta
from pirjax.errors import ShapeError


def assigned(dims: Solver, x: TensorMeta, values: TensorMeta, target: Shape) -> TensorMeta:
    """The result of writing `values` to a part of `x` that has the shape `target`."""
    for size, wanted in zip(reversed(values.shape), (*reversed(target), *[1] * values.rank)):
        require_stretches_to(dims, size, wanted)
    return x.like(dtype=common_dtype(x, values))


def without_leading_ones(values: Array, rank: int) -> Array:
    return values.reshape(values.shape[max(values.ndim - rank, 0) :])


def _last_only(x: Array, coordinates: Sequence[Array]) -> tuple[Array, ...]:
    """Of several writes to one position the last must win, which XLA does not promise.

    So the others are sent out of range.
    """
    first, *others = where = tuple(jnp.broadcast_arrays(*coordinates))
    order = jnp.arange(first.size, dtype=index_dtype()).reshape(first.shape)
    last = jnp.zeros(x.shape[: len(where)], order.dtype).at[where].max(order, mode="drop")
    return jnp.where(last[where] == order, first, x.shape[0]), *others


def _overwritten(x: Array, index: Array, rows: Array) -> Array:
    return x.at[_last_only(x, [index])].set(rows, mode="drop")


@rule("scatter")
def scatter_rule(
    dims: Solver, x: TensorMeta, index: TensorMeta, updates: TensorMeta, **_: Any
) -> TensorMeta:
    target = gather_rule(dims, x, index, axis=0).shape
    if index.rank == 0:
        return assigned(dims, x, updates, target)
    require_rank(updates, "updates", x.rank)
    dims.at_least(updates.shape[0], target[0], "updates has {} rows, but index lists {}")
    same_shape(dims, [updates.shape[1:], target[1:]])
    return x.like(dtype=common_dtype(x, updates))


@lowering("pd_op.scatter")
def scatter(ctx: Context, x: Array, index: Array, updates: Array, *, overwrite: bool) -> Array:
    rows = updates[: index.shape[0]] if index.ndim else without_leading_ones(updates, x.ndim - 1)
    index = wrapped_index(ctx, index.ravel(), x.shape[0])
    if 0 in x.shape:
        return x
    return _overwritten(x, index, rows) if overwrite else x.at[index].set(0).at[index].add(rows)


@rule("scatter_nd_add")
def scatter_nd_add_rule(
    dims: Solver, x: TensorMeta, index: TensorMeta, updates: TensorMeta
) -> TensorMeta:
    same_shape(dims, [updates.shape, gather_nd_rule(dims, x, index).shape])
    return x.like(dtype=common_dtype(x, updates))


@lowering("pd_op.scatter_nd_add")
def scatter_nd_add(ctx: Context, x: Array, index: Array, updates: Array) -> Array:
    if index.shape[-1] == 0:
        return x + updates.sum(range(index.ndim - 1), x.dtype)
    where = wrapped_coordinates(ctx, x, jnp.unstack(index, axis=-1))
    return x if 0 in x.shape else x.at[where].add(updates)


@rule("index_add")
def index_add_rule(
    dims: Solver, x: TensorMeta, index: TensorMeta, add_value: TensorMeta, *, axis: int
) -> TensorMeta:
    require_rank(index, "index", 1)
    same_shape(dims, [add_value.shape, gather_rule(dims, x, index, axis=axis).shape])
    return x.like(dtype=common_dtype(x, add_value))


@lowering("pd_op.index_add")
def index_add(ctx: Context, x: Array, index: Array, add_value: Array, *, axis: int) -> Array:
    where = (slice(None),) * (axis % x.ndim) + (wrapped_index(ctx, index, x.shape[axis]),)
    return x if 0 in x.shape else x.at[where].add(add_value)


@rule("put_along_axis")
def put_along_axis_rule(
    dims: Solver, arr: TensorMeta, indices: TensorMeta, values: TensorMeta, *, axis: int, **_: Any
) -> TensorMeta:
    take_along_axis_rule(dims, arr, indices, axis=axis)
    require_rank(values, "values", arr.rank)
    for size, needed in zip(values.shape, indices.shape):
        dims.at_least(size, needed, "values has a size of {}, which is less than the indices' {}")
    return arr.like(dtype=common_dtype(arr, values))


@lowering("pd_op.put_along_axis")
def put_along_axis(
    ctx: Context, arr: Array, indices: Array, values: Array, *, axis: int, **attrs: Any
) -> Array:
    coordinates = coordinates_along(ctx, arr, indices, axis)
    if 0 in arr.shape:
        return arr
    index = jnp.zeros((), index_dtype())
    for coordinate, size in zip(coordinates, arr.shape):
        index = index * size + coordinate
    values = lax.slice(values, [0] * values.ndim, indices.shape)
    return _merged(arr.ravel(), index.ravel(), values.ravel(), **attrs).reshape(arr.shape)


def _merged(x: Array, index: Array, values: Array, *, reduce: str, include_self: bool) -> Array:
    if reduce == "assign":
        return _overwritten(x, index, values)
    if reduce in ("amax", "amin"):
        if not include_self:
            x = x.at[index].set(lowest(x.dtype) if reduce == "amax" else highest(x.dtype))
        return x.at[index].max(values) if reduce == "amax" else x.at[index].min(values)
    if reduce in ("mul", "multiply"):
        return _products(x if include_self else x.at[index].set(1), index, values)
    total = (x if include_self else x.at[index].set(0)).at[index].add(values)
    if reduce == "add":
        return total
    count = jnp.maximum(jnp.full_like(x, include_self).at[index].add(1), 1)
    return exact_divide(total, count) if jnp.issubdtype(x.dtype, jnp.inexact) else total // count


def _products(x: Array, index: Array, values: Array) -> Array:
    """JAX cannot differentiate a scattered product, so each position's run is scanned."""
    if index.size == 0:
        return x
    order = jnp.argsort(index)
    index, values = index[order], values[order]

    def combine(left: tuple[Array, Array], right: tuple[Array, Array]) -> tuple[Array, Array]:
        return right[0], jnp.where(left[0] == right[0], left[1] * right[1], right[1])

    _, running = lax.associative_scan(combine, (index, values))
    return x * _overwritten(jnp.ones_like(x), index, running)


def _axes_used(index: TensorMeta) -> int:
    return index.rank if index.dtype is dtypes.bool_ else 1


@rule("index_put")
def index_put_rule(
    dims: Solver, x: TensorMeta, indices: VectorMeta, value: TensorMeta, **_: Any
) -> TensorMeta:
    rest = trailing_shape(x, sum(map(_axes_used, indices)))
    places: Shape = ()
    axis = 0
    for index in indices:
        shape = index.shape
        if index.dtype is dtypes.bool_:
            require_least_rank(index, "a mask", 1)
            same_shape(dims, [shape, x.shape[axis : axis + index.rank]])
            shape = _places_in(value.shape, len(rest))  # The lowering checks the mask's count.
        places = broadcast_shapes(dims, places, shape)
        axis += _axes_used(index)
    return assigned(dims, x, value, places + rest)


def _places_in(shape: Shape, rest: int) -> Shape:
    """The size of a value's axis that runs along the positions in a mask."""
    return (1, *shape)[max(len(shape) - rest, 0) :][:1]


@lowering("pd_op.index_put")
def index_put(
    ctx: Context, x: Array, indices: list[Array], value: Array, *, accumulate: bool
) -> Array:
    masks = [index for index in indices if index.dtype == bool]
    rest = x.ndim - len(indices) - sum(mask.ndim - 1 for mask in masks)
    shapes: Any = [_places_in(value.shape, rest)] * bool(masks)
    places = jnp.broadcast_shapes(*shapes, *(i.shape for i in indices if i.dtype != bool))
    value = without_leading_ones(value, len(places) + rest)
    if len(indices) == len(masks) == 1 and places == (1,):
        mask = jnp.expand_dims(masks[0], range(-rest, 0))
        return jnp.where(mask, x + value if accumulate else value, x)
    listed = iter(_listed(ctx, masks, places[-1]) if masks else ())
    where: list[Array] = []
    for index in indices:
        is_mask = index.dtype == bool
        where += next(listed) if is_mask else [wrapped_index(ctx, index, x.shape[len(where)])]
    if 0 in x.shape:
        return x
    if accumulate:
        return x.at[tuple(where)].add(value, mode="drop")
    return x.at[_last_only(x, where)].set(value, mode="drop")


def _listed(ctx: Context, masks: Sequence[Array], wanted: Any) -> list[tuple[Array, ...]]:
    """The coordinates at which each mask holds, broadcast against `wanted` other positions.

    If `wanted` is 1, only the data tell how many there are, and the spare ones lie out of range.
    """
    counts = jnp.stack([mask.sum() for mask in masks])
    if wanted == 1:
        room = reduce(jax.core.max_dim, [mask.size for mask in masks])
        wanted = counts[jnp.argmax(counts != 1)]
    else:
        room = wanted
    message = "a mask holds at {} positions, which do not broadcast with the values and indices"
    ctx.check((counts == wanted) | (counts == 1), counts, ShapeError, message)
    order = jnp.arange(room)
    return [
        tuple(
            jnp.where(order < wanted, jnp.where(count == 1, found[:1], found), size)
            for found, size in zip(jnp.nonzero(mask, size=room), mask.shape)
        )
        for mask, count in zip(masks, counts)
    ]
