"""Brightness, contrast, saturation and hue."""

from __future__ import annotations

import numpy as np
import PIL.Image
from PIL import ImageEnhance

from pirjax import tensor
from pirjax.errors import ArgumentError, DTypeError, UsageError
from pirjax.frontend import Tensor, args_from
from pirjax.vision.image import opencv
from pirjax.vision.transforms.images import IMAGE_ARGS, Image, is_array, is_pillow, require_image

_LUMA = 0.2989, 0.587, 0.114
_ARRAY_GRAY = 74
"""The level that Paddle takes for the mean of any array."""
_LEVELS = np.arange(256.0)


@args_from(IMAGE_ARGS)
def to_grayscale(img: Image, num_output_channels: int = 1) -> Image:
    """The luma of an RGB image.

    Args:
        num_output_channels: 1, or 3 equal ones.
    """
    require_image(img)
    if num_output_channels not in (1, 3):
        raise ArgumentError(f"num_output_channels must be 1 or 3, not {num_output_channels!r}")
    if is_pillow(img):
        return img.convert("L").convert("L" if num_output_channels == 1 else "RGB")
    if is_array(img):
        cv2 = opencv()
        return np.dstack([cv2.cvtColor(img, cv2.COLOR_RGB2GRAY)] * num_output_channels)
    gray = _luma(_as_float(img)).astype(img.dtype)
    return gray.expand([*img.shape[:-3], num_output_channels, *img.shape[-2:]])


@args_from(IMAGE_ARGS)
def adjust_brightness(img: Image, brightness_factor: float) -> Image:
    """Multiply an image's pixels. An array is first cast to uint8.

    Args:
        brightness_factor: 0 gives black, and 1 changes nothing.
    """
    require_image(img)
    if is_pillow(img):
        return ImageEnhance.Brightness(img).enhance(brightness_factor)
    if is_array(img):
        return _map_levels(img.astype(np.uint8), _LEVELS * brightness_factor)
    return _blend(tensor.zeros_like(_as_float(img)), img, brightness_factor)


@args_from(IMAGE_ARGS)
def adjust_contrast(img: Image, contrast_factor: float) -> Image:
    """Scale the pixels' distance from the mean luma, or from 74 in an array, which must be uint8.

    Args:
        contrast_factor: 0 gives a plain gray, and 1 changes nothing.
    """
    require_image(img)
    if is_pillow(img):
        return ImageEnhance.Contrast(img).enhance(contrast_factor)
    if is_array(img):
        return _map_levels(img, (_LEVELS - _ARRAY_GRAY) * contrast_factor + _ARRAY_GRAY)
    gray = _as_float(img) if _is_gray(img) else _luma(_as_float(img))
    return _blend(gray.mean([-3, -2, -1], keepdim=True), img, contrast_factor)


@args_from(IMAGE_ARGS)
def adjust_saturation(img: Image, saturation_factor: float) -> Image:
    """Scale each pixel's distance from its luma.

    Args:
        saturation_factor: 0 gives gray, and 1 changes nothing. As in Paddle, an array is BGR, and
            its factor is drawn from `np.random`, within this distance of 1.
    """
    require_image(img)
    if is_pillow(img):
        return ImageEnhance.Color(img).enhance(saturation_factor)
    if is_array(img):
        cv2, pixels = opencv(), img.astype(np.float32)
        factor = np.random.uniform(max(0, 1 - saturation_factor), 1 + saturation_factor)
        gray = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)[..., None]
        return (pixels * factor + gray * (1 - factor)).clip(0, 255).astype(img.dtype)
    return img if _is_gray(img) else _blend(_luma(_as_float(img)), img, saturation_factor)


@args_from(IMAGE_ARGS)
def adjust_hue(img: Image, hue_factor: float) -> Image:
    """Turn each pixel's hue around the colour wheel. An array is BGR.

    Args:
        hue_factor: The fraction of a whole turn, from -0.5 to 0.5.
    """
    require_image(img)
    UsageError.unless(abs(hue_factor) <= 0.5, f"hue_factor must be in ±0.5, not {hue_factor}")
    turn = np.uint8(int(hue_factor * 255) % 256)  # Sums of uint8 wrap around, as hues do.
    if is_pillow(img):
        if img.mode in ("1", "L", "I", "F"):
            return img
        hue, *others = img.convert("HSV").split()
        turned = PIL.Image.fromarray(np.asarray(hue) + turn)
        return PIL.Image.merge("HSV", [turned, *others]).convert(img.mode)
    if is_array(img):
        cv2 = opencv()
        hsv = cv2.cvtColor(img.astype(np.uint8), cv2.COLOR_BGR2HSV_FULL)
        hsv[..., 0] += turn
        return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR_FULL).astype(img.dtype)
    if _is_gray(img):
        return img
    if img.is_floating_point():
        return _turn_hue(img, hue_factor)
    return (_turn_hue(_as_float(img) / 255, hue_factor) * 255).astype(img.dtype)


def _map_levels(pixels: np.ndarray, table: np.ndarray) -> np.ndarray:
    if pixels.dtype != np.uint8:
        raise DTypeError(f"the array's pixels must be uint8, not {pixels.dtype}")
    return table.clip(0, 255).astype(np.uint8).take(pixels)


def _is_gray(img: Tensor) -> bool:
    channels = img.shape[-3]
    UsageError.unless(channels in (1, 3), f"the image must have 1 or 3 channels, not {channels}")
    return bool(channels == 1)


def _as_float(img: Tensor) -> Tensor:
    return img if img.is_floating_point() else img.astype("float32")


def _per_channel(values: tuple[float, ...], like: Tensor) -> Tensor:
    return tensor.to_tensor(np.reshape(values, (-1, 1, 1)), like.dtype)


def _luma(img: Tensor) -> Tensor:
    return (img * _per_channel(_LUMA, img)).sum(-3, keepdim=True)


def _blend(start: Tensor, img: Tensor, factor: float) -> Tensor:
    UsageError.unless(factor >= 0, f"the factor must not be negative, but is {factor}")
    white = 1 if img.is_floating_point() else 255
    return tensor.lerp(start, _as_float(img), float(factor)).clip(0, white).astype(img.dtype)


def _turn_hue(img: Tensor, turn: float) -> Tensor:
    """Through HSV and back, with hues in sixths of a turn."""
    red, green, blue = img.split(3, -3)
    value = img.max(-3, keepdim=True)
    chroma = value - img.min(-3, keepdim=True)
    divisor = tensor.where(chroma == 0, tensor.ones_like(chroma), chroma)
    hue = tensor.where(
        value == red,
        (green - blue) / divisor,
        tensor.where(value == green, (blue - red) / divisor + 2, (red - green) / divisor + 4),
    )
    phase = (hue + 6 * turn + _per_channel((5, 3, 1), img)) % 6
    dimming = tensor.minimum(phase, 4 - phase).clip(0, 1)
    turned: Tensor = tensor.where(dimming > 0, (value - chroma * dimming).clip(0, 1), value)
    return turned
