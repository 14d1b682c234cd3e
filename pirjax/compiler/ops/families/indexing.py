"""Reading the entries of a tensor at listed positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.elements import Elements
from pirjax.compiler.ops.families.checks import (
    fixed_size,
    require_dtype,
    require_least_rank,
    require_positive,
    require_rank,
)
from pirjax.compiler.ops.families.common import (
    as_size,
    common_dtype,
    existing_axis,
    resized,
    same_shape,
)
from pirjax.compiler.ops.families.numerics import check_indices
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, VectorMeta
from pirjax.errors import ArgumentError, ShapeError


def wrapped_index(ctx: Context, index: Array, size: Any) -> Array:
    """Check positions that may count from the end, and make them count from the start."""
    check_indices(ctx, "index", index, size, wraps=True)
    return jnp.where(index < 0, index + size, index)


@rule("gather")
def gather_rule(dims: Solver, x: TensorMeta, index: TensorMeta, *, axis: int) -> TensorMeta:
    require_rank(index, "index", 0, 1, 2)
    if index.rank == 2:
        dims.equal(index.shape[1], 1, "a 2-D index has {} columns, but must have {}")
    axis = existing_axis(x, axis, "has no axis to gather along")
    return x.like(resized(x.shape, axis, *index.shape[:1]))


@data_rule("pd_op.gather", "pd_op.index_select")
def gather_data(dims: Solver, x: Elements, index: Elements, *, axis: int) -> Any:
    size = x.shape[axis]
    is_valid = all(isinstance(i, int) and -size <= i < size for i in index.flat)
    return np.take(x, index.astype(int).ravel(), axis) if is_valid else None


@lowering("pd_op.gather", "pd_op.index_select")
def gather(ctx: Context, x: Array, index: Array, *, axis: int) -> Array:
    index = wrapped_index(ctx, index.reshape(index.shape[:1]), x.shape[axis])
    if x.shape[axis] == 0:
        return jnp.zeros(ctx.shape, x.dtype)
    return jnp.take(x, index, axis, mode="clip")


def trailing_shape(x: TensorMeta, count: Dim) -> Shape:
    """What is left of the shape once `count` coordinates are given."""
    count = fixed_size(count, "the result's rank", hint="fix the last size of the index")
    if count > x.rank:
        raise ShapeError(f"{count} coordinates cannot index a tensor of rank {x.rank}")
    return x.shape[count:]


def wrapped_coordinates(ctx: Context, x: Array, indices: Sequence[Array]) -> tuple[Array, ...]:
    return tuple(wrapped_index(ctx, index, size) for index, size in zip(indices, x.shape))


@rule("gather_nd")
def gather_nd_rule(dims: Solver, x: TensorMeta, index: TensorMeta) -> TensorMeta:
    require_least_rank(index, "index", 1)
    return x.like(index.shape[:-1] + trailing_shape(x, index.shape[-1]))


@data_rule("pd_op.gather_nd")
def gather_nd_data(dims: Solver, x: Elements, index: Elements) -> Any:
    return gather_data(dims, x, index, axis=0) if index.shape[-1] == 1 else None


@lowering("pd_op.gather_nd")
def gather_nd(ctx: Context, x: Array, index: Array) -> Array:
    where = wrapped_coordinates(ctx, x, [index[..., axis] for axis in range(index.shape[-1])])
    if 0 in x.shape:
        return jnp.zeros(ctx.shape, x.dtype)
    return jnp.broadcast_to(x.at[where].get(mode="clip"), ctx.shape)


@rule("take_along_axis")
def take_along_axis_rule(
    dims: Solver, arr: TensorMeta, indices: TensorMeta, *, axis: int
) -> TensorMeta:
    axis = existing_axis(arr, axis, "has no axis to index along")
    require_rank(indices, "indices", arr.rank)
    for other in sorted(set(range(arr.rank)) - {axis}):
        message = f"axis {other} has size {{}}, which is less than the indices' {{}}"
        dims.at_least(arr.shape[other], indices.shape[other], message)
    return arr.like(indices.shape)


def coordinates_along(ctx: Context, arr: Array, indices: Array, axis: int) -> tuple[Array, ...]:
    """Each index's own coordinates, but with its value along `axis`."""
    coordinates = list(jnp.ix_(*(jnp.arange(n, dtype=index_dtype()) for n in indices.shape)))
    coordinates[axis] = wrapped_index(ctx, indices, arr.shape[axis]).astype(index_dtype())
    return tuple(coordinates)


