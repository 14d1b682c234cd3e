"""JAX arithmetic that the lowerings of several families share."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import subnormals
from pirjax.errors import ArgumentError, OutOfRangeError


def exact_divide(x: Array, y: Any) -> Array:
    """`x / y`, correctly rounded.

    XLA turns division by a broadcast number into multiplication by its reciprocal, after which
    `ceil(21 / 7)` is 4. A divisor that appears to depend on `x` is left alone.
    """
    return x / jnp.where(x == x, y, x)


def rounded(x: Array) -> Array:
    """`x` itself, but never fused with a following addition into one multiply-add."""
    return jnp.where(x == x, x, jnp.nan)


@jax.custom_jvp
def scale_gradient(x: Array, factor: Array) -> Array:
    """`x` itself, for the ops whose gradient is by design a multiple of the true one."""
    return x


scale_gradient.defjvps(lambda tangent, _, x, factor: tangent * factor, None)


def accumulator(dtype: Any) -> Any:
    """The type in which to add up values of a floating-point type."""
    return jnp.promote_types(dtype, jnp.float32) if dtype.itemsize > 1 else jnp.float32


def upcast(x: Array) -> Array:
    """`x` in its `accumulator` type, which is float32 or wider."""
    return x.astype(accumulator(x.dtype))


def lowest(dtype: Any) -> Any:
    """The least value of a type, which is the identity of a maximum."""
    if jnp.issubdtype(dtype, jnp.integer):
        return jnp.iinfo(dtype).min
    return -jnp.inf if jnp.issubdtype(dtype, jnp.floating) else False


def highest(dtype: Any) -> Any:
    return jnp.iinfo(dtype).max if jnp.issubdtype(dtype, jnp.integer) else jnp.inf


def check_indices(ctx: Context, name: str, index: Array, size: Any, *, wraps: bool) -> None:
    """Make the call raise for an index out of range, as Paddle does. JAX would clamp it."""
    ok = (index >= (-size if wraps else 0)) & (index < size)
    ctx.check(ok, index, OutOfRangeError, f"{name} {{}} is out of range for an axis of size {size}")


def check_all(ctx: Context, ok: Array, message: str) -> None:
    """Make the call raise unless all of `ok` holds. The `{}` gets the first failing position."""
    ctx.check(ok.ravel(), jnp.arange(ok.size), ArgumentError, message)


def converted(x: Array, dtype: Any) -> Array:
    """Convert as Paddle's `cast` does. XLA would saturate a float that does not fit an integer.

    Paddle on x86 gives the lowest int32 or int64, and narrower types the low bits of an int32.
    """
    if dtype == jnp.bool_:
        return subnormals.is_nonzero(x)
    if jnp.issubdtype(dtype, jnp.complexfloating):
        return x.astype(dtype)
    x = x.real if jnp.iscomplexobj(x) else x
    if not jnp.issubdtype(dtype, jnp.integer):
        return subnormals.widened(x, dtype)
    if not jnp.issubdtype(x.dtype, jnp.floating):
        return x.astype(dtype)
    whole, x = jnp.iinfo(jnp.promote_types(dtype, jnp.int32)), upcast(x)
    fits = jnp.abs(x) < -float(whole.min)
    return jnp.where(fits, x.astype(whole.dtype), whole.min).astype(dtype)
