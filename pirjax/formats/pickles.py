"""`.pdparams` and `.pdopt`: pickles of arrays in plain containers, read without running any code.

Even NumPy's own constructors are kept from the file, since they allocate whatever size it states.
"""

from __future__ import annotations

import codecs
import io
import math
import pickle
import pickletools
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sized
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from pirjax import dtypes
from pirjax.errors import FormatError
from pirjax.formats.damage import reading
from pirjax.formats.files import opened
from pirjax.formats.sniffing import HEAD_BYTES, is_pickle, refuse_impostors
from pirjax.ir import MAX_NESTING

NAMES_KEY = "StructuredToParameterName@@"
"""A state dict's entry that gives the variable's name for each key."""
_PIECES_KEY = "UnpackBigParamInfor@@"
_COPIES = 4
"""How often the reading of an honest file copies a byte, with one to spare."""


def read(content: bytes) -> Any:
    """The saved object. As in Paddle, an array of uint16 holds bfloat16."""
    refuse_impostors(content[:HEAD_BYTES])
    if not is_pickle(content):
        raise FormatError("this is not a pickle, as paddle.save writes")
    try:
        with reading("the pickle"):
            _check_sizes(content)
            unpickler = _Unpickler(content)
            return _joined(_resolved(unpickler.load(), {}, unpickler), unpickler)
    except (pickle.UnpicklingError, EOFError, RecursionError) as error:
        raise FormatError(f"the pickle is damaged: {error}") from None


def read_checkpoint(path: Path) -> dict[str, Any]:
    """A state dict, and the optimizer's beside it, by the names of the program's variables."""
    optimizer = path.with_suffix(".pdopt")
    return (_by_variable(optimizer) if optimizer.is_file() else {}) | _by_variable(path)


def _by_variable(path: Path) -> dict[str, Any]:
    with opened(path) as stream, reading("the state dict"):
        state = dict(read(stream.read()))
        names = state.pop(NAMES_KEY, {})
        return {names.get(key, key): value for key, value in state.items()}


def storable(array: Any) -> Any:
    """The array as Paddle pickles it."""
    return array.view(np.uint16) if array.dtype == dtypes.bfloat16.numpy else array


def _check_sizes(content: bytes) -> None:
    """The unpickler allocates a string or its memo before it looks at what the file holds."""
    try:
        for count, (opcode, argument, _) in enumerate(pickletools.genops(io.BytesIO(content))):
            limit = count if opcode.name.endswith("PUT") else len(content)
            if opcode.name.endswith(("PUT", "FRAME")) and (argument or 0) > limit:
                raise ValueError(f"{opcode.name} {argument} is beyond the file")
    except (ValueError, OverflowError) as error:
        raise FormatError(f"the pickle is damaged or cut short: {error}") from None


class _Pending:
    """An array or a dtype: pickle makes it first, and gives it its state afterwards."""

    def __init__(self, finish: Callable[[Any], Any]) -> None:
        self.finish = finish
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def value(self) -> Any:
        return self.finish(self.state)


def _dtype(code: str, *_: Any) -> _Pending:
    if not (isinstance(code, str) and code[:1] in "biufc" and code[1:].isdigit()):
        raise FormatError(f"an array has the element type {code!r}, which is not a number")
    return _Pending(lambda state: np.dtype(state[1] + code))


def _array(data: Any, dtype: _Pending, shape: tuple[int, ...], order: Any = "C") -> Any:
    data = data.encode("latin1") if isinstance(data, str) else data  # Python 2 wrote it.
    elements = np.frombuffer(data, dtype.value())
    if elements.size != math.prod(map(int, shape)):
        raise FormatError(f"an array of shape {list(shape)} has {elements.size} elements")
    array = elements.astype(elements.dtype.newbyteorder("=")).reshape(shape, order=order)
    return array.view(dtypes.bfloat16.numpy) if array.dtype == np.uint16 else array


def _reconstruct(*_: Any) -> _Pending:
    return _Pending(lambda state: _array(state[-1], state[-3], state[-4], "CF"[bool(state[-2])]))


def _eval(source: Any, names: Any = None) -> Any:
    """Paddle pickles a bare tensor as `eval("data", {"data": array})`."""
    if source != "data" or not isinstance(names, dict):
        raise _refusal("builtins.eval")
    return names["data"]


def _encode(text: str, encoding: str) -> bytes:
    if encoding != "latin1":
        raise _refusal("_codecs.encode")
    return codecs.encode(text, "latin1")


def _bytes() -> bytes:
    return b""


_STAND_INS: Mapping[str, Callable[..., Any]] = {
    "numpy.core.multiarray._reconstruct": _reconstruct,
    "numpy.core.multiarray.scalar": lambda dtype, data: _array(data, dtype, ())[()],
    "numpy.core.numeric._frombuffer": _array,
    "numpy.ndarray": _reconstruct,
    "numpy.dtype": _dtype,
    "collections.OrderedDict": OrderedDict,
    "_codecs.encode": _encode,
    "builtins.eval": _eval,
    "builtins.bytes": _bytes,
    **{f"builtins.{cls.__name__}": cls for cls in (tuple, set, frozenset, complex)},
}


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content), encoding="latin1")
        self._allowance = _COPIES * len(content)

    def charge(self, items: Iterable[Any]) -> None:
        """Account for copying these, since a small file can refer to one object many times."""
        self._allowance -= sum(len(item) for item in items if isinstance(item, Sized))
        if self._allowance < 0:
            raise FormatError("the pickle would expand to many times its own size")

    def find_class(self, module: str, name: str) -> Any:
        current = module.replace("numpy._core", "numpy.core").replace("__builtin__", "builtins")
        stand_in = _STAND_INS.get(f"{current}.{name}")
        if stand_in is None:
            raise _refusal(f"{module}.{name}")

        def call(*args: Any) -> Any:  # A new object each time, since a pickle can set attributes.
            self.charge(args)
            return stand_in(*args)

        return call


def _refusal(name: str) -> FormatError:
    return FormatError(
        f"the pickle refers to {name}, and loading it could run code",
        hint="only arrays, numbers, strings and plain containers are read",
    )


def _resolved(item: Any, done: dict[int, Any], source: _Unpickler, depth: int = 0) -> Any:
    """`item` with its arrays finished. What the file shares is converted once."""
    if depth > MAX_NESTING:
        raise FormatError(f"containers are nested more than {MAX_NESTING} deep")
    inner = partial(_resolved, done=done, source=source, depth=depth + 1)
    if id(item) not in done:
        if isinstance(item, _Pending):
            source.charge(item.state)
            done[id(item)] = item.value()
        elif isinstance(item, dict):
            done[id(item)] = type(item)(zip(item, map(inner, item.values())))
        elif isinstance(item, (list, tuple)):
            done[id(item)] = type(item)(map(inner, item))
        elif callable(item):
            raise FormatError("the pickle holds a class or a function")
    return done.get(id(item), item)


def _joined(saved: Any, source: _Unpickler) -> Any:
    """Protocols 2 and 3 hold an array of over a gigabyte in flat pieces."""
    if isinstance(saved, dict):
        for key, cut in saved.pop(_PIECES_KEY, {}).items():
            pieces = [saved.pop(name).ravel() for name in cut["slices"]]
            source.charge(pieces)
            saved[key] = np.concatenate(pieces).reshape(cut["OriginShape"])
    return saved
