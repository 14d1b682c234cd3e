"""Losses and metrics over a choice of classes."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank, require_shape
from pirjax.compiler.ops.families.common import common_dtype, existing_axis, resized
from pirjax.compiler.ops.families.numerics import accumulator, check_indices, exact_divide, upcast
from pirjax.compiler.ops.registry import any_value, lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import DTypeError

_NO_CLASSES = "has no axis of classes"
_LOG_OF_ZERO = -1e20
"""Paddle's value for log(0). It is finite, so that a soft label of 0 times it is 0."""


def _at_labels(ctx: Context, x: Array, label: Array, axis: int, ignore_index: int) -> Array:
    """The element of `x` for each label's class, and 0 for an ignored label."""
    label = label.astype(jnp.promote_types(label.dtype, jnp.int32))
    counts = label != ignore_index
    label = jnp.where(counts, label, 0)
    check_indices(ctx, "label", label, x.shape[axis], wraps=False)
    if x.size == 0:
        return jnp.zeros(label.shape, x.dtype)
    return jnp.where(counts, jnp.take_along_axis(x, label, axis, mode="clip"), 0)


def _finite_log(x: Array) -> Array:
    x = upcast(x)
    return jnp.where(x == 0, _LOG_OF_ZERO, jnp.log(jnp.where(x == 0, 1, x)))


def _entropy_meta(
    dims: Solver, x: TensorMeta, label: TensorMeta, axis: int, soft_label: bool
) -> TensorMeta:
    axis = existing_axis(x, axis, _NO_CLASSES)
    loss = x.like(resized(x.shape, axis, 1))
    require_shape(dims, label, "label", x.shape if soft_label else loss.shape)
    if soft_label:
        common_dtype(x, label)
    elif label.dtype.kind != Kind.INT:
        raise DTypeError(f"without soft_label, label must hold integers, not {label.dtype.label}")
    return loss


def _entropy(
    ctx: Context, logs: Array, label: Array, axis: int, *, soft_label: bool, ignore_index: int
) -> Array:
    if soft_label:
        return -(label * logs).sum(axis, keepdims=True)
    return -_at_labels(ctx, logs, label, axis, ignore_index)


@rule("cross_entropy_with_softmax")
def cross_entropy_with_softmax_rule(
    dims: Solver, x: TensorMeta, label: TensorMeta, *, axis: int, soft_label: bool, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    return x.like(), _entropy_meta(dims, x, label, axis, soft_label)


@lowering("pd_op.cross_entropy_with_softmax")
def cross_entropy_with_softmax(
    ctx: Context,
    x: Array,
    label: Array,
    *,
    use_softmax: bool,
    numeric_stable_mode: bool,
    axis: int,
    **attrs: Any,
) -> tuple[Array, Array]:
    """The stable formula is used whatever `numeric_stable_mode` says."""
    if use_softmax:
        logs = jax.nn.log_softmax(upcast(x), axis)
        x = jnp.exp(logs).astype(x.dtype)
    else:
        logs = _finite_log(x)
    return x, _entropy(ctx, logs, label, axis, **attrs).astype(x.dtype)


@rule("cross_entropy")
def cross_entropy_rule(
    dims: Solver, x: TensorMeta, label: TensorMeta, *, soft_label: bool, **_: Any
) -> TensorMeta:
    """Integer labels may lack the last axis of size 1, and then so does the loss."""
    is_flat = label.rank == x.rank - 1 and not soft_label
    loss = _entropy_meta(dims, x, label.like([*label.shape, *[1] * is_flat]), -1, soft_label)
    return loss.like(loss.shape[: label.rank])


@lowering("legacy.cross_entropy")
def cross_entropy(ctx: Context, x: Array, label: Array, **attrs: Any) -> Array:
    label = label if label.ndim == x.ndim else label[..., None]
    return _entropy(ctx, _finite_log(x), label, -1, **attrs).reshape(ctx.shape).astype(x.dtype)


@rule("nll_loss")
def nll_loss_rule(
    dims: Solver,
    x: TensorMeta,
    label: TensorMeta,
    weight: TensorMeta | None,
    *,
    reduction: str,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(x, "input", 2, 4)
    require_shape(dims, label, "label", [x.shape[0], *x.shape[2:]])
    require_shape(dims, weight, "weight", [x.shape[1]])
    common_dtype(x, weight)
    return x.like(label.shape if reduction == "none" else ()), x.like(())


@lowering("pd_op.nll_loss")
def nll_loss(
    ctx: Context, x: Array, label: Array, weight: Array | None, *, ignore_index: int, reduction: str
) -> tuple[Array, Array]:
    wide = accumulator(x.dtype)
    weights = (label != ignore_index).astype(wide)
    if weight is not None:
        weights *= jnp.take(weight, label, mode="clip")
    losses = -_at_labels(ctx, x, label[:, None], 1, ignore_index)[:, 0] * weights
    if reduction == "none":
        return losses.astype(x.dtype), jnp.zeros((), x.dtype)
    loss, total = losses.sum(), weights.sum()
    if reduction == "mean":
        loss /= jnp.where(total == 0, 1, total)
    return loss.astype(x.dtype), total.astype(x.dtype)


@rule("label_smooth")
def label_smooth_rule(
    dims: Solver, label: TensorMeta, prior_dist: TensorMeta | None, **_: Any
) -> TensorMeta:
    classes = label.shape[existing_axis(label, -1, _NO_CLASSES)]
    if prior_dist is not None:
        dims.equal(prior_dist.size, classes, "prior_dist has {} elements, but there are {} classes")
        common_dtype(label, prior_dist)
    return label.like()


@lowering("pd_op.label_smooth", dynamic={"epsilon": any_value})
def label_smooth(label: Array, prior_dist: Array | None, *, epsilon: float) -> Array:
    uniform = 1 / jnp.asarray(label.shape[-1]).astype(label.dtype)
    return (1 - epsilon) * label + epsilon * (uniform if prior_dist is None else prior_dist.ravel())


@rule("accuracy")
def accuracy_rule(
    dims: Solver, x: TensorMeta, indices: TensorMeta, label: TensorMeta
) -> tuple[TensorMeta, ...]:
    require_rank(indices, "indices", 2)
    dims.equal(label.size, indices.shape[0], "there are {} labels for {} rows")
    return tuple(TensorMeta((), dtype) for dtype in (dtypes.float32, dtypes.int32, dtypes.int32))


@lowering("pd_op.accuracy")
def accuracy(x: Array, indices: Array, label: Array) -> tuple[Array, Array, Array]:
    correct = (indices == label.ravel()[:, None]).any(1).sum(dtype=jnp.int32)
    total = jnp.asarray(indices.shape[0]).astype(jnp.int32)
    share = exact_divide(correct.astype(jnp.float32), jnp.maximum(total, 1).astype(jnp.float32))
    return share, correct, total
