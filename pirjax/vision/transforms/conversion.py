"""From pixels to a model's input."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pirjax import tensor
from pirjax.compiler.dtypes import float32
from pirjax.errors import ArgumentError
from pirjax.frontend import EAGER, Tensor, args_from, current_mode
from pirjax.runtime.devices import has_choice
from pirjax.vision.transforms.images import IMAGE_ARGS, Image, is_pillow, is_tensor, require_image


def _has_channels_first(data_format: str) -> bool:
    if data_format.upper() not in ("CHW", "HWC"):
        raise ArgumentError(f'data_format must be "CHW" or "HWC", not {data_format!r}')
    return data_format.upper() == "CHW"


def _pixels(image: Image) -> np.ndarray:
    if image.mode == "1":
        return np.asarray(image.convert("L"))
    return np.asarray(image, np.int32 if image.mode.startswith("I") else None)


def _is_plain_data(img: Tensor) -> bool:
    """Whether a tensor is float32 on the host, and no program or gradient needs its ops."""
    is_on_host = current_mode() is EAGER and not has_choice()
    return is_on_host and img.stop_gradient and img.dtype is float32


def to_tensor(pic: Image, data_format: str = "CHW") -> Tensor:
    """Make a tensor of an image. Pixels of type uint8 become float32 from 0 to 1.

    Args:
        pic: A Pillow image, or an array [height, width, channels] or [height, width]. A tensor
            [channels, height, width] keeps its values.
        data_format: The order of the result's axes, "CHW" or "HWC".
    """
    require_image(pic)
    channels_first = _has_channels_first(data_format)
    if isinstance(pic, Tensor):
        return pic if channels_first else pic.transpose([1, 2, 0])
    pixels = np.atleast_3d(_pixels(pic) if is_pillow(pic) else pic)
    pixels = np.ascontiguousarray(pixels.transpose(2, 0, 1) if channels_first else pixels)
    return tensor.to_tensor(pixels / np.float32(255) if pixels.dtype == np.uint8 else pixels)


@args_from(IMAGE_ARGS)
def normalize(
    img: Image,
    mean: float | Sequence[float],
    std: float | Sequence[float],
    data_format: str = "CHW",
    to_rgb: bool = False,
) -> Image:
    """`(img - mean) / std`. A tensor gives a tensor, and the other images give an array.

    Args:
        img: An array or a tensor in `data_format`, or a Pillow image, which is "HWC".
        mean: A number for each channel.
        std: A divisor for each channel.
        data_format: The order of the image's axes, "CHW" or "HWC".
        to_rgb: First reverse the last axis, which turns "HWC" from BGR to RGB. As in Paddle, a
            tensor is not reversed.
    """
    shape = [-1, 1, 1] if _has_channels_first(data_format) else [1, 1, -1]
    means, stds = (np.array(each, np.float32).reshape(shape) for each in (mean, std))
    if is_tensor(img):
        require_image(img)
        if _is_plain_data(img):  # On a small image, this is several times faster than two ops.
            return tensor.to_tensor((img.numpy() - means) / stds)
        return (img - tensor.to_tensor(means)) / tensor.to_tensor(stds)
    pixels = np.asarray(img, np.float32 if is_pillow(img) else None)
    return ((pixels[..., ::-1] if to_rgb else pixels) - means) / stds
