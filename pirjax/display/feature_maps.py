"""A batch of images as one small picture."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from pirjax.display.statistics import Array, as_real, extent, shares_of

_CHANNELS_SHOWN = 6
_TILE, _PHOTOGRAPH = 44, 96
"""The sides in pixels of a square feature map and of a square RGB image."""
_WIDEST = 200
_GAP = 2
_MOST_BYTES = 3000
_RED = 255, 0, 0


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
    maps = as_real((np.moveaxis(array[0], -1, 0) if channels_last else array[0])[:_CHANNELS_SHOWN])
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
    from PIL import Image  # `install_as_paddle` imports the views, and should not wait for it.

    is_finite, (least, _, greatest, *_) = np.isfinite(plane), extent(plane)
    shares = shares_of(np.where(is_finite, plane, least or 0), least or 0, greatest or 0)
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
    from PIL import Image

    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "WEBP", method=2, **options)
    return stream.getvalue()
