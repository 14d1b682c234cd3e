"""Running sums, products and extrema. An `exclusive` one leaves out each place's own element."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, jax_dtype
from pirjax.compiler.ops.families.common import normalize_axis
from pirjax.compiler.ops.families.numerics import upcast
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta


@rule("cumsum")
def cumsum_rule(dims: Solver, x: TensorMeta, *, axis: int, flatten: bool, **_: Any) -> TensorMeta:
    out = x.like([x.size] if flatten else None)
    normalize_axis(axis, out.rank)
    return out


def _scan(
    function: Callable[..., Array],
    unit: float,
    ctx: Context,
    x: Array,
    *,
    axis: int,
    flatten: bool,
    exclusive: bool,
    reverse: bool,
) -> Array:
    """Accumulate along an axis. `unit` is what an `exclusive` scan gives at its first place."""
    x = x.ravel() if flatten else jnp.atleast_1d(x)
    axis %= x.ndim
    if exclusive and x.size != 0:
        shift = (-1, 1, 0) if reverse else (1, -1, 0)
        edges = [shift if i == axis else (0, 0, 0) for i in range(x.ndim)]
        x = lax.pad(x, jnp.asarray(unit, x.dtype), edges)
    wide = upcast(x) if jnp.issubdtype(x.dtype, jnp.floating) else x
    return function(wide, axis, reverse).astype(x.dtype).reshape(ctx.shape)


lowering("pd_op.cumsum")(partial(_scan, lax.cumsum, 0))
lowering("pd_op.logcumsumexp")(partial(_scan, lax.cumlogsumexp, -jnp.inf))


@rule("cumprod")
def cumprod_rule(dims: Solver, x: TensorMeta, *, dim: int, **_: Any) -> TensorMeta:
    return cumsum_rule(dims, x, axis=dim, flatten=False)


@lowering("pd_op.cumprod")
def cumprod(ctx: Context, x: Array, *, dim: int, **flags: bool) -> Array:
    return _scan(lax.cumprod, 1, ctx, x, axis=dim, flatten=False, **flags)


@rule("running_extremum")
def running_extremum_rule(
    dims: Solver, x: TensorMeta, *, axis: int, dtype: DType
) -> tuple[TensorMeta, TensorMeta]:
    normalize_axis(axis, x.rank)
    return x.like(), x.like(dtype=dtype)


def _running_extremum(
    function: Callable[..., Array], x: Array, *, axis: int, dtype: DType
) -> tuple[Array, Array]:
    if x.ndim == 0 or x.size == 0:
        return x, jnp.zeros(x.shape, jax_dtype(dtype))
    axis, values = axis % x.ndim, lax.stop_gradient(x)
    is_nan = jnp.isnan(values)
    is_record = is_nan | (values == function(values, axis)) & (is_nan.cumsum(axis) == 0)
    places = lax.broadcasted_iota(jax_dtype(dtype), x.shape, axis)
    latest = lax.cummax(jnp.where(is_record, places, 0), axis)
    return jnp.take_along_axis(x, latest, axis), latest


lowering("pd_op.cummax")(partial(_running_extremum, lax.cummax))
lowering("pd_op.cummin")(partial(_running_extremum, lax.cummin))
