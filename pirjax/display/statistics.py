"""A tensor in a few numbers, and as a small picture."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image

Array: TypeAlias = np.ndarray[Any, Any]

BINS = 24
_CHUNK = 2**16
"""Elements are converted this many at a time, so no copy of a whole tensor is made."""

_CHANNELS_SHOWN = 6
_TILE, _PHOTOGRAPH = 44, 96
"""The sides in pixels of a square feature map and of a square RGB image."""
_WIDEST = 200
_GAP = 2
_MOST_BYTES = 3000
_RED = 255, 0, 0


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
            bins = _shares(finite, found.least, found.greatest)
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
    return (_real(flat[start : start + _CHUNK]) for start in range(0, flat.size, _CHUNK))


def _real(array: Array) -> Array:
    """As floats of 32 or 64 bits."""
    if array.dtype.kind == "c":
        with np.errstate(over="ignore"):
            return np.where(np.isnan(array), np.nan, np.abs(array.astype(np.complex128)))
    is_narrow = array.dtype.itemsize < 4 or array.dtype == np.float32
    return array.astype(np.float32 if is_narrow else np.float64, copy=False)


def _shares(finite: Array, least: float, greatest: float) -> Array:
    """Where each element lies from `least`, at 0, to `greatest`, at 1."""
    if math.isinf(greatest - least):
        finite, least, greatest = finite / 2, least / 2, greatest / 2
    shares: Array = np.subtract(finite, least, dtype=np.float64)
    shares /= (greatest - least) or 1
    return shares


def feature_maps(array: Any, channels_last: bool = False) -> bytes | None:
    """A WebP picture, of at most 3 kB, of the first image in a batch.

    Three channels are shown as RGB. Otherwise the first six lie side by side, each from black at
    its least to white at its greatest. NaN and infinity are red.

    Args:
        array: A tensor or an array. Unless it has 4 axes and its maps are at least 2 by 2, there
            is no picture, and the result is None.
        channels_last: Whether it is [batch, height, width, channels].
    """
    array = np.asarray(array)
    if array.ndim != 4 or not array.size:
        return None
    maps = _real((np.moveaxis(array[0], -1, 0) if channels_last else array[0])[:_CHANNELS_SHOWN])
    channels, height, width = maps.shape
    if min(height, width) < 2:
        return None
    size = _fitted(height, width, _PHOTOGRAPH if channels in (1, 3) else _TILE)
    planes, marks = zip(*(_plane(each, size) for each in maps))
    if channels == 3:
        tiles, marks = [np.dstack(planes)], (np.any(marks, axis=0),)
    else:
        tiles = [np.dstack([plane] * 3) for plane in planes]
    # Lossy coding would blur a mark away, and the edges of a small map's large pixels.
    is_sharp = any(mark.any() for mark in marks) or 2 * width <= size[0]
    for picture in _encodings(tiles, marks, is_sharp):
        if len(picture) <= _MOST_BYTES:
            break
    return picture


def _fitted(height: int, width: int, side: int) -> tuple[int, int]:
    """The width and height of a tile with the area of a square of that side."""
    zoom = min(side / math.sqrt(height * width), _WIDEST / max(height, width))
    zoom = math.floor(zoom) if zoom > 1 else zoom
    return max(round(width * zoom), 1), max(round(height * zoom), 1)


def _plane(plane: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """A map's shades at that size, and the pixels that cover an element which is not finite."""
    is_finite, (least, _, greatest, *_) = np.isfinite(plane), extent(plane)
    shares = _shares(np.where(is_finite, plane, least or 0), least or 0, greatest or 0)
    shades, marks = (
        np.asarray(Image.fromarray(x.astype(np.float32)).resize(size, Image.Resampling.BOX))
        for x in (shares * 255, ~is_finite)
    )
    return shades.round().astype(np.uint8), marks > 0


def _encodings(tiles: list[Array], marks: tuple[Array, ...], is_sharp: bool) -> Iterator[bytes]:
    """Ever smaller files."""
    if not is_sharp:
        yield from (_webp(_sheet(tiles, marks), quality=quality) for quality in (60, 30, 10))
    for step, block in (5, 1), (17, 1), (17, 2), (51, 2), (51, 4), (85, 8):
        coarse = [_coarsened(tile, step, block) for tile in tiles]
        yield _webp(_sheet(coarse, marks), lossless=True, quality=20)


def _coarsened(tile: Array, step: int, block: int) -> Array:
    """With shades `step` apart, and one for each square of `block` pixels a side."""
    rows, columns = (np.arange(side) // block * block for side in tile.shape[:2])
    shades: Array = ((tile[np.ix_(rows, columns)] / step).round() * step).astype(np.uint8)
    return shades


def _sheet(tiles: list[Array], marks: tuple[Array, ...]) -> Array:
    """The tiles in rows, with transparent gaps."""
    height, width = (side + _GAP for side in tiles[0].shape[:2])
    rows = math.ceil(len(tiles) / max(_WIDEST // width, 1))
    columns = math.ceil(len(tiles) / rows)
    sheet = np.zeros((rows * height - _GAP, columns * width - _GAP, 4), np.uint8)
    for number, (tile, marked) in enumerate(zip(tiles, marks)):
        row, column = divmod(number, columns)
        cell = sheet[row * height :, column * width :][: height - _GAP, : width - _GAP]
        cell[..., :3], cell[..., 3] = np.where(marked[..., None], _RED, tile), 255
    return sheet


def _webp(pixels: Array, **options: Any) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "WEBP", method=2, **options)
    return stream.getvalue()
