"""Trigonometric, logarithmic and special functions."""

from __future__ import annotations

from collections.abc import Callable

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import subnormals
from pirjax.compiler.ops.families.numerics import rounded
from pirjax.compiler.ops.families.unary import clip, magnitude
from pirjax.compiler.ops.registry import lowering
from pirjax.errors import ArgumentError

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
    "log2": lambda x: subnormals.logarithm(x, lambda x: _whole_at_powers(jnp.log2(x), x, 2), 2),
    "log10": lambda x: subnormals.logarithm(x, lambda x: _whole_at_powers(jnp.log10(x), x, 10), 10),
    "log1p": jnp.log1p,
    "expm1": jnp.expm1,
    "erfinv": lax.erf_inv,
    "lgamma": lax.lgamma,
    "gammaln": lax.lgamma,
    "digamma": lambda x: jnp.where(x == 0, jnp.copysign(jnp.inf, -x), lax.digamma(x)),
    "i0": lambda x: lax.bessel_i0e(x) * jnp.exp(magnitude(x)),
    "i1": lambda x: lax.bessel_i1e(x) * jnp.exp(magnitude(x)),
    # At the kink Paddle's gradient is that from the right, -1.
    "i0e": lambda x: lax.bessel_i0e(x) - jnp.where(x == 0, x, 0),
    "i1e": lax.bessel_i1e,
}
for _name, _function in _PLAIN.items():
    lowering(f"pd_op.{_name}")(_function)


def _whole_at_powers(logarithm: Array, x: Array, base: int) -> Array:
    """XLA scales the natural logarithm, after which `floor(log2(8.0))` is 2."""
    if jnp.iscomplexobj(x):
        return logarithm
    whole = jnp.round(logarithm)
    is_power = jnp.isfinite(whole) & (base**whole == x)
    # Fused with the scaling, the subtraction would not see the rounded logarithm.
    logarithm = rounded(logarithm)
    return logarithm + lax.stop_gradient(jnp.where(is_power, whole - logarithm, 0))


@lowering("pd_op.logit")
def logit(x: Array, *, eps: float) -> Array:
    if eps:
        x = clip(x, min=jnp.asarray(eps), max=jnp.asarray(1 - eps))
    return jnp.log(x / (1 - x))


@lowering("pd_op.polygamma")
def polygamma(x: Array, *, n: int) -> Array:
    if n == 0:
        return _PLAIN["digamma"](x)
    is_pole = (x <= 0) & (x == jnp.floor(x))
    return jnp.where(is_pole, jnp.inf if n % 2 else -jnp.inf, lax.polygamma(x.dtype.type(n), x))


@lowering("pd_op.gammaincc")
def gammaincc(ctx: Context, x: Array, y: Array) -> Array:
    x, y = jnp.broadcast_arrays(x, y)
    ctx.check((x >= 0) & (y >= 0), x, ArgumentError, "x and y must not be negative or NaN")
    # JAX's value is NaN at (0, 0), and its gradient at (1, 0).
    is_corner = (y == 0) & ((x == 0) | (x == 1))
    return jnp.where(is_corner, 1 - x * y, lax.igammac(x, jnp.where(is_corner, 1, y)))
