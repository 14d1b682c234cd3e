"""Elementwise functions of one tensor."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, Kind
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.elements import Elements, each
from pirjax.compiler.ops.families import subnormals
from pirjax.compiler.ops.families.checks import require_dtype, require_size
from pirjax.compiler.ops.families.numerics import converted, exact_divide
from pirjax.compiler.ops.families.precisions import real_of
from pirjax.compiler.ops.registry import any_value, data_rule, lowering, rule
from pirjax.compiler.symbolic import Ratio, Solver, TensorMeta
from pirjax.errors import ArgumentError

_PLAIN: dict[str, Callable[[Array], Array]] = {
    "exp": jnp.exp,
    "log": lambda x: subnormals.logarithm(x, jnp.log, math.e),
    "sqrt": jnp.sqrt,
    "rsqrt": lax.rsqrt,
    "reciprocal": jnp.reciprocal,
    "sin": jnp.sin,
    "cos": jnp.cos,
    "tanh": jnp.tanh,
    "erf": lax.erf,
    "square": jnp.square,
    "floor": jnp.floor,
    "ceil": jnp.ceil,
    "trunc": jnp.trunc,
    "sign": subnormals.sign,
    "bitwise_not": jnp.bitwise_not,
    "logical_not": lambda x: ~subnormals.is_nonzero(x),
    "isnan": jnp.isnan,
    "isinf": jnp.isinf,
    "isfinite": jnp.isfinite,
}
for _name, _function in _PLAIN.items():
    lowering(f"pd_op.{_name}")(_function)

data_rule("pd_op.floor")(lambda dims, x: each(partial(_round_element, math.floor), x))
data_rule("pd_op.ceil")(lambda dims, x: each(partial(_round_element, math.ceil), x))
data_rule("pd_op.logical_not")(lambda dims, x: each(lambda n: {0: 1, 1: 0}.get(n), x))


def _round_element(function: Callable[[Any], Any], item: Any) -> Any:
    return function(item) if isinstance(item, (float, Ratio)) else item


@rule("predicate")
def predicate_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return x.like(dtype=dtypes.bool_)


@rule("magnitude")
def magnitude_rule(dims: Solver, x: TensorMeta) -> TensorMeta:
    return x.like(dtype=real_of(x.dtype) if x.dtype.kind == Kind.COMPLEX else None)


@lowering("pd_op.abs")
def magnitude(x: Array) -> Array:
    # The gradient at zero is 0 in Paddle, and 1 in JAX.
    return jnp.abs(jnp.where(x == 0, lax.stop_gradient(x), x))


@lowering("pd_op.round")
def round_(x: Array, *, decimals: int) -> Array:
    if jnp.iscomplexobj(x):
        return lax.complex(round_(x.real, decimals=decimals), round_(x.imag, decimals=decimals))
    if decimals == 0 or (decimals > 0 and not jnp.issubdtype(x.dtype, jnp.floating)):
        return jnp.round(x) if jnp.issubdtype(x.dtype, jnp.floating) else x
    factor = 10.0 ** abs(decimals)
    if decimals > 0:
        return exact_divide(jnp.round(x * factor), factor)
    return (jnp.round(exact_divide(x * 1.0, factor)) * factor).astype(x.dtype)


def power(x: Array, y: Array) -> Array:
    if not jnp.issubdtype(x.dtype, jnp.integer):
        # The gradient of 0 ** 0 is 0 in Paddle, and NaN in JAX.
        return jnp.where((x == 0) & (y == 0), 1, x) ** y
    # A negative power of an integer truncates to 0, unless the base is 1 or -1.
    return jnp.where((y < 0) & (jnp.abs(x) != 1), 0, _wrapped_power(x, jnp.where(y < 0, y % 2, y)))


def _wrapped_power(x: Array, y: Array) -> Array:
    """An integer power that wraps on overflow. JAX's reads 6 bits of the exponent: 2 ** 64 is 1."""

    def step(_: int, state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        out, base, rest = state
        return jnp.where(rest & 1, out * base, out), base * base, rest >> 1

    x, y = jnp.broadcast_arrays(x, y)
    out: Array = lax.fori_loop(0, 8 * y.dtype.itemsize, step, (jnp.ones_like(x), x, y), unroll=8)[0]
    return out


def _needs_general_power(y: float) -> bool:
    """A small whole exponent becomes products, and a half a root, if XLA sees it as a constant."""
    return not (abs(y) == 0.5 or (abs(y) < 64 and y == int(y)))


@lowering("pd_op.pow", dynamic={"y": _needs_general_power})
def pow_(x: Array, *, y: complex | Array) -> Array:
    is_integer_power = isinstance(y, int) and 0 <= y < 64
    return x**y if is_integer_power else power(x, jnp.asarray(y).astype(x.dtype))


@lowering("pd_op.scale", dynamic={"bias": lambda bias: bias != 0})
def scale_(x: Array, *, scale: Array, bias: complex | Array, bias_after_scale: bool) -> Array:
    factor, offset = converted(scale, x.dtype), converted(jnp.asarray(bias), x.dtype)
    if not isinstance(bias, Array) and bias == 0:
        return x * factor
    return x * factor + offset if bias_after_scale else (x + offset) * factor


@data_rule("pd_op.scale")
def scale_data(
    dims: Solver, x: Elements, *, scale: TensorMeta, bias: Any, bias_after_scale: bool
) -> Any:
    factor = scale.data[0] if scale.data else None

    def apply(item: Any) -> Any:
        # A float is scaled only when one rounding is all that can happen.
        if isinstance(item, (float, Ratio)):
            is_exact = isinstance(factor, (int, float)) and Ratio.of(factor) and bias == 0
            return item * factor if is_exact else item + bias if factor == 1 else None  # type: ignore[operator]
        if factor is None or isinstance(factor, Ratio) or isinstance(bias, complex):
            return None
        whole = int(factor) if isinstance(factor, float) else factor
        return item * whole + int(bias) if bias_after_scale else (item + int(bias)) * whole

    return each(apply, x)


@rule("increment")
def increment_rule(dims: Solver, x: TensorMeta, *, value: float) -> TensorMeta:
    require_size(dims, 1, x=x)
    return x.like()


@lowering("pd_op.increment", dynamic={"value": any_value})
def increment(x: Array, *, value: float) -> Array:
    return x + jnp.asarray(value).astype(x.dtype)


@data_rule("pd_op.increment")
def increment_data(dims: Solver, x: Elements, *, value: float) -> Any:
    return each(lambda n: n + (value if isinstance(n, (float, Ratio)) else int(value)), x)


@rule("clip")
def clip_rule(dims: Solver, x: TensorMeta, *, min: TensorMeta, max: TensorMeta) -> TensorMeta:
    match min.data, max.data:
        case [int() | float() as low], [int() | float() as high] if low > high:
            raise ArgumentError(f"min ({low}) must not exceed max ({high})")
    return x.like()


@lowering("pd_op.clip")
def clip(x: Array, *, min: Array, max: Array) -> Array:
    low, high = (_saturate(bound, x.dtype) for bound in (min, max))
    # Selecting, unlike `jnp.clip`, makes the gradient at a bound 1, as in Paddle.
    capped = jnp.where(x > high, high, x)
    return jnp.where(capped < low, low, capped)


def _saturate(bound: Array, dtype: Any) -> Array:
    if jnp.issubdtype(dtype, jnp.integer) and jnp.issubdtype(bound.dtype, jnp.integer):
        narrow, wide = jnp.iinfo(dtype), jnp.iinfo(bound.dtype)
        bound = jnp.clip(bound, max(narrow.min, wide.min), min(narrow.max, wide.max))
    return bound.astype(dtype)


@rule("cast")
def cast_rule(dims: Solver, x: TensorMeta, *, dtype: DType | None) -> TensorMeta:
    return x.like(dtype=require_dtype(dtype))


@data_rule("pd_op.cast")
def cast_data(dims: Solver, x: Elements, *, dtype: DType) -> Any:
    def convert(item: Any) -> Any:
        if not isinstance(item, Ratio) or dtype.kind != Kind.INT:
            return item
        truncates_down = item.denominator == 1 or dims.proves_at_least(item.numerator, 0)
        return math.floor(item) if truncates_down else None

    return each(convert, x)


@lowering("pd_op.cast")
def cast(ctx: Context, x: Array, *, dtype: DType) -> Array:
    if dtype in (dtypes.float8_e4m3fn, dtypes.float8_e5m2):  # These saturate, as in Paddle.
        largest = float(jnp.finfo(ctx.dtype).max)
        x = converted(x, dtypes.float32.numpy)
        x = jnp.where(jnp.abs(x) > largest, jnp.sign(x) * largest, x)
    return converted(x, ctx.dtype)
