"""Trigonometric, logarithmic and special functions."""

from __future__ import annotations

from collections.abc import Callable

import jax.numpy as jnp
from jax import Array, lax

from pirjax.errors import ArgumentError
from pirjax.ops.context import Context
from pirjax.ops.families.unary import clip, magnitude
from pirjax.ops.registry import lowering

_PLAIN: dict[str, Callable[[Array], Array]] = {
    "tan": jnp.tan,
    "asin": jnp.asin,
    "acos": jnp.acos,
    "atan": jnp.atan,
    "sinh": jnp.sinh,
    "cosh": jnp.cosh,
    "asinh": jnp.asinh,
    "acosh": jnp.acosh,
    "atanh": jnp.atanh,
    "log2": jnp.log2,
    "log10": jnp.log10,
    "log1p": jnp.log1p,
    "expm1": jnp.expm1,
    "erfinv": lax.erf_inv,
    "lgamma": lax.lgamma,
    "gammaln": lax.lgamma,
    "digamma": lambda x: polygamma(x, n=0),
    "i0": lambda x: lax.bessel_i0e(x) * jnp.exp(magnitude(x)),
    "i1": lambda x: lax.bessel_i1e(x) * jnp.exp(magnitude(x)),
    # At the kink Paddle's gradient is that from the right, -1.
    "i0e": lambda x: lax.bessel_i0e(x) - jnp.where(x == 0, x, 0),
    "i1e": lax.bessel_i1e,
}
for _name, _function in _PLAIN.items():
    lowering(f"pd_op.{_name}")(_function)


@lowering("pd_op.logit")
def logit(x: Array, *, eps: float) -> Array:
    if eps:
        x = clip(x, min=jnp.asarray(eps), max=jnp.asarray(1 - eps))
    return jnp.log(x / (1 - x))


@lowering("pd_op.polygamma")
def polygamma(x: Array, *, n: int) -> Array:
    if n == 0:
        return jnp.where(x == 0, jnp.copysign(jnp.inf, -x), lax.digamma(x))
    return lax.polygamma(jnp.asarray(n, x.dtype), x)


@lowering("pd_op.gammaincc")
def gammaincc(ctx: Context, x: Array, y: Array) -> Array:
    x, y = jnp.broadcast_arrays(x, y)
    ctx.check((x >= 0) & (y >= 0), x, ArgumentError, "x and y must not be negative or NaN")
    return jnp.where((x == 0) & (y == 0), 1, lax.igammac(x, y))
