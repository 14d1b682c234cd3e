"""`save` and `load`: tensors in plain containers, in Paddle's `.pdparams` format."""

from __future__ import annotations

import pickle
from collections import OrderedDict
from typing import Any, BinaryIO

import numpy as np

from pirjax.dispatch import Tensor, tracing
from pirjax.errors import ArgumentError, DTypeError
from pirjax.formats import PathLike, as_path, pickles
from pirjax.formats.files import opened, write_together
from pirjax.formats.pickles import NAMES_KEY

__all__ = ["load", "save"]

_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.generic)


def save(obj: Any, path: PathLike | BinaryIO, protocol: int = 4) -> None:
    """Write a state dict, a tensor, or any nesting of tensors, arrays, numbers and strings."""
    if protocol not in (2, 3, 4):
        raise ArgumentError(f"protocol must be 2, 3 or 4, not {protocol!r}")
    stored = _state_dict(obj) if _is_state_dict(obj) else _stored(obj)

    def write(stream: BinaryIO) -> None:
        pickle.dump(stored, stream, protocol)

    if hasattr(path, "write"):
        write(path)  # type: ignore[arg-type]
    else:
        write_together({as_path(path): write})


def load(
    path: PathLike | BinaryIO, *, return_numpy: bool = False, keep_name_table: bool = False
) -> Any:
    """Read what `save` or Paddle wrote. Nothing in the file can run code."""
    if hasattr(path, "read"):
        return _restored(pickles.read(path.read()), return_numpy, keep_name_table)
    with opened(as_path(path)) as stream:
        return _restored(pickles.read(stream.read()), return_numpy, keep_name_table)


def _is_state_dict(obj: Any) -> bool:
    """As in Paddle: a dict with no tensor deeper than its own values."""
    return isinstance(obj, dict) and not any(
        _has_tensor(value) for value in obj.values() if not isinstance(value, Tensor)
    )


def _has_tensor(obj: Any) -> bool:
    items = obj.values() if isinstance(obj, dict) else obj if isinstance(obj, (list, tuple)) else ()
    return isinstance(obj, Tensor) or any(map(_has_tensor, items))


def _state_dict(state: dict[Any, Any]) -> dict[Any, Any]:
    names = {key: value.name for key, value in state.items() if isinstance(value, Tensor)}
    stored = {key: _stored(value) for key, value in state.items()}
    return stored | {key: stored[key][1] for key in names} | {NAMES_KEY: names}


def _stored(obj: Any) -> Any:
    if isinstance(obj, Tensor):
        return obj.name, pickles.storable(obj.numpy())
    if isinstance(obj, np.ndarray) and obj.dtype.kind in "biufcV":
        return pickles.storable(np.asarray(obj))
    if isinstance(obj, dict):
        items = [(_stored(key), _stored(value)) for key, value in obj.items()]
        return OrderedDict(items) if isinstance(obj, OrderedDict) else dict(items)
    for cls in (list, tuple, set):
        if isinstance(obj, cls):
            return cls(map(_stored, obj))
    if isinstance(obj, _PLAIN):
        return obj
    raise DTypeError(
        f"cannot save a {type(obj).__name__}: `load` would have to run code to read it",
        hint="save a layer's state_dict(), or the whole layer with jit.save",
    )


def _restored(saved: Any, return_numpy: bool, keep_name_table: bool) -> Any:
    done: dict[int, Any] = {}

    def convert(item: Any, name: Any) -> Any:
        match item:
            case tuple((str(name), np.ndarray() as array)):
                return restore(array, name)
            case np.ndarray() if return_numpy:
                return pickles.storable(item)
            case np.ndarray():
                tensor = Tensor(item)
                tensor.name = name if isinstance(name, str) else tensor.name
                return tensor
            case dict():
                return type(item)(zip(item, map(restore, item.values())))
            case list() | tuple():
                return type(item)(map(restore, item))
        return item

    def restore(item: Any, name: Any = None) -> Any:
        """What the file shares stays shared."""
        if id(item) not in done:
            done[id(item)] = convert(item, name)
        return done[id(item)]

    with tracing(None):
        if not (isinstance(saved, dict) and isinstance(names := saved.get(NAMES_KEY), dict)):
            return restore(saved)
        keys = [key for key in saved if keep_name_table or key != NAMES_KEY]
        return {key: restore(saved[key], names.get(key)) for key in keys}
