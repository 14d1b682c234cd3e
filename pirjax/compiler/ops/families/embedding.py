"""Looking up rows of a table."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.numerics import check_indices, scale_gradient
from pirjax.compiler.ops.families.packing import rows_at
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


@rule("embedding")
def embedding_rule(dims: Solver, x: TensorMeta, weight: TensorMeta, **_: Any) -> TensorMeta:
    require_rank(weight, "weight", 2)
    return weight.like([*x.shape, weight.shape[1]])


@lowering("pd_op.embedding")
def embedding(ctx: Context, x: Array, weight: Array, *, padding_idx: int, **_: Any) -> Array:
    """`sparse` only says how Paddle stores the gradient."""
    is_padding = (x == padding_idx) | (x == -1)
    check_indices(ctx, "id", jnp.where(is_padding, 0, x), weight.shape[0], wraps=False)
    return jnp.where(is_padding[..., None], jnp.zeros((), weight.dtype), rows_at(weight, x))


@lowering("pd_op.embedding_with_scaled_gradient")
def embedding_with_scaled_gradient(
    ctx: Context, x: Array, weight: Array, *, padding_idx: int
) -> Array:
    uses = jnp.zeros(weight.shape[0], jnp.int32).at[x].add(x >= 0)
    shares = 1 / jnp.maximum(uses, 1)[:, None].astype(weight.dtype)
    return embedding(ctx, x, scale_gradient(weight, shares), padding_idx=padding_idx)
