"""Counting elements by value."""

from __future__ import annotations

from functools import reduce
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_positive, require_rank, require_shape
from pirjax.compiler.ops.families.common import as_size
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import ArgumentError


def tally_dtype(weights: DType | None) -> DType:
    """The type of `bincount`'s result."""
    return {None: dtypes.int64, dtypes.float32: dtypes.float32}.get(weights, dtypes.float64)


@rule("bincount")
def bincount_rule(
    dims: Solver, x: TensorMeta, weights: TensorMeta | None, *, minlength: Dim | None
) -> TensorMeta:
    require_rank(x, "x", 1)
    require_shape(dims, weights, "weights", x.shape)
    values: Any = x.data
    if x.is_known and minlength is not None:
        minlength = reduce(dims.max, (value + 1 for value in values), as_size(dims, minlength))
    else:
        minlength = dims.fresh()
    return TensorMeta((minlength,), tally_dtype(None if weights is None else weights.dtype))


def _tally(ctx: Context, bins: Array, weights: Array | None) -> Array:
    """An element whose bin lies past the last is left out."""
    amounts = 1 if weights is None else weights.astype(ctx.dtype)
    return jnp.zeros(ctx.shape, ctx.dtype).at[bins].add(amounts, mode="drop")


@lowering("pd_op.bincount")
def bincount(ctx: Context, x: Array, weights: Array | None, **_: Any) -> Array:
    ctx.check(x >= 0, x, ArgumentError, "x holds {}, but must not be negative")
    return _tally(ctx, x, weights)


@rule("histogram")
def histogram_rule(
    dims: Solver,
    input: TensorMeta,
    weight: TensorMeta | None,
    *,
    bins: int,
    min: float,
    max: float,
    density: bool,
) -> TensorMeta:
    require_positive("bins", [bins])
    if min > max:
        raise ArgumentError(f"min ({min}) must not exceed max ({max})")
    require_shape(dims, weight, "weight", input.shape)
    return TensorMeta((bins,), dtypes.float32 if density or weight is not None else dtypes.int64)


def _span(ctx: Context, x: Array, low: Any, high: Any) -> tuple[Array, Array]:
    """The ends of the bins. As in Paddle, they are integers if x is."""
    is_float = jnp.issubdtype(x.dtype, jnp.floating)
    if (low == high if is_float else int(low) == int(high)) and x.size != 0:
        low, high = jnp.nanmin(x), jnp.nanmax(x)
    low, high = jnp.astype(low, x.dtype), jnp.astype(high, x.dtype)
    is_finite = jnp.isfinite(high - low)
    ctx.check(is_finite, is_finite, ArgumentError, "the range of a histogram must be finite")
    return low - (low == high), high + (low == high)


@lowering("pd_op.histogram")
def histogram(
    ctx: Context,
    input: Array,
    weight: Array | None,
    *,
    bins: int,
    min: float,
    max: float,
    density: bool,
) -> Array:
    is_float = jnp.issubdtype(input.dtype, jnp.floating)
    x = input.astype(accumulator(input.dtype) if is_float else index_dtype())
    low, high = _span(ctx, x, min, max)
    place = (exact_divide if is_float else jnp.floor_divide)((x - low) * bins, high - low)
    place = jnp.where((x >= low) & (x <= high), jnp.minimum(place, bins - 1), bins)
    counts = _tally(ctx, place.astype(index_dtype()), weight)
    return counts / (counts.sum() * (high - low).astype(ctx.dtype) / bins) if density else counts
