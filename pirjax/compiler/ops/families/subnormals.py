"""Reads subnormal floats by their bits, since XLA on a CPU treats them as 0.

Arithmetic gives no such number there, but data can have them. The ops that test, order or convert
data use these functions, so that they see it as it is.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax


def is_flushed(x: Array) -> bool:
    """Whether x's subnormals count as 0. Narrower types' are normal in float32, which XLA uses."""
    return x.dtype in (jnp.bfloat16, jnp.float32, jnp.float64)


def _steps_from_zero(x: Array) -> Array:
    """How many floats lie between 0 and x, with x's sign."""
    bits = lax.bitcast_convert_type(lax.stop_gradient(x), f"int{8 * x.dtype.itemsize}")
    count = bits & jnp.iinfo(bits.dtype).max
    return jnp.where(bits < 0, -count, count)


def sort_key(x: Array) -> Array:
    """Numbers in the order of x, in which both zeros are equal, and NaN is the largest."""
    if not is_flushed(x):
        return x
    steps = _steps_from_zero(x)
    return jnp.where(jnp.isnan(x), jnp.iinfo(steps.dtype).max, steps)


def compare(relation: Callable[[Array, Array], Array], x: Array, y: Array) -> Array:
    if not is_flushed(x):
        return relation(x, y)
    are_tiny = (x == 0) & (y == 0)
    return jnp.where(are_tiny, relation(_steps_from_zero(x), _steps_from_zero(y)), relation(x, y))


def is_nonzero(x: Array) -> Array:
    return (_steps_from_zero(x) if is_flushed(x) else x) != 0


def sign(x: Array) -> Array:
    if not is_flushed(x):
        return jnp.sign(x)
    return jnp.where(x == 0, jnp.sign(_steps_from_zero(x)).astype(x.dtype), jnp.sign(x))


def _magnified(x: Array, dtype: Any) -> tuple[Array, Array, int]:
    """Where x is subnormal; there, x over the smallest float; and that float's exponent."""
    steps, info = _steps_from_zero(x), jnp.finfo(x.dtype)
    is_subnormal = (steps != 0) & (jnp.abs(steps) < 2**info.nmant)
    return is_subnormal, steps.astype(dtype), int(info.minexp - info.nmant)


def logarithm(x: Array, function: Callable[[Array], Array], base: float) -> Array:
    if not is_flushed(x):
        return function(x)
    is_subnormal, steps, exponent = _magnified(x, x.dtype)
    out = function(jnp.where(is_subnormal, steps, x))
    return jnp.where(is_subnormal, out + exponent * math.log(2, base), out)


def widened(x: Array, dtype: Any) -> Array:
    """x in a wider float type."""
    if not (is_flushed(x) and x.dtype != dtype == jnp.float64):
        return x.astype(dtype)
    is_subnormal, steps, exponent = _magnified(x, dtype)
    return x.astype(dtype) + jnp.where(is_subnormal, steps * 2.0**exponent, -0.0)
