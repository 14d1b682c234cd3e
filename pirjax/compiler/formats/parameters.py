"""The binary format of weights, in which each tensor is one record.

A `.pdiparams` file holds the records back to back, sorted by the tensors' names. Paddle 1 may
instead keep each in a file that is named after it.

A record is, little-endian: a u32 version; a u64 count of LoD levels, each a u64 length and that
many bytes; another u32 version; an i32 length and a `TensorDesc` that long; then the elements.
"""

from __future__ import annotations

import io
import math
import os
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, BinaryIO

import numpy as np

from pirjax.compiler.dtypes import as_dtype
from pirjax.compiler.formats.file_types import HEAD_BYTES, reject_non_model
from pirjax.compiler.formats.files import BoundedReader, opened, reading
from pirjax.compiler.formats.messages import MAX_RANK, decode_tensor_type, encode_tensor_type
from pirjax.compiler.ir import Program, TensorType, Type, Value
from pirjax.compiler.ir.types import are_compatible
from pirjax.errors import ArgumentError, FormatError

_MAX_LOD_LEVELS = 16
_PLAIN_NAME = re.compile(r"\w[\w.@-]{0,200}", re.ASCII)
_ANOTHER_MODEL = "these weights may belong to another model"


def read_combined(
    stream: BinaryIO, parameters: Mapping[str, Value | None]
) -> Iterator[tuple[str, Any]]:
    """Yield each name with its array. The file holds no names, so its order must be trusted.

    Each record is checked against the type of its parameter, unless that is None.
    """
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    reader = BoundedReader(stream)
    for number, name in enumerate(sorted(parameters), 1):
        try:
            yield name, read_record(reader, parameters[name])
        except FormatError as error:
            error.message = f"weight {name!r} ({number} of {len(parameters)}): {error.message}"
            raise
    if reader.position < size:
        raise FormatError(
            f"{size - reader.position} bytes follow the program's {len(parameters)} weights",
            hint=_ANOTHER_MODEL,
        )


def weights_folder(path: Path, names: Iterable[str]) -> Path | None:
    """The folder with a file for each tensor, if there is one: `path`, or else its parent.

    The parent counts only if `path` does not exist.
    """
    if path.exists():
        return path if path.is_dir() else None
    beside = {file.name for file in path.parent.iterdir()} if path.parent.is_dir() else set()
    return None if beside.isdisjoint(names) else path.parent


def read_folder(
    folder: Path, parameters: Mapping[str, Value], graph: Path | None
) -> dict[str, Any]:
    # A model hub's cache links every file of a model into one store, the graph too.
    roots = [folder.resolve(), *([graph.resolve().parent] if graph else [])]
    weights: dict[str, Any] = {}
    for name, parameter in parameters.items():
        with opened(_file_inside(folder, name, roots)) as stream:
            reject_non_model(stream.read(HEAD_BYTES))
            weights.update(read_combined(stream, {name: parameter}))
    return weights


def _file_inside(folder: Path, name: str, roots: list[Path]) -> Path:
    if _PLAIN_NAME.fullmatch(name) and not os.path.islink(folder / name):
        return folder / name
    spellings = PurePosixPath(name), PureWindowsPath(name)
    if name and "\0" not in name and not any(p.anchor or ".." in p.parts for p in spellings):
        with reading(f"the file of weight {name!r}"):
            target = (folder / name).resolve()
        if target.is_relative_to(roots[0]) or target.parent in roots:
            return folder / name
    raise FormatError(f"{folder}: the weight {name!r} names a file outside the model's folder")


def select(state: Mapping[str, Any], parameters: Mapping[str, Value]) -> dict[str, Any]:
    """Pick each parameter's array from `state` by name, and check its type and shape."""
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
    other = TensorType({(): (1,), (1,): ()}.get(found.shape, found.shape), found.dtype)
    for type_ in (found, other):
        if are_compatible(type_, parameter.ir_type):
            return type_.shape
    raise FormatError(
        f"the file has {found}, but the program needs {parameter.ir_type}", hint=_ANOTHER_MODEL
    )


def read_record(reader: BoundedReader, parameter: Value | None = None) -> Any:
    """The next tensor, which must fit `parameter`."""

    def take(count: int) -> bytes:
        content = reader.read(max(count, 0))
        if len(content) != count:
            raise FormatError(
                f"the file is cut short: {count} bytes are needed, {len(content)} are left"
            )
        return content

    def number(code: str, limit: float = math.inf) -> int:
        (found,) = struct.unpack(f"<{code}", take(struct.calcsize(code)))
        if found > limit:
            raise FormatError("this is not a Paddle tensor")
        return int(found)

    number("I", 0)
    for _ in range(number("Q", _MAX_LOD_LEVELS)):
        take(number("Q"))
    number("I", 0)
    found = _described(take(number("i")), parameter.ir_type if parameter else None)
    if min(found.shape, default=0) < 0:
        raise FormatError("its description has a negative size")
    shape = found.shape if parameter is None else _shape_for(found, parameter)
    elements = take(math.prod(shape) * found.dtype.numpy.itemsize)
    with reading("its description"):
        return np.frombuffer(elements, found.dtype.numpy).reshape(shape)


def _described(description: bytes, expected: Type | None) -> TensorType:
    """It is quicker to compare with the expected description than to decode this one."""
    if isinstance(expected, TensorType) and len(expected.shape) <= MAX_RANK:
        is_sized = all(0 <= size < 2**63 for size in expected.shape)
        if is_sized and description == encode_tensor_type(expected):
            return expected
    return decode_tensor_type(description)


def arrays_of(program: Program) -> dict[str, Any]:
    """What a program's parameters hold now."""
    parameters = {value.name: value for value in program.all_parameters()}
    if missing := parameters.keys() - program.weights.keys():
        raise ArgumentError(f"the program has no value for the weight {min(missing)!r}")
    return select({name: np.asarray(program.weights[name]) for name in parameters}, parameters)


def write_combined(stream: BinaryIO, arrays: Mapping[str, Any]) -> None:
    for name in sorted(arrays):
        write_record(stream, arrays[name])


def write_record(stream: BinaryIO, array: Any) -> None:
    description = encode_tensor_type(TensorType(array.shape, as_dtype(array.dtype)))
    stream.write(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
    stream.write(array.tobytes())
