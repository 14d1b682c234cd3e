"""Ops that repeat elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.elements import Elements
from pirjax.compiler.ops.families.checks import require_rank, require_stretches_to
from pirjax.compiler.ops.families.common import (
    Sizes,
    as_shape,
    as_size,
    broadcast_shapes,
    common_dtype,
    existing_axis,
    resized,
)
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, VectorMeta, format_shape
from pirjax.errors import ArgumentError, ShapeError


@rule("expand")
def expand_rule(dims: Solver, x: TensorMeta, *, shape: Sizes) -> TensorMeta:
    added = len(shape) - x.rank
    if added < 0:
        raise ShapeError(f"x has rank {x.rank}, so it cannot expand to {format_shape(shape)}")
    sizes = list(as_shape(dims, shape[:added]))
    for old, new in zip(x.shape, shape[added:]):
        is_kept = new == -1 or (new is None and dims.proves_at_least(old, 2))
        sizes.append(old if is_kept else as_size(dims, new))
        require_stretches_to(dims, old, sizes[-1])
    return x.like(sizes)


@rule("expand_as")
def expand_as_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta | None, *, target_shape: Sizes
) -> TensorMeta:
    return expand_rule(dims, x, shape=target_shape if y is None else y.shape)


@lowering("pd_op.expand", "pd_op.expand_as")
def expand(ctx: Context, x: Array, *_: Any, **__: Any) -> Array:
    return jnp.broadcast_to(x, ctx.shape)


@data_rule("pd_op.expand")
def expand_data(dims: Solver, x: Elements, *, shape: Sizes) -> Any:
    sizes: Any = expand_rule(dims, TensorMeta(x.shape, dtypes.int64), shape=shape).shape
    return np.broadcast_to(x, sizes)


@rule("tile")
def tile_rule(dims: Solver, x: TensorMeta, *, repeat_times: Sizes) -> TensorMeta:
    rank = max(x.rank, len(repeat_times))
    shape, counts = ((1,) * (rank - len(s)) + s for s in (x.shape, as_shape(dims, repeat_times)))
    return x.like(size * count for size, count in zip(shape, counts))


@lowering("pd_op.tile")
def tile(x: Array, *, repeat_times: Sequence[int]) -> Array:
    return jnp.tile(x, repeat_times)


@data_rule("pd_op.tile")
def tile_data(dims: Solver, x: Elements, *, repeat_times: Sequence[int]) -> Elements:
    return np.tile(x, repeat_times)


@rule("broadcast_tensors")
def broadcast_tensors_rule(dims: Solver, input: VectorMeta) -> list[TensorMeta]:
    shape: Shape = ()
    for x in input:
        shape = broadcast_shapes(dims, shape, x.shape)
    return [TensorMeta(shape, common_dtype(*input)) for _ in input]


@lowering("pd_op.broadcast_tensors")
def broadcast_tensors(input: list[Array]) -> list[Array]:
    return list(jnp.broadcast_arrays(*input))


@rule("meshgrid")
def meshgrid_rule(dims: Solver, inputs: VectorMeta) -> list[TensorMeta]:
    for x in inputs:
        require_rank(x, "each input", 0, 1)
    return [x.like((each.size for each in inputs), common_dtype(*inputs)) for x in inputs]


@lowering("pd_op.meshgrid")
def meshgrid(inputs: list[Array]) -> list[Array]:
    return list(jnp.meshgrid(*(x.ravel() for x in inputs), indexing="ij"))


def _repeated(dims: Solver, x: TensorMeta, total: Dim | None, axis: int, stated: int) -> TensorMeta:
    if stated >= 0:
        message = "the repeats add up to {}, but output_size is {}"
        total = stated if total is None else dims.equal(total, stated, message)
    return x.like(resized(x.shape, axis, as_size(dims, total)))


@rule("repeat_interleave")
def repeat_interleave_rule(
    dims: Solver, x: TensorMeta, *, repeats: int, axis: int, output_size: int
) -> TensorMeta:
    axis = existing_axis(x, axis, "has no axis to repeat along")
    return _repeated(dims, x, x.shape[axis] * as_size(dims, repeats), axis, output_size)


@lowering("pd_op.repeat_interleave")
def repeat_interleave(x: Array, *, repeats: int, axis: int, **_: Any) -> Array:
    return jnp.repeat(x, repeats, axis)


@rule("repeat_each")
def repeat_each_rule(
    dims: Solver, x: TensorMeta, repeats: TensorMeta, *, axis: int, output_size: int
) -> TensorMeta:
    axis = existing_axis(x, axis, "has no axis to repeat along")
    require_rank(repeats, "repeats", 1)
    dims.equal(repeats.shape[0], x.shape[axis], "there are {} repeats for {} entries")
    counts: Any = repeats.data
    return _repeated(dims, x, sum(counts) if repeats.is_known else None, axis, output_size)


@lowering("pd_op.repeat_interleave_with_tensor_index")
def repeat_each(ctx: Context, x: Array, repeats: Array, *, axis: int, **_: Any) -> Array:
    total, found = ctx.shape[axis], repeats.sum()
    ctx.check(repeats >= 0, repeats, ArgumentError, "an entry cannot be repeated {} times")
    ctx.check(found == total, found, ShapeError, "the repeats add up to {}, not to output_size")
    if 0 in x.shape:
        return jnp.zeros(ctx.shape, x.dtype)
    sources = jnp.searchsorted(repeats.cumsum(), jnp.arange(total), side="right")
    return jnp.take(x, sources, axis, mode="clip")
