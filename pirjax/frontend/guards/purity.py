"""The code and the objects that are known to have no hidden state. All else is examined."""

from __future__ import annotations

import argparse
import collections
import decimal
import fractions
import re
import types
import typing
from functools import lru_cache
from typing import Any

import jax
import numpy as np

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir import Location, Place
from pirjax.runtime.devices import Device

SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
"""Equal values of these types can stand in for each other."""
IMMUTABLE = (
    *(types.EllipsisType, types.NotImplementedType, types.UnionType, types.GenericAlias, range),
    *(np.number, np.bool_, np.dtype, np.finfo, np.iinfo, jax.Array, DType, Place, Device),
    *(types.MemberDescriptorType, types.GetSetDescriptorType, type(Location.file)),
    *(re.Pattern, decimal.Decimal, fractions.Fraction),
)
COLLECTIONS = list, tuple, set, frozenset, collections.deque
RECORDS = types.SimpleNamespace, argparse.Namespace
"""Objects that are nothing but their attributes."""
TRANSPARENT = frozenset(
    {object, types.ModuleType, typing.Generic, *SCALARS, *COLLECTIONS, *RECORDS}
    | {dict, collections.OrderedDict, collections.defaultdict}
)
"""The classes written in C whose instances have no state that Python cannot see."""

ANY_ATTRIBUTE = frozenset(
    {"__dict__", "__getattribute__", "__setattr__"}
    | {"getattr", "hasattr", "setattr", "delattr", "vars", "dir", "attrgetter", "methodcaller"}
    | {"copy", "deepcopy", "asdict", "astuple", "replace"}
)
"""The attributes and the functions that can use an attribute which no code names."""
ANY_CLASS = frozenset({"type", "__class__", "__new__"})
"""What can construct an object whose class no code names."""
PROTOCOLS = "keys", "shape", "dtype"
"""Attributes that pure code looks for in any object that it is given."""
UNSEEN = frozenset({"payload", "tofile", "dump", "ctypes", "__globals__", "__subclasses__"})
"""Attributes that lead to state which no guard covers."""

_MODULES = re.compile(
    r"(builtins|math|cmath|_?operator|itertools|_?functools|_?collections(\.abc|_abc)?|contextlib"
    r"|copy|dataclasses|enum|_?abc|numbers|_?typing|reprlib|_?bisect|_?heapq|re|string|ml_dtypes"
    r"|numpy(\.(_core|_?lib|linalg|fft|dtypes)(\..*)?)?"
    r"|pirjax\.(_C_ops|tensor|linalg|fft|signal|nn|vision\.ops|geometric|autograd|optimizer|device"
    r"|distributed\.(collectives|environment|groups|objects|parallel|reducer|tasks)"
    r"|distributed\.auto_parallel\.sharding|amp|regularizer|errors|frontend|compiler\.dtypes"
    r"|_notebook)"
    r"(\..*)?)"
)
_EXCEPTIONS = re.compile(
    r"builtins\.(print|input|open|id|hash|eval|exec|compile|globals|breakpoint|__import__)"
    r"|numpy.*\.((load|save|seterr|geterr|show_)\w*|[gs]et_printoptions|memmap|info)"
    r"|numpy.*\.(genfromtxt|fromfile|fromregex)"
    r"|pirjax\.frontend\.calls\..*"
)


@lru_cache(8192)
def is_pure(module: str | None, name: str) -> bool:
    """Whether a function or a class uses only what it is given, or tells the mode otherwise."""
    return bool(_MODULES.fullmatch(module or "")) and not _EXCEPTIONS.fullmatch(f"{module}.{name}")


def is_pure_function(function: types.FunctionType) -> bool:
    """A wrapper copies the module and the name of what it wraps, but has its own globals."""
    return is_pure(function.__globals__.get("__name__"), function.__code__.co_name)


def is_pure_class(cls: type) -> bool:
    return cls in RECORDS or is_pure(cls.__module__, cls.__name__)


def is_native(cls: type) -> bool:
    """Whether a class is written in C."""
    is_immutable = cls.__flags__ & 1 << 8
    return bool(is_immutable) or isinstance(vars(cls).get("__new__"), types.BuiltinFunctionType)


def are_same(a: Any, b: Any) -> bool:
    """The text of a number tells 0.0 from -0.0, and lets NaN equal NaN."""
    if a is b or type(a) is not type(b) or type(a) not in SCALARS:
        return a is b
    return bool(repr(a) == repr(b) if type(a) in (float, complex) else a == b)
