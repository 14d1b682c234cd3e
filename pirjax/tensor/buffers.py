"""Tensors from raw bytes, in memory or in a file. The `safetensors` package loads through these."""

from __future__ import annotations

import mmap
from typing import Any

import numpy as np

from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.formats import PathLike, as_path
from pirjax.compiler.formats.files import opened
from pirjax.errors import ArgumentError, FormatError, OutOfRangeError
from pirjax.frontend import Tensor, constant


def frombuffer(buffer: Any, dtype: DTypeLike, count: int = -1, offset: int = 0) -> Tensor:
    """A vector with a copy of the elements in a buffer.

    Args:
        buffer: Bytes, or any object with Python's buffer protocol.
        dtype: The type to read them as.
        count: How many elements to read. With -1, all that follow the offset.
        offset: Where the first element starts, in bytes.
    """
    dtype = as_dtype(dtype)
    size, width = memoryview(buffer).nbytes, dtype.numpy.itemsize
    length = size - offset if count == -1 else count * width
    if not 0 <= offset <= offset + length <= size:
        raise OutOfRangeError(f"bytes {offset} to {offset + length} are not among the {size} given")
    if length % width:
        raise ArgumentError(f"{length} bytes are not a whole number of {dtype.label} elements")
    return constant(np.frombuffer(buffer, dtype.numpy, length // width, offset).copy(), dtype)


class MmapStorage:
    """A file that is mapped into memory, so that only the parts which are asked for are read.

    Args:
        filename: The file, which is never written to.
        nbytes: How much of it to map, from its start.
    """

    def __init__(self, filename: PathLike, nbytes: int) -> None:
        path = as_path(filename)
        with opened(path) as stream:
            if not 0 < nbytes <= (size := path.stat().st_size):
                raise FormatError(f"{nbytes} bytes cannot be mapped from a file of {size}")
            self._memory = mmap.mmap(stream.fileno(), nbytes, access=mmap.ACCESS_READ)

    def get_slice(
        self, dtype: DTypeLike | None = "uint8", start: int = 0, stop: int = -1, step: int = 1
    ) -> Tensor:
        """A vector with a copy of a part of the file.

        Args:
            dtype: The type to read the bytes as.
            start: Where the first element starts, in bytes.
            stop: As in Paddle, `stop - start` is a number of elements, whatever their width. With
                -1, the part reaches to the end.
            step: Take every so many of those elements.
        """
        if step < 1 or (stop != -1 and stop < start):
            raise ArgumentError(f"a slice must run forwards, unlike {start}:{stop}:{step}")
        count = -1 if stop == -1 else stop - start
        part = frombuffer(self._memory, "uint8" if dtype is None else dtype, count, start)
        return part if step == 1 else part[::step].contiguous()
