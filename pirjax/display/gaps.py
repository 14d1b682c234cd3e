"""How far apart two tensors are."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from pirjax.display.layouts import TO_FIRST, TO_LAST
from pirjax.display.statistics import Array


def gap(reference: Array, other: Array) -> float:
    """The largest difference, as a share of the largest finite magnitude in `reference`.

    It is infinite if the shapes differ, or a NaN or an infinity has no equal in the other.
    """
    if reference.shape != other.shape:
        return math.inf
    x, y = _widened(reference, other)
    with np.errstate(all="ignore"):
        largest = float(np.abs(x - y).max(initial=0))
        if not math.isfinite(largest):
            differs = (x != y) & ~(np.isnan(x) & np.isnan(y))
            wide = np.promote_types(x.dtype, np.float64)
            largest = float(np.abs(x[differs].astype(wide) - y[differs]).max(initial=0))
    if not math.isfinite(largest):
        return math.inf
    return largest and largest / scale(x)


def scale(array: Array) -> float:
    """The largest finite magnitude, or 1 if that is 0."""
    magnitudes = np.abs(_widened(array, array)[0])
    largest = float(magnitudes.max(initial=0))
    if not math.isfinite(largest):
        largest = float(magnitudes.max(where=np.isfinite(magnitudes), initial=0))
    return largest or 1.0


def layouts(array: Array, shape: tuple[int, ...]) -> Iterator[Array]:
    """The array as it is, and with its channels moved, wherever that gives it this shape."""
    moved = [array.transpose(TO_FIRST), array.transpose(TO_LAST)] if array.ndim == 4 else []
    return (view for view in (array, *moved) if view.shape == shape)


def _widened(*arrays: Array) -> list[Array]:
    """In the narrowest of NumPy's inexact types, of at least 32 bits, that holds them all."""
    types = (np.float32 if array.dtype.itemsize < 4 else array.dtype for array in arrays)
    common = np.result_type(np.float32, *types)
    return [array.astype(common, copy=False) for array in arrays]
