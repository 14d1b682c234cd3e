"""Sorting, and comparing in the order that sorting uses."""

from __future__ import annotations

from typing import Any

import numpy as np

from pirjax.runtime.numpy_eval.rules import (
    ORDERED,
    Array,
    Unsupported,
    per_element,
    primitive,
)

_COST = per_element(40, 15_000)


@primitive("sort", ORDERED, cost=_COST)
def sort(*operands: Array, dimension: int, is_stable: bool, num_keys: int) -> list[Array]:
    """In both libraries, the two zeros are equal, and every NaN comes last."""
    if not is_stable and (len(operands) > num_keys or any(x.dtype.kind == "f" for x in operands)):
        raise Unsupported("the order of equal keys is XLA's own")
    order = np.lexsort(operands[:num_keys][::-1], dimension)
    return [np.take_along_axis(x, order, dimension) for x in operands]


@primitive("top_k", ORDERED, cost=_COST)
def top_k(x: Array, *, k: int, axis: int, is_stable: bool = True) -> tuple[Array, Array]:
    """Of equal elements, the first comes first."""
    if not is_stable:
        raise Unsupported("the order of equal elements is XLA's own")
    order = np.argsort(~_total_order(x), axis, stable=True).take(np.arange(k), axis)
    return np.take_along_axis(x, order, axis), order


@primitive("lt_to", ORDERED, cost=per_element(5, 15_000))
def less_in_total_order(x: Array, y: Array) -> Any:
    return _total_order(x) < _total_order(y)


@primitive("le_to", ORDERED, cost=per_element(5, 15_000))
def at_most_in_total_order(x: Array, y: Array) -> Any:
    return _total_order(x) <= _total_order(y)


@primitive("eq_to", ORDERED, cost=per_element(5, 15_000))
def equal_in_total_order(x: Array, y: Array) -> Any:
    return _total_order(x) == _total_order(y)


def _total_order(x: Array) -> Array:
    """Integers in IEEE 754's total order: -NaN, -inf, ..., -0.0, 0.0, ..., inf, NaN."""
    if x.dtype.kind != "f":
        return x
    bits = x.view(f"i{x.itemsize}")
    return np.where(bits < 0, bits ^ np.iinfo(bits.dtype).max, bits)
