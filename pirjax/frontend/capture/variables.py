"""The Python variables that a function's own code reads, on which its trace depends."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import CellType, CodeType
from typing import Any

from pirjax.frontend import Tensor


class Variable:
    """A global, a variable of an enclosing function or an attribute, with its value when found."""

    def __init__(self, read: Callable[[], Any], is_attribute: bool = False) -> None:
        self._read, self._value, self.is_attribute = read, read(), is_attribute

    def is_unchanged(self) -> bool:
        old, new = self._value, self._read()
        is_plain = type(old) is type(new) and isinstance(old, (int, float, str))
        return old is new or (is_plain and old == new)


def variables_of(function: Callable[..., Any], arguments: Iterable[Any]) -> list[Variable]:
    """Attributes count for `self` and the arguments, except for layers, which guard themselves."""
    plain = inspect.unwrap(getattr(function, "__func__", function))
    if not inspect.isfunction(plain):
        return []
    objects = [
        vars(item)
        for item in (getattr(function, "__self__", None), *arguments)
        if hasattr(item, "__dict__")
        and not (isinstance(item, Tensor) or hasattr(type(item), "guard_trace"))
    ]
    found = [Variable(partial(_contents, cell)) for cell in plain.__closure__ or ()]
    for kind, name in set(_names(plain.__code__)):
        if kind == "LOAD_GLOBAL":
            found.append(Variable(partial(plain.__globals__.get, name)))
        elif kind in ("LOAD_ATTR", "LOAD_METHOD"):
            found += [Variable(partial(fields.get, name), True) for fields in objects]
    return found


def _names(code: CodeType) -> Iterator[tuple[str, str]]:
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _names(instruction.argval)
        elif instruction.opcode in dis.hasname:
            yield instruction.opname, instruction.argval


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # It has not been assigned yet.
        return None
