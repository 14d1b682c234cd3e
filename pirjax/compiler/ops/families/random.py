"""Ops that draw random numbers. The stream is JAX's, not Paddle's."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_dtype, require_rank
from pirjax.compiler.ops.families.common import Sizes, as_shape, as_size, same_shape
from pirjax.compiler.ops.families.numerics import accumulator, check_all, upcast
from pirjax.compiler.ops.registry import any_value, lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import ArgumentError, DTypeError, OutOfRangeError


@rule("draw")
def draw_rule(dims: Solver, *, shape: Sizes, dtype: DType | None, **_: Any) -> TensorMeta:
    meta = TensorMeta(as_shape(dims, shape), require_dtype(dtype))
    if not meta.dtype.is_inexact:
        raise DTypeError(f"dtype must be floating-point or complex, not {meta.dtype.label}")
    return meta


@lowering("pd_op.uniform")
def uniform(ctx: Context, *, min: Array, max: Array, seed: int, **_: Any) -> Array:
    bounds = jnp.minimum(min, max), jnp.maximum(min, max)
    if ctx.dtype.kind != "c":
        return jax.random.uniform(ctx.key(seed), ctx.shape, ctx.dtype, *bounds)
    parts = jax.random.uniform(ctx.key(seed), (2, *ctx.shape), np.finfo(ctx.dtype).dtype, *bounds)
    return jax.lax.complex(parts[0], parts[1])


@lowering("pd_op.gaussian", dynamic={"mean": any_value, "std": any_value})
def gaussian(ctx: Context, *, mean: float, std: float, seed: int, **_: Any) -> Array:
    # Drawn in 16 bits, the numbers would take few distinct values, and have no tails.
    noise = jax.random.normal(ctx.key(seed), ctx.shape, accumulator(ctx.dtype))
    center = mean * (1 + 1j) if ctx.dtype.kind == "c" else mean
    return (noise * std + center).astype(ctx.dtype)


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


@lowering("pd_op.randint", dynamic={"low": any_value, "high": any_value})
def randint(ctx: Context, *, low: int, high: int, **_: Any) -> Array:
    return jax.random.randint(ctx.key(), ctx.shape, low, high, ctx.dtype)


@rule("random")
def random_rule(dims: Solver, x: TensorMeta, **ends: int) -> TensorMeta:
    return randint_rule(dims, low=ends["from"], high=ends["to"], shape=x.shape, dtype=x.dtype)


@lowering("pd_op.random", dynamic={"from": any_value, "to": any_value})
def random(ctx: Context, x: Array, **ends: int) -> Array:
    drawn = jax.random.randint(ctx.key(), x.shape, ends["from"], ends["to"], index_dtype())
    return drawn.astype(x.dtype)


@rule("randperm")
def randperm_rule(dims: Solver, *, n: int, dtype: DType | None, **_: Any) -> TensorMeta:
    return TensorMeta(as_shape(dims, [n]), require_dtype(dtype))


@lowering("pd_op.randperm")
def randperm(ctx: Context, *, n: int, **_: Any) -> Array:
    return jax.random.permutation(ctx.key(), n).astype(ctx.dtype)


@lowering("pd_op.bernoulli")
def bernoulli(ctx: Context, x: Array) -> Array:
    message = "element {} is not a probability from 0 to 1"
    ctx.check(((x >= 0) & (x <= 1)).ravel(), jnp.arange(x.size), OutOfRangeError, message)
    return jax.random.bernoulli(ctx.key(), upcast(x)).astype(x.dtype)


@rule("binomial")
def binomial_rule(dims: Solver, count: TensorMeta, prob: TensorMeta) -> TensorMeta:
    return TensorMeta(same_shape(dims, [count.shape, prob.shape]), dtypes.int64)


def _parameter(x: Array) -> Array:
    """A distribution's parameter, in float32 or wider. As in Paddle, a negative one counts as 0."""
    return jnp.maximum(upcast(x), 0)


@lowering("pd_op.binomial")
def binomial(ctx: Context, count: Array, prob: Array) -> Array:
    chance = jnp.minimum(_parameter(prob), 1)
    return jax.random.binomial(ctx.key(), _parameter(count), chance).astype(ctx.dtype)


@lowering("pd_op.poisson")
def poisson(ctx: Context, x: Array) -> Array:
    return jax.random.poisson(ctx.key(), _parameter(x), dtype=index_dtype()).astype(x.dtype)


@lowering("pd_op.standard_gamma")
def standard_gamma(ctx: Context, x: Array) -> Array:
    """Never 0, as in Paddle, so that the logarithm is finite."""
    drawn = jax.random.gamma(ctx.key(), _parameter(x), dtype=accumulator(x.dtype))
    return jnp.maximum(drawn.astype(x.dtype), jnp.finfo(x.dtype).tiny)


@lowering("pd_op.exponential_", dynamic={"lam": any_value})
def exponential(ctx: Context, x: Array, *, lam: float) -> Array:
    return (jax.random.exponential(ctx.key(), x.shape, accumulator(x.dtype)) / lam).astype(x.dtype)


@rule("multinomial")
def multinomial_rule(
    dims: Solver, x: TensorMeta, *, num_samples: Dim | None, replacement: bool
) -> TensorMeta:
    require_rank(x, "x", 1, 2)
    count = as_size(dims, num_samples)
    dims.at_least(count, 1, "num_samples is {}, but must be {} or more")
    message = "a row has {} weights, but needs {} or more"
    dims.at_least(x.shape[-1], 1 if replacement else count, message)
    return TensorMeta((*x.shape[:-1], count), dtypes.int64)


@lowering("pd_op.multinomial")
def multinomial(ctx: Context, x: Array, *, num_samples: int, replacement: bool) -> Array:
    check_all(ctx, (x >= 0).all(-1), "row {} has a weight that is negative or NaN")
    is_enough = (x > 0).sum(-1) >= (1 if replacement else num_samples)
    check_all(ctx, is_enough, "row {} has too few positive weights")
    logits = jnp.log(upcast(x))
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
