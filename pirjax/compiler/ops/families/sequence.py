"""Arithmetic within each of a batch of packed sequences."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_positive, require_rank, require_shape
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.numerics import exact_divide, upcast
from pirjax.compiler.ops.families.packing import Packing, leading, rows_at, sequence_count
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


@rule("sequence_pool")
def sequence_pool_rule(dims: Solver, x: TensorMeta, lengths: TensorMeta, **_: Any) -> TensorMeta:
    return x.like([sequence_count(x, lengths), *x.shape[1:]])


def _largest(x: Array, packing: Packing) -> Array:
    """Picked out of `x`, so that the first of several equal rows gets the gradient."""
    if x.size == 0:
        return packing.sum(x)
    values = lax.stop_gradient(x)
    wins = (values == packing.spread(packing.max(values))) | jnp.isnan(values)
    first = -packing.max(jnp.where(wins, -leading(packing.row, x), jnp.iinfo(jnp.int32).min))
    return jnp.take_along_axis(x, first, 0, mode="clip")


@lowering("legacy.sequence_pool")
def sequence_pool(
    ctx: Context, x: Array, lengths: Array, *, pooltype: str, pad_value: float
) -> Array:
    packing, counts = Packing.checked(ctx, lengths, x.shape[0]), leading(lengths, x)
    if pooltype == "MAX":
        pooled = _largest(x, packing)
    elif pooltype in ("FIRST", "LAST"):
        pooled = rows_at(x, packing.starts + (lengths - 1 if pooltype == "LAST" else 0))
    else:
        pooled = packing.sum(upcast(x))
        if pooltype != "SUM":
            divisor = jnp.maximum(counts, 1).astype(pooled.dtype)
            pooled = exact_divide(pooled, jnp.sqrt(divisor) if pooltype == "SQRT" else divisor)
    return jnp.where(counts > 0, pooled.astype(x.dtype), pad_value)


@rule("sequence_softmax")
def sequence_softmax_rule(dims: Solver, x: TensorMeta, lengths: TensorMeta) -> TensorMeta:
    sequence_count(x, lengths)
    dims.equal(x.size, x.shape[0], "x has {} elements in {} rows, not one each")
    return x.like()


@lowering("legacy.sequence_softmax")
def sequence_softmax(ctx: Context, x: Array, lengths: Array) -> Array:
    packing, wide = Packing.checked(ctx, lengths, x.shape[0]), upcast(x)
    weights = jnp.exp(wide - packing.spread(packing.max(lax.stop_gradient(wide))))
    return (weights / packing.spread(packing.sum(weights))).astype(x.dtype)


@rule("sequence_conv")
def sequence_conv_rule(
    dims: Solver,
    x: TensorMeta,
    lengths: TensorMeta,
    padding_data: TensorMeta | None,
    filter: TensorMeta,
    *,
    context_length: int,
    context_start: int,
) -> TensorMeta:
    sequence_count(x, lengths)
    require_rank(x, "x", 2)
    require_rank(filter, "filter", 2)
    require_positive("context_length", [context_length])
    require_shape(dims, filter, "filter", [context_length * x.shape[1], filter.shape[1]])
    if padding_data is not None:
        reach = max(-context_start, 0) + max(context_start + context_length - 1, 0)
        require_shape(dims, padding_data, "padding_data", [reach, x.shape[1]])
    return TensorMeta((x.shape[0], filter.shape[1]), common_dtype(x, padding_data, filter))


@lowering("legacy.sequence_conv")
def sequence_conv(
    ctx: Context,
    x: Array,
    lengths: Array,
    padding_data: Array | None,
    filter: Array,
    *,
    context_length: int,
    context_start: int,
) -> Array:
    """`padding_data` holds the rows that come before every sequence, then those after it."""
    packing = Packing.checked(ctx, lengths, x.shape[0])
    offsets = context_start + jnp.arange(context_length)
    from_start, from_end = packing.before[:, None] + offsets, offsets - packing.after[:, None] - 1
    outside: Array | int = 0
    if padding_data is not None:
        beyond = jnp.where(from_start < 0, from_start, from_end)
        outside = rows_at(padding_data, max(-context_start, 0) + beyond)
    is_inside = (from_start >= 0) & (from_end < 0)
    windows = jnp.where(is_inside[..., None], rows_at(x, packing.row[:, None] + offsets), outside)
    return jnp.matmul(windows.reshape(x.shape[0], filter.shape[0]), filter, precision=ctx.precision)
