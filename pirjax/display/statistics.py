"""A tensor in a few numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]

BINS = 24
_CHUNK = 2**16
"""Elements are converted this many at a time, so no copy of a whole tensor is made."""


class Extent(NamedTuple):
    """The fields of `Statistics` that are quick to find."""

    least: float | None
    mean: float | None
    greatest: float | None
    nans: int
    infinities: int


class Statistics(NamedTuple):
    """A summary of a tensor's elements. A complex number counts by its magnitude.

    Args:
        least: The smallest finite element, or None if there is none.
        mean: The mean of the finite elements, or None.
        greatest: The largest finite element, or None.
        nans: How many elements are NaN.
        infinities: How many are infinite.
        zeros: How many are 0.
        histogram: The counts of finite elements in 24 equal bins from `least` to `greatest`. If
            those are equal, all are in the first bin.
    """

    least: float | None
    mean: float | None
    greatest: float | None
    nans: int
    infinities: int
    zeros: int
    histogram: tuple[int, ...]


def statistics(array: Any) -> Statistics:
    """The range, mean and histogram of a tensor or an array of any element type."""
    array = np.asarray(array)
    found, counts, zeros = extent(array), np.zeros(BINS + 1, np.int64), 0
    if found.least is not None and found.greatest is not None:
        for chunk in _chunks(array):
            finite = chunk[np.isfinite(chunk)] if found.nans or found.infinities else chunk
            bins = shares_of(finite, found.least, found.greatest)
            bins *= BINS
            counts += np.bincount(bins.astype(np.intp), minlength=BINS + 1)
            zeros += int(np.count_nonzero(finite == 0))
    counts[-2] += counts[-1]  # The last bin includes its upper edge.
    return Statistics(*found, zeros, tuple(counts[:-1].tolist()))


def extent(array: Array) -> Extent:
    least, greatest, total = math.inf, -math.inf, 0.0
    count = nans = 0
    for chunk in _chunks(array):
        finite, low, high = chunk, float(chunk.min()), float(chunk.max())
        if not (math.isfinite(low) and math.isfinite(high)):
            nans += int(np.count_nonzero(np.isnan(chunk)))
            finite = chunk[np.isfinite(chunk)]
            low, high = float(finite.min(initial=math.inf)), float(finite.max(initial=-math.inf))
        least, greatest, count = min(least, low), max(greatest, high), count + finite.size
        if max(-low, high) * array.size < 1e308:
            total += float(finite.sum(dtype=np.float64)) / array.size
        else:
            total += float((finite / array.size).sum())
    if not count:
        return Extent(None, None, None, nans, array.size - nans)
    mean = min(max(total * (array.size / count), least), greatest)
    return Extent(least, mean, greatest, nans, array.size - count - nans)


def has_nan(array: Array) -> bool:
    return array.dtype.kind not in "biu" and bool(np.isnan(array).any())


def _chunks(array: Array) -> Iterator[Array]:
    flat = array.ravel("K")
    return (as_real(flat[start : start + _CHUNK]) for start in range(0, flat.size, _CHUNK))


def as_real(array: Array) -> Array:
    """As floats of 32 or 64 bits."""
    if array.dtype.kind == "c":
        with np.errstate(over="ignore"):
            return np.where(np.isnan(array), np.nan, np.abs(array.astype(np.complex128)))
    is_narrow = array.dtype.itemsize < 4 or array.dtype == np.float32
    return array.astype(np.float32 if is_narrow else np.float64, copy=False)


def shares_of(finite: Array, least: float, greatest: float) -> Array:
    """Where each element lies from `least`, at 0, to `greatest`, at 1."""
    if math.isinf(greatest - least):
        finite, least, greatest = finite / 2, least / 2, greatest / 2
    shares: Array = np.subtract(finite, least, dtype=np.float64)
    shares /= (greatest - least) or 1
    return shares
