"""Elementwise functions of several tensors, which broadcast."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.elements import Elements, each
from pirjax.compiler.ops.families.common import broadcast_shapes, common_dtype, same_shape
from pirjax.compiler.ops.families.numerics import exact_divide
from pirjax.compiler.ops.families.subnormals import compare, is_nonzero
from pirjax.compiler.ops.families.unary import magnitude, power
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import Dim, Ratio, Solver, TensorMeta, VectorMeta
from pirjax.errors import DivisionByZeroError


@rule("broadcast")
def broadcast_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    return TensorMeta(broadcast_shapes(dims, x.shape, y.shape), common_dtype(x, y))


@rule("compare")
def compare_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    return broadcast_rule(dims, x, y).like(dtype=dtypes.bool_)


@rule("where")
def where_rule(dims: Solver, condition: TensorMeta, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    out = broadcast_rule(dims, x, y)
    return out.like(broadcast_shapes(dims, condition.shape, out.shape))


@rule("masked_fill")
def masked_fill_rule(
    dims: Solver, x: TensorMeta, mask: TensorMeta, value: TensorMeta
) -> TensorMeta:
    return where_rule(dims, mask, x, value)


@rule("lerp")
def lerp_rule(dims: Solver, x: TensorMeta, y: TensorMeta, weight: TensorMeta) -> TensorMeta:
    return broadcast_rule(dims, broadcast_rule(dims, x, y), weight)


@rule("atan2")
def atan2_rule(dims: Solver, x: TensorMeta, y: TensorMeta) -> TensorMeta:
    return broadcast_rule(dims, x, y).like(dtype=None if x.dtype.is_inexact else dtypes.float64)


@rule("add_n")
def add_n_rule(dims: Solver, inputs: VectorMeta) -> TensorMeta:
    """A 0-D tensor may stand beside others that have one element, such as losses of shape [1]."""
    rank = max((x.rank for x in inputs), default=0)
    shape = same_shape(dims, [x.shape or (1,) * rank for x in inputs])
    return TensorMeta(shape, common_dtype(*inputs))


_PLAIN: dict[str, Callable[..., Any]] = {
    "add": jnp.add,
    "subtract": jnp.subtract,
    "multiply": jnp.multiply,
    "elementwise_pow": power,
    "maximum": jnp.maximum,
    "minimum": jnp.minimum,
    # On a tie, x gets the whole gradient, as in Paddle.
    "fmax": lambda x, y: jnp.where((x >= y) | jnp.isnan(y), x, y),
    "fmin": lambda x, y: jnp.where((x <= y) | jnp.isnan(y), x, y),
    "heaviside": lambda x, y: jnp.where(x == 0, y, x > 0),
    "lerp": lambda x, y, weight: x + weight * (y - x),
    "masked_fill": lambda x, mask, value: jnp.where(mask, value, x),
    "nextafter": jnp.nextafter,
    "bitwise_left_shift": lambda x, y, *, is_arithmetic: x << y,
    "bitwise_and": jnp.bitwise_and,
    "bitwise_or": jnp.bitwise_or,
    "bitwise_xor": jnp.bitwise_xor,
    "equal": partial(compare, jnp.equal),
    "not_equal": partial(compare, jnp.not_equal),
    "less_than": partial(compare, jnp.less),
    "less_equal": partial(compare, jnp.less_equal),
    "greater_than": partial(compare, jnp.greater),
    "greater_equal": partial(compare, jnp.greater_equal),
    "logical_and": lambda x, y: is_nonzero(x) & is_nonzero(y),
    "logical_or": lambda x, y: is_nonzero(x) | is_nonzero(y),
    "logical_xor": lambda x, y: is_nonzero(x) ^ is_nonzero(y),
    "where": jnp.where,
    "add_n": lambda inputs: reduce(operator.add, inputs),
}
for _name, _function in _PLAIN.items():
    lowering(f"pd_op.{_name}")(_function)


@lowering("pd_op.atan2")
def atan2(ctx: Context, x: Array, y: Array) -> Array:
    return jnp.atan2(x.astype(ctx.dtype), y.astype(ctx.dtype))


@lowering("pd_op.copysign")
def copysign(x: Array, y: Array) -> Array:
    if x.dtype == bool:
        return jnp.broadcast_arrays(x, y)[0]
    return jnp.where(jnp.signbit(y), -magnitude(x), magnitude(x))


@lowering("pd_op.bitwise_right_shift")
def right_shift(x: Array, y: Array, *, is_arithmetic: bool) -> Array:
    return x >> y if is_arithmetic else lax.shift_right_logical(*jnp.broadcast_arrays(x, y))


def _check_divisor(ctx: Context, y: Array) -> None:
    if not jnp.issubdtype(y.dtype, jnp.inexact):
        ctx.check(y != 0, y, DivisionByZeroError, "an integer was divided by {}")


@lowering("pd_op.divide")
def divide(ctx: Context, x: Array, y: Array) -> Array:
    _check_divisor(ctx, y)
    is_integer = jnp.issubdtype(x.dtype, jnp.integer)
    return lax.div(*jnp.broadcast_arrays(x, y)) if is_integer else exact_divide(x, y)


@lowering("pd_op.trunc_divide")
def trunc_divide(ctx: Context, x: Array, y: Array) -> Array:
    return jnp.trunc(divide(ctx, x, y)).astype(x.dtype)


@lowering("pd_op.floor_divide")
def floor_divide(ctx: Context, x: Array, y: Array) -> Array:
    _check_divisor(ctx, y)
    if not jnp.issubdtype(x.dtype, jnp.floating):
        return (x // y).astype(x.dtype)
    return jnp.where(y == 0, jnp.floor(x / y), x // y)


@lowering("pd_op.remainder")
def remainder(ctx: Context, x: Array, y: Array) -> Array:
    _check_divisor(ctx, y)
    return (x % y).astype(x.dtype)


# Data rules: the same functions, on the elements that shape inference knows


def _at_least(dims: Solver, a: Dim, b: Dim) -> bool | None:
    return True if dims.proves_at_least(a, b) else False if dims.proves_at_least(b, a + 1) else None


def _equal(dims: Solver, a: Dim, b: Dim) -> bool | None:
    answers = _at_least(dims, a, b), _at_least(dims, b, a)
    return False if False in answers else None if None in answers else True


def _not_equal(dims: Solver, a: Dim, b: Dim) -> bool | None:
    is_equal = _equal(dims, a, b)
    return None if is_equal is None else not is_equal


_ON_INTEGERS: dict[str, Callable[[Solver, Any, Any], Any]] = {
    "floor_divide": lambda dims, a, b: a // b if b != 0 else None,
    "remainder": lambda dims, a, b: a % b if b != 0 else None,
    "maximum": lambda dims, a, b: dims.max(a, b),
    "minimum": lambda dims, a, b: dims.min(a, b),
    "equal": _equal,
    "not_equal": _not_equal,
    "less_than": lambda dims, a, b: _at_least(dims, b, a + 1),
    "less_equal": lambda dims, a, b: _at_least(dims, b, a),
    "greater_than": lambda dims, a, b: _at_least(dims, a, b + 1),
    "greater_equal": _at_least,
}
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "logical_and": lambda a, b: a and b if {a, b} <= {0, 1} else None,
    "logical_or": lambda a, b: a or b if {a, b} <= {0, 1} else None,
}


@data_rule("pd_op.divide")
def divide_data(dims: Solver, x: Elements, y: Elements) -> Any:
    def apply(a: Any, b: Any) -> Any:
        if isinstance(b, (float, Ratio)):
            return a / b if isinstance(b, float) and b else None
        truncates_down = b != 0 and dims.proves_at_least(a, 0) and dims.proves_at_least(b, 0)
        return a // b if truncates_down else None

    return each(apply, x, y)


def _integer_data(function: Callable[..., Any], dims: Solver, x: Elements, y: Elements) -> Any:
    return each(lambda a, b: None if isinstance(a, (float, Ratio)) else function(dims, a, b), x, y)


def _number_data(function: Callable[..., Any], dims: Solver, x: Elements, y: Elements) -> Any:
    return each(function, x, y)


for _table, _apply in ((_ON_INTEGERS, _integer_data), (_ON_NUMBERS, _number_data)):
    for _name, _function in _table.items():
        data_rule(f"pd_op.{_name}")(partial(_apply, _function))
