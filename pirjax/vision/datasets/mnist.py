"""MNIST and Fashion-MNIST, from compressed IDX files."""

from __future__ import annotations

import gzip
import math
from typing import Any, ClassVar

import numpy as np

from pirjax.compiler.formats import PathLike
from pirjax.compiler.formats.files import BoundedReader
from pirjax.errors import FormatError
from pirjax.frontend import args_from
from pirjax.vision.datasets.base import ARGS, PublicDataset, Transform, located, opened_archive

_PREFIXES = {"train": "train", "test": "t10k"}
_SIDES = 28, 28


def _read_idx(path: PathLike, item_shape: tuple[int, ...]) -> np.ndarray:
    """The file's items, each flattened."""
    rank = 1 + len(item_shape)
    with opened_archive(path) as compressed:
        stream: Any = gzip.GzipFile(fileobj=compressed)
        reader = BoundedReader(stream)
        magic, sizes = reader.read(4), reader.read(4 * rank)
        shape = [int.from_bytes(sizes[start : start + 4]) for start in range(0, 4 * rank, 4)]
        if magic != bytes([0, 0, 8, rank]) or tuple(shape[1:]) != item_shape:
            raise FormatError(
                f"this is not an IDX file of {'28×28 images' if item_shape else 'labels'}"
            )
        data = reader.read(math.prod(shape))
        if len(data) < math.prod(shape) or reader.read(1):  # At the end, gzip checks its sum.
            raise FormatError(f"the file does not hold the {shape[0]} items that its header states")
    return np.frombuffer(data, np.uint8).reshape(-1, math.prod(item_shape))


@args_from(ARGS)
class MNIST(PublicDataset):
    """Handwritten digits: gray images of 28×28 pixels, with int64 labels of shape [1].

    Args:
        image_path: The images' file, such as train-images-idx3-ubyte.gz.
        label_path: The labels' file, such as train-labels-idx1-ubyte.gz.
    """

    NAME = "mnist"
    URL_PREFIX = "https://dataset.bj.bcebos.com/mnist/"
    _MD5: ClassVar = {
        "train": ("f68b3c2dcbeaaa9fbdd348bbdeb94873", "d53e105ee54ea40749a09fcbcd1e9432"),
        "test": ("9fb629c4189551a2d022fa330f9573f3", "ec29112dd5afa0611ce80d1b7f02629c"),
    }

    def __init__(
        self,
        image_path: PathLike | None = None,
        label_path: PathLike | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        super().__init__(mode, _PREFIXES, transform, backend)
        files = zip((image_path, label_path), ("images-idx3", "labels-idx1"), self._MD5[self.mode])
        start = self.URL_PREFIX + _PREFIXES[self.mode]
        self.image_path, self.label_path = (
            located(path, download, f"{start}-{kind}-ubyte.gz", md5, self.NAME)
            for path, kind, md5 in files
        )
        self.images = list(_read_idx(self.image_path, _SIDES).astype(np.float32))
        self.labels = list(_read_idx(self.label_path, ()).astype(np.int64))
        if len(self.images) != len(self.labels):
            raise FormatError(
                f"{self.image_path} has {len(self.images)} images, "
                f"but {self.label_path} has {len(self.labels)} labels"
            )

    def __getitem__(self, idx: int) -> tuple[Any, np.ndarray]:
        return self._finished(np.reshape(self.images[idx], _SIDES)), self.labels[idx].copy()

    def __len__(self) -> int:
        return len(self.labels)


@args_from(MNIST)
class FashionMNIST(MNIST):
    """Ten kinds of clothing, in the form of `MNIST`."""

    NAME = "fashion-mnist"
    URL_PREFIX = "https://dataset.bj.bcebos.com/fashion_mnist/"
    _MD5: ClassVar = {
        "train": ("8d4fb7e6c68d591d4c3dfef9ec88bf0d", "25c81989df183df01b3e8a0aad5dffbe"),
        "test": ("bef4ecab320f06d8554ea6380940ec79", "bb300cfdad3c16e7a12a480ee83cd310"),
    }
