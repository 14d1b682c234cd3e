"""Elementwise arithmetic, comparisons and bit operations."""

from __future__ import annotations

from typing import Any

import numpy as np
from jax import lax

from pirjax.runtime.numpy_eval.rules import (
    ANY,
    BOOL,
    FLOATS,
    INTEGERS,
    NUMBERS,
    ORDERED,
    Array,
    per_element,
    primitive,
)
from pirjax.runtime.numpy_eval.subnormals import flushed, require_normal

primitive("add", NUMBERS, rounds=True)(np.add)
primitive("add_any", NUMBERS, rounds=True)(np.add)
primitive("sub", NUMBERS, rounds=True)(np.subtract)
primitive("mul", NUMBERS, rounds=True)(np.multiply)
primitive("square", NUMBERS, rounds=True)(np.square)
primitive("neg", NUMBERS)(np.negative)
primitive("abs", NUMBERS)(np.abs)
primitive("floor", FLOATS)(np.floor)
primitive("ceil", FLOATS)(np.ceil)
primitive("is_finite", FLOATS | BOOL)(np.isfinite)

primitive("eq", ORDERED)(np.equal)
primitive("ne", ORDERED)(np.not_equal)
primitive("lt", ORDERED)(np.less)
primitive("le", ORDERED)(np.less_equal)
primitive("gt", ORDERED)(np.greater)
primitive("ge", ORDERED)(np.greater_equal)

primitive("and", BOOL | INTEGERS)(np.bitwise_and)
primitive("or", BOOL | INTEGERS)(np.bitwise_or)
primitive("xor", BOOL | INTEGERS)(np.bitwise_xor)
primitive("not", BOOL | INTEGERS)(np.invert)


@primitive("div", NUMBERS, rounds=True, cost=per_element(2))
def divide(x: Array, y: Array) -> Any:
    """Integers are rounded toward 0, and dividing one by 0 sets all bits."""
    if x.dtype.kind == "f":
        return x / y
    return np.where(y == 0, np.invert(np.zeros_like(x)), (x - np.fmod(x, y)) // y)


@primitive("rem", NUMBERS, rounds=True, cost=per_element(4))
def remainder(x: Array, y: Array) -> Any:
    """It has the sign of `x`. An integer's remainder by 0 is that integer."""
    return np.fmod(x, y) if x.dtype.kind == "f" else np.where(y == 0, x, np.fmod(x, y))


@primitive("integer_pow", NUMBERS, rounds=True, cost=per_element(2))
def integer_power(x: Array, *, y: int) -> Any:
    """By repeated squaring, which rounds and overflows where XLA does."""
    product = None
    for position, bit in enumerate(reversed(f"{abs(y):b}")):
        x = _product(x, x) if position else x
        if bit == "1":
            product = x if product is None else _product(product, x)
    if product is None:
        return np.ones_like(x)
    return 1 / product if y < 0 else product


def _product(x: Array, y: Array) -> Array:
    return flushed(np.asarray(x * y)) if x.dtype.kind == "f" else x * y


@primitive("one_minus_square", NUMBERS, cost=per_element(3))
def one_minus_square(x: Array) -> Any:
    return (1 + x) * (1 - x)


@primitive("polynomial", FLOATS, rounds=True, cost=per_element(10, 20_000))
def polynomial(x: Array, *coefficients: Array) -> Any:
    """The lowest power comes first. Sums are in float64, since XLA fuses each with a product."""
    total, *others = [coefficient.astype(np.float64) for coefficient in reversed(coefficients)]
    for coefficient in others:
        total = total * x + coefficient
    return np.broadcast_arrays(total, x)[0]


@primitive("max", ORDERED, cost=per_element(2))
def maximum(x: Array, y: Array) -> Any:
    """NaN wins, and 0.0 is above -0.0. NumPy would give either zero."""
    if x.dtype.kind != "f":
        return np.maximum(x, y)
    larger, are_equal = np.maximum(x, y), x == y
    if not np.count_nonzero(are_equal):
        return larger
    return np.where(are_equal & np.signbit(x), y, np.where(are_equal, x, larger))


@primitive("min", ORDERED, cost=per_element(3))
def minimum(x: Array, y: Array) -> Any:
    return -maximum(-x, -y) if x.dtype.kind == "f" else np.minimum(x, y)


@primitive("clamp", NUMBERS, cost=per_element(5))
def clamp(low: Array, x: Array, high: Array) -> Any:
    return minimum(maximum(x, low), high)


@primitive("sign", NUMBERS)
def sign(x: Array) -> Any:
    """A zero keeps its own sign."""
    return np.where(x == 0, x, np.sign(x))


@primitive("round", FLOATS, cost=per_element(2))
def round_to_integer(x: Array, *, rounding_method: lax.RoundingMethod) -> Any:
    if rounding_method == lax.RoundingMethod.TO_NEAREST_EVEN:
        return np.rint(x)
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


@primitive("nextafter", FLOATS, cost=per_element(5))
def next_after(x: Array, y: Array) -> Any:
    return require_normal(np.nextafter(x, y))


@primitive("select_n", ANY, cost=per_element(4))
def select(which: Array, *cases: Array) -> Any:
    if not which.ndim:
        return cases[min(max(int(which), 0), len(cases) - 1)]
    if which.dtype == bool and len(cases) == 2:
        return np.where(which, cases[1], cases[0])
    chosen = cases[0]
    for number, case in enumerate(cases[1:], 1):
        chosen = np.where(which >= number, case, chosen)
    return chosen


# A negative distance counts as a huge one. NumPy, like XLA, then shifts out every bit.
@primitive("shift_left", INTEGERS)
def shift_left(x: Array, distance: Array) -> Any:
    return _as("u", x) << _as("u", distance)


@primitive("shift_right_logical", INTEGERS)
def shift_right_logical(x: Array, distance: Array) -> Any:
    return _as("u", x) >> _as("u", distance)


@primitive("shift_right_arithmetic", INTEGERS)
def shift_right_arithmetic(x: Array, distance: Array) -> Any:
    return _as("i", x) >> _as("i", np.minimum(_as("u", distance), 8 * x.itemsize - 1))


def _as(kind: str, x: Array) -> Array:
    return x.view(f"{kind}{x.itemsize}")
