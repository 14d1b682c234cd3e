"""Layers' ops that multiply by a weight."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank, require_shape, require_stretches_to
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.linalg import matmul, matmul_rule
from pirjax.compiler.ops.families.numerics import check_indices
from pirjax.compiler.ops.families.packing import rows_at
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError

_LARGEST_LOGIT = 40.0


@rule("linear")
def linear_rule(
    dims: Solver, x: TensorMeta, weight: TensorMeta, bias: TensorMeta, *, transpose_weight: bool
) -> TensorMeta:
    require_rank(weight, "weight", 2)
    require_rank(bias, "bias", 0, 1)
    out = matmul_rule(dims, x, weight, transpose_x=False, transpose_y=transpose_weight)
    require_stretches_to(dims, bias.size, out.shape[-1])
    return out.like(dtype=common_dtype(out, bias))


@lowering("pd_op.linear_v2")
def linear(ctx: Context, x: Array, weight: Array, bias: Array, *, transpose_weight: bool) -> Array:
    return matmul(ctx, x, weight, transpose_y=transpose_weight) + bias


@rule("bilinear")
def bilinear_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, weight: TensorMeta, bias: TensorMeta | None
) -> TensorMeta:
    require_rank(x, "x", 2)
    require_rank(weight, "weight", 3)
    batch, (outputs, first, second) = x.shape[0], weight.shape
    require_shape(dims, x, "x", [batch, first])
    require_shape(dims, y, "y", [batch, second])
    require_shape(dims, bias, "bias", [1, outputs])
    return TensorMeta((batch, outputs), common_dtype(x, y, weight, bias))


@lowering("pd_op.bilinear")
def bilinear(ctx: Context, x: Array, y: Array, weight: Array, bias: Array | None) -> Array:
    out = (jnp.einsum("ni,kij->nkj", x, weight, precision=ctx.precision) * y[:, None]).sum(2)
    return out if bias is None else out + bias


def _depth(num_classes: int) -> int:
    return (num_classes - 1).bit_length()


@rule("hsigmoid_loss")
def hsigmoid_loss_rule(
    dims: Solver,
    x: TensorMeta,
    label: TensorMeta,
    w: TensorMeta,
    bias: TensorMeta | None,
    path: TensorMeta | None,
    code: TensorMeta | None,
    *,
    num_classes: int,
    **_: Any,
) -> tuple[TensorMeta, ...]:
    require_rank(x, "x", 2)
    require_rank(w, "w", 2)
    batch, nodes = x.shape[0], w.shape[0]
    require_shape(dims, w, "w", [nodes, x.shape[1]])
    dims.equal(label.size, batch, "there are {} labels for {} rows")
    common_dtype(x, w, bias)
    if bias is not None:
        dims.equal(bias.size, nodes, "bias has {} elements for {} nodes")
    if path is None and code is None:
        dims.at_least(nodes, num_classes - 1, "w has {} rows, but the tree has {} nodes")
        return x.like([batch, 1]), x.like([batch, _depth(num_classes)]), w.like()
    if path is None or code is None:
        raise ArgumentError("path and code must be given together")
    require_rank(path, "path", 2)
    require_shape(dims, path, "path", [batch, path.shape[1]])
    require_shape(dims, code, "code", [batch, path.shape[1]])
    return x.like([batch, 1]), x.like(path.shape), w.like()


@lowering("pd_op.hsigmoid_loss")
def hsigmoid_loss(
    ctx: Context,
    x: Array,
    label: Array,
    w: Array,
    bias: Array | None,
    path: Array | None,
    code: Array | None,
    *,
    num_classes: int,
    **_: Any,
) -> tuple[Array, Array, Array]:
    """As in Paddle, a turn past a path's end costs log(2), and only the gradient is unlimited."""
    if path is None or code is None:  # A heap, whose last nodes are the classes.
        check_indices(ctx, "label", label, num_classes, wraps=False)
        ancestors = (label.reshape(x.shape[0], 1) + num_classes) >> jnp.arange(_depth(num_classes))
        path, code = (ancestors >> 1) - 1, ancestors & 1
    is_turn = jnp.cumsum(path < 0, 1) == 0
    check_indices(ctx, "node", jnp.where(is_turn, path, 0), w.shape[0], wraps=False)
    logits = (rows_at(w, path) * x[:, None]).sum(2)
    logits = jnp.where(is_turn, logits if bias is None else logits + rows_at(bias.ravel(), path), 0)
    fixed = lax.stop_gradient(logits)
    logits = fixed.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT) + (logits - fixed)
    costs = jax.nn.softplus(logits)
    return (costs - jnp.where(code != 0, logits, 0)).sum(1, keepdims=True), costs, w
