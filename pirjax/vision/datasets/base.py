"""What the public data sets share: finding their files, and finishing a sample."""

from __future__ import annotations

import gzip
import tarfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import PIL.Image

from pirjax.compiler.dtypes import get_default_dtype
from pirjax.compiler.formats import PathLike, as_path
from pirjax.compiler.formats.files import opened
from pirjax.dataset import common
from pirjax.errors import FormatError, UsageError
from pirjax.io import Dataset
from pirjax.vision.image import loading_backend

Transform = Callable[[Any], Any] | None

ARGS = """Args:
    mode: "train" or "test".
    transform: Is applied to each image.
    download: Whether a file that is not given may come from Paddle's cache, or be downloaded.
    backend: With "pil", images are Pillow's. With "cv2" they are arrays, which are cast to the
        default floating type after `transform`. None takes `get_image_backend()`.
"""


class PublicDataset(Dataset[tuple[Any, Any]]):
    """Pairs of an image and its label."""

    def __init__(
        self, mode: str, modes: Collection[str], transform: Transform, backend: str | None
    ) -> None:
        self.mode, self.transform, self.backend = mode.lower(), transform, loading_backend(backend)
        self.dtype = get_default_dtype()
        UsageError.unless(self.mode in modes, f"mode must be one of {list(modes)}, not {mode!r}")

    def _finished(self, image: Any) -> Any:
        """A sample's image, from an array or a Pillow image."""
        if self.backend == "cv2":
            image = np.array(image)
        elif isinstance(image, np.ndarray):
            image = PIL.Image.fromarray(image.astype(np.uint8))
        if self.transform is not None:
            image = self.transform(image)
        return image.astype(self.dtype) if self.backend == "cv2" else image


def located(path: PathLike | None, download: bool, url: str, md5: str, folder: str) -> PathLike:
    """The given file, or else the published one in that folder of Paddle's cache."""
    if path:
        return path
    UsageError.unless(
        download,
        f"no path is given for {url.rpartition('/')[2]}, and download is False",
        hint="pass the file's path, or download=True",
    )
    return common.download(url, folder, md5)


@contextmanager
def opened_archive(path: PathLike) -> Iterator[BinaryIO]:
    """A file for `gzip` or `tarfile`, whose errors are reported under its name."""
    with opened(as_path(path)) as stream:
        try:
            yield stream
        except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error) as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise FormatError(
                f"the archive is cut short, damaged or of another kind: {cause}"
            ) from None


@contextmanager
def opened_tar(path: PathLike) -> Iterator[tarfile.TarFile]:
    with opened_archive(path) as stream, tarfile.open(fileobj=stream) as archive:
        yield archive


def content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    """The bytes of a regular file."""
    stream = archive.extractfile(member)
    assert stream is not None
    return stream.read()