@lowering("pd_op.take_along_axis")
def take_along_axis(ctx: Context, arr: Array, indices: Array, *, axis: int) -> Array:
    where = coordinates_along(ctx, arr, indices, axis)
    return jnp.zeros(ctx.shape, arr.dtype) if 0 in arr.shape else arr.at[where].get(mode="clip")


@rule("index_sample")
def index_sample_rule(dims: Solver, x: TensorMeta, index: TensorMeta) -> TensorMeta:
    require_rank(x, "x", 2)
    require_rank(index, "index", 2)
    rows = dims.equal(x.shape[0], index.shape[0], "x has {} rows, but index has {}")
    return x.like([rows, index.shape[1]])


@lowering("pd_op.index_sample")
def index_sample(ctx: Context, x: Array, index: Array) -> Array:
    check_indices(ctx, "index", index, x.shape[1], wraps=False)
    return take_along_axis(ctx, x, index, axis=1)


@rule("one_hot")
def one_hot_rule(dims: Solver, x: TensorMeta, *, num_classes: Dim | None) -> TensorMeta:
    return x.like([*x.shape, as_size(dims, num_classes)], dtypes.float32)


@lowering("pd_op.one_hot")
def one_hot(ctx: Context, x: Array, *, num_classes: int) -> Array:
    check_indices(ctx, "class", x, num_classes, wraps=False)
    return (x[..., None] == jnp.arange(num_classes)).astype(ctx.dtype)


@rule("sequence_mask")
def sequence_mask_rule(
    dims: Solver, x: TensorMeta, *, max_len: Dim | None, out_dtype: DType | None
) -> TensorMeta:
    if isinstance(max_len, int) and max_len < 0:
        lengths: Any = x.data
        max_len = reduce(dims.max, (0, *lengths)) if x.is_known else None
    return x.like([*x.shape, as_size(dims, max_len)], require_dtype(out_dtype))


@lowering("pd_op.sequence_mask")
def sequence_mask(ctx: Context, x: Array, **_: Any) -> Array:
    return (jnp.arange(ctx.shape[-1]) < x[..., None]).astype(ctx.dtype)


@rule("multiplex")
def multiplex_rule(dims: Solver, inputs: VectorMeta, index: TensorMeta) -> TensorMeta:
    shape = same_shape(dims, [x.shape for x in inputs])
    if len(inputs) < 2 or len(shape) < 2:
        raise ShapeError("there must be two or more inputs, of rank 2 or more")
    require_rank(index, "index", 2)
    dims.equal(index.shape[1], 1, "index has {} columns, but must have {}")
    dims.at_least(shape[0], index.shape[0], "the inputs have {} rows, but index has {}")
    return TensorMeta((index.shape[0], *shape[1:]), common_dtype(*inputs))


@lowering("pd_op.multiplex")
def multiplex(ctx: Context, inputs: list[Array], index: Array) -> Array:
    check_indices(ctx, "input", index, len(inputs), wraps=False)
    return jnp.stack(inputs)[index[:, 0], jnp.arange(index.shape[0])]


@rule("shard_index")
def shard_index_rule(
    dims: Solver, x: TensorMeta, *, index_num: int, nshards: int, shard_id: int, **_: Any
) -> TensorMeta:
    require_positive("index_num and nshards", [index_num, nshards], 2)
    if not 0 <= shard_id < nshards:
        raise ArgumentError(f"shard_id must be from 0 to {nshards - 1}, not {shard_id}")
    require_least_rank(x, "the input", 2)
    dims.equal(x.shape[-1], 1, "the last axis has size {}, but must have {}")
    return x.like()


@lowering("pd_op.shard_index")
def shard_index(
    ctx: Context, x: Array, *, index_num: int, nshards: int, shard_id: int, ignore_value: int
) -> Array:
    check_indices(ctx, "index", x, index_num, wraps=False)
    shard, position = jnp.divmod(x, -(-index_num // nshards))
    return jnp.where(shard == shard_id, position, ignore_value)
