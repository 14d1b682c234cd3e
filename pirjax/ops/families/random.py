"""Ops that draw random numbers. The stream is JAX's, not Paddle's."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax import dtypes
from pirjax.dtypes import DType, Kind
from pirjax.errors import DTypeError
from pirjax.ops.context import Context
from pirjax.ops.families.common import Sizes, as_shape, require_dtype
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta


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
