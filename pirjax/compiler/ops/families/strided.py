"""Ops that Paddle defines by where elements lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_dtype, require_positive
from pirjax.compiler.ops.families.common import as_shape, as_size, normalize_axis
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, OutOfRangeError, ShapeError


@rule("as_strided")
def as_strided_rule(
    solver: Solver, x: TensorMeta, /, *, dims: Sequence[int], stride: Sequence[int], offset: int
) -> TensorMeta:
    if len(dims) != len(stride):
        raise ArgumentError(f"there are {len(stride)} strides for {len(dims)} axes")
    first, spare = divmod(offset, x.dtype.numpy.itemsize)
    if spare:
        raise ArgumentError(f"an offset of {offset} bytes lies inside an element")
    spans = [(size - 1) * step for size, step in zip(dims, stride)]
    if 0 not in dims:
        if first + sum(span for span in spans if span < 0) < 0:
            raise OutOfRangeError("the strides reach before the first element")
        end = first + sum(span for span in spans if span > 0) + 1
        solver.at_least(x.size, end, "there are {} elements, but the strides reach {}")
    return x.like(as_shape(solver, dims))


@lowering("pd_op.as_strided")
def as_strided(x: Array, *, dims: Sequence[int], stride: Sequence[int], offset: int) -> Array:
    if 0 in dims:
        return jnp.zeros(dims, x.dtype)
    steps = jnp.ix_(*(jnp.arange(size) * step for size, step in zip(dims, stride)))
    return x.ravel()[sum(steps, start=offset // x.dtype.itemsize)]


@rule("tensor_unfold")
def tensor_unfold_rule(
    dims: Solver, x: TensorMeta, *, axis: int, size: int, step: int
) -> TensorMeta:
    require_positive("step", [step])
    axis, shape = normalize_axis(axis, x.rank), [*x.shape] or [1]
    dims.at_least(shape[axis], as_size(dims, size), "an axis of size {} has no window of size {}")
    shape[axis] = (shape[axis] - size) // step + 1
    return x.like([*shape[: x.rank], size])


@lowering("pd_op.tensor_unfold")
def tensor_unfold(ctx: Context, x: Array, *, axis: int, size: int, step: int) -> Array:
    if x.ndim == 0 or size == 0:
        return jnp.broadcast_to(x.ravel()[:size].sum(dtype=x.dtype), ctx.shape)
    axis %= x.ndim
    positions = jnp.arange(ctx.shape[axis])[:, None] * step + jnp.arange(size)
    return jnp.moveaxis(jnp.take(x, positions, axis, mode="clip"), axis + 1, -1)


@rule("view_dtype")
def view_dtype_rule(dims: Solver, x: TensorMeta, *, dtype: DType | None) -> TensorMeta:
    dtype = require_dtype(dtype)
    old, new = x.dtype.numpy.itemsize, dtype.numpy.itemsize
    if old == new:
        return x.like(dtype=dtype)
    if x.rank == 0:
        raise ShapeError(f"a 0-D tensor of {x.dtype.label} cannot be read as {dtype.label}")
    last = dims.divide(x.shape[-1] * old, new, "a row of {} bytes cannot hold elements of {} bytes")
    return x.like([*x.shape[:-1], last], dtype)


@lowering("pd_op.view_dtype")
def view_dtype(ctx: Context, x: Array, **_: Any) -> Array:
    return jnp.atleast_1d(x).view(ctx.dtype).reshape(ctx.shape)
