import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, FormatError, MissingFileError, OutOfRangeError
from pirjax.tensor.buffers import frombuffer


@pytest.fixture
def path(tmp_path):
    np.arange(8, dtype="int32").tofile(tmp_path / "numbers")
    return tmp_path / "numbers"


def test_a_slice_starts_at_a_byte_and_counts_elements(path):
    storage = paddle.MmapStorage(filename=str(path), nbytes=32)
    assert storage.get_slice("int32", 4, 8).tolist() == [1, 2, 3, 4]
    assert storage.get_slice("int32", 1, 3).tolist() == [1 << 24, 2 << 24]
    assert storage.get_slice("int32", step=3).tolist() == [0, 3, 6]
    assert storage.get_slice(start=8, stop=8).shape == [0]
    raw = storage.get_slice(dtype=paddle.uint8, start=8, stop=24)
    assert raw.view(paddle.int32).reshape([2, 2]).tolist() == [[2, 3], [4, 5]]


def test_the_elements_are_copied():
    buffer = bytearray(np.arange(32, dtype="int64").tobytes())
    tensor = frombuffer(buffer, paddle.int64, 2, 8)
    buffer[:] = bytes(len(buffer))
    assert (tensor.dtype, tensor.tolist()) == (paddle.int64, [1, 2])


def test_nothing_is_read_outside_the_file(path):
    for start, stop in ((-4, 8), (30, 33), (33, -1)):
        with pytest.raises(OutOfRangeError, match="not among the 32 given"):
            paddle.MmapStorage(path, 32).get_slice("uint8", start, stop)
    with pytest.raises(FormatError, match="numbers: 33 bytes cannot be mapped from a file of 32"):
        paddle.MmapStorage(path, 33)
    with pytest.raises(MissingFileError):
        paddle.MmapStorage(path.with_name("other"), 1)
    with pytest.raises(ArgumentError, match="must run forwards"):
        paddle.MmapStorage(path, 32).get_slice("uint8", 8, 7)
    with pytest.raises(ArgumentError, match="not a whole number of int32"):
        frombuffer(b"12345", "int32")
