"""The data sets give Paddle's samples from the same files, and ask for the same downloads."""

import contextlib
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import PIL.Image
import pytest

import pirjax
from tests.oracle.runner import for_each_selected
from tests.vision.files import write_all

pytestmark = pytest.mark.oracle

CASES = """
MNIST("images.gz", "labels.gz"); MNIST(); MNIST(mode="test", transform=Normalize([127.5], [127.5]))
FashionMNIST(transform=ToTensor()); FashionMNIST(mode="test")
Cifar10(); Cifar10("cifar10.tar.gz", "TEST", Transpose()); Cifar100(transform=ToTensor()); Cifar100(mode="test")
Flowers(); Flowers("flowers.tgz", "labels.mat", "setid.mat", "valid", Resize(4)); Flowers(mode="test")
VOC2012(); VOC2012("voc.tar", "valid", Resize(4)); VOC2012(mode="test", backend="pil")
DatasetFolder("pets"); DatasetFolder("pets", len, [".TXT"], str); DatasetFolder("pets").samples
DatasetFolder("pets").classes; DatasetFolder("pets").targets; ImageFolder("pets", transform=hflip)
ImageFolder("pets").samples; [image_load("pets/top.png")]
""".strip().replace("\n", "; ").split("; ")  # fmt: skip
DOWNLOADS = {
    "images-idx3": "images.gz",
    "labels-idx1": "labels.gz",
    "cifar-10-": "cifar10.tar.gz",
    "cifar-100": "cifar100.tar.gz",
    "102flowers": "flowers.tgz",
    "imagelabels": "labels.mat",
    "setid": "setid.mat",
    "VOC": "voc.tar",
}


def plain(item):
    if isinstance(item, (list, tuple)):
        return type(item)(map(plain, item))
    if isinstance(item, (int, str)):
        return item
    kind = item.mode if isinstance(item, PIL.Image.Image) else type(item).__name__
    array = np.asarray(item)
    return kind, str(array.dtype), array.shape, array.tobytes()


def samples(paddle, name):
    requests, found = [], []

    def download(url, folder, md5):
        requests.append((url, folder, md5))
        return next(file for part, file in DOWNLOADS.items() if part in url)

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(write_all(Path(folder))),
        mock.patch(f"{paddle.__name__}.dataset.common.download", download),
    ):
        for backend in "cv2", "pil":
            paddle.vision.set_image_backend(backend)
            dataset = eval(name, {key: getattr(paddle.vision, key) for key in dir(paddle.vision)})
            found.append([plain(dataset[index]) for index in range(len(dataset))])
    return found, requests


@pytest.fixture(scope="module")
def theirs(request):
    return for_each_selected(request, samples)


@pytest.mark.parametrize("name", CASES)
def test_samples_with_both_backends(name, theirs):
    assert samples(pirjax, name) == theirs[name]
