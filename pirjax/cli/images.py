"""Reads an image file as 8-bit pixels, upright and opaque."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pirjax.cli.common import complain
from pirjax.compiler.formats.files import opened
from pirjax.errors import FormatError

_FORMATS = "PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF", "PPM", "JPEG2000", "AVIF"
"""Pillow knows more, but reads some of them by running other programs."""


def read_image(path: Path, mode: str = "RGB") -> Any:
    """An array [height, width, channels] of uint8. `mode` is "L", "RGB" or "RGBA"."""
    Image.init()
    with opened(path) as stream:
        try:
            image = Image.open(stream, formats=[each for each in _FORMATS if each in Image.OPEN])
            if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":  # That has previews.
                complain(f"{path} has several frames; only the first is read")
            upright = _with_8_bits(ImageOps.exif_transpose(image))
            if upright.has_transparency_data and mode != "RGBA":
                upright = _on_white(upright.convert("RGBA"), path)
            return np.atleast_3d(np.asarray(upright.convert(mode)))
        except UnidentifiedImageError:
            raise FormatError(
                "this is neither a .npy nor a .npz file, nor an image that can be read",
                hint=f"write an array with np.save, or an image as {', '.join(_FORMATS[:6])}",
            ) from None
        except FormatError:
            raise
        except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
            raise FormatError(f"cannot read the image: {error}") from None


def _with_8_bits(image: Image.Image) -> Image.Image:
    """Pillow narrows deep colour itself, but would clip deep grey to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    pixels = np.asarray(image)
    if image.mode == "F" or pixels.min() < 0 or pixels.max() >= 2**16:
        raise FormatError(
            "the pixels are neither 8-bit nor 16-bit, so their range is unknown",
            hint="scale them as the model needs, and write them with np.save",
        )
    return Image.fromarray((pixels >> 8).astype(np.uint8))


def _on_white(image: Image.Image, path: Path) -> Image.Image:
    """Dropping the alpha channel would leave dark text on a black ground."""
    if np.asarray(image.getchannel("A")).min() < 255:
        complain(f"{path} has transparent parts, which are read as white")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
