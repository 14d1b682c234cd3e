"""Loading images, and the choice between Pillow and OpenCV for it."""

from __future__ import annotations

import os
from typing import Any

import PIL.Image

from pirjax.errors import ArgumentError, FormatError, MissingFileError
from pirjax.utils import try_import

_BACKENDS = "pil", "cv2", "tensor"
_backend = "pil"


def opencv() -> Any:
    """The module `cv2`, which is an optional dependency."""
    advice = "install opencv-python-headless, or use Pillow images in place of NumPy arrays"
    return try_import("cv2", f"this needs OpenCV: {advice}")


def _checked(backend: str) -> str:
    if backend not in _BACKENDS:
        raise ArgumentError(f"the image backend must be one of {_BACKENDS}, not {backend!r}")
    return backend


def set_image_backend(backend: str) -> None:
    """Choose the kind of image that `image_load` and the data sets give by default.

    Args:
        backend: "pil" for Pillow images, or "cv2" for NumPy arrays. Paddle also accepts "tensor",
            with which nothing can be loaded.
    """
    global _backend
    _backend = _checked(backend)


def get_image_backend() -> str:
    """What `set_image_backend` chose, which is "pil" at first."""
    return _backend


def loading_backend(backend: str | None) -> str:
    """The backend that a `backend` argument stands for: "pil" or "cv2"."""
    backend = _backend if backend is None else _checked(backend)
    if backend == "tensor":
        raise ArgumentError(
            'images cannot be loaded with the backend "tensor"',
            hint='use "pil" or "cv2", and then transforms.ToTensor',
        )
    return backend


def image_load(path: str | os.PathLike[str], backend: str | None = None) -> Any:
    """Read an image file.

    Args:
        path: The file.
        backend: "pil" gives a Pillow image, and "cv2" an array [height, width, 3] in BGR order.
            None takes `get_image_backend()`.
    """
    if loading_backend(backend) == "pil":
        return PIL.Image.open(path)
    if not os.path.isfile(path):
        raise MissingFileError(f"there is no image file {path}")
    if (image := opencv().imread(os.fspath(path))) is None:
        raise FormatError(f"OpenCV cannot read {path} as an image")
    return image
