"""What `paddle.save` writes: a pickle such as `.pdparams`, safetensors, or one tensor's record.

In a pickle, a tensor is the pair `(name, array)`. A state dict has bare arrays, and their names in
a table. Where a pickle marks no tensor in either way, its arrays of numbers stand for tensors.
"""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy

from pirjax.compiler import dtypes, nests
from pirjax.compiler.formats.file_types import (
    HEAD_BYTES,
    is_pickle,
    is_safetensors,
    reject_non_model,
)
from pirjax.compiler.formats.files import BoundedReader, opened, reading
from pirjax.compiler.formats.parameters import read_record
from pirjax.compiler.formats.pickled_types import TYPE_TAG
from pirjax.compiler.formats.unpickler import unpickle
from pirjax.compiler.formats.writing import Writer
from pirjax.errors import DTypeError, FormatError

NAMES_KEY = "StructuredToParameterName@@"
"""A state dict's entry that gives the variable's name for each key."""
_PIECES_KEY = "UnpackBigParamInfor@@"
_STORED_AS = {
    "bfloat16": np.uint16,
    "float8_e4m3fn": np.int8,
    "float8_e5m2": np.int8,
    "uint16": np.uint16,
}
"""How Paddle keeps in NumPy the types that NumPy lacks, and what collides with one of those."""
_TENSOR_TYPES = frozenset(dtype.numpy for dtype in dtypes.BY_LABEL.values())
_SAFETENSORS_TYPES = {
    **{f"{kind.upper()}{8 * size}": f"{kind}{size}" for kind in "iuf" for size in (1, 2, 4, 8)},
    "BOOL": "bool",
    "C64": "complex64",
    "BF16": "bfloat16",
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
}


@dataclass(frozen=True, eq=False)
class SavedTensor:
    array: Any
    name: str | None = None


def map_nested(function: Callable[[Any], Any], nest: Any) -> Any:
    """Apply `function` within dicts, lists and tuples. What was shared stays shared."""
    done: dict[int, Any] = {}

    def visit(item: Any) -> Any:
        if id(item) not in done:
            if _is_named_array(item) or (children := nests.items(item)) is None:
                done[id(item)] = function(item)
            else:
                done[id(item)] = nests.rebuilt(item, {k: visit(child) for k, child in children})
        return done[id(item)]

    return visit(nest)


def _leaves(nest: Any) -> list[Any]:
    found: list[Any] = []
    map_nested(found.append, nest)
    return found


# Reading


def read(stream: BinaryIO, *, safetensors: bool = False) -> Any:
    """The stream's next object, with a SavedTensor for each tensor."""
    reader = BoundedReader(stream)
    start = b"" if safetensors else reader.peek(4)
    if is_pickle(start):
        saved = unpickle(reader)
        with reading("the pickle"):
            return _with_tensors(_joined(saved, reader.position))
    if start == bytes(4):
        return SavedTensor(read_record(reader))
    reject_non_model(head := reader.peek(HEAD_BYTES))
    if is_safetensors(head):
        return _read_safetensors(reader.read(sys.maxsize))
    expected = "" if safetensors else "a pickle, a tensor's record or "
    raise FormatError(f"this is not {expected}a safetensors file, as paddle.save writes")


def read_by_variable(path: Path) -> dict[str, Any]:
    """The arrays of a state dict, and of the optimizer's beside it, by their variables' names."""
    optimizer, arrays = path.with_suffix(".pdopt"), {}
    for each in [optimizer, path] if optimizer.is_file() else [path]:
        with opened(each) as stream, reading("the state dict"):
            for key, value in read(stream).items():
                if isinstance(value, SavedTensor):
                    arrays[value.name or key] = value.array
    return arrays


def _joined(saved: Any, most_bytes: int) -> Any:
    """Protocols 2 and 3 hold an array of over a gigabyte in flat pieces."""
    if isinstance(saved, dict):
        for key, cut in saved.pop(_PIECES_KEY, {}).items():
            pieces = [saved.pop(name) for name in cut["slices"]]
            most_bytes -= sum(piece.nbytes for piece in pieces)
            if most_bytes < 0 or any(piece.dtype != pieces[0].dtype for piece in pieces):
                raise FormatError("the pieces of an array do not fit together")
            saved[key] = np.concatenate(pieces, None).reshape(cut["OriginShape"])
    return saved


def _with_tensors(saved: Any) -> Any:
    if isinstance(saved, dict) and isinstance(names := saved.get(NAMES_KEY), dict):
        own = {key: _as_tensor(value, names.get(key)) for key, value in saved.items()}
        return map_nested(_as_array if names else _as_tensor, own)
    marks_tensors = any(map(_is_named_array, _leaves(saved)))
    return map_nested(_as_array if marks_tensors else _as_tensor, saved)


def _is_named_array(item: Any) -> bool:
    match item:
        case tuple((str(), np.ndarray() as array)):
            return isinstance(_as_tensor(array), SavedTensor)
    return False


