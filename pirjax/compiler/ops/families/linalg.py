"""Products of vectors and matrices."""

from __future__ import annotations

from functools import partial, reduce
from itertools import zip_longest

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.common import (
    broadcast_shapes,
    common_dtype,
    normalize_axis,
    same_shape,
)
from pirjax.compiler.ops.families.scattering import assigned
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Shape, Solver, TensorMeta, VectorMeta, format_shape
from pirjax.errors import ArgumentError, ShapeError

FIRST_OF_SIZE_3 = 9
"""The `axis` with which Paddle asks `cross` to look for its vectors."""
_INNER = "x's row length ({}) must equal y's column length ({})"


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
        dims.equal(left[-1], right[-2:][0], _INNER)
    except ShapeError as error:
        if y.rank > 1 and left[-1] == right[-1]:
            error.hint = f"y fits if transposed; pass transpose_y={not transpose_y}"
        raise
    batch = broadcast_shapes(dims, left[:-2], right[:-2])
    columns = right[-1:] if y.rank > 1 else ()
    return TensorMeta((*batch, *left[-2:-1], *columns), common_dtype(x, y))


def _product(dims: Solver, x: TensorMeta, y: TensorMeta, ranks: tuple[int, int]) -> TensorMeta:
    if (x.rank, y.rank) != ranks:
        raise ShapeError(f"the factors must have the ranks {ranks}, not {x.rank, y.rank}")
    same_shape(dims, [x.shape[:-2], y.shape[:-2]])
    dims.equal(x.shape[-1], y.shape[-2:][0], _INNER)
    return TensorMeta((*x.shape[:-1], *y.shape[1:][-1:]), common_dtype(x, y))


rule("bmm")(partial(_product, ranks=(3, 3)))
rule("mv")(partial(_product, ranks=(2, 1)))


@lowering("pd_op.matmul", "pd_op.bmm", "pd_op.mv")
def matmul(
    ctx: Context, x: Array, y: Array, *, transpose_x: bool = False, transpose_y: bool = False
) -> Array:
    x = x.mT if transpose_x and x.ndim > 1 else x
    y = y.mT if transpose_y and y.ndim > 1 else y
    return jnp.matmul(x, y, precision=ctx.precision)


@rule("softmax_matmul")
def softmax_matmul_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    if min(x.rank, y.rank) < 2:
        raise ShapeError(f"the factors must have 2 or more axes, not {x.rank} and {y.rank}")
    return matmul_rule(dims, x, y, transpose_x=False, transpose_y=False)


@lowering("cpu.softmax_matmul")
def softmax_matmul(ctx: Context, x: Array, y: Array) -> Array:
    """Dividing the product, and not the weights, spares a pass over them while they fit a cache."""
    if not isinstance(x.shape[-1], int) or not 0 < x.shape[-1] <= 512:
        return matmul(ctx, jax.nn.softmax(x), y)
    share = 0.5 ** (x.shape[-1] - 1).bit_length()  # They add up to 1 at most: no sum overflows.
    weights = share * jnp.exp(x - jax.lax.stop_gradient(x.max(-1, keepdims=True)))
    return matmul(ctx, weights, y) / weights.sum(-1, keepdims=True)


@rule("dot")
def dot_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    require_rank(x, "x", 1, 2)
    return TensorMeta(same_shape(dims, [x.shape, y.shape])[:-1], common_dtype(x, y))


@lowering("pd_op.dot")
def dot(ctx: Context, x: Array, y: Array) -> Array:
    return jnp.einsum("...i,...i", x, y, precision=ctx.precision)


@rule("addmm")
def addmm_rule(
    dims: Solver, input: TensorMeta, x: TensorMeta, y: TensorMeta, **_: float
) -> TensorMeta:
    require_rank(input, "input", 1, 2)
    out = _product(dims, x, y, (2, 2))
    return assigned(dims, out, input, out.shape)


@rule("baddbmm")
def baddbmm_rule(
    dims: Solver, input: TensorMeta, x: TensorMeta, y: TensorMeta, **_: float
) -> TensorMeta:
    """An input of rank 2 holds one row for each matrix."""
    require_rank(input, "input", 2, 3)
    out = _product(dims, x, y, (3, 3))
    return assigned(dims, out, input, out.shape[::2] if input.rank == 2 else out.shape)


@lowering("pd_op.addmm", "pd_op.baddbmm")
def addmm(ctx: Context, input: Array, x: Array, y: Array, *, beta: float, alpha: float) -> Array:
    input = input[..., None, :] if input.ndim < x.ndim else input
    out = alpha * matmul(ctx, x, y)
    return out + beta * input if beta else out  # As in BLAS, a beta of 0 also drops a NaN.


@rule("multi_dot")
def multi_dot_rule(dims: Solver, x: VectorMeta) -> TensorMeta:
    if len(x) < 2:
        raise ArgumentError(f"a chain needs 2 or more tensors, not {len(x)}")
    for position, factor in enumerate(x):
        require_rank(factor, f"tensor {position}", *([2] if 0 < position < len(x) - 1 else [1, 2]))
    return reduce(partial(matmul_rule, dims, transpose_x=False, transpose_y=False), x)


@lowering("pd_op.multi_dot")
def multi_dot(ctx: Context, x: list[Array]) -> Array:
    return jnp.linalg.multi_dot(x, precision=ctx.precision)


@rule("kron")
def kron_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    pairs = zip_longest(reversed(x.shape), reversed(y.shape), fillvalue=1)
    return TensorMeta(tuple(m * n for m, n in pairs)[::-1], common_dtype(x, y))


lowering("pd_op.kron")(jnp.kron)


@rule("cross")
def cross_rule(dims: Solver, x: TensorMeta, y: TensorMeta, *, axis: int) -> TensorMeta:
    shape = same_shape(dims, [x.shape, y.shape])
    if axis != FIRST_OF_SIZE_3 and shape:
        dims.equal(shape[normalize_axis(axis, x.rank)], 3, "the axis has size {}, but must have {}")
    elif all(isinstance(size, int) and size != 3 for size in shape):
        raise ShapeError(f"one axis must have size 3, but the shape is {format_shape(shape)}")
    return TensorMeta(shape, common_dtype(x, y))


@lowering("pd_op.cross")
def cross(x: Array, y: Array, *, axis: int) -> Array:
    return jnp.cross(x, y, axis=x.shape.index(3) if axis == FIRST_OF_SIZE_3 else axis)
