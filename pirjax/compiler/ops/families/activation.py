"""Activation functions. At a kink, each has the gradient that Paddle gives."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.common import common_dtype, normalize_axis, same_shape
from pirjax.compiler.ops.families.numerics import accumulator, upcast
from pirjax.compiler.ops.registry import any_value, lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, ShapeError


@lowering("pd_op.hardtanh")
def hardtanh(x: Array, t_min: float, t_max: float) -> Array:
    """The gradient is 0 at both ends. NaN passes through."""
    return jnp.where(x <= t_min, min(t_min, t_max), jnp.where(x >= t_max, t_max, x))


@lowering("pd_op.relu")
def relu(x: Array) -> Array:
    return jnp.where(x <= 0, 0, x)


@lowering("pd_op.relu6")
def relu6(x: Array) -> Array:
    return hardtanh(x, 0, 6)


@lowering("pd_op.leaky_relu", dynamic={"negative_slope": any_value})
def leaky_relu(x: Array, *, negative_slope: float) -> Array:
    return jnp.where(x < 0, x * negative_slope, x)


@lowering("pd_op.hardsigmoid")
def hardsigmoid(x: Array, *, slope: float, offset: float) -> Array:
    return hardtanh(x * slope + offset, 0, 1)


@lowering("pd_op.hardswish")
def hardswish(x: Array) -> Array:
    return x * hardtanh(x + 3, 0, 6) / 6


@lowering("pd_op.sigmoid")
def sigmoid(x: Array) -> Array:
    return jax.lax.logistic(x)


@lowering("pd_op.silu", "pd_op.swish")
def silu(x: Array) -> Array:
    return x * sigmoid(x)


@lowering("pd_op.gelu")
def gelu(x: Array, *, approximate: bool) -> Array:
    return jax.nn.gelu(x, approximate=approximate)


@lowering("pd_op.elu")
def elu(x: Array, *, alpha: float) -> Array:
    return jax.nn.elu(x, alpha)


@lowering("pd_op.selu")
def selu(x: Array, *, scale: float, alpha: float) -> Array:
    return scale * elu(x, alpha=alpha)


@lowering("pd_op.celu")
def celu(x: Array, *, alpha: float) -> Array:
    if alpha == 0:
        raise ArgumentError("alpha must not be 0")
    return jnp.where(x < 0, alpha * jnp.expm1(jnp.where(x < 0, x, 0) / alpha), x)


@lowering("pd_op.softplus")
def softplus(x: Array, *, beta: float, threshold: float) -> Array:
    return jnp.where(beta * x > threshold, x, jax.nn.softplus(beta * x) / beta)


@lowering("pd_op.mish")
def mish(x: Array, **attrs: float) -> Array:
    return x * jnp.tanh(softplus(x, beta=1, threshold=attrs["lambda"]))


lowering("pd_op.softsign")(jax.nn.soft_sign)
lowering("pd_op.logsigmoid")(jax.nn.log_sigmoid)


@lowering("pd_op.stanh")
def stanh(x: Array, *, scale_a: float, scale_b: float) -> Array:
    return scale_b * jnp.tanh(scale_a * x)


@lowering("pd_op.hardshrink")
def hardshrink(x: Array, *, threshold: float) -> Array:
    return jnp.where(jnp.abs(x) < threshold, 0, x)


@lowering("pd_op.softshrink")
def softshrink(x: Array, *, threshold: float) -> Array:
    return jnp.where(jnp.abs(x) <= threshold, 0, x - jnp.sign(x) * threshold)


@lowering("pd_op.tanh_shrink")
def tanh_shrink(x: Array) -> Array:
    return x - jnp.tanh(x)


@lowering("pd_op.thresholded_relu")
def thresholded_relu(x: Array, *, threshold: float, value: float) -> Array:
    return jnp.where(x <= threshold, value, x)


@rule("rrelu")
def rrelu_rule(
    dims: Solver, x: TensorMeta, *, lower: float, upper: float, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    if not 0 <= lower <= upper <= 1:
        raise ArgumentError(f"0 <= lower <= upper <= 1 must hold, but they are {lower} and {upper}")
    return x.like(), x.like()


@lowering("pd_op.rrelu")
def rrelu(
    ctx: Context, x: Array, *, lower: float, upper: float, is_test: bool
) -> tuple[Array, Array]:
    share = 0.5 if is_test else jax.random.uniform(ctx.key(), x.shape, accumulator(x.dtype))
    slopes = jnp.where(x < 0, lower + share * (upper - lower), 1).astype(x.dtype)
    return x * slopes, slopes


@lowering("pd_op.rrelu_grad")
def rrelu_grad(x: Array, slopes: Array, out_grad: Array) -> Array:
    return out_grad * slopes


@rule("swiglu")
def swiglu_rule(dims: Solver, x: TensorMeta, y: TensorMeta | None) -> TensorMeta:
    if y is not None:
        return TensorMeta(same_shape(dims, [x.shape, y.shape]), common_dtype(x, y))
    if x.rank == 0:
        raise ShapeError("a 0-D tensor has no halves")
    return x.like([*x.shape[:-1], dims.divide(x.shape[-1], 2, "size {} has no {} equal parts")])


@lowering("pd_op.swiglu")
def swiglu(x: Array, y: Array | None) -> Array:
    if y is None:
        x, y = jnp.split(x, 2, -1)
    return silu(x) * y


@rule("along_axis")
def along_axis_rule(dims: Solver, x: TensorMeta, *, axis: int) -> TensorMeta:
    normalize_axis(axis, x.rank)
    return x.like()


@lowering("pd_op.softmax")
def softmax(x: Array, *, axis: int) -> Array:
    wide = upcast(x)
    return jax.nn.softmax(wide, axis=axis if x.ndim else None).astype(x.dtype)


@lowering("pd_op.log_softmax")
def log_softmax(x: Array, *, axis: int) -> Array:
    wide = upcast(x)
    return jax.nn.log_softmax(wide, axis=axis if x.ndim else None).astype(x.dtype)
