"""Random flips, crops and erasures."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pirjax import tensor
from pirjax.errors import ArgumentError
from pirjax.frontend import args_from
from pirjax.vision.transforms.base import (
    BaseTransform,
    Keys,
    RandomTransform,
    as_fraction,
    as_range,
)
from pirjax.vision.transforms.geometry import crop, erase, hflip, pad, resize, vflip
from pirjax.vision.transforms.images import Fill, Image, Size, as_pair, height_and_width, is_tensor

_ATTEMPTS = 10


@args_from(BaseTransform)
class RandomHorizontalFlip(RandomTransform):
    """Swaps left and right at random.

    Args:
        prob: The probability that an image is changed.
    """

    def __init__(self, prob: float = 0.5, keys: Keys = None) -> None:
        super().__init__(keys)
        self.prob = as_fraction(prob, "prob")

    def _apply_image(self, img: Image) -> Image:
        return hflip(img) if random.random() < self.prob else img


@args_from(RandomHorizontalFlip)
class RandomVerticalFlip(RandomTransform):
    """Swaps top and bottom at random."""

    def __init__(self, prob: float = 0.5, keys: Keys = None) -> None:
        super().__init__(keys)
        self.prob = as_fraction(prob, "prob")

    def _apply_image(self, img: Image) -> Image:
        return vflip(img) if random.random() < self.prob else img


@args_from(pad, BaseTransform)
class RandomCrop(RandomTransform):
    """Pads an image, and cuts out a rectangle at a random place.

    Args:
        size: The result's height and width, or one int for both.
        pad_if_needed: Where the image is too small, add what it lacks on both sides.
    """

    def __init__(
        self,
        size: Size,
        padding: Size | None = None,
        pad_if_needed: bool = False,
        fill: Fill = 0,
        padding_mode: str = "constant",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.size, self.padding, self.pad_if_needed = as_pair(size), padding, pad_if_needed
        self.fill, self.padding_mode = fill, padding_mode

    def _get_param(self, img: Image, output_size: Sequence[int]) -> tuple[int, int, int, int]:
        """The top, left, height and width of a crop."""
        (height, width), (rows, columns) = height_and_width(img), output_size
        if rows > height or columns > width:
            raise ArgumentError(
                f"a crop of {rows}×{columns} does not fit in an image of {height}×{width}",
                hint="pass pad_if_needed=True",
            )
        if (rows, columns) == (height, width):
            return 0, 0, rows, columns
        return random.randint(0, height - rows), random.randint(0, width - columns), rows, columns

    def _apply_image(self, img: Image) -> Image:
        if self.padding is not None:
            img = pad(img, self.padding, self.fill, self.padding_mode)
        if self.pad_if_needed:
            rows, columns = np.subtract(self.size, height_and_width(img)).clip(0)
            if rows or columns:
                img = pad(img, (columns, rows), self.fill, self.padding_mode)
        return crop(img, *self._get_param(img, self.size))


def _rectangles(
    area: int, scale: Sequence[float], ratio: Sequence[float]
) -> Iterator[tuple[int, int]]:
    """Pairs of sides. Their product over `area` is uniform, and their quotient log-uniform."""
    for _ in range(_ATTEMPTS):
        part = np.random.uniform(scale[0], scale[1]) * area
        quotient = math.exp(np.random.uniform(math.log(ratio[0]), math.log(ratio[1])))
        yield round(math.sqrt(part * quotient)), round(math.sqrt(part / quotient))


@args_from(resize, BaseTransform)
class RandomResizedCrop(RandomTransform):
    """Cuts out a rectangle of random size and shape, and resizes it.

    If ten draws do not fit, it takes the largest middle part that `ratio` allows.

    Args:
        size: The result's height and width, or one int for both.
        scale: The bounds of the rectangle's area over the image's.
        ratio: The bounds of its width over its height.
    """

    def __init__(
        self,
        size: Size,
        scale: Sequence[float] = (0.08, 1.0),
        ratio: Sequence[float] = (3 / 4, 4 / 3),
        interpolation: str = "bilinear",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.size, self.interpolation = as_pair(size), interpolation
        self.scale = as_range(scale, "scale", 0, math.inf)
        self.ratio = as_range(ratio, "ratio", 0, math.inf)

    def _dynamic_get_param(self, image: Image) -> tuple[int, int, int, int]:
        """The top, left, height and width of a crop."""
        height, width = height_and_width(image)
        for columns, rows in _rectangles(height * width, self.scale, self.ratio):
            if 0 < rows <= height and 0 < columns <= width:
                top, left = random.randint(0, height - rows), random.randint(0, width - columns)
                return top, left, rows, columns
        rows = min(height, round(width / self.ratio[0]))
        columns = min(width, round(height * self.ratio[1]))
        return (height - rows) // 2, (width - columns) // 2, rows, columns

    def _apply_image(self, img: Image) -> Image:
        return resize(crop(img, *self._dynamic_get_param(img)), self.size, self.interpolation)


@args_from(RandomHorizontalFlip, erase)
class RandomErasing(RandomTransform):
    """Overwrites a random rectangle of an image, unless ten draws do not fit.

    Args:
        scale: The bounds of the rectangle's area over the image's.
        ratio: The bounds of its height over its width.
        value: One number, one for each of three channels, or "random" for normal noise.
    """

    def __init__(
        self,
        prob: float = 0.5,
        scale: Sequence[float] = (0.02, 0.33),
        ratio: Sequence[float] = (0.3, 3.3),
        value: Fill = 0,
        inplace: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        if value != "random" if isinstance(value, str) else np.size(value) not in (1, 3):
            raise ArgumentError(f'value must be 1 or 3 numbers, or "random", not {value!r}')
        self.prob, self.value, self.inplace = as_fraction(prob, "prob"), value, inplace
        self.scale = as_range(scale, "scale", 0, 1)
        self.ratio = as_range(ratio, "ratio", 0, math.inf)

    def _patch(self, img: Image, rows: int, columns: int) -> Any:
        if self.value != "random":
            values = np.ravel(self.value)
            return tensor.to_tensor(values[:, None, None], img.dtype) if is_tensor(img) else values
        if is_tensor(img):
            return tensor.randn([img.shape[-3], rows, columns]).astype(img.dtype)
        return np.random.normal(size=[rows, columns, *np.shape(img)[2:]]) * 255

    def _apply_image(self, img: Image) -> Image:
        if random.random() >= self.prob:
            return img
        height, width = height_and_width(img)
        for rows, columns in _rectangles(height * width, self.scale, self.ratio):
            if rows < height and columns < width:
                patch = self._patch(img, rows, columns)
                top = np.random.randint(height - rows + 1)
                left = np.random.randint(width - columns + 1)
                return erase(img, top, left, rows, columns, patch, self.inplace)
        return img
