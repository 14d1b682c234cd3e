"""The transforms as functions."""

from pirjax.vision.transforms.color import (
    adjust_brightness,
    adjust_contrast,
    adjust_hue,
    adjust_saturation,
    to_grayscale,
)
from pirjax.vision.transforms.conversion import normalize, to_tensor
from pirjax.vision.transforms.geometry import center_crop, crop, erase, hflip, pad, resize, vflip

# Paddle's guide to writing a transform uses these three.
from pirjax.vision.transforms.images import is_array as _is_numpy_image  # noqa: F401
from pirjax.vision.transforms.images import is_pillow as _is_pil_image  # noqa: F401
from pirjax.vision.transforms.images import is_tensor as _is_tensor_image  # noqa: F401
from pirjax.vision.transforms.warps import affine, perspective, rotate

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_hue",
    "adjust_saturation",
    "affine",
    "center_crop",
    "crop",
    "erase",
    "hflip",
    "normalize",
    "pad",
    "perspective",
    "resize",
    "rotate",
    "to_grayscale",
    "to_tensor",
    "vflip",
]
