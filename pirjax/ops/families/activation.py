"""Activation functions. At a kink, each has the gradient that Paddle gives."""

from __future__ import annotations

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.ops.families.common import accumulator, normalize_axis
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta


def _clamp(x: Array, high: float) -> Array:
    """Limit to [0, high], with gradient 0 at both ends. NaN passes through."""
    return jnp.where(x <= 0, 0, jnp.where(x >= high, high, x))


@lowering("pd_op.relu")
def relu(x: Array) -> Array:
    return jnp.where(x <= 0, 0, x)


@lowering("pd_op.relu6")
def relu6(x: Array) -> Array:
    return _clamp(x, 6)


@lowering("pd_op.leaky_relu")
def leaky_relu(x: Array, *, negative_slope: float) -> Array:
    return jnp.where(x < 0, x * negative_slope, x)


@lowering("pd_op.hardsigmoid")
def hardsigmoid(x: Array, *, slope: float, offset: float) -> Array:
    return _clamp(x * slope + offset, 1)


@lowering("pd_op.hardswish")
def hardswish(x: Array) -> Array:
    return x * _clamp(x + 3, 6) / 6


@lowering("pd_op.sigmoid")
def sigmoid(x: Array) -> Array:
    return jax.lax.logistic(x)


@lowering("pd_op.silu", "pd_op.swish")
def silu(x: Array) -> Array:
    return x * sigmoid(x)


@lowering("pd_op.gelu")
def gelu(x: Array, *, approximate: bool) -> Array:
    return jax.nn.gelu(x, approximate=approximate)


@rule("along_axis")
def along_axis_rule(dims: Solver, x: TensorMeta, *, axis: int) -> TensorMeta:
    normalize_axis(axis, x.rank)
    return x.like()


@lowering("pd_op.softmax")
def softmax(x: Array, *, axis: int) -> Array:
    wide = x.astype(accumulator(x.dtype))
    return jax.nn.softmax(wide, axis=axis if x.ndim else None).astype(x.dtype)


@lowering("pd_op.log_softmax")
def log_softmax(x: Array, *, axis: int) -> Array:
    wide = x.astype(accumulator(x.dtype))
    return jax.nn.log_softmax(wide, axis=axis if x.ndim else None).astype(x.dtype)
