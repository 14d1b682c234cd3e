"""An image on its way through the steps, and the operations that the steps are made of."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from pirjax.errors import FormatError, ShapeError
from pirjax.frontend import Tensor
from pirjax.vision.transforms import functional as F

_MOST_PIXELS = 2**28
_WITHOUT_OPENCV = "nearest", "bilinear", "bicubic"
"""For these, the op `interpolate` follows OpenCV's rule, so the results differ only by rounding."""


@dataclass(frozen=True)
class Sample:
    pixels: Any
    """Always [height, width, channels]."""
    original: tuple[int, int]
    """The height and width in the file."""
    resized: tuple[int, int]
    """The height and width after the latest resizing, without any padding."""
    channels_first: bool = False
    """Whether the model gets [channels, height, width]."""

    @classmethod
    def of(cls, pixels: Any) -> Sample:
        return cls(pixels, pixels.shape[:2], pixels.shape[:2])

    @property
    def size(self) -> tuple[int, int]:
        height, width, _ = self.pixels.shape
        return height, width

    @property
    def scale(self) -> tuple[float, float]:
        return self.resized[0] / self.original[0], self.resized[1] / self.original[1]

    @property
    def array(self) -> Any:
        return self.pixels.transpose(2, 0, 1) if self.channels_first else self.pixels

    def with_pixels(self, pixels: Any) -> Sample:
        return replace(self, pixels=pixels)

    def resize(
        self, height: int, width: int, interpolation: str = "bilinear", *, pillow: bool = False
    ) -> Sample:
        """By OpenCV's rules, or by Pillow's, which smooth an image that shrinks."""
        size = checked_size(max(height, 1), max(width, 1))
        if size == self.size:
            pixels = self.pixels
        elif pillow:
            if self.pixels.dtype != np.uint8:
                raise FormatError("Pillow cannot resize an image that has been normalized")
            pixels = np.asarray(F.resize(Image.fromarray(self.pixels), size, interpolation))
        elif interpolation in _WITHOUT_OPENCV and not importlib.util.find_spec("cv2"):
            pixels = _interpolate(self.pixels, size, interpolation)
        else:
            pixels = F.resize(np.ascontiguousarray(self.pixels), size, interpolation)
        return replace(self, pixels=pixels, resized=size)

    def rescale(self, factor: float, interpolation: str = "bilinear", **options: bool) -> Sample:
        height, width = (round(side * factor) for side in self.size)
        return self.resize(height, width, interpolation, **options)

    def pad(
        self, height: int, width: int, fill: Sequence[float] = (0,), top: int = 0, left: int = 0
    ) -> Sample:
        """Lay the image on a canvas of this size, which has the image's element type."""
        rows, columns = self.size
        if rows > height or columns > width:
            raise ShapeError(f"an image of {rows}x{columns} cannot be padded to {height}x{width}")
        canvas = np.empty((*checked_size(height, width), self.pixels.shape[2]), self.pixels.dtype)
        canvas[:] = fill
        canvas[top : top + rows, left : left + columns] = self.pixels
        return self.with_pixels(canvas)

    def normalize(self, scale: float, mean: Sequence[float], std: Sequence[float]) -> Sample:
        scaled = self.pixels.astype(np.float32) * np.float32(scale)
        return self.with_pixels(F.normalize(scaled, mean, std, "HWC"))


def checked_size(height: int, width: int) -> tuple[int, int]:
    if height * width > _MOST_PIXELS:
        raise ShapeError(f"an image of {height}x{width} would be too large")
    return height, width


def _interpolate(pixels: Any, size: tuple[int, int], interpolation: str) -> Any:
    planes = Tensor(pixels.transpose(2, 0, 1).astype(np.float32))
    resized = F.resize(planes, size, interpolation).numpy().transpose(1, 2, 0)
    return resized.round().clip(0, 255).astype(np.uint8) if pixels.dtype == np.uint8 else resized
