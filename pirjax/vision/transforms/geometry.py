"""Resizing, cropping, padding, flipping and erasing."""

from __future__ import annotations

from numbers import Integral
from typing import Any

import numpy as np
from PIL import ImageOps

from pirjax.errors import ArgumentError, UsageError
from pirjax.frontend import args_from
from pirjax.nn import functional as F
from pirjax.vision.image import opencv
from pirjax.vision.transforms.images import (
    IMAGE_ARGS,
    Fill,
    Image,
    Size,
    as_pair,
    height_and_width,
    is_array,
    is_pillow,
    is_tensor,
    opencv_flag,
    pillow_filter,
    require_image,
    require_numbers,
    with_axes_of,
    with_palette_of,
)

_PADDING_MODES = "constant", "edge", "reflect", "symmetric"


@args_from(IMAGE_ARGS)
def resize(img: Image, size: Size, interpolation: str = "bilinear") -> Image:
    """Resize an image.

    Args:
        size: The new height and width, or one int for the shorter side, which keeps the ratio.
        interpolation: "nearest", "bilinear" or "bicubic". Pillow images also take "box", "hamming"
            and "lanczos", arrays "area" and "lanczos", and tensors "area".
    """
    height, width = height_and_width(img)
    new_height, new_width = as_pair(size)
    if isinstance(size, Integral):
        if min(height, width) == size:
            return img
        if width < height:
            new_height = new_width * height // width
        else:
            new_width = new_height * width // height
    if is_pillow(img):
        return img.resize((new_width, new_height), pillow_filter(interpolation))
    if is_array(img):
        flag = opencv_flag(interpolation)
        return with_axes_of(img, opencv().resize(img, (new_width, new_height), interpolation=flag))
    batch = img if img.ndim == 4 else img.unsqueeze(0)
    batch = F.interpolate(batch, [new_height, new_width], mode=interpolation.lower())
    return batch if img.ndim == 4 else batch.squeeze(0)


@args_from(IMAGE_ARGS)
def crop(img: Image, top: int, left: int, height: int, width: int) -> Image:
    """Cut a rectangle out of an image.

    Args:
        top: Its first row.
        left: Its first column.
        height: How many rows it has.
        width: How many columns it has.
    """
    require_image(img)
    if is_pillow(img):
        return img.crop((left, top, left + width, top + height))
    rows, columns = slice(top, top + height), slice(left, left + width)
    return img[..., rows, columns] if is_tensor(img) else img[rows, columns]


@args_from(IMAGE_ARGS)
def center_crop(img: Image, output_size: Size) -> Image:
    """Cut out the middle of an image.

    Args:
        output_size: The result's height and width, or one int for both.
    """
    size = as_pair(output_size, "output_size")
    top, left = (round((whole - part) / 2) for whole, part in zip(height_and_width(img), size))
    return crop(img, top, left, *size)


def hflip(img: Image) -> Image:
    """Swap left and right. As in Paddle, an array with one channel loses that axis."""
    require_image(img)
    if is_array(img):
        return (img[:, ::-1, 0] if img.shape[2:] == (1,) else img[:, ::-1]).copy()
    return ImageOps.mirror(img) if is_pillow(img) else img.flip([-1])


def vflip(img: Image) -> Image:
    """Swap top and bottom."""
    require_image(img)
    if is_array(img):
        return img[::-1].copy()
    return ImageOps.flip(img) if is_pillow(img) else img.flip([-2])


def margins(padding: Any, padding_mode: str) -> tuple[int, int, int, int]:
    """Check the arguments of `pad`, and return the left, top, right and bottom margins."""
    UsageError.unless(
        padding_mode in _PADDING_MODES,
        f"padding_mode must be one of {_PADDING_MODES}, not {padding_mode!r}",
    )
    given = [padding] * 2 if isinstance(padding, Integral) else padding
    require_numbers(given, "padding", 2, 4)
    left, top, right, bottom, *_ = [*given] * 2
    return left, top, right, bottom


@args_from(IMAGE_ARGS)
def pad(img: Image, padding: Size, fill: Fill = 0, padding_mode: str = "constant") -> Image:
    """Add margins to an image.

    Args:
        padding: The left, top, right and bottom margins. Two ints serve for opposite sides too,
            and one for all.
        fill: The margins' colour, with "constant". Give Pillow images and arrays a value for each
            channel, since one number may set only the first. Tensors take one number.
        padding_mode: "constant", "edge" to repeat the outer pixels, "reflect" to mirror about
            them, or "symmetric" to mirror them too. Tensors cannot take "symmetric".
    """
    require_image(img)
    left, top, right, bottom = margins(padding, padding_mode)
    colour: Any = tuple(fill) if isinstance(fill, list) else fill
    if is_tensor(img):
        UsageError.unless(padding_mode != "symmetric", 'a tensor cannot be padded as "symmetric"')
        mode = "replicate" if padding_mode == "edge" else padding_mode
        batch = img if img.ndim == 4 else img.unsqueeze(0)
        batch = F.pad(batch, [left, right, top, bottom], mode, float(colour))
        return batch if img.ndim == 4 else batch.squeeze(0)
    if padding_mode == "constant" and is_pillow(img):
        return ImageOps.expand(img, (left, top, right, bottom), colour)
    if padding_mode == "constant" and np.any(colour):
        cv2 = opencv()
        padded = cv2.copyMakeBorder(
            img, top, bottom, left, right, cv2.BORDER_CONSTANT, value=colour
        )
        return with_axes_of(img, padded)
    pixels = np.asarray(img)
    if min(left, top, right, bottom) < 0:
        raise ArgumentError(f"padding must not be negative, but is {padding}")
    if padding_mode == "constant":  # `np.pad` takes far longer on a small image.
        height, width, *channels = pixels.shape
        padded = np.zeros((top + height + bottom, left + width + right, *channels), pixels.dtype)
        padded[top : top + height, left : left + width] = pixels
        return padded
    widths = [(top, bottom), (left, right), (0, 0)][: pixels.ndim]
    padded = np.pad(pixels, widths, padding_mode)  # type: ignore[call-overload]
    return with_palette_of(img, padded) if is_pillow(img) else padded


@args_from(IMAGE_ARGS)
def erase(img: Image, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Image:
    """Overwrite a rectangle of an image.

    Args:
        i: Its first row.
        j: Its first column.
        h: How many rows it has.
        w: How many columns it has.
        v: The new values, which are broadcast to the rectangle.
        inplace: Write to an array or a tensor itself. A Pillow image is always copied.
    """
    require_image(img)
    if is_tensor(img):
        erased = img if inplace else img.clone()
        erased[..., i : i + h, j : j + w] = v
        return erased
    erased = img if inplace and is_array(img) else np.array(img)
    erased[i : i + h, j : j + w] = v
    return with_palette_of(img, erased) if is_pillow(img) else erased
