"""The transforms that draw nothing."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real

import numpy as np

from pirjax.frontend import args_from
from pirjax.vision.transforms.base import BaseTransform, Keys
from pirjax.vision.transforms.color import to_grayscale
from pirjax.vision.transforms.conversion import normalize, to_tensor
from pirjax.vision.transforms.geometry import center_crop, margins, pad, resize
from pirjax.vision.transforms.images import Fill, Image, Size, as_pair, is_tensor


@args_from(to_tensor, BaseTransform)
class ToTensor(BaseTransform):
    """Makes a tensor of an image. Pixels of type uint8 become float32 from 0 to 1."""

    def __init__(self, data_format: str = "CHW", keys: Keys = None) -> None:
        super().__init__(keys)
        self.data_format = data_format

    def _apply_image(self, img: Image) -> Image:
        return to_tensor(img, self.data_format)


@args_from(normalize, BaseTransform)
class Normalize(BaseTransform):
    """Computes `(img - mean) / std`. One number stands for three channels."""

    def __init__(
        self,
        mean: float | Sequence[float] = 0.0,
        std: float | Sequence[float] = 1.0,
        data_format: str = "CHW",
        to_rgb: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.mean, self.std = _per_channel(mean), _per_channel(std)
        self.data_format, self.to_rgb = data_format, to_rgb

    def _apply_image(self, img: Image) -> Image:
        return normalize(img, self.mean, self.std, self.data_format, self.to_rgb)


def _per_channel(value: float | Sequence[float]) -> float | Sequence[float]:
    return [float(value)] * 3 if isinstance(value, Real) else value


@args_from(BaseTransform)
class Transpose(BaseTransform):
    """Permutes an image's axes. A Pillow image becomes an array, and a gray one gets a channel.

    Args:
        order: The permutation. The default turns "HWC" into "CHW".
    """

    def __init__(self, order: Sequence[int] = (2, 0, 1), keys: Keys = None) -> None:
        super().__init__(keys)
        self.order = order

    def _apply_image(self, img: Image) -> Image:
        return (img if is_tensor(img) else np.atleast_3d(img)).transpose(self.order)


@args_from(resize, BaseTransform)
class Resize(BaseTransform):
    """Resizes an image."""

    def __init__(self, size: Size, interpolation: str = "bilinear", keys: Keys = None) -> None:
        super().__init__(keys)
        as_pair(size)
        self.size, self.interpolation = size, interpolation

    def _apply_image(self, img: Image) -> Image:
        return resize(img, self.size, self.interpolation)


@args_from(BaseTransform)
class CenterCrop(BaseTransform):
    """Cuts out the middle of an image.

    Args:
        size: The result's height and width, or one int for both.
    """

    def __init__(self, size: Size, keys: Keys = None) -> None:
        super().__init__(keys)
        self.size = as_pair(size)

    def _apply_image(self, img: Image) -> Image:
        return center_crop(img, self.size)


@args_from(pad, BaseTransform)
class Pad(BaseTransform):
    """Adds margins to an image."""

    def __init__(
        self, padding: Size, fill: Fill = 0, padding_mode: str = "constant", keys: Keys = None
    ) -> None:
        super().__init__(keys)
        margins(padding, padding_mode)
        self.padding, self.fill, self.padding_mode = padding, fill, padding_mode

    def _apply_image(self, img: Image) -> Image:
        return pad(img, self.padding, self.fill, self.padding_mode)


@args_from(to_grayscale, BaseTransform)
class Grayscale(BaseTransform):
    """Gives the luma of an RGB image."""

    def __init__(self, num_output_channels: int = 1, keys: Keys = None) -> None:
        super().__init__(keys)
        self.num_output_channels = num_output_channels

    def _apply_image(self, img: Image) -> Image:
        return to_grayscale(img, self.num_output_channels)
