"""Reductions along axes, running ones, and those over windows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from pirjax.compiler.ops.families.numerics import highest, lowest
from pirjax.runtime.numpy_eval.arithmetic import maximum, minimum
from pirjax.runtime.numpy_eval.layout import Ints
from pirjax.runtime.numpy_eval.rules import (
    BOOL,
    NUMBERS,
    ORDERED,
    Array,
    Unsupported,
    per_element,
    primitive,
    size_of,
)
from pirjax.runtime.numpy_eval.windows import windows_of

_COST = per_element(4, 3000)


def _accumulator(x: Array) -> Any:
    """NumPy adds along most axes one element after another, which loses digits in float32."""
    return np.float64 if x.dtype.kind == "f" else x.dtype


def _lowest(x: Array) -> Any:
    return lowest(x.dtype)


def _highest(x: Array) -> Any:
    return True if x.dtype == bool else highest(x.dtype)


@primitive("reduce_sum", NUMBERS, rounds=True, cost=_COST)
def reduce_sum(x: Array, *, axes: Ints) -> Any:
    return np.add.reduce(x, tuple(axes), _accumulator(x)) if axes else x


@primitive("reduce_prod", NUMBERS, rounds=True, cost=_COST)
def reduce_prod(x: Array, *, axes: Ints) -> Any:
    return x.prod(tuple(axes), x.dtype)


@primitive("reduce_max", ORDERED, cost=_COST)
def reduce_max(x: Array, *, axes: Ints) -> Any:
    largest = (
        np.maximum.reduce(x, tuple(axes)) if x.size else x.max(tuple(axes), initial=_lowest(x))
    )
    if x.dtype.kind != "f" or np.count_nonzero(largest) == largest.size:
        return largest
    is_negative = np.signbit(x).all(tuple(axes))
    return np.where(largest == 0, np.where(is_negative, -0.0, 0.0), largest)


@primitive("reduce_min", ORDERED, cost=_COST)
def reduce_min(x: Array, *, axes: Ints) -> Any:
    if x.dtype.kind == "f":
        return -reduce_max(-x, axes=axes)
    return x.min(tuple(axes), initial=_highest(x))


@primitive("reduce_and", BOOL, cost=_COST)
def reduce_and(x: Array, *, axes: Ints) -> Any:
    return np.logical_and.reduce(x, tuple(axes))


@primitive("reduce_or", BOOL, cost=_COST)
def reduce_or(x: Array, *, axes: Ints) -> Any:
    return np.logical_or.reduce(x, tuple(axes))


# In both libraries, the first NaN wins, and otherwise the first of equal numbers.
@primitive("argmax", ORDERED, cost=_COST)
def argmax(x: Array, *, axes: Ints, index_dtype: Any) -> Any:
    return x.argmax(axes[0])


@primitive("argmin", ORDERED, cost=_COST)
def argmin(x: Array, *, axes: Ints, index_dtype: Any) -> Any:
    return x.argmin(axes[0])


def _running(name: str, accumulate: Callable[[Array, int], Any]) -> None:
    @primitive(name, NUMBERS, rounds=True, cost=per_element(4, 6000))
    def running(x: Array, *, axis: int, reverse: bool) -> Any:
        return np.flip(accumulate(np.flip(x, axis), axis), axis) if reverse else accumulate(x, axis)


def _running_max(x: Array, axis: int) -> Any:
    largest = np.maximum.accumulate(x, axis)
    if x.dtype.kind != "f":
        return largest
    is_negative = np.logical_and.accumulate(np.signbit(x), axis)
    return np.where(largest == 0, np.where(is_negative, -0.0, 0.0), largest)


def _running_min(x: Array, axis: int) -> Any:
    return -_running_max(-x, axis) if x.dtype.kind == "f" else np.minimum.accumulate(x, axis)


_running("cumsum", lambda x, axis: x.cumsum(axis, _accumulator(x)) + 0)  # A sum starts from +0.
_running("cumprod", lambda x, axis: x.cumprod(axis, x.dtype))
_running("cummax", _running_max)
_running("cummin", _running_min)


def _pooling_cost(eqn: Any) -> float:
    taps: int = math.prod(eqn.params["window_dimensions"])
    return 20_000 + size_of(eqn.invars[0]) + taps * (4000 + 2 * size_of(eqn.outvars[0]))


def _pooling(name: str, combine: Callable[..., Any], identity: Callable[[Array], Any]) -> None:
    @primitive(name, NUMBERS, rounds=True, cost=_pooling_cost)
    def pool(
        x: Array,
        *,
        window_dimensions: Ints,
        window_strides: Ints,
        padding: Sequence[Ints],
        base_dilation: Ints,
        window_dilation: Ints,
    ) -> Any:
        if 0 in window_dimensions:
            raise Unsupported("the window is empty")
        start, sizes = np.asarray(identity(x), x.dtype), window_dimensions
        view = windows_of(x, start, sizes, window_strides, padding, base_dilation, window_dilation)
        return reduce(combine, (view[(..., *tap)] for tap in np.ndindex(*sizes)), start)


_pooling("reduce_window_sum", np.add, lambda x: 0)
_pooling("reduce_window_max", maximum, _lowest)
_pooling("reduce_window_min", minimum, _highest)