def _as_tensor(item: Any, name: Any = None) -> Any:
    """Anything that no tensor can hold stays what it is."""
    if not isinstance(item, np.ndarray):
        return _as_array(item)
    is_bfloat16 = item.dtype == np.uint16 and not item.dtype.metadata
    array = item.view(dtypes.bfloat16.numpy) if is_bfloat16 else _as_array(item)
    if array.dtype not in _TENSOR_TYPES:
        return array
    return SavedTensor(array, name if isinstance(name, str) else None)


def _as_array(item: Any) -> Any:
    if _is_named_array(item):
        return _as_tensor(item[1], item[0])
    tag = isinstance(item, np.ndarray) and (item.dtype.metadata or {}).get(TYPE_TAG)
    return item.view(tag) if tag in _STORED_AS and item.dtype == _STORED_AS[tag] else item


def _read_safetensors(content: bytes) -> dict[str, Any]:
    try:
        entries = dict(safetensors.deserialize(content))  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise FormatError(f"the safetensors file is damaged: {error}") from None
    state = {}
    for name, entry in sorted(entries.items()):
        with reading(f"the tensor {name!r}"):
            array = np.frombuffer(entry["data"], _SAFETENSORS_TYPES[entry["dtype"]])
            array = array.reshape(entry["shape"])
        state[name] = SavedTensor(array) if array.dtype in _TENSOR_TYPES else array
    return state


# Writing


def storable(array: Any) -> Any:
    """The array as Paddle keeps it in NumPy."""
    return array.view(_STORED_AS.get(array.dtype.name, array.dtype))


def pickled_tensor(array: Any) -> Any:
    """A tensor's elements. Paddle's way to store bfloat16 needs no tag."""
    return storable(array) if array.dtype == dtypes.bfloat16.numpy else _pickled_array(array)


def _pickled_array(array: Any) -> Any:
    """Paddle reads past the tag, and takes the elements as it would take its own."""
    if (name := array.dtype.name) not in _STORED_AS:
        return array
    stored = np.dtype(_STORED_AS[name], metadata={TYPE_TAG: name})
    return array.astype(name, copy=False).view(stored)


def pickle_writer(saved: Any, protocol: int) -> Writer:
    """`saved` has SavedTensors in plain containers. Raises unless `read` could read it back."""
    pickled = map_nested(_pickled_leaf, saved)
    if _is_state_dict(saved):
        names = {key: value.name for key, value in saved.items() if isinstance(value, SavedTensor)}
        pickled = pickled | {key: pickled[key][1] for key in names} | {NAMES_KEY: names}
    outline = io.BytesIO()
    try:
        _WithoutElements(outline, protocol).dump(pickled)
        outline.seek(0)
        read(outline)
    except (FormatError, pickle.PicklingError, AttributeError, TypeError) as error:
        cause = error.message if isinstance(error, FormatError) else error
        raise DTypeError(f"cannot save what `load` could not read: {cause}") from None
    return partial(pickle.dump, pickled, protocol=protocol)


def _pickled_leaf(leaf: Any) -> Any:
    if isinstance(leaf, SavedTensor):
        return leaf.name, pickled_tensor(leaf.array)
    if isinstance(leaf, tuple):  # A pair that only looks like a tensor.
        return leaf[0], _pickled_array(leaf[1])
    return _pickled_array(leaf) if isinstance(leaf, np.ndarray) else leaf


def _is_state_dict(saved: Any) -> bool:
    """As in Paddle: each value is a tensor, or a dict without any."""
    if not isinstance(saved, dict) or NAMES_KEY in saved:
        return False
    others = [value for value in saved.values() if not isinstance(value, SavedTensor)]
    has_tensors = any(isinstance(leaf, SavedTensor) for leaf in _leaves(others))
    return not has_tensors and all(isinstance(value, dict) for value in others)


class _WithoutElements(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        is_bulk = isinstance(obj, np.ndarray) and not obj.dtype.hasobject
        return np.empty(0, obj.dtype).__reduce__() if is_bulk else NotImplemented


def safetensors_writer(state: Any) -> Writer:
    """`state` maps names to SavedTensors or arrays."""
    if not isinstance(state, Mapping):
        raise DTypeError("safetensors holds only a dict from names to tensors")
    arrays = {}
    for key, value in state.items():
        array = value.array if isinstance(value, SavedTensor) else value
        if not (isinstance(key, str) and isinstance(array, np.ndarray)) or key == "__metadata__":
            raise DTypeError(f"safetensors holds only tensors under names, not the entry {key!r}")
        arrays[key] = np.require(array, requirements="C")
    try:
        content = safetensors.numpy.save(arrays)
    except safetensors.SafetensorError as error:
        raise DTypeError(f"safetensors cannot hold these tensors: {error}") from None
    return lambda stream: stream.write(content)
