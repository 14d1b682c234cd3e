"""Data sets from small files, whole and damaged."""

import gzip
import os
import pickle

import numpy as np
import pytest
import scipy.io

import pirjax
from pirjax.errors import FormatError, MissingFileError, PirjaxError
from pirjax.vision import datasets
from tests.vision import files

LOADERS = {
    "images.gz": lambda path: datasets.MNIST(path, "labels.gz"),
    "labels.gz": lambda path: datasets.MNIST("images.gz", path),
    "cifar10.tar.gz": datasets.Cifar10,
    "cifar100.tar.gz": datasets.Cifar100,
    "flowers.tgz": lambda path: datasets.Flowers(path, "labels.mat", "setid.mat"),
    "labels.mat": lambda path: datasets.Flowers("flowers.tgz", path, "setid.mat"),
    "voc.tar": datasets.VOC2012,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(files.write_all(tmp_path))
    monkeypatch.setattr("pirjax.dataset.common.download", lambda *_: pytest.fail("a download"))
    return tmp_path


@pytest.mark.parametrize("name", LOADERS)
def test_a_file_that_is_cut_short_or_missing(name, folder):
    whole = (folder / name).read_bytes()
    for length in 0, 5, len(whole) // 2:
        (folder / name).write_bytes(whole[:length])
        with pytest.raises(FormatError, match=name):
            LOADERS[name](name)
    with pytest.raises(MissingFileError, match="nowhere"):
        LOADERS[name]("nowhere")
    assert not {"flowers", "nowhere_files"} & set(os.listdir())


@pytest.mark.parametrize("name", LOADERS)
def test_another_data_sets_file(name):
    for other in LOADERS.keys() - {name}:
        with pytest.raises(FormatError, match=other):
            LOADERS[name](other)


def test_counts_must_agree(folder):
    three = files.idx(np.uint8([1, 2, 3]))
    for content, message in {three: "100 images, but .* 3 labels", three[:-1]: "3 items"}.items():
        (folder / "labels.gz").write_bytes(gzip.compress(content))
        with pytest.raises(FormatError, match=message):
            datasets.MNIST("images.gz", "labels.gz")
    scipy.io.savemat("labels.mat", {"labels": [[1, 2]]})
    with pytest.raises(FormatError, match="has no label"):
        datasets.Flowers("flowers.tgz", "labels.mat", "setid.mat")


def test_a_pickle_runs_no_code(folder):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, ("made",)

    batches = {pickle.dumps(MakesAFolder()): "could run code", pickle.dumps([1]): "not a batch"}
    for content, message in batches.items():
        with pytest.raises(FormatError, match=message):
            datasets.Cifar10(files.write_tar(folder / "bad.tar", {"data_batch_1": content}))
    assert not os.path.exists("made")


def test_only_images_are_extracted(folder):
    members = {"jpg/image_00004.jpg": files.encoded(4), "../stray": b"", "jpg/../../stray": b""}
    before = {*folder.rglob("*"), files.write_tar(folder / "flowers.tgz", members)}
    image, label = LOADERS["flowers.tgz"]("flowers.tgz")[0]
    assert (image.size, label.tolist()) == ((9, 6), [5])
    assert {path.name for path in {*folder.rglob("*")} - before} == {
        "flowers",
        "jpg",
        "image_00004.jpg",
    }


def test_batches_come_in_the_order_of_their_names():
    cifar = datasets.Cifar10("cifar10.tar.gz", backend="cv2")
    assert [int(label) for _, label in cifar] == [2, 9, 0, 9]
    expected = files.pixels(2, 3, 32, 32, seed=2)[0].transpose(1, 2, 0).astype("float32")
    np.testing.assert_array_equal(cifar[0][0], expected, strict=True)


def test_workers_read_an_archive_at_once():
    voc = datasets.VOC2012("voc.tar", transform=pirjax.vision.Transpose(), backend="cv2")
    loader = pirjax.io.DataLoader(pickle.loads(pickle.dumps(voc)), batch_size=None, num_workers=2)
    for batch, sample in zip(loader, voc, strict=True):
        for ours, expected in zip(batch, sample):
            np.testing.assert_array_equal(ours.numpy(), expected)


def test_a_predicate_narrows_a_folder():
    pets = datasets.DatasetFolder("pets", is_valid_file=lambda path: "1" not in path)
    assert pets.samples == [("pets/cat/z.png", 1), ("pets/dog/2.PNG", 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("MNIST(download=False)", "no path is given for train-images-idx3-ubyte.gz"),
        ("Cifar10(mode='valid')", "mode must be one of"),
        ("VOC2012(backend='skimage')", "backend must be one of"),
        ("Flowers(backend='tensor')", "cannot be loaded"),
        ("ImageFolder('nowhere')", "no folder nowhere"),
        ("DatasetFolder('pets/cat')", "finds no sample in pets/cat"),
        ("ImageFolder('pets', extensions='.png')", "a list or a tuple"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(PirjaxError, match=message):
        eval(call, dict(vars(datasets)))


def test_decoding_a_jpeg(folder):
    ops = pirjax.vision.ops
    (folder / "a.jpg").write_bytes(files.encoded(0))
    content = ops.read_file("a.jpg")
    assert content.numpy().tobytes() == files.encoded(0)
    expected = np.asarray(pirjax.vision.image_load("a.jpg")).transpose(2, 0, 1)
    np.testing.assert_array_equal(ops.decode_jpeg(content).numpy(), expected, strict=True)
    assert ops.decode_jpeg(content, "gray").shape == [1, 6, 9]
    for bad, mode, message in [
        (content[:-40], "rgb", "not a whole JPEG"),
        (ops.read_file("pets/top.png"), "rgb", "not a whole JPEG"),
        (content.astype("int32"), "rgb", "uint8 with one axis"),
        (content, "bgr", "mode must be"),
    ]:
        with pytest.raises(PirjaxError, match=message):
            ops.decode_jpeg(bad, mode)
