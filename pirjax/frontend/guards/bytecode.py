"""The variables and attributes that a function's code names."""

from __future__ import annotations

import dis
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from pirjax.compiler.ir import Location

ABSENT = object()
"""The value of a variable or an attribute that is not set."""
_GLOBAL = frozenset(
    {"LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"}
)


class Mention(NamedTuple):
    """A variable from outside the code, with the attributes that are taken from it in a row."""

    is_global: bool
    path: list[str]
    location: Location


class Names(NamedTuple):
    variables: list[Mention]
    attributes: dict[str, Location]
    """Each name, whichever object it is taken from, with the first line that has it."""
    imports: list[Location]


@lru_cache(4096)
def _names_at(code: CodeType, file: str) -> Names:
    names, path = Names([], {}, []), None
    for step in dis.get_instructions(code):
        line = (step.positions and step.positions.lineno) or code.co_firstlineno
        location = Location(file, line, code.co_qualname)
        if step.opname in _GLOBAL:
            names.variables.append(Mention(True, path := [step.argval], location))
        elif "DEREF" in step.opname and step.argval != "__class__":
            names.variables.append(Mention(False, path := [step.argval], location))
        elif step.opname == "IMPORT_NAME":
            names.imports.append(location)
        elif step.opcode in dis.hasname:
            names.attributes.setdefault(step.argval, location)
            if path is not None:
                path.append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            path = None
            if step.opname == "MATCH_CLASS":  # A pattern may read any attribute.
                names.attributes.setdefault("__dict__", location)
    for inner in (names_in(x) for x in code.co_consts if isinstance(x, CodeType)):
        names.variables.extend(inner.variables)
        names.imports.extend(inner.imports)
        names.attributes.update(inner.attributes | names.attributes)
    return names


def names_in(code: CodeType) -> Names:
    """Those of the functions and classes that it defines are included."""
    return _names_at(code, code.co_filename)  # Equal code may come from two files.


def free_variable(function: FunctionType, name: str) -> Any:
    """The value of a variable of an enclosing function."""
    try:
        return (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
    except ValueError:  # It is the function's own, or has not been assigned.
        return ABSENT
