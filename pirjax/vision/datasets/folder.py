"""Data sets of the files under a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import PIL.Image

from pirjax.compiler.formats import PathLike
from pirjax.errors import MissingFileError, UsageError
from pirjax.frontend import args_from
from pirjax.io import Dataset
from pirjax.vision.datasets.base import Transform
from pirjax.vision.image import get_image_backend, image_load

IMG_EXTENSIONS = ".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp"


def default_loader(path: str) -> Any:
    """An RGB image: an array if the image backend is "cv2", and otherwise Pillow's."""
    if get_image_backend() == "cv2":
        return image_load(path)[..., ::-1].copy()
    with PIL.Image.open(path) as image:
        return image.convert("RGB")


class _Folder(Dataset[Any]):
    """Samples that are read from files when they are asked for.

    Args:
        root: The folder.
        loader: Reads a file, given its path. By default it gives an RGB image.
        extensions: The endings of the files to take, in any case. None means those of images.
        transform: Is applied to what `loader` gives.
        is_valid_file: Is given the path of each such file, and says whether to keep it.
    """

    def __init__(
        self,
        root: PathLike,
        loader: Callable[[str], Any] | None = None,
        extensions: Sequence[str] | None = None,
        transform: Transform = None,
        is_valid_file: Callable[[str], bool] | None = None,
    ) -> None:
        self.root, self.loader, self.transform = root, loader or default_loader, transform
        self.extensions = IMG_EXTENSIONS if extensions is None else extensions
        UsageError.unless(not isinstance(extensions, str), "extensions must be a list or a tuple")
        if not os.path.isdir(top := os.path.expanduser(root)):
            raise MissingFileError(f"there is no folder {root}")
        endings = tuple(ending.lower() for ending in self.extensions)

        def files_under(folder: str) -> list[str]:
            walk = sorted(os.walk(folder, followlinks=True))
            paths = (
                os.path.join(parent, name) for parent, _, names in walk for name in sorted(names)
            )
            return list(filter(is_valid_file, (p for p in paths if p.lower().endswith(endings))))

        self.samples = self._find_samples(top, files_under)
        UsageError.unless(
            self.samples, f"{type(self).__name__} finds no sample in {root} that ends in {endings}"
        )

    def _find_samples(self, root: str, files_under: Callable[[str], list[str]]) -> list[Any]:
        return files_under(root)

    def _load(self, path: str) -> Any:
        sample = self.loader(path)
        return sample if self.transform is None else self.transform(sample)

    def __len__(self) -> int:
        return len(self.samples)


@args_from(_Folder)
class ImageFolder(_Folder):
    """The images under a folder, without labels. A sample is a list of one image."""

    def __getitem__(self, index: int) -> list[Any]:
        return [self._load(self.samples[index])]


@args_from(_Folder)
class DatasetFolder(_Folder):
    """Pairs of an image and its class's index, from a folder with one subfolder for each class.

    `classes` has the subfolders' sorted names, `samples` each path and index, and `targets` each
    index.
    """

    def _find_classes(self, root: str) -> tuple[list[str], dict[str, int]]:
        classes = sorted(entry.name for entry in os.scandir(root) if entry.is_dir())
        return classes, {name: index for index, name in enumerate(classes)}

    def _find_samples(self, root: str, files_under: Callable[[str], list[str]]) -> list[Any]:
        self.classes, self.class_to_idx = self._find_classes(root)
        samples = [
            (path, index)
            for name, index in sorted(self.class_to_idx.items())
            for path in files_under(os.path.join(root, name))
        ]
        self.targets = [index for _, index in samples]
        return samples

    def __getitem__(self, index: int) -> tuple[Any, int]:
        path, target = self.samples[index]
        return self._load(path), target
