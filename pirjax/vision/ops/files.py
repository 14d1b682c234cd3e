"""Reading and decoding image files, on the host."""

from __future__ import annotations

import io
import os

import numpy as np

from pirjax.errors import ArgumentError, DTypeError, FormatError
from pirjax.frontend import Tensor, current_mode
from pirjax.tensor import to_tensor

__all__ = ["decode_jpeg", "read_file"]

_MODES = {"unchanged": None, "gray": "L", "rgb": "RGB"}


def read_file(filename: str | os.PathLike[str], name: str | None = None) -> Tensor:
    """A file's bytes, as a uint8 tensor with one axis."""
    current_mode().forbid_side_effect("read_file")
    return to_tensor(np.fromfile(filename, np.uint8))


def decode_jpeg(x: Tensor, mode: str = "unchanged", name: str | None = None) -> Tensor:
    """Decode a JPEG file to uint8 [channels, height, width].

    Args:
        x: The file's bytes, as `read_file` gives them.
        mode: "gray" for one channel, "rgb" for three, or "unchanged" for those of the file.
    """
    import PIL.Image  # The other ops should not wait for its import.

    if mode not in _MODES:
        raise ArgumentError(f"mode must be one of {list(_MODES)}, not {mode!r}")
    content = x.numpy()
    if content.dtype != np.uint8 or content.ndim != 1:
        raise DTypeError(f"a file's bytes are uint8 with one axis, not {x.dtype} {x.shape}")
    try:
        image = PIL.Image.open(io.BytesIO(content.tobytes()), formats=["JPEG"])
        pixels = np.asarray(image.convert(_MODES[mode] or ("L" if image.mode == "L" else "RGB")))
    except OSError as error:
        raise FormatError(f"the bytes are not a whole JPEG file: {error}") from None
    return to_tensor(np.atleast_3d(pixels).transpose(2, 0, 1))
