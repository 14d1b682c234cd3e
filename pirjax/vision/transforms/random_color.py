"""Random changes of colour."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import ClassVar

from pirjax.frontend import args_from
from pirjax.vision.transforms import color
from pirjax.vision.transforms.base import BaseTransform, Compose, Keys, RandomTransform, as_range
from pirjax.vision.transforms.images import Image

Spread = float | Sequence[float]


@args_from(BaseTransform)
class _Jitter(RandomTransform):
    """Adjusts an image by a factor that is drawn uniformly.

    Args:
        value: The factor's lower and upper bound, or how far it may be from changing nothing.
    """

    _adjust: ClassVar[Callable[[Image, float], Image]]
    _neutral, _lowest, _highest = 1.0, 0.0, math.inf

    def __init__(self, value: Spread, keys: Keys = None) -> None:
        super().__init__(keys)
        if not isinstance(value, Sequence):
            value = [max(self._neutral - value, self._lowest), self._neutral + value]
        low, high = as_range(value, f"{type(self).__name__}'s range", self._lowest, self._highest)
        self.value = None if low == high == self._neutral else value

    def _apply_image(self, img: Image) -> Image:
        return img if self.value is None else type(self)._adjust(img, random.uniform(*self.value))


@args_from(_Jitter)
class BrightnessTransform(_Jitter):
    """`adjust_brightness` with a random factor."""

    _adjust = color.adjust_brightness


@args_from(_Jitter)
class ContrastTransform(_Jitter):
    """`adjust_contrast` with a random factor."""

    _adjust = color.adjust_contrast


@args_from(_Jitter)
class SaturationTransform(_Jitter):
    """`adjust_saturation` with a random factor."""

    _adjust = color.adjust_saturation


@args_from(_Jitter)
class HueTransform(_Jitter):
    """`adjust_hue` with a random fraction of a turn, within ±0.5."""

    _adjust = color.adjust_hue
    _neutral, _lowest, _highest = 0.0, -0.5, 0.5


@args_from(BaseTransform)
class ColorJitter(RandomTransform):
    """Changes the brightness, contrast, saturation and hue at random, in a random order.

    Args:
        brightness: The `value` of a `BrightnessTransform`.
        contrast: The `value` of a `ContrastTransform`.
        saturation: The `value` of a `SaturationTransform`.
        hue: The `value` of a `HueTransform`.
    """

    def __init__(
        self,
        brightness: Spread | None = 0,
        contrast: Spread | None = 0,
        saturation: Spread | None = 0,
        hue: Spread | None = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.brightness, self.contrast = brightness, contrast
        self.saturation, self.hue = saturation, hue

    def _apply_image(self, img: Image) -> Image:
        kinds = BrightnessTransform, ContrastTransform, SaturationTransform, HueTransform
        values = self.brightness, self.contrast, self.saturation, self.hue
        steps = [kind(value) for kind, value in zip(kinds, values) if value is not None]
        random.shuffle(steps)
        return Compose(steps)(img)
