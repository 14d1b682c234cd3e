"""The Python variables that a function's own code reads, on which its trace depends."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from pirjax.compiler.ir import Location
from pirjax.frontend import Tensor
from pirjax.frontend.explanation import Reason
from pirjax.frontend.guards.bytecode import free_variable, names_in
from pirjax.frontend.guards.purity import are_same


class Variable:
    """A global, a variable of an enclosing function or an attribute, with its value when found."""

    def __init__(self, read: Callable[[], Any], name: str, location: Location) -> None:
        self._read, self._value = read, read()
        self.change = Reason(f"`{name}` has changed", location)

    def is_unchanged(self) -> bool:
        return are_same(self._value, self._read())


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
    names = names_in(plain.__code__)
    found = {
        (is_global, name): Variable(partial(read, name), name, location)
        for is_global, (name, *_), location in reversed(names.variables)
        for read in [plain.__globals__.get if is_global else partial(free_variable, plain)]
    }
    attributes = [
        Variable(partial(fields.get, name), f".{name}", location)
        for name, location in names.attributes.items()
        for fields in objects
    ]
    return [*found.values(), *attributes]
