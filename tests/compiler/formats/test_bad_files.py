"""Files that are not what they should be get our own errors, promptly."""

import gzip
import io
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

import pirjax as paddle
from pirjax.compiler.formats import model as model_files
from pirjax.errors import FormatError, PirjaxError
from tests.compiler.formats.descs import Desc, linear_model


def archive(make):
    buffer = io.BytesIO()
    make(buffer)
    return buffer.getvalue()


def tar(buffer):
    with tarfile.open(fileobj=buffer, mode="w") as file:
        file.addfile(tarfile.TarInfo("inference.pdmodel"))


def zip_(buffer):
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("inference.pdmodel", "")


NON_MODELS = {
    "is empty": b"",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    "HTML or XML page": b"\n\n<!DOCTYPE html>\n<title>404</title>",
    "tar archive": archive(tar),
    "zip archive": archive(zip_),
    "compressed archive": gzip.compress(archive(tar)),
}


@pytest.mark.parametrize("cause", NON_MODELS)
@pytest.mark.parametrize("name", ["inference.pdmodel", "inference.pdiparams"])
def test_files_that_are_not_models(tmp_path, name, cause):
    (linear_model().save(tmp_path) / name).write_bytes(NON_MODELS[cause])
    with pytest.raises(FormatError, match=f"{name}: .*{cause}"):
        paddle.jit.load(tmp_path)


def test_a_program_that_is_cut_short_or_swapped_with_its_weights(tmp_path):
    graph = linear_model().save(tmp_path) / "inference.pdmodel"
    graph.write_bytes(graph.read_bytes()[:-5])
    with pytest.raises(
        FormatError, match="inference.pdmodel: this ProgramDesc is damaged or cut short"
    ):
        paddle.jit.load(tmp_path)
    graph.write_bytes(graph.with_suffix(".pdiparams").read_bytes())
    with pytest.raises(FormatError, match="holds weights, not a program"):
        paddle.jit.load(tmp_path)


def test_a_program_past_the_limit_is_not_read(tmp_path):
    with (linear_model().save(tmp_path) / "inference.pdmodel").open("ab") as graph:
        graph.truncate(model_files.MAX_GRAPH_BYTES + 1)
    with pytest.raises(FormatError, match="a program may have 268435456"):
        paddle.jit.load(tmp_path)


def test_a_stated_size_is_not_allocated(tmp_path):
    desc = linear_model()
    desc.save(tmp_path)
    desc.var("a", [2**33], persistable=True)
    (tmp_path / "inference.pdmodel").write_bytes(bytes(desc))
    description = bytes([8, 5, 16, 128, 128, 128, 128, 32])
    (tmp_path / "inference.pdiparams").write_bytes(struct.pack("<IQIi", 0, 0, 0, 8) + description)
    huge_pickles = [
        b"\x80\x04\x8e" + struct.pack("<Q", 2**33),
        b"\x80\x02cnumpy\nndarray\nJ" + struct.pack("<i", 2**30) + b"\x85R.",
        b"\x80\x02c__builtin__\nbytes\nJ" + struct.pack("<i", 2**30) + b"\x85R.",
    ]
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="cut short: 34359738368 bytes are needed"):
            paddle.jit.load(tmp_path)
        for content in huge_pickles:
            with pytest.raises(FormatError):
                paddle.load(io.BytesIO(content))
        assert paddle.load(io.BytesIO(b"\x80\x04Nr" + struct.pack("<I", 2**30) + b".")) is None
        assert tracemalloc.get_traced_memory()[1] < 2**25
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("type_", "shape", "attrs"), [("unbind", [2**40], {}), ("split", [-1], {"num": 2**31 - 1})]
)
def test_a_stated_count_does_not_become_a_list(type_, shape, attrs):
    desc = Desc()
    desc.apply(type_, "y", desc.feed("x", shape), **attrs)
    with pytest.raises(PirjaxError, match="the limit is 65536"):
        paddle.pir.translate_to_pir(bytes(desc))
