"""`.pdiparams`: tensor records back to back, in the order of their sorted names.

A record is, little-endian: a u32 version; a u64 count of LoD levels, each a u64 length and that
many bytes; another u32 version; an i32 length and a `TensorDesc` that long; then the elements.
"""

from __future__ import annotations

import io
import math
import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
from google.protobuf.message import DecodeError

from pirjax.errors import FormatError
from pirjax.formats.messages import ELEMENT_TYPES, message_class
from pirjax.ir import TensorType, Value
from pirjax.ir.types import are_compatible


def read_parameters(stream: BinaryIO, parameters: Mapping[str, Value]) -> dict[str, Any]:
    """The file names no tensor, so each is checked against the parameter whose turn it is."""
    reader, weights = _Reader(stream), {}
    for name in sorted(parameters):
        try:
            weights[name] = reader.tensor(parameters[name])
        except FormatError as error:
            error.message = (
                f"weight {name!r} ({len(weights) + 1} of {len(parameters)}): {error.message}"
            )
            raise
    if reader.remaining:
        raise FormatError(
            f"{reader.remaining} bytes follow the program's {len(parameters)} weights",
            hint="these weights may belong to another model",
        )
    return weights


class _Reader:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.remaining = stream.seek(0, io.SEEK_END)
        stream.seek(0)

    def _take(self, count: int) -> bytes:
        if not 0 <= count <= self.remaining:
            raise FormatError(
                f"the file is cut short: {count} bytes are needed, {self.remaining} are left"
            )
        self.remaining -= count
        return self._stream.read(count)

    def _number(self, code: str) -> int:
        return int(struct.unpack(f"<{code}", self._take(struct.calcsize(code)))[0])

    def _version(self) -> None:
        if self._number("I") != 0:
            raise FormatError("this is not a Paddle tensor")

    def tensor(self, parameter: Value) -> Any:
        self._version()
        for _ in range(self._number("Q")):
            self._take(self._number("Q"))
        self._version()
        try:
            description = message_class("TensorDesc").FromString(self._take(self._number("i")))
        except DecodeError:
            raise FormatError("its description is damaged") from None
        if description.data_type not in ELEMENT_TYPES or min(description.dims, default=0) < 0:
            raise FormatError("its description has an unknown element type or a negative size")
        found = TensorType(tuple(description.dims), ELEMENT_TYPES[description.data_type])
        if not are_compatible(found, parameter.ir_type):
            raise FormatError(
                f"the file has {found}, but the program needs {parameter.ir_type}",
                hint="these weights may belong to another model",
            )
        elements = self._take(math.prod(found.shape) * found.dtype.numpy.itemsize)
        return np.frombuffer(elements, found.dtype.numpy).reshape(found.shape)
