"""Safe replacements for the classes and functions that a pickled checkpoint may name.

Even NumPy's own constructors are never called with a file's arguments, since they trust the sizes
that it states.
"""

from __future__ import annotations

import math
import operator
import re
import zlib
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.formats.messages import MAX_RANK
from pirjax.errors import FormatError

TYPE_TAG = "pirjax"
"""In a dtype's metadata: the true type of elements that Paddle's files have no way to name."""
_TYPE_CODE = re.compile(r"[biufcSUVOMm]\d{1,9}")
_BY_PADDLE_NUMBER = {
    1: "bool",
    2: "uint8",
    3: "int8",
    5: "int16",
    7: "int32",
    9: "int64",
    10: "float32",
    11: "float64",
    12: "complex64",
    13: "complex128",
    15: "float16",
    16: "bfloat16",
    17: "float8_e4m3fn",
    18: "float8_e5m2",
}


@dataclass(frozen=True, eq=False)
class Global:
    """A class or function that a pickle has named."""

    stand_in: Callable[..., Any]
    hashes_items: bool = False


class Unbuilt:
    """A placeholder for an object that pickle has created, until `BUILD` gives it its state."""

    def __init__(self, build: Callable[[Any], Any]) -> None:
        self.build = build
        self.built: Any = self


def find_global(name: str) -> Any:
    current = name.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
    if current not in _GLOBALS:
        raise _refusal(name)
    return _GLOBALS[current]


def _refusal(name: str) -> FormatError:
    return FormatError(
        f"the pickle refers to {name[:200]}, and loading it could run code",
        hint="only arrays, numbers, strings and plain containers are read",
    )


# NumPy


def _dtype(code: Any, *_: Any) -> Unbuilt:
    if isinstance(code, np.dtype):  # One of ml_dtypes' types.
        return Unbuilt(lambda state: code)
    if not _TYPE_CODE.fullmatch(code):
        raise FormatError(f"an array has the unknown element type {code[:20]!r}")
    return Unbuilt(lambda state: _dtype_with(code, *state[1:]))


def _dtype_with(code: str, order: str, subarray: Any, names: Any, fields: Any, *rest: Any) -> Any:
    if order not in ("<", ">", "|", "="):
        raise FormatError("an array has an unknown byte order")
    metadata = rest[3] if len(rest) > 3 else None
    if subarray:
        return np.dtype((_plain(subarray[0]), _shape(subarray[1])))
    if names is not None:
        layout = {
            "names": list(fields),
            "formats": [_plain(field[0]) for field in fields.values()],
            "offsets": [operator.index(field[1]) for field in fields.values()],
        }
        return np.dtype(layout | {"itemsize": int(code[1:])})  # type: ignore[call-overload]
    if code[0] in "Mm":
        unit, count = metadata[1][:2]  # type: ignore[index]
        return np.dtype(f"{order}{code}[{operator.index(count)}{unit[:8].decode()}]")
    tag = metadata.get(TYPE_TAG) if isinstance(metadata, dict) else None
    tags = {"metadata": {TYPE_TAG: tag}} if isinstance(tag, str) else {}
    return np.dtype("O" if code[0] == "O" else order + code, **tags)  # type: ignore[call-overload]


def _plain(dtype: Any) -> Any:
    if not isinstance(dtype, np.dtype) or dtype.hasobject or dtype.base.names is not None:
        raise FormatError("a record's fields must be numbers or strings")
    return dtype


def _shape(sizes: Any) -> tuple[int, ...]:
    if len(sizes) > MAX_RANK or not all(0 <= operator.index(n) < 2**63 for n in sizes):
        raise FormatError(f"an array's shape is not a list of up to {MAX_RANK} sizes")
    return tuple(sizes)


