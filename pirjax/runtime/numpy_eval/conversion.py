"""Conversions between element types."""

from __future__ import annotations

from typing import Any

import numpy as np

from pirjax.runtime.numpy_eval.rules import HALVES, NUMBERS, ORDERED, Array, Unsupported, primitive
from pirjax.runtime.numpy_eval.subnormals import flushed, require_normal


@primitive("convert_element_type", ORDERED | HALVES)
def convert(x: Array, *, new_dtype: np.dtype[Any], weak_type: bool) -> Array:
    if x.dtype == new_dtype:
        return x
    if _is_half(x.dtype):
        x = x.astype(np.float32)
    if _is_half(new_dtype) and x.dtype != np.float32:
        x = _exactly_as_float32(x)
    if x.dtype.kind == "f" and new_dtype.kind in "iu":
        return _saturated(x, new_dtype)
    is_narrowing = x.dtype == np.float64 and new_dtype == np.float32
    return flushed(x.astype(new_dtype)) if is_narrowing else x.astype(new_dtype)


def _is_half(dtype: np.dtype[Any]) -> bool:
    return dtype.itemsize == 2 and dtype.kind not in "iu"


def _exactly_as_float32(x: Array) -> Array:
    """It depends on the processor whether XLA rounds once or twice on the way to 16 bits."""
    single = flushed(x.astype(np.float32))
    if np.count_nonzero((single.astype(x.dtype) != x) & (x == x)):
        raise Unsupported("the conversion may round twice")
    return single


def _saturated(x: Array, dtype: np.dtype[Any]) -> Array:
    """A float that does not fit becomes the nearest integer that does, and NaN becomes 0."""
    limits = np.iinfo(dtype)
    is_low, is_high = x <= float(limits.min), x >= float(limits.max + 1)
    whole = np.where(is_low | is_high | np.isnan(x), 0, x).astype(dtype)
    whole[is_low], whole[is_high] = limits.min, limits.max
    return whole


@primitive("bitcast_convert_type", NUMBERS | HALVES)
def bitcast(x: Array, *, new_dtype: np.dtype[Any]) -> Array:
    if x.itemsize != new_dtype.itemsize:
        raise Unsupported("the types differ in width")
    return require_normal(x.view(new_dtype))
