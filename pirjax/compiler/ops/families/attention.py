"""Attention as one op, so that the scores of all queries and keys need never be stored.

Tensors are [..., length, size], and the leading axes broadcast. cuDNN computes it where it can.
Otherwise XLA does, a block of queries at a time if there are many scores.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import cudnn
from pirjax.compiler.ops.families.checks import require_least_rank
from pirjax.compiler.ops.families.common import broadcast_shapes
from pirjax.compiler.ops.families.linalg import matmul_rule
from pirjax.compiler.ops.families.numerics import accumulator, upcast
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, VectorMeta

MOST_SCORES_AT_ONCE = 2**27
"""Blocks cost a second forward pass in the gradient, so up to this many scores are not split."""
SCORES_PER_BLOCK = 2**24


@rule("attention")
def attention_rule(
    dims: Solver,
    query: TensorMeta,
    key: TensorMeta,
    value: TensorMeta,
    biases: VectorMeta | None,
    **_: Any,
) -> TensorMeta:
    for name, tensor in ("query", query), ("key", key), ("value", value):
        require_least_rank(tensor, name, 2)
    scores = matmul_rule(dims, query, key, transpose_x=False, transpose_y=True)
    for bias in biases or ():
        scores = scores.like(broadcast_shapes(dims, scores.shape, bias.shape))
    return matmul_rule(dims, scores, value, transpose_x=False, transpose_y=False)


@lowering("gpu.attention")
def attention(
    ctx: Context,
    query: Array,
    key: Array,
    value: Array,
    biases: list[Array] | None,
    *,
    scale: float,
    is_causal: bool,
    key_count: Array | None = None,
) -> Array:
    """`key_count` tells how many keys there are, if the others are padding."""
    *leading, queries, _ = ctx.shape
    keys = value.shape[-2]
    if 0 in (*ctx.shape, keys):
        return jnp.zeros(ctx.shape, value.dtype)
    query, key, value = (
        jnp.broadcast_to(x, (*leading, length, x.shape[-1]))
        for x, length in ((query, queries), (key, keys), (value, keys))
    )
    wide = accumulator(query.dtype)
    bias = sum((each.astype(wide) for each in biases), jnp.zeros((), wide)) if biases else None
    if key_count is not None:  # With no key at all, the first stands in. Its value is 0.
        is_key = jnp.arange(keys) < jnp.maximum(key_count, 1)
        bias = jnp.where(is_key, jnp.zeros((), wide) if bias is None else bias, -jnp.inf)
    if bias is not None:
        bias = jnp.expand_dims(bias, range(query.ndim - bias.ndim))
    by_xla = partial(_by_xla, scale=scale, is_causal=is_causal, precision=ctx.precision)
    operands = query, key, value, bias
    if cudnn.can_attend(ctx.state.options.compute_capability, *operands, scale, is_causal):
        return cudnn.attention(by_xla, scale, is_causal)(*operands)
    return by_xla(*operands)


def _attend(
    query: Array,
    key: Array,
    value: Array,
    bias: Array | None,
    first: Any,
    *,
    scale: float,
    is_causal: bool,
    precision: lax.Precision,
) -> Array:
    """For consecutive queries, which begin with the one at position `first`."""
    scores = upcast(jnp.matmul(query, key.mT, precision=precision)) * scale
    scores = scores if bias is None else scores + bias
    if is_causal:
        rows, columns = (jnp.arange(size, dtype=jnp.int32) for size in scores.shape[-2:])
        scores = jnp.where(columns <= first + rows[:, None], scores, -jnp.inf)
    return jnp.matmul(jax.nn.softmax(scores).astype(value.dtype), value, precision=precision)


def _by_xla(query: Array, key: Array, value: Array, bias: Array | None, **options: Any) -> Array:
    queries = query.shape[-2]
    size = _block_size(query.shape[:-2], queries, key.shape[-2])
    if size == queries:
        return _attend(query, key, value, bias, 0, **options)
    wide_key, wide_value = upcast(key), upcast(value)

    @partial(jax.checkpoint, prevent_cse=False)
    def block(first: Array) -> Array:
        rows = partial(lax.dynamic_slice_in_dim, start_index=first, slice_size=size, axis=-2)
        own_bias = bias if bias is None or bias.shape[-2] == 1 else rows(bias)
        shared = _with_gradient_of(key, wide_key), _with_gradient_of(value, wide_value)
        return _attend(rows(query), *shared, own_bias, first, **options)

    # The last block ends with the last query, so it may repeat some of the block before it.
    whole, rest = divmod(queries, size)
    starts = jnp.arange(0, queries, size, dtype=jnp.int32).clip(max=queries - size)
    blocks = jnp.moveaxis(lax.map(block, starts), 0, -3)
    out: Array = blocks.reshape(*query.shape[:-2], len(starts) * size, value.shape[-1])
    if not rest:
        return out
    return jnp.concatenate([out[..., : whole * size, :], out[..., -rest:, :]], -2)


def _block_size(leading: Sequence[Any], queries: Any, keys: Any) -> Any:
    """How many queries to take at a time: all of them, if a size is symbolic."""
    scores = math.prod([*leading, queries, keys])
    if not isinstance(scores, int) or scores <= MOST_SCORES_AT_ONCE:
        return queries
    return max(SCORES_PER_BLOCK * queries // scores, 1)


@jax.custom_jvp
def _with_gradient_of(x: Array, wide: Array) -> Array:
    """`x`, whose gradient goes to a wider copy, so that the blocks' shares add up accurately."""
    return x


@_with_gradient_of.defjvp
def _tangent_of_wide(primals: Any, tangents: Any) -> tuple[Array, Array]:
    return _with_gradient_of(*primals), tangents[1].astype(primals[0].dtype)
