"""`save` and `load`: tensors in plain containers, in Paddle's checkpoint formats."""

from __future__ import annotations

import io
import os
import pickle
from collections import OrderedDict
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from pirjax.compiler import formats
from pirjax.compiler.formats import ModelFiles, PathLike, as_path, checkpoints
from pirjax.compiler.formats.checkpoints import NAMES_KEY, SavedTensor
from pirjax.compiler.formats.files import opened
from pirjax.compiler.formats.model import read_weight_info
from pirjax.compiler.formats.parameters import write_record
from pirjax.compiler.formats.writing import Writer, write_together
from pirjax.compiler.ir import MAX_NESTING
from pirjax.errors import ArgumentError, DTypeError
from pirjax.frontend import EAGER, Tensor
from pirjax.tensor.buffers import MmapStorage

__all__ = ["MmapStorage", "load", "save"]

_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic)
_READABLE = (*_PLAIN, Tensor, np.ndarray, dict, list, tuple, set, frozenset)


def save(
    obj: Any,
    path: PathLike | BinaryIO,
    protocol: int = 4,
    *,
    use_binary_format: bool = False,
    safetensors: bool = False,
    pickle_protocol: int | None = None,
) -> None:
    """Write a checkpoint. One that `load` could not read is refused before anything is written.

    Args:
        obj: A state dict, a tensor, or any nesting of tensors, arrays, numbers and strings. Any
            other object that holds no tensor, such as a run's settings, can be saved by itself.
            Reading that runs code, so it is for `pickle.load` and not for `load`.
        path: A file's name, or a binary stream.
        protocol: The pickle protocol: 2, 3 or 4.
        use_binary_format: Write one tensor as a record, as in a `.pdiparams` file.
        safetensors: Write a dict of tensors in the safetensors format.
        pickle_protocol: An older name of `protocol`.
    """
    protocol = protocol if pickle_protocol is None else pickle_protocol
    if protocol not in (2, 3, 4):
        raise ArgumentError(f"protocol must be 2, 3 or 4, not {protocol!r}")
    is_settings = not (isinstance(obj, _READABLE) or use_binary_format or safetensors)
    saved = None if is_settings else _plain(obj)
    write: Writer
    if is_settings:
        write = _SettingsPickler.writer(obj, protocol)
    elif use_binary_format:
        if safetensors or not isinstance(saved, SavedTensor):
            raise ArgumentError("use_binary_format writes one tensor, and excludes safetensors")
        write = partial(write_record, array=saved.array)
    elif safetensors:
        write = checkpoints.safetensors_writer(saved)
    else:
        write = checkpoints.pickle_writer(saved, protocol)
    if hasattr(path, "write"):
        write(path)  # type: ignore[arg-type]
        return
    target = as_path(path)
    if not os.path.basename(path):
        raise ArgumentError(f"{os.fspath(path)!r} names no file")
    write_together({target: write})


def load(
    path: PathLike | BinaryIO,
    *,
    return_numpy: bool = False,
    keep_name_table: bool = False,
    safetensors: bool = False,
    model_filename: PathLike | None = None,
    params_filename: PathLike | None = None,
) -> Any:
    """Read what `save` or Paddle wrote. Nothing in the file can run code.

    Args:
        path: A file's name; a binary stream, which is left at the end of the object that was
            read; or a saved model's folder or prefix, which gives its weights by name.
        return_numpy: Give arrays in place of tensors.
        keep_name_table: Keep a state dict's table of variable names as one of its entries.
        safetensors: Take the file to be safetensors. By default, its content tells the format.
        model_filename: The program's file within a model's folder.
        params_filename: The weights' file within a model's folder.
    """
    if hasattr(path, "read"):
        saved = checkpoints.read(path, safetensors=safetensors)  # type: ignore[arg-type]
    elif (file := as_path(path)).is_dir() or not file.exists():
        saved = _weights_of(formats.find_model(file, params_filename, model_filename))
    else:
        with opened(file) as stream:
            saved = checkpoints.read(stream, safetensors=safetensors)
    if isinstance(saved, dict) and not keep_name_table:
        saved.pop(NAMES_KEY, None)
    with EAGER:
        return checkpoints.map_nested(_as_numpy if return_numpy else _as_tensor, saved)


def _weights_of(files: ModelFiles) -> dict[str, SavedTensor]:
    """By their keys in the layer's state dict, if the files have those, and else by name."""
    info = read_weight_info(files)
    return {
        str(info.get(name, {}).get("structured_name", name)): SavedTensor(array, name)
        for name, array in formats.read_model(files).weights.items()
    }


def _plain(obj: Any, depth: int = 0) -> Any:
    """`obj` in built-in containers, with a SavedTensor for each tensor."""
    if isinstance(obj, Tensor):
        return SavedTensor(obj.numpy(), obj.name)
    if isinstance(obj, np.ndarray) and not np.ma.is_masked(obj):
        return np.asarray(obj)
    if isinstance(obj, _PLAIN):
        return obj
    if depth > MAX_NESTING:
        raise DTypeError(f"cannot save containers that are nested more than {MAX_NESTING} deep")
    inner = partial(_plain, depth=depth + 1)
    if isinstance(obj, dict):
        items = zip(map(inner, obj), map(inner, obj.values()))
        return OrderedDict(items) if isinstance(obj, OrderedDict) else dict(items)
    for cls in (list, tuple, set, frozenset):
        if isinstance(obj, cls):
            return cls(map(inner, obj))
    raise _unreadable(obj)


def _unreadable(obj: Any) -> DTypeError:
    return DTypeError(
        f"cannot save a {type(obj).__name__}: `load` would have to run code to read it",
        hint="save a layer's state_dict(), or the whole layer with jit.save",
    )


class _SettingsPickler(pickle.Pickler):
    """Takes no tensor, so that no weights end up in a file which `load` refuses."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Tensor):
            raise pickle.PicklingError("it holds a tensor")
        return NotImplemented

    @classmethod
    def writer(cls, obj: Any, protocol: int) -> Writer:
        try:
            cls(content := io.BytesIO(), protocol).dump(obj)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise _unreadable(obj) from error
        return lambda stream: stream.write(content.getvalue())


def _as_numpy(item: Any) -> Any:
    if not isinstance(item, SavedTensor):
        return item
    is_bfloat16 = item.array.dtype.name == "bfloat16"
    return np.require(checkpoints.storable(item.array) if is_bfloat16 else item.array, None, "W")


def _as_tensor(item: Any) -> Any:
    if not isinstance(item, SavedTensor):
        return item
    tensor = Tensor(item.array)
    if item.name is not None:
        tensor.name = item.name
    return tensor
