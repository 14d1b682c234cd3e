"""CIFAR-10 and CIFAR-100, from archives of pickled batches."""

from __future__ import annotations

import io
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, ClassVar

import numpy as np

from pirjax.compiler.formats import PathLike
from pirjax.compiler.formats.files import BoundedReader
from pirjax.compiler.formats.unpickler import unpickle
from pirjax.errors import FormatError
from pirjax.frontend import args_from
from pirjax.vision.datasets.base import ARGS, PublicDataset, Transform, content, located, opened_tar


def _samples(name: str, pickled: bytes) -> Iterator[tuple[np.ndarray, int]]:
    batch = unpickle(BoundedReader(io.BytesIO(pickled)))
    items = batch.items() if isinstance(batch, dict) else ()
    # The published files come from Python 2, whose strings are text here. Others have bytes.
    fields = {key.decode("latin1") if isinstance(key, bytes) else key: each for key, each in items}
    images, labels = fields.get("data"), fields.get("labels", fields.get("fine_labels"))
    if not (
        isinstance(images, np.ndarray)
        and isinstance(labels, (list, tuple, np.ndarray))
        and images.shape == (len(labels), 3 * 32 * 32)
    ):
        raise FormatError(f"{name} is not a batch of 32×32 RGB images with a label for each")
    return zip(images, labels)


@args_from(ARGS)
class Cifar10(PublicDataset):
    """RGB images of 32×32 pixels in 10 classes, with int64 labels of shape [].

    Args:
        data_file: The archive, cifar-10-python.tar.gz. No code in its pickles is run.
    """

    _URL = "https://dataset.bj.bcebos.com/cifar/cifar-10-python.tar.gz"
    _MD5 = "c58f30108f718f92721af3b95e74349a"
    _BATCHES: ClassVar = {"train": "data_batch*", "test": "test_batch"}

    def __init__(
        self,
        data_file: PathLike | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        super().__init__(mode, self._BATCHES, transform, backend)
        self.data_file = located(data_file, download, self._URL, self._MD5, "cifar")
        pattern = self._BATCHES[self.mode]
        with opened_tar(self.data_file) as archive:
            batches = {
                member.name: _samples(member.name, content(archive, member))
                for member in archive
                if member.isfile() and PurePosixPath(member.name).match(pattern)
            }
            if not batches:
                raise FormatError(
                    f"the archive has no file {pattern}, as {type(self).__name__} needs"
                )
        self.data = [sample for name in sorted(batches) for sample in batches[name]]

    def __getitem__(self, idx: int) -> tuple[Any, np.ndarray]:
        pixels, label = self.data[idx]
        image = np.reshape(pixels, (3, 32, 32)).transpose(1, 2, 0)
        return self._finished(image), np.array(label, np.int64)

    def __len__(self) -> int:
        return len(self.data)


@args_from(ARGS)
class Cifar100(Cifar10):
    """Like `Cifar10`, with 100 classes.

    Args:
        data_file: The archive, cifar-100-python.tar.gz. No code in its pickles is run.
    """

    _URL = "https://dataset.bj.bcebos.com/cifar/cifar-100-python.tar.gz"
    _MD5 = "eb9058c3a382ffc7106e4002c42a8d85"
    _BATCHES: ClassVar = {"train": "train", "test": "test"}
