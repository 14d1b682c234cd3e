"""The segmentation task of PASCAL VOC 2012."""

from __future__ import annotations

import io
import tarfile
from typing import Any

import numpy as np
import PIL.Image

from pirjax.compiler.formats import PathLike
from pirjax.errors import FormatError
from pirjax.frontend import args_from
from pirjax.vision.datasets.base import ARGS, PublicDataset, Transform, content, located, opened_tar

_URL = "https://dataset.bj.bcebos.com/voc/VOCtrainval_11-May-2012.tar"
_MD5 = "6cd6e144f989b92b3379bac3b3de84fd"
_ROOT = "VOCdevkit/VOC2012"
_SPLITS = {"train": "trainval", "test": "train", "valid": "val"}


@args_from(ARGS)
class VOC2012(PublicDataset):
    """Photographs, each with an image of its pixels' classes. `transform` gets only the first.

    Args:
        data_file: The archive, VOCtrainval_11-May-2012.tar, which is not extracted.
        mode: "train", "valid" or "test". As in Paddle, these are the authors' "trainval", "val" and
            "train", so the first includes the other two.
    """

    def __init__(
        self,
        data_file: PathLike | None = None,
        mode: str = "train",
        transform: Transform = None,
        download: bool = True,
        backend: str | None = None,
    ) -> None:
        super().__init__(mode, _SPLITS, transform, backend)
        self.data_file = located(data_file, download, _URL, _MD5, "voc2012")
        with opened_tar(self.data_file) as archive:
            self._members = {member.name: member for member in archive if member.isfile()}
            split = self._member(f"{_ROOT}/ImageSets/Segmentation/{_SPLITS[self.mode]}.txt")
            names = content(archive, split).decode(errors="replace").split()
            self.data = [self._member(f"{_ROOT}/JPEGImages/{name}.jpg").name for name in names]
            self.labels = [
                self._member(f"{_ROOT}/SegmentationClass/{name}.png").name for name in names
            ]

    def _member(self, name: str) -> tarfile.TarInfo:
        if name not in self._members:
            raise FormatError(f"the archive has no file {name}")
        return self._members[name]

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        # Opened for each sample, since forked workers would share the position in an open file.
        with opened_tar(self.data_file) as archive:
            files = [content(archive, self._member(each[idx])) for each in (self.data, self.labels)]
        image, mask = (PIL.Image.open(io.BytesIO(file)) for file in files)
        return self._finished(image), np.array(mask, self.dtype) if self.backend == "cv2" else mask

    def __len__(self) -> int:
        return len(self.data)
