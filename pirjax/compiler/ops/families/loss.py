"""Losses that compare each element with a label of its own."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.common import common_dtype, same_shape
from pirjax.compiler.ops.families.numerics import accumulator, upcast
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError

_LOWEST_LOG = -100.0


@rule("loss_per_element")
def loss_per_element(dims: Solver, *operands: TensorMeta | None, **_: Any) -> TensorMeta:
    given = [operand for operand in operands if operand is not None]
    return TensorMeta(same_shape(dims, [x.shape for x in given]), common_dtype(*given))


@lowering("pd_op.sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy_with_logits(
    x: Array, label: Array, pos_weight: Array | None, *, normalize: bool, ignore_index: int
) -> Array:
    """`pos_weight` scales `-log(sigmoid(x))` whatever the label; its callers allow for that."""
    counts, wide = label != ignore_index, upcast(x)
    weight = 1 if pos_weight is None else pos_weight
    # Each term is small when the prediction is right, so that nothing large cancels.
    losses = (1 - label) * jax.nn.softplus(wide) + (weight - 1 + label) * jax.nn.softplus(-wide)
    losses = jnp.where(counts, losses, 0)
    if normalize:
        losses /= jnp.maximum(counts.sum(dtype=wide.dtype), 1)
    return losses.astype(x.dtype)


@jax.custom_jvp
def _binary_entropy(x: Array, label: Array) -> Array:
    return -label * jnp.log(x).clip(_LOWEST_LOG) - (1 - label) * jnp.log1p(-x).clip(_LOWEST_LOG)


# Where a logarithm is cut off, autodiff would find 0. Paddle's gradient still points at the label.
_binary_entropy.defjvps(
    lambda tangent, _, x, label: tangent * ((x - label) / jnp.maximum(x * (1 - x), 1e-12)), None
)


@lowering("pd_op.bce_loss")
def bce_loss(ctx: Context, x: Array, label: Array) -> Array:
    message = "input must hold probabilities, from 0 to 1"
    ctx.check((x >= 0) & (x <= 1), jnp.zeros(()), ArgumentError, message)
    wide = accumulator(x.dtype)
    return _binary_entropy(x.astype(wide), label.astype(wide)).astype(x.dtype)


@lowering("pd_op.log_loss")
def log_loss(x: Array, label: Array, *, epsilon: float) -> Array:
    return -label * jnp.log(x + epsilon) - (1 - label) * jnp.log(1 - x + epsilon)


@rule("huber_loss")
def huber_loss_rule(dims: Solver, *operands: TensorMeta, **_: Any) -> tuple[TensorMeta, ...]:
    return (loss_per_element(dims, *operands),) * 2


@lowering("pd_op.huber_loss")
def huber_loss(x: Array, label: Array, *, delta: float) -> tuple[Array, Array]:
    residual = label - x
    size = jnp.abs(residual)
    return jnp.where(size <= delta, residual * residual / 2, delta * (size - delta / 2)), residual


@rule("kldiv_loss")
def kldiv_loss_rule(dims: Solver, *operands: TensorMeta, reduction: str, **_: Any) -> TensorMeta:
    losses = loss_per_element(dims, *operands)
    return losses if reduction == "none" else losses.like(())


@lowering("pd_op.kldiv_loss")
def kldiv_loss(x: Array, label: Array, *, reduction: str, log_target: bool) -> Array:
    if log_target:
        losses = jnp.exp(label) * (label - x)
    else:
        losses = jnp.where(label <= 0, 0, label * (jnp.log(label) - x))
    if reduction == "none":
        return losses
    count = {"sum": 1, "mean": x.size, "batchmean": x.shape[0] if x.ndim else 1}[reduction]
    total = losses.sum(dtype=accumulator(x.dtype))
    return (total / jnp.asarray(count).astype(total.dtype)).astype(x.dtype)
