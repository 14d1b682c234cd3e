"""An interpreter for pickle's protocols 2 to 5 that runs no code and takes linear time.

Python's own unpickler cannot be bounded: it hashes whatever a file gives as a key, and allocates
whatever size a file states. `pickletools` decodes the opcodes.
"""

from __future__ import annotations

import pickletools
from collections import Counter
from collections.abc import Callable, Iterable, Sized
from itertools import chain
from typing import Any

import numpy as np

from pirjax.compiler.formats.files import BoundedReader, reading
from pirjax.compiler.formats.pickled_types import Global, Unbuilt, find_global
from pirjax.compiler.ir import MAX_NESTING
from pirjax.errors import FormatError

_STEPS_PER_BYTE, _FREE_STEPS = 4, 2**16
"""Reading an honest file copies each byte three times at most."""
_BYTES_PER_HASHING_STEP = 64

_LITERALS = frozenset(
    [
        *("NONE", "INT", "BININT", "BININT1", "BININT2", "LONG1", "LONG4", "BINFLOAT"),
        *("BINUNICODE", "SHORT_BINUNICODE", "BINUNICODE8", "BINSTRING", "SHORT_BINSTRING"),
        *("BINBYTES", "SHORT_BINBYTES", "BINBYTES8", "BYTEARRAY8"),
    ]
)
_CONSTANTS: dict[str, Callable[[], object]] = {
    "NEWTRUE": lambda: True,
    "NEWFALSE": bool,
    "EMPTY_TUPLE": tuple,
    "EMPTY_LIST": list,
    "EMPTY_DICT": dict,
    "EMPTY_SET": set,
}


def unpickle(reader: BoundedReader) -> Any:
    """The next object of the stream."""
    machine = _Machine(reader)
    with reading("the pickle"):
        for name, argument in _instructions(reader):
            machine.execute(name, argument)
        result = machine.stack.pop()
        _height(result, {})
        return result


def _instructions(reader: Any) -> Iterable[tuple[str, Any]]:
    try:
        for opcode, argument, _ in pickletools.genops(reader):
            yield opcode.name, argument
    except ValueError as error:
        raise FormatError(f"the pickle is damaged or cut short: {error}") from None


class _Machine:
    def __init__(self, reader: BoundedReader) -> None:
        self.stack: list[Any] = []
        self._below_marks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}
        self._reader, self._steps = reader, 0
        self._keys: set[Any] = set()
        self._hashes: Counter[int] = Counter()

    def execute(self, name: str, argument: Any) -> None:
        stack = self.stack
        if name in _LITERALS:
            stack.append(argument)
            return
        match name:
            case "MEMOIZE":
                self._memo[len(self._memo)] = stack[-1]
            case "BINPUT" | "LONG_BINPUT":
                self._memo[argument] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                item = self._memo[argument]
                stack.append(item.built if isinstance(item, Unbuilt) else item)
            case "MARK":
                self._below_marks.append(stack)
                self.stack = []
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(self._pop(int(name[-1]))))
            case "TUPLE":
                self._pop_mark().append(tuple(stack))
            case "FROZENSET":
                self._pop_mark().append(frozenset(map(self._key, stack)))
            case "APPEND" | "APPENDS":
                items = self._take(None if name == "APPENDS" else 1)
                list.extend(self.stack[-1], items)
            case "SETITEM" | "SETITEMS":
                items = self._take(None if name == "SETITEMS" else 2)
                if not isinstance(self.stack[-1], dict):
                    raise FormatError("the pickle sets an item of what is not a dict")
                self.stack[-1].update(zip(map(self._key, items[::2]), items[1::2], strict=True))
            case "ADDITEMS":
                set.update(self._pop_mark()[-1], map(self._key, stack))
            case "GLOBAL" | "STACK_GLOBAL":
                module, attribute = argument.split() if argument else self._pop(2)
                stack.append(find_global(module + "." + attribute))
            case "REDUCE" | "NEWOBJ":
                stack.append(self._call(*self._pop(2)))
            case "BUILD":
                stack.append(self._build(*self._pop(2)))
            case "PROTO" | "FRAME" | "STOP":
                pass
            case _ if name in _CONSTANTS:
                stack.append(_CONSTANTS[name]())
            case _:
                raise FormatError(f"the pickle has the opcode {name}, which no checkpoint needs")

    def _pop(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _pop_mark(self) -> list[Any]:
        """Go back to the stack below the latest mark."""
        self.stack = self._below_marks.pop()
        return self.stack

    def _take(self, count: int | None) -> list[Any]:
        """That many items, or those above the latest mark."""
        if count:
            return self._pop(count)
        items = self.stack
        self._pop_mark()
        return items

    def _call(self, function: Any, arguments: Any) -> Any:
        if not (isinstance(function, Global) and isinstance(arguments, tuple)):
            raise FormatError("the pickle calls what is not a function")
        self._charge_for_copying(arguments)
        if function.hashes_items:
            arguments = tuple([list(map(self._key, items)) for items in arguments])
        return function.stand_in(*arguments)

    def _build(self, target: Any, state: Any) -> Any:
        if isinstance(target, dict):  # The attributes of an OrderedDict are not its content.
            return target
        if not isinstance(target, Unbuilt):
            raise FormatError("the pickle gives a state to what has none")
        self._charge_for_copying(state if isinstance(state, tuple) else ())
        target.built = target.build(state)
        return target.built

    def _key(self, key: Any) -> Any:
        """Pay for hashing a key, and for comparing it with the others that have its hash."""
        before = self._steps
        self._charge_for_hashing(key, 0)
        if not isinstance(key, (str, bytes)):  # Their hashes cannot be foreseen.
            self._charge((self._steps - before) * max(self._hashes[hash(key)] - 1, 0))
            self._hashes[hash(key)] += key not in self._keys
            self._keys.add(key)
        return key

    def _charge_for_hashing(self, key: Any, depth: int) -> None:
        _require_shallow(depth)
        if isinstance(key, (tuple, frozenset)):
            self._charge(1 + len(key))
            for item in key:
                self._charge_for_hashing(item, depth + 1)
        else:
            self._charge(1 + key.__sizeof__() // _BYTES_PER_HASHING_STEP)

    def _charge_for_copying(self, items: tuple[Any, ...]) -> None:
        sized = (item for item in items if isinstance(item, Sized))
        self._charge(len(items) + sum(getattr(item, "nbytes", None) or len(item) for item in sized))

    def _charge(self, steps: int) -> None:
        """A small file can refer to one object many times, so work is counted against its size."""
        self._steps += steps
        if self._steps > _FREE_STEPS + _STEPS_PER_BYTE * self._reader.position:
            raise FormatError("the pickle would expand to many times its own size")


def _height(item: Any, known: dict[int, int], depth: int = 0) -> int:
    """How deep containers are nested in `item`. Raises unless all of it is data."""
    if isinstance(item, (Global, Unbuilt)):
        raise FormatError("the pickle holds a class, a function or an unfinished object")
    if isinstance(item, np.ndarray) and item.dtype.hasobject:
        children: Iterable[Any] = item.flat
    elif isinstance(item, (dict, list, tuple, set, frozenset)):
        children = chain(item, item.values()) if isinstance(item, dict) else item
    else:
        return 0
    if id(item) not in known:
        _require_shallow(depth)
        known[id(item)] = 1 + max((_height(c, known, depth + 1) for c in children), default=0)
    _require_shallow(depth + known[id(item)] - 1)
    return known[id(item)]


def _require_shallow(depth: int) -> None:
    if depth > MAX_NESTING:
        raise FormatError(f"containers are nested more than {MAX_NESTING} deep")
