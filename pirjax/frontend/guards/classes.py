"""Which members of a class may be used although no code that is examined names them."""

from __future__ import annotations

import inspect
from functools import lru_cache
from types import FunctionType

from pirjax.frontend.guards import purity
from pirjax.frontend.guards.bytecode import names_in


def members_of(base: type) -> set[str]:
    """The names that a class defines itself, without the data that Python keeps there."""
    return {
        name
        for name, member in vars(base).items()
        if hasattr(type(member), "__get__") or not name.startswith(("__", "_abc_"))
        if not name.startswith("__annotate")
    }


def implied_members(base: type, cls: type) -> set[str]:
    """Those members of `base` that Python or a library may use, given an instance of `cls`."""
    if purity.is_pure_class(base):
        return {name for name, member in vars(base).items() if _may_be_patched(name, member)}
    special = {name for name in vars(base) if name.startswith("__")}
    return (special | library_names(cls)) - {"__init__"}


def _may_be_patched(name: str, member: object) -> bool:
    """Whether this method of a library's class is the user's, or is likely to be replaced."""
    if not isinstance(member, FunctionType):
        return False
    return name in ("forward", "__call__") or not purity.is_pure_function(member)


@lru_cache(1024)
def library_names(cls: type) -> frozenset[str]:
    """The attributes that the pure base classes of a class may use."""
    names: set[str] = set()
    for base in cls.__mro__:
        if purity.is_pure_class(base) and not purity.is_native(base):
            names.update(vars(base), inspect.get_annotations(base))
            for member in vars(base).values():
                function = getattr(member, "fget", getattr(member, "__func__", member))
                if isinstance(function, FunctionType):
                    code = inspect.unwrap(function).__code__
                    names.update(names_in(code).attributes)
                    names.update(text for text in code.co_consts if isinstance(text, str))
    return frozenset(names)
