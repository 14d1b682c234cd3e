"""Diagonals and triangles of matrices. A positive offset lies above the main diagonal."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import (
    require_dtype,
    require_least_rank,
    require_rank,
    require_shape,
)
from pirjax.compiler.ops.families.common import as_shape, as_size, common_dtype, normalize_axes
from pirjax.compiler.ops.families.creation import literal
from pirjax.compiler.ops.registry import any_value, lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta


@rule("triangle")
def matrices_rule(dims: Solver, x: TensorMeta, **_: Any) -> TensorMeta:
    require_least_rank(x, "x", 2)
    return x.like()


def _up_to_diagonal(x: Array, diagonal: Any) -> Array:
    return jnp.tri(x.shape[-2], x.shape[-1], diagonal, bool)


@lowering("pd_op.tril", dynamic={"diagonal": any_value})
def tril(x: Array, *, diagonal: int | Array) -> Array:
    return jnp.where(_up_to_diagonal(x, diagonal), x, jnp.zeros((), x.dtype))


@lowering("pd_op.triu", dynamic={"diagonal": any_value})
def triu(x: Array, *, diagonal: int | Array) -> Array:
    return jnp.where(_up_to_diagonal(x, diagonal - 1), jnp.zeros((), x.dtype), x)


@rule("eye")
def eye_rule(
    dims: Solver, *, num_rows: Dim | None, num_columns: Dim | None, dtype: DType, **_: Any
) -> TensorMeta:
    rows = as_size(dims, num_rows)
    columns = rows if num_columns == -1 else as_size(dims, num_columns)
    return TensorMeta((rows, columns), require_dtype(dtype))


@lowering("pd_op.eye")
def eye(ctx: Context, **_: Any) -> Array:
    return jnp.eye(ctx.shape[0], ctx.shape[1], dtype=ctx.dtype)


def _length(dims: Solver, rows: Dim, columns: Dim, offset: int) -> Dim:
    return dims.max(dims.min(rows + min(offset, 0), columns - max(offset, 0)), 0)


@rule("diagonal")
def diagonal_rule(
    dims: Solver, x: TensorMeta, *, offset: int, axis1: int, axis2: int
) -> TensorMeta:
    axes = normalize_axes((axis1, axis2), matrices_rule(dims, x).rank)
    length = _length(dims, x.shape[axis1], x.shape[axis2], offset)
    return x.like([*(n for i, n in enumerate(x.shape) if i not in axes), length])


def _on_diagonal(length: Any, offset: int) -> tuple[Array, Array]:
    along = jnp.arange(length)
    return along - min(offset, 0), along + max(offset, 0)


@lowering("pd_op.diagonal")
def diagonal(ctx: Context, x: Array, *, offset: int, axis1: int, axis2: int) -> Array:
    x = jnp.moveaxis(x, (axis1, axis2), (-2, -1))
    rows, columns = _on_diagonal(_length(ctx.dims, x.shape[-2], x.shape[-1], offset), offset)
    return x[..., rows, columns]


@rule("trace")
def trace_rule(dims: Solver, x: TensorMeta, **attrs: int) -> TensorMeta:
    return x.like(diagonal_rule(dims, x, **attrs).shape[:-1])


@lowering("pd_op.trace")
def trace(ctx: Context, x: Array, **attrs: int) -> Array:
    return diagonal(ctx, x, **attrs).sum(-1, x.dtype)


@rule("diag")
def diag_rule(dims: Solver, x: TensorMeta, *, offset: int, **_: Any) -> TensorMeta:
    require_rank(x, "x", 0, 1, 2)
    if x.rank == 2:
        return diagonal_rule(dims, x, offset=offset, axis1=0, axis2=1)
    return x.like([x.size + abs(offset)] * 2)


@lowering("pd_op.diag")
def diag(ctx: Context, x: Array, *, offset: int, padding_value: float) -> Array:
    if x.ndim == 2:
        return diagonal(ctx, x, offset=offset, axis1=0, axis2=1)
    matrix = jnp.full(ctx.shape, literal(padding_value, x.dtype))
    return matrix.at[_on_diagonal(x.size, offset)].set(x.ravel())


@rule("diag_embed")
def diag_embed_rule(
    dims: Solver, input: TensorMeta, *, offset: int, dim1: int, dim2: int
) -> TensorMeta:
    axes = normalize_axes((dim1, dim2), input.rank + 1)
    others, side = iter(input.shape), input.shape[-1] + abs(offset)
    return input.like(side if i in axes else next(others) for i in range(input.rank + 1))


@lowering("pd_op.diag_embed")
def diag_embed(input: Array, *, offset: int, dim1: int, dim2: int) -> Array:
    *batch, length = input.shape
    rows, columns = _on_diagonal(length, offset)
    matrices = jnp.zeros((*batch, length + abs(offset), length + abs(offset)), input.dtype)
    return jnp.moveaxis(matrices.at[..., rows, columns].set(input), (-2, -1), (dim1, dim2))


@rule("tril_indices")
def tril_indices_rule(
    dims: Solver, *, rows: int, cols: int, offset: int, dtype: DType, **_: Any
) -> TensorMeta:
    as_shape(dims, [rows, cols])

    def staircase(steps: int) -> int:
        return math.comb(max(steps, 0) + 1, 2)

    # Row i has i + offset + 1 elements, less those that lie beyond the last column.
    unbounded = staircase(rows + offset) - staircase(offset)
    beyond = staircase(rows + offset - cols) - staircase(offset - cols)
    return TensorMeta((2, unbounded - beyond), dtype)


@rule("triu_indices")
def triu_indices_rule(dims: Solver, *, row: int, col: int, offset: int, **attrs: Any) -> TensorMeta:
    return tril_indices_rule(dims, rows=col, cols=row, offset=-offset, **attrs)


@lowering("pd_op.tril_indices")
def tril_indices(ctx: Context, *, rows: int, cols: int, offset: int, **_: Any) -> Array:
    return _coordinates(ctx, jnp.tri(rows, cols, offset, bool))


@lowering("pd_op.triu_indices")
def triu_indices(ctx: Context, *, row: int, col: int, offset: int, **_: Any) -> Array:
    return _coordinates(ctx, ~jnp.tri(row, col, offset - 1, bool))


def _coordinates(ctx: Context, mask: Array) -> Array:
    return jnp.stack(jnp.nonzero(mask, size=ctx.shape[1])).astype(ctx.dtype)


@lowering("pd_op.fill_diagonal")
def fill_diagonal(x: Array, *, value: float, offset: int, wrap: bool) -> Array:
    """Paddle steps through the flattened tensor, and shifts what it finds along the row."""
    if 0 in x.shape:
        return x
    step, width = 0, x.shape[1]
    for size in x.shape:
        step = step * size + 1
    origin = jnp.arange(x.size).reshape(x.shape) - offset
    column = origin % width + offset
    is_filled = (origin >= 0) & (origin % step == 0) & (column >= 0) & (column < width)
    is_filled &= (origin < x.size) & (wrap | (origin < width * width))
    return jnp.where(is_filled, literal(value, x.dtype), x)


@rule("fill_diagonal_tensor")
def fill_diagonal_tensor_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, *, offset: int, dim1: int, dim2: int
) -> TensorMeta:
    shape = diagonal_rule(dims, x, offset=offset, axis1=dim1, axis2=dim2).shape
    require_shape(dims, y, "y", (1, *shape) if (x.rank, y.rank) == (2, 2) else shape)
    return x.like(dtype=common_dtype(x, y))


@lowering("pd_op.fill_diagonal_tensor")
def fill_diagonal_tensor(x: Array, y: Array, *, offset: int, dim1: int, dim2: int) -> Array:
    rows, columns = _on_diagonal(y.shape[-1], offset)
    matrices = jnp.moveaxis(x, (dim1, dim2), (-2, -1))
    matrices = matrices.at[..., rows, columns].set(y.reshape(y.shape[1 - x.ndim :]))
    return jnp.moveaxis(matrices, (-2, -1), (dim1, dim2))
