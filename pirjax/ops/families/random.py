"""Ops that draw random numbers. The stream is JAX's, not Paddle's."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax import dtypes
from pirjax.dtypes import DType, Kind
from pirjax.errors import ArgumentError, DTypeError
from pirjax.ops.context import Context
from pirjax.ops.families.common import (
    Sizes,
    accumulator,
    as_shape,
    as_size,
    require_dtype,
    require_rank,
)
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Dim, Solver, TensorMeta


@rule("draw")
def draw_rule(dims: Solver, *, shape: Sizes, dtype: DType | None, **_: Any) -> TensorMeta:
    meta = TensorMeta(as_shape(dims, shape), require_dtype(dtype))
    if meta.dtype.kind != Kind.FLOAT:
        raise DTypeError(f"dtype must be floating-point, not {meta.dtype.label}")
    return meta


@lowering("pd_op.uniform")
def uniform(ctx: Context, *, min: Array, max: Array, seed: int, **_: Any) -> Array:
    return jax.random.uniform(ctx.key(seed), ctx.shape, ctx.dtype, min, max)


@lowering("pd_op.gaussian")
def gaussian(ctx: Context, *, mean: float, std: float, seed: int, **_: Any) -> Array:
    return jax.random.normal(ctx.key(seed), ctx.shape, ctx.dtype) * std + mean


@lowering("pd_op.truncated_gaussian_random")
def truncated_gaussian(
    ctx: Context, *, mean: float, std: float, seed: int, a: float, b: float, **_: Any
) -> Array:
    if std <= 0 or a >= b:
        raise ArgumentError(f"std ({std}) must be positive, and a ({a}) less than b ({b})")
    low, high = (a - mean) / std, (b - mean) / std
    return jax.random.truncated_normal(ctx.key(seed), low, high, ctx.shape, ctx.dtype) * std + mean


@rule("randint")
def randint_rule(
    dims: Solver, *, low: int, high: int, shape: Sizes, dtype: DType, **_: Any
) -> TensorMeta:
    if low >= high:
        raise ArgumentError(f"low ({low}) must be less than high ({high})")
    return TensorMeta(as_shape(dims, shape), dtype)


@lowering("pd_op.randint")
def randint(ctx: Context, *, low: int, high: int, **_: Any) -> Array:
    return jax.random.randint(ctx.key(), ctx.shape, low, high, ctx.dtype)


@rule("randperm")
def randperm_rule(dims: Solver, *, n: int, dtype: DType | None, **_: Any) -> TensorMeta:
    return TensorMeta(as_shape(dims, [n]), require_dtype(dtype))


@lowering("pd_op.randperm")
def randperm(ctx: Context, *, n: int, **_: Any) -> Array:
    return jax.random.permutation(ctx.key(), n).astype(ctx.dtype)


def _require_all(ctx: Context, ok: Array, message: str) -> None:
    ctx.check(ok.ravel(), jnp.arange(ok.size), ArgumentError, message)


@lowering("pd_op.bernoulli")
def bernoulli(ctx: Context, x: Array) -> Array:
    _require_all(ctx, (x >= 0) & (x <= 1), "element {} is not a probability from 0 to 1")
    return jax.random.bernoulli(ctx.key(), x.astype(accumulator(x.dtype))).astype(x.dtype)


@rule("multinomial")
def multinomial_rule(
    dims: Solver, x: TensorMeta, *, num_samples: Dim | None, replacement: bool
) -> TensorMeta:
    require_rank(x, "x", 1, 2)
    count = as_size(dims, num_samples)
    message = "a row has {} weights, but needs {} or more"
    dims.at_least(x.shape[-1], 1 if replacement else count, message)
    return TensorMeta((*x.shape[:-1], count), dtypes.int64)


@lowering("pd_op.multinomial")
def multinomial(ctx: Context, x: Array, *, num_samples: int, replacement: bool) -> Array:
    _require_all(ctx, (x >= 0).all(-1), "row {} has a weight that is negative or NaN")
    is_enough = (x > 0).sum(-1) >= (1 if replacement else num_samples)
    _require_all(ctx, is_enough, "row {} has too few positive weights")
    logits = jnp.log(x.astype(accumulator(x.dtype)))
    shape = (num_samples, *x.shape[:-1])
    drawn = jax.random.categorical(ctx.key(), logits, shape=shape, replace=replacement)
    return drawn.T.astype(ctx.dtype)


@rule("dropout")
def dropout_rule(dims: Solver, x: TensorMeta, *_: Any, **__: Any) -> tuple[TensorMeta, TensorMeta]:
    return x.like(), x.like(dtype=dtypes.uint8)


@lowering("pd_op.dropout")
def dropout(
    ctx: Context, x: Array, seed_tensor: Array | None, *, seed: int, fix_seed: bool, **attrs: Any
) -> tuple[Array, Array]:
    if attrs["is_test"]:
        mask = jnp.ones(x.shape, jnp.uint8)
    else:
        if seed_tensor is None and not fix_seed:
            key = ctx.key()
        else:
            key = jax.random.fold_in(ctx.key(1), seed if seed_tensor is None else seed_tensor.sum())
        mask = (jax.random.uniform(key, x.shape, jnp.float32) >= attrs["p"]).astype(jnp.uint8)
    return apply_mask(mask, x, **attrs), mask


@rule("dropout_grad")
def dropout_grad_rule(dims: Solver, mask: TensorMeta, out_grad: TensorMeta, **_: Any) -> TensorMeta:
    return out_grad.like()


@lowering("pd_op.dropout_grad")
def apply_mask(mask: Array, x: Array, *, p: Array, is_test: bool, mode: str) -> Array:
    """Dropout is linear once the mask is drawn, so this is both it and its gradient."""
    kept = (1 - p).astype(x.dtype)
    if is_test:
        return x if mode == "upscale_in_train" else x * kept
    scaled = x / jnp.where(kept == 0, 1, kept) if mode == "upscale_in_train" else x
    return jnp.where(mask != 0, scaled, 0)
