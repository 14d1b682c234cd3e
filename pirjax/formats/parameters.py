"""Tensor records: back to back in the order of their sorted names, or each in a file of its name.

A record is, little-endian: a u32 version; a u64 count of LoD levels, each a u64 length and that
many bytes; another u32 version; an i32 length and a `TensorDesc` that long; then the elements.
"""

from __future__ import annotations

import io
import math
import struct
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, BinaryIO

import numpy as np
from google.protobuf.message import DecodeError

from pirjax.dtypes import as_dtype
from pirjax.errors import ArgumentError, FormatError
from pirjax.formats.damage import reading
from pirjax.formats.files import opened
from pirjax.formats.messages import ELEMENT_CODES, message_class, tensor_type
from pirjax.formats.sniffing import HEAD_BYTES, refuse_impostors
from pirjax.ir import Program, TensorType, Value
from pirjax.ir.types import are_compatible

_MAX_LOD_LEVELS = 16
_ANOTHER_MODEL = "these weights may belong to another model"


def read_combined(stream: BinaryIO, parameters: Mapping[str, Value]) -> dict[str, Any]:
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
            hint=_ANOTHER_MODEL,
        )
    return weights


def has_files(folder: Path, names: Iterable[str]) -> bool:
    """Whether some of these tensors have a file of their own."""
    return not {file.name for file in folder.iterdir()}.isdisjoint(names)


def read_folder(
    folder: Path, parameters: Mapping[str, Value], graph: Path | None
) -> dict[str, Any]:
    # A model hub's cache links every file of a model into one store, the graph too.
    roots = [folder.resolve(), *([graph.resolve().parent] if graph else [])]
    weights: dict[str, Any] = {}
    for name, parameter in parameters.items():
        with opened(_file_inside(folder, name, roots)) as stream:
            refuse_impostors(stream.read(HEAD_BYTES))
            weights |= read_combined(stream, {name: parameter})
    return weights


def _file_inside(folder: Path, name: str, roots: list[Path]) -> Path:
    spellings = PurePosixPath(name), PureWindowsPath(name)
    if name and "\0" not in name and not any(p.anchor or ".." in p.parts for p in spellings):
        with reading(f"the file of weight {name!r}"):
            target = (folder / name).resolve()
        if target.is_relative_to(roots[0]) or target.parent in roots:
            return folder / name
    raise FormatError(f"{folder}: the weight {name!r} names a file outside the model's folder")


def select(state: Mapping[str, Any], parameters: Mapping[str, Value]) -> dict[str, Any]:
    """The arrays for `parameters`, out of some that have names."""
    if missing := [name for name in parameters if not isinstance(state.get(name), np.ndarray)]:
        raise FormatError(
            f"there is no weight {missing[0]!r}; {len(missing)} of {len(parameters)} are missing",
            hint=_ANOTHER_MODEL,
        )
    weights = {}
    for name, parameter in parameters.items():
        with reading(f"weight {name!r}"):
            found = TensorType(state[name].shape, as_dtype(state[name].dtype))
            weights[name] = state[name].reshape(_shape_for(found, parameter))
    return weights


def _shape_for(found: TensorType, parameter: Value) -> tuple[int, ...]:
    """Whether a single number is 0-D or [1] depends on the version that wrote it."""
    twin = TensorType({(): (1,), (1,): ()}.get(found.shape, found.shape), found.dtype)
    for type_ in (found, twin):
        if are_compatible(type_, parameter.ir_type):
            return type_.shape
    raise FormatError(
        f"the file has {found}, but the program needs {parameter.ir_type}", hint=_ANOTHER_MODEL
    )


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

    def _at_most(self, code: str, limit: int) -> int:
        if (number := self._number(code)) > limit:
            raise FormatError("this is not a Paddle tensor")
        return number

    def tensor(self, parameter: Value) -> Any:
        self._at_most("I", 0)
        for _ in range(self._at_most("Q", _MAX_LOD_LEVELS)):
            self._take(self._number("Q"))
        self._at_most("I", 0)
        try:
            description = message_class("TensorDesc").FromString(self._take(self._number("i")))
        except DecodeError:
            raise FormatError("its description is damaged") from None
        found = tensor_type(description)
        if min(found.shape, default=0) < 0:
            raise FormatError("its description has a negative size")
        shape = _shape_for(found, parameter)
        elements = self._take(math.prod(shape) * found.dtype.numpy.itemsize)
        with reading("its description"):
            return np.frombuffer(elements, found.dtype.numpy).reshape(shape)


def arrays_of(program: Program) -> dict[str, Any]:
    """What a program's parameters hold now."""
    parameters = {value.name: value for value in program.all_parameters()}
    if missing := parameters.keys() - program.weights.keys():
        raise ArgumentError(f"the program has no value for the weight {min(missing)!r}")
    return select({name: np.asarray(program.weights[name]) for name in parameters}, parameters)


def write_combined(stream: BinaryIO, arrays: Mapping[str, Any]) -> None:
    for name in sorted(arrays):
        array = arrays[name]
        code = ELEMENT_CODES[as_dtype(array.dtype)]
        description = message_class("TensorDesc")(data_type=code, dims=array.shape)
        stream.write(struct.pack("<IQIi", 0, 0, 0, description.ByteSize()))
        stream.write(description.SerializeToString())
        stream.write(array.tobytes())
