"""The three kinds of image, and the arguments that several transforms share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
import PIL.Image
from PIL.Image import Resampling

from pirjax.errors import ArgumentError, DTypeError, UsageError
from pirjax.frontend import Tensor
from pirjax.vision.image import opencv

Image: TypeAlias = Any
"""A Pillow image, an array [height, width(, channels)] or a tensor [(batch,) channels, h, w]."""
Size: TypeAlias = int | Sequence[int]
Fill: TypeAlias = float | str | Sequence[float]

IMAGE_ARGS = """Args:
    img: A Pillow image, an array [height, width, channels] or a tensor [channels, height, width].
    interpolation: "nearest" or "bilinear". Pillow images and arrays also take "bicubic".
"""

_T = TypeVar("_T")
_PILLOW_FILTERS = {each.name.lower(): each for each in Resampling}
_OPENCV_FLAGS = {
    "nearest": "INTER_NEAREST",
    "bilinear": "INTER_LINEAR",
    "area": "INTER_AREA",
    "bicubic": "INTER_CUBIC",
    "lanczos": "INTER_LANCZOS4",
}


def is_pillow(img: object) -> bool:
    return isinstance(img, PIL.Image.Image)


def is_array(img: object) -> bool:
    return isinstance(img, np.ndarray) and img.ndim in (2, 3)


def is_tensor(img: object) -> bool:
    return isinstance(img, Tensor)


def require_image(img: Image) -> None:
    if not (is_pillow(img) or is_array(img) or (is_tensor(img) and img.ndim in (3, 4))):
        shape = f" of shape {list(img.shape)}" if hasattr(img, "shape") else ""
        raise UsageError(
            "an image must be a Pillow image, an array with 2 or 3 axes or a tensor with 3 or 4, "
            f"not a {type(img).__name__}{shape}"
        )


def height_and_width(img: Image) -> tuple[int, int]:
    require_image(img)
    if is_pillow(img):
        return img.height, img.width
    height, width = img.shape[-2:] if is_tensor(img) else img.shape[:2]
    return height, width


def as_pair(size: Any, name: str = "size") -> Any:
    """A height and a width, from both or from one number."""
    if isinstance(size, Real):
        return int(float(size)), int(float(size))
    if np.shape(size) != (2,):
        raise UsageError(f"{name} must be an int, or a height and a width, not {size!r}")
    return size


def require_numbers(values: Any, name: str, *lengths: int) -> None:
    if np.ndim(values) != 1 or len(values) not in lengths:
        counts = " or ".join(map(str, lengths))
        raise DTypeError(f"{name} must be a sequence of {counts} numbers, not {values!r}")


def pillow_filter(interpolation: str) -> Resampling:
    return _look_up(interpolation, _PILLOW_FILTERS, "a Pillow image")


def opencv_flag(interpolation: str) -> Any:
    return getattr(opencv(), _look_up(interpolation, _OPENCV_FLAGS, "an array"))


def _look_up(interpolation: str, table: Mapping[str, _T], kind: str) -> _T:
    if interpolation not in table:
        raise ArgumentError(
            f"the interpolation of {kind} must be one of {sorted(table)}, not {interpolation!r}"
        )
    return table[interpolation]


def with_axes_of(img: Image, result: Image) -> Image:
    """OpenCV drops the axis of a single channel. This puts it back."""
    return result[..., None] if result.ndim < img.ndim else result


def with_palette_of(img: Image, pixels: np.ndarray) -> Image:
    """A Pillow image of these pixels."""
    result = PIL.Image.fromarray(pixels)
    if img.mode == "P":
        result.putpalette(img.getpalette())
    return result
