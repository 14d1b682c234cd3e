"""Keeps subnormal floats out of an evaluation, since XLA on a CPU takes them for 0.

Arithmetic flushes them, as it does there. Data that has them is left to XLA, because it depends on
the instruction whether such a number counts as 0 or passes through.
"""

from __future__ import annotations

from typing import Any

import ml_dtypes
import numpy as np

from pirjax.runtime.numpy_eval.rules import Array, Unsupported

SMALLEST_NORMAL: dict[Any, Any] = {
    np.dtype(dtype): ml_dtypes.finfo(dtype).smallest_normal
    for dtype in (ml_dtypes.bfloat16, np.float32, np.float64)
}
"""float16 is absent, because XLA computes it in float32, where all its numbers are normal."""


def flushed(x: Array) -> Array:
    """`x` with a zero of the same sign in place of each subnormal."""
    is_tiny = np.abs(x) < SMALLEST_NORMAL[x.dtype]
    return np.asarray(x * ~is_tiny) if np.count_nonzero(is_tiny) else x


def require_normal(x: Array) -> Array:
    """Return `x`, unless it has a subnormal."""
    if x.dtype in SMALLEST_NORMAL:
        is_tiny = np.abs(x) < SMALLEST_NORMAL[x.dtype]
        if (count := np.count_nonzero(is_tiny)) and count != np.count_nonzero(x == 0):
            raise Unsupported("the data has subnormal numbers")
    return x
