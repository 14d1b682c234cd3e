"""Running sums and products. An `exclusive` one leaves out the element at its own place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.ops.context import Context
from pirjax.ops.families.common import normalize_axis
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta


def _scan(
    function: Callable[..., Array], unit: int, x: Array, axis: int, exclusive: bool, reverse: bool
) -> Array:
    axis %= x.ndim
    if exclusive and x.size != 0:
        shift = (-1, 1, 0) if reverse else (1, -1, 0)
        edges = [shift if i == axis else (0, 0, 0) for i in range(x.ndim)]
        x = lax.pad(x, jnp.asarray(unit, x.dtype), edges)
    return function(x, axis, reverse)


@rule("cumsum")
def cumsum_rule(dims: Solver, x: TensorMeta, *, axis: int, flatten: bool, **_: Any) -> TensorMeta:
    out = x.like([x.size] if flatten else None)
    normalize_axis(axis, out.rank)
    return out


@lowering("pd_op.cumsum")
def cumsum(ctx: Context, x: Array, *, axis: int, flatten: bool, **flags: bool) -> Array:
    x = x.ravel() if flatten else jnp.atleast_1d(x)
    return _scan(lax.cumsum, 0, x, axis, **flags).reshape(ctx.shape)


@rule("cumprod")
def cumprod_rule(dims: Solver, x: TensorMeta, *, dim: int, **_: Any) -> TensorMeta:
    return cumsum_rule(dims, x, axis=dim, flatten=False)


@lowering("pd_op.cumprod")
def cumprod(x: Array, *, dim: int, **flags: bool) -> Array:
    return _scan(lax.cumprod, 1, jnp.atleast_1d(x), dim, **flags).reshape(x.shape)
