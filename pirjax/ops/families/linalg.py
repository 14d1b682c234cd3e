"""Linear algebra."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.errors import ShapeError
from pirjax.ops.context import Context
from pirjax.ops.families.common import broadcast_shapes, common_dtype
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Shape, Solver, TensorMeta


def _oriented(shape: Shape, is_transposed: bool) -> Shape:
    return (*shape[:-2], *reversed(shape[-2:])) if is_transposed else shape


@rule("matmul")
def matmul_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, *, transpose_x: bool, transpose_y: bool
) -> TensorMeta:
    if not x.rank or not y.rank:
        raise ShapeError("the operands must have rank 1 or more")
    left, right = _oriented(x.shape, transpose_x), _oriented(y.shape, transpose_y)
    try:
        dims.equal(left[-1], right[-2:][0], "x's row length ({}) must equal y's column length ({})")
    except ShapeError as error:
        if y.rank > 1 and left[-1] == right[-1]:
            error.hint = f"y fits if transposed; pass transpose_y={not transpose_y}"
        raise
    batch = broadcast_shapes(dims, left[:-2], right[:-2])
    columns = right[-1:] if y.rank > 1 else ()
    return TensorMeta((*batch, *left[-2:-1], *columns), common_dtype(x, y))


@lowering("pd_op.matmul")
def matmul(ctx: Context, x: Array, y: Array, *, transpose_x: bool, transpose_y: bool) -> Array:
    x = x.mT if transpose_x and x.ndim > 1 else x
    y = y.mT if transpose_y and y.ndim > 1 else y
    return jnp.matmul(x, y, precision=ctx.precision)
