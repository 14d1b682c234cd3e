"""Keeps subnormal floats out of an evaluation, since XLA on a CPU takes them for 0.

Arithmetic flushes them, as it does there. Data that has them is left to XLA, because it depends on
the instruction whether such a number counts as 0 or passes through.
"""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np

from pirjax.runtime.numpy_eval.rules import Array, Unsupported, error_context

SMALLEST_NORMAL: dict[Any, Any] = {
    np.dtype(dtype): ml_dtypes.finfo(dtype).smallest_normal
    for dtype in (ml_dtypes.bfloat16, np.float32, np.float64)
}
"""float16 is absent, because XLA computes it in float32, where all its numbers are normal."""
_BELOW_ONE: dict[Any, Array] = {
    np.dtype(dtype): np.array(np.nextafter(dtype(1), dtype(0)))
    for dtype in (np.float32, np.float64)
}
_TRAPPING = error_context(under="raise")
_BLOCK = 2**16
"""A larger array is examined in parts, whose products stay in the cache."""


def flushed(x: Array) -> Array:
    """`x` with a zero of the same sign in place of each subnormal."""
    if _is_surely_normal(x):
        return x
    is_tiny = np.abs(x) < SMALLEST_NORMAL[x.dtype]
    return np.asarray(x * ~is_tiny) if np.count_nonzero(is_tiny) else x


def require_normal(x: Array) -> Array:
    """Return `x`, unless it has a subnormal."""
    if x.dtype in SMALLEST_NORMAL and not _is_surely_normal(x):
        with np.errstate(all="ignore"):
            is_tiny = np.abs(x) < SMALLEST_NORMAL[x.dtype]
            if (count := np.count_nonzero(is_tiny)) and count != np.count_nonzero(x == 0):
                raise Unsupported("the data has subnormal numbers")
    return x


def _is_surely_normal(x: Array) -> bool:
    """It takes one pass: a subnormal times the float below 1 is inexact, and so underflows."""
    if (factor := _BELOW_ONE.get(x.dtype)) is None:
        return False
    try:
        if x.size <= _BLOCK:
            _TRAPPING.copy().run(np.multiply, x, factor)
        else:
            flat, run = x.ravel("K"), _TRAPPING.copy().run
            for start in range(0, x.size, _BLOCK):
                run(np.multiply, flat[start : start + _BLOCK], factor)
    except FloatingPointError:
        return False
    return True
