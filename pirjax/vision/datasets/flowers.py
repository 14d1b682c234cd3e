"""Oxford's 102 Category Flower data set."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from pirjax.compiler.formats import PathLike, as_path
from pirjax.compiler.formats.files import opened
from pirjax.errors import FormatError, WriteError
from pirjax.frontend import args_from
from pirjax.utils import try_import
from pirjax.vision.datasets.base import ARGS, PublicDataset, Transform, content, located, opened_tar

_HOST = "http://paddlemodels.bj.bcebos.com/flowers/"
_FILES = {
    "102flowers.tgz": "52808999861908f626f3c1f4e79d11fa",
    "imagelabels.mat": "e0620be6f572b9609742df49c70aed4d",
    "setid.mat": "a5357ecc9cb78c4bef273ce3793fc85c",
}
_SPLITS = {"train": "tstid", "test": "trnid", "valid": "valid"}
_IMAGE = re.compile(r"(?:\./)?jpg/(image_\d+\.jpg)")


def _images(path: Path) -> Iterator[tuple[str, bytes]]:
    """Only regular files with an image's name, so that none can be written elsewhere."""
    with opened_tar(path) as archive:
        for member in archive:
            if member.isfile() and (match := _IMAGE.fullmatch(member.name)):
                yield match[1], content(archive, member)


def _extracted(path: Path) -> Path:
    """The folder of the images, beside the archive. It appears only when it is complete."""
    folder = path.with_name(path.stem if path.suffix else f"{path.name}_files") / "jpg"
    if folder.is_dir():
        return folder
    with opened(path):  # A missing archive is reported before anything is written.
        pass
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            (partial := Path(scratch, "jpg")).mkdir()
            if not sum((partial / name).write_bytes(image) for name, image in _images(path)):
                raise FormatError(f"{path}: the archive has no file jpg/image_*.jpg")
            folder.parent.mkdir(exist_ok=True)
            partial.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # Otherwise another process came first.
            raise WriteError(f"cannot extract {path} to {folder}: {error.strerror}") from None
    return folder


def _read_row(path: PathLike, name: str) -> np.ndarray:
    loadmat = try_import("scipy.io").loadmat
    with opened(as_path(path)) as stream:
        try:
            return np.array(loadmat(stream)[name][0], np.int64)
        except Exception as error:  # SciPy has no one class for a damaged file.
            raise FormatError(f"this is not a whole MATLAB file with the row {name!r}") from error


@args_from(ARGS)
class Flowers(PublicDataset):
    """Photographs of flowers, with int64 labels of shape [1] from 1 to 102.

    Args:
        data_file: The archive, 102flowers.tgz. Its images are extracted to a folder beside it.
        label_file: imagelabels.mat.
        setid_file: setid.mat, which lists the images of each split.
        mode: "train", "valid" or "test". As in Paddle, "train" is the authors' larger test split,
            and "test" their training split.
    """

    def __init__(
        self,
        data_file: PathLike | None = None,
        label_file: PathLike | None = None,
        setid_file: PathLike | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        super().__init__(mode, _SPLITS, transform, backend)
        archive, labels, splits = (
            located(path, download, _HOST + name, md5, "flowers")
            for path, (name, md5) in zip((data_file, label_file, setid_file), _FILES.items())
        )
        self.labels = _read_row(labels, "labels")
        self.indexes = _read_row(splits, _SPLITS[self.mode])
        if ((self.indexes < 1) | (self.indexes > len(self.labels))).any():
            raise FormatError(f"{splits} lists images for which {labels} has no label")
        self._folder = _extracted(as_path(archive))

    def __getitem__(self, idx: int) -> tuple[Any, np.ndarray]:
        number = self.indexes[idx]
        image = PIL.Image.open(self._folder / f"image_{number:05}.jpg")
        return self._finished(image), self.labels[[number - 1]]

    def __len__(self) -> int:
        return len(self.indexes)
