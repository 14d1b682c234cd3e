"""Vector norms. As in Paddle, the gradient of a norm of 0 is 0."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.binary import broadcast_rule
from pirjax.compiler.ops.families.builtin import overwrite
from pirjax.compiler.ops.families.common import normalize_axis
from pirjax.compiler.ops.families.numerics import exact_divide, upcast
from pirjax.compiler.ops.families.reduction import extremum, reduce_rule, reduced_axes
from pirjax.compiler.ops.families.unary import magnitude
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


def _power(x: Array, exponent: float) -> Array:
    """A power of numbers that are not negative, whose gradient at 0 is 0."""
    safe = jnp.where(x == 0, 1, x)
    raised = jnp.sqrt(safe) if exponent == 0.5 else safe**exponent
    return jnp.where(x == 0, 0 if exponent > 0 else jnp.inf, raised)


def _norm(x: Array, order: float, axis: Sequence[int] = (), keepdim: bool = False) -> Array:
    axes, wide = reduced_axes(x.ndim, axis), upcast(x)
    if order == 0 or x.size == 0:
        return (x != 0).sum(axes, keepdims=keepdim).astype(x.dtype)
    if math.isinf(order):
        # Unlike with `max`, each of several extreme elements gets the whole gradient in Paddle.
        sizes = magnitude(x)
        extreme = extremum(jnp.max if order > 0 else jnp.min, sizes, axis=axis, keepdim=True)
        tied = jnp.where(sizes == extreme, sizes, 0).sum(axes, keepdims=keepdim)
        return overwrite(extreme.reshape(tied.shape), tied)
    powers = jnp.square(wide) if order == 2 else _power(magnitude(wide), order)
    return _power(powers.sum(axes, keepdims=keepdim), 1 / order).astype(x.dtype)


@rule("p_norm")
def p_norm_rule(
    dims: Solver, x: TensorMeta, *, axis: int, keepdim: bool, asvector: bool, **_: Any
) -> TensorMeta:
    return reduce_rule(dims, x, axis=[axis], keepdim=keepdim, reduce_all=asvector)


@lowering("pd_op.p_norm")
def p_norm(
    x: Array, *, porder: float, axis: int, keepdim: bool, asvector: bool, epsilon: float
) -> Array:
    # Paddle uses `epsilon` only to keep its gradient from dividing by 0.
    return _norm(x, porder, [] if asvector else [axis], keepdim)


@rule("frobenius_norm")
def frobenius_norm_rule(dims: Solver, x: TensorMeta, *, keep_dim: bool, **attrs: Any) -> TensorMeta:
    return reduce_rule(dims, x, keepdim=keep_dim, **attrs)


@lowering("pd_op.frobenius_norm")
def frobenius_norm(x: Array, *, axis: Sequence[int], keep_dim: bool, reduce_all: bool) -> Array:
    return _norm(x, 2, [] if reduce_all else axis, keep_dim)


@rule("squared_l2_norm")
def squared_l2_norm_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return x.like([1])


@lowering("pd_op.squared_l2_norm")
def squared_l2_norm(x: Array) -> Array:
    return jnp.square(upcast(x)).sum().astype(x.dtype).reshape(1)


@rule("dist")
def dist_rule(dims: Solver, x: TensorMeta, y: TensorMeta, *, p: float) -> TensorMeta:
    return broadcast_rule(dims, x, y).like(())


@lowering("pd_op.dist")
def dist(x: Array, y: Array, *, p: float) -> Array:
    return _norm(x - y, p)


@rule("renorm")
def renorm_rule(dims: Solver, x: TensorMeta, *, axis: int, **_: float) -> TensorMeta:
    normalize_axis(axis, x.rank)
    return x.like()


@lowering("pd_op.renorm")
def renorm(x: Array, *, p: float, axis: int, max_norm: float) -> Array:
    others = [i for i in range(x.ndim) if i != axis % x.ndim]
    # The extra axis keeps the list from being empty, which would mean every axis.
    lengths = _norm(x[..., None], p, [*others, x.ndim], keepdim=True)[..., 0]
    is_long = lengths > max_norm
    return x * jnp.where(is_long, max_norm / jnp.where(is_long, lengths, 1), 1)


@rule("norm")
def norm_rule(dims: Solver, x: TensorMeta, *, axis: int, **_: Any) -> tuple[TensorMeta, TensorMeta]:
    return x.like(), reduce_rule(dims, x, axis=[axis], keepdim=True)


@lowering("pd_op.norm")
def norm(x: Array, *, axis: int, epsilon: float, **_: Any) -> tuple[Array, Array]:
    wide = upcast(x)
    length = jnp.sqrt(jnp.square(wide).sum(reduced_axes(x.ndim, [axis]), keepdims=True) + epsilon)
    return exact_divide(wide, length).astype(x.dtype), length.astype(x.dtype)
