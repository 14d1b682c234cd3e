"""Small files in the formats of the public data sets."""

import gzip
import io
import pickle
import struct
import tarfile

import numpy as np
import PIL.Image
import scipy.io

VOC = "VOCdevkit/VOC2012"


def pixels(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def encoded(seed, kind="JPEG", mode="RGB"):
    stream = io.BytesIO()
    PIL.Image.fromarray(pixels(6, 9, 3, seed=seed)).convert(mode).save(stream, kind)
    return stream.getvalue()


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def write_tar(path, members):
    with tarfile.open(path, "w" if path.suffix == ".tar" else "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


def python2_batch(seed):
    """Two images, pickled as in the published archives, with Python 2's byte strings."""
    data = pixels(2, 3072, seed=seed).tobytes()
    dtype = b"cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb"
    empty = b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\x00\x85U\x01b\x87R"
    state = b"(K\x01K\x02M\x00\x0c\x86" + dtype + b"\x89T" + struct.pack("<i", len(data)) + data
    return b"\x80\x02}(U\x04data" + empty + state + b"tbU\x06labels](K%cK\x09eu." % seed


def write_all(folder):
    (folder / "images.gz").write_bytes(gzip.compress(idx(pixels(100, 28, 28))))
    (folder / "labels.gz").write_bytes(gzip.compress(idx(pixels(100) % 10)))

    names = "data_batch_2", "test_batch", "data_batch_1"
    batches = {f"cifar-10-batches-py/{name}": python2_batch(i) for i, name in enumerate(names)}
    write_tar(folder / "cifar10.tar.gz", batches | {"cifar-10-batches-py/readme.html": b"text"})
    batches = {
        f"cifar-100-python/{name}": pickle.dumps(
            {b"data": pixels(2, 3072, seed=i), b"fine_labels": [i, 99], b"coarse_labels": [7, 8]}
        )
        for i, name in enumerate(["train", "test"])
    }
    write_tar(folder / "cifar100.tar.gz", batches)

    write_tar(folder / "flowers.tgz", {f"jpg/image_{i:05}.jpg": encoded(i) for i in range(1, 5)})
    scipy.io.savemat(folder / "labels.mat", {"labels": np.uint8([[77, 1, 102, 5]])})
    scipy.io.savemat(folder / "setid.mat", {"tstid": [[4, 1]], "trnid": [[2]], "valid": [[3]]})

    splits = {"trainval": b"b\na\nc\n", "train": b"a\nc\n", "val": b"b\n"}
    members = {f"{VOC}/ImageSets/Segmentation/{name}.txt": text for name, text in splits.items()}
    for seed, name in enumerate("abc"):
        members[f"{VOC}/JPEGImages/{name}.jpg"] = encoded(seed)
        members[f"{VOC}/SegmentationClass/{name}.png"] = encoded(seed, "PNG", "P")
    write_tar(folder / "voc.tar", members)

    tree = "dog/2.PNG", "dog/10.png", "dog/a/1.png", "cat/z.png", "cat/notes.txt", "top.png"
    for seed, name in enumerate(tree):
        (path := folder / "pets" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encoded(seed, "PNG", "L" if seed else "RGB"))
    (folder / "pets" / "bird").mkdir()
    return folder