def _array(data: Any, dtype: Any, sizes: Any, order: Any = "C") -> Any:
    if not isinstance(dtype, np.dtype):
        raise FormatError("an array has no element type")
    if dtype.hasobject != isinstance(data, list) or isinstance(data, np.ndarray):
        raise FormatError("an array's elements are not of its type")
    if dtype.hasobject:
        if any(isinstance(item, np.ndarray) and item.dtype.hasobject for item in data):
            raise FormatError("an array of objects holds another")
        elements, order = np.fromiter(data, object), "C"
    else:
        data = data.encode("latin1") if isinstance(data, str) else data  # Python 2 wrote it.
        elements = np.frombuffer(data, dtype)
    if elements.size != math.prod(shape := _shape(sizes)):
        raise FormatError(f"an array of shape {list(shape)} has {elements.size} elements")
    native = dtype if dtype.isnative else dtype.newbyteorder("=")
    return elements.astype(native).reshape(shape, order=order)


def _reconstruct(*_: Any) -> Unbuilt:
    return Unbuilt(lambda state: _array(state[-1], state[-3], state[-4], "CF"[bool(state[-2])]))


def _scalar(dtype: Any, data: Any = b"") -> Any:
    if _plain(dtype).kind == "U":
        return np.str_(data.decode("utf-32-be" if dtype.byteorder == ">" else "utf-32-le"))
    return np.bytes_() if dtype.kind == "S" and not data else _array(data, dtype, ())[()]


# Python and Paddle


def _eval(source: Any, names: Any = None) -> Any:
    """Paddle pickles a bare tensor as `eval("data", {"data": array})`."""
    if not (isinstance(source, str) and source == "data" and isinstance(names, dict)):
        raise _refusal("builtins.eval")
    return names["data"]


def _encode(text: str, encoding: str) -> bytes:
    if encoding != "latin1":
        raise _refusal("_codecs.encode")
    return text.encode("latin1")


def _ordered_dict(*items: Any) -> Any:
    """Python 2 gave it a list of pairs."""
    pairs = [(key, value) for key, value in items[0]] if items else []
    if not all(isinstance(key, str) and len(key) < 4096 for key, _ in pairs):
        raise FormatError("an OrderedDict that is made of a list must have names as its keys")
    return OrderedDict(pairs)


def _generator_state(state: Any) -> tuple[int, int]:
    """Paddle's seed, and a position in our stream that stands for the position in Paddle's."""
    match state:
        case (int(), int(seed), int(offset), list(engine)):
            return seed, zlib.crc32(bytes(engine)) + offset
    raise FormatError("a random generator's state is damaged")


def _tuple(items: Any) -> tuple[Any, ...]:
    if not isinstance(items, (list, tuple)):
        raise FormatError(f"a tuple is made of a {type(items).__name__}")
    return tuple(items)


def _paddle_dtype(number: int) -> dtypes.DType:
    return dtypes.BY_LABEL[_BY_PADDLE_NUMBER[operator.index(number)]]


_GLOBALS: dict[str, Any] = {
    "numpy.core.multiarray._reconstruct": Global(_reconstruct),
    "numpy.core.multiarray.scalar": Global(_scalar),
    "numpy.core.numeric._frombuffer": Global(_array),
    "numpy.ndarray": Global(_reconstruct),
    "numpy.dtype": Global(_dtype),
    "ml_dtypes.bfloat16": dtypes.bfloat16.numpy,
    "ml_dtypes.float8_e4m3fn": dtypes.float8_e4m3fn.numpy,
    "ml_dtypes.float8_e5m2": dtypes.float8_e5m2.numpy,
    "collections.OrderedDict": Global(_ordered_dict),
    "_codecs.encode": Global(_encode),
    "builtins.eval": Global(_eval),
    "builtins.bytes": Global(lambda: b""),
    "builtins.complex": Global(complex),
    "builtins.tuple": Global(_tuple),
    "builtins.set": Global(set, hashes_items=True),
    "builtins.frozenset": Global(frozenset, hashes_items=True),
    "paddle.base.libpaddle.GeneratorState": Global(lambda: Unbuilt(_generator_state)),
    "paddle.dtype": Global(lambda: Unbuilt(_paddle_dtype)),
}
