"""The optimizers' steps. Each result is the new value of the operand that it is named after.

With `multi_precision`, the step is taken by the master copy, and the parameter is that, rounded.
As in Paddle, `lazy_mode` does nothing to a dense gradient, and operands here are all dense.
"""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.checks import require_shape, require_size
from pirjax.compiler.ops.families.numerics import upcast
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError


def _require_like(dims: Solver, param: TensorMeta, **operands: TensorMeta | None) -> None:
    for name, operand in operands.items():
        require_shape(dims, operand, name, param.shape)


def _updated(*operands: TensorMeta | None) -> tuple[TensorMeta | None, ...]:
    return tuple(operand and operand.like() for operand in operands)


def _working_copy(param: Array, master: Array | None, multi_precision: bool) -> Array:
    value = master if multi_precision and master is not None else param
    return upcast(value)


def _stored(
    value: Array, param: Array, master: Array | None, multi_precision: bool
) -> tuple[Array, Array | None]:
    if multi_precision and master is not None:
        master = value.astype(master.dtype)
    return value.astype(param.dtype), master


def _number(x: Array, like: Array) -> Array:
    return x.reshape(()).astype(like.dtype)


@rule("clip_by_norm")
def clip_by_norm_rule(dims: Solver, x: TensorMeta, *, max_norm: float) -> TensorMeta:
    if not max_norm > 0:
        raise ArgumentError(f"max_norm must be positive, not {max_norm}")
    return x.like()


@lowering("pd_op.clip_by_norm")
def clip_by_norm(x: Array, *, max_norm: float) -> Array:
    wide = upcast(x)
    norm = jnp.sqrt(jnp.sum(wide * wide))
    return jnp.where(norm <= max_norm, wide, wide * (max_norm / norm)).astype(x.dtype)


@rule("sgd")
def sgd_rule(
    dims: Solver,
    param: TensorMeta,
    learning_rate: TensorMeta,
    grad: TensorMeta,
    master_param: TensorMeta | None,
    **_: Any,
) -> tuple[TensorMeta | None, ...]:
    _require_like(dims, param, grad=grad, master_param=master_param)
    require_size(dims, 1, learning_rate=learning_rate)
    return _updated(param, master_param)


@lowering("pd_op.sgd_")
def sgd(
    param: Array, learning_rate: Array, grad: Array, master: Array | None, *, multi_precision: bool
) -> tuple[Array, Array | None]:
    value = _working_copy(param, master, multi_precision)
    value -= _number(learning_rate, value) * grad.astype(value.dtype)
    return _stored(value, param, master, multi_precision)


@rule("momentum")
def momentum_rule(
    dims: Solver,
    param: TensorMeta,
    grad: TensorMeta,
    velocity: TensorMeta,
    learning_rate: TensorMeta,
    master_param: TensorMeta | None,
    **_: Any,
) -> tuple[TensorMeta | None, ...]:
    _require_like(dims, param, grad=grad, velocity=velocity, master_param=master_param)
    require_size(dims, 1, learning_rate=learning_rate)
    return _updated(param, velocity, master_param)


@lowering("pd_op.momentum_")
def momentum(
    param: Array,
    grad: Array,
    velocity: Array,
    learning_rate: Array,
    master: Array | None,
    *,
    mu: float,
    use_nesterov: bool,
    regularization_method: str,
    regularization_coeff: float,
    multi_precision: bool,
    rescale_grad: float,
) -> tuple[Array, Array, Array | None]:
    value = _working_copy(param, master, multi_precision)
    grad = grad.astype(value.dtype) * rescale_grad
    if regularization_method == "l2_decay":
        grad += regularization_coeff * value
    speed = mu * velocity.astype(value.dtype) + grad
    value -= _number(learning_rate, value) * (grad + mu * speed if use_nesterov else speed)
    param, master = _stored(value, param, master, multi_precision)
    return param, speed.astype(velocity.dtype), master


@rule("adam")
def adam_rule(
    dims: Solver,
    param: TensorMeta,
    grad: TensorMeta,
    learning_rate: TensorMeta,
    moment1: TensorMeta,
    moment2: TensorMeta,
    moment2_max: TensorMeta | None,
    beta1_pow: TensorMeta,
    beta2_pow: TensorMeta,
    master_param: TensorMeta | None,
    skip_update: TensorMeta | None,
    *,
    amsgrad: bool,
    **_: Any,
) -> tuple[TensorMeta | None, ...]:
    if amsgrad and moment2_max is None:
        raise ArgumentError("amsgrad needs moment2_max")
    _require_like(dims, param, grad=grad, master_param=master_param)
    _require_like(dims, param, moment1=moment1, moment2=moment2, moment2_max=moment2_max)
    require_size(dims, 1, learning_rate=learning_rate, skip_update=skip_update)
    require_size(dims, 1, beta1_pow=beta1_pow, beta2_pow=beta2_pow)
    return _updated(param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param)


@lowering("pd_op.adam_", "pd_op.adamw_")
def adam(
    param: Array,
    grad: Array,
    learning_rate: Array,
    moment1: Array,
    moment2: Array,
    moment2_max: Array | None,
    beta1_pow: Array,
    beta2_pow: Array,
    master: Array | None,
    skip_update: Array | None,
    *,
    beta1: Array,
    beta2: Array,
    epsilon: Array,
    multi_precision: bool,
    use_global_beta_pow: bool,
    amsgrad: bool,
    lr_ratio: float = 1.0,
    coeff: float = 0.0,
    with_decay: bool = False,
    **_: Any,
) -> list[Array | None]:
    before = param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master
    value = _working_copy(param, master, multi_precision)
    rate, beta1, beta2, epsilon, power1, power2 = (
        _number(x, value) for x in (learning_rate, beta1, beta2, epsilon, beta1_pow, beta2_pow)
    )
    grad, rate = grad.astype(value.dtype), rate * lr_ratio
    moment1 = beta1 * moment1 + (1 - beta1) * grad
    moment2 = spread = beta2 * moment2 + (1 - beta2) * grad * grad
    if amsgrad and moment2_max is not None:
        moment2_max = spread = jnp.maximum(moment2_max, moment2)
    if with_decay:
        value -= rate * coeff * value
    value -= rate / (1 - power1) * moment1 / (jnp.sqrt(spread / (1 - power2)) + epsilon)
    if not use_global_beta_pow:
        beta1_pow, beta2_pow = beta1_pow * beta1, beta2_pow * beta2
    param, master = _stored(value, param, master, multi_precision)
    after = param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master
    skips = False if skip_update is None else skip_update.reshape(())
    return [
        old if old is None or new is None else jnp.where(skips, old, new.astype(old.dtype))
        for old, new in zip(before, after)
    ]
