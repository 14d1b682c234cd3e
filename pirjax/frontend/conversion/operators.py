"""Everything that converted code calls, and the conversion of its callees."""

from __future__ import annotations

import contextlib
import functools
import sys
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from pirjax.frontend.conversion.conditions import and_ as and_
from pirjax.frontend.conversion.conditions import compare as compare
from pirjax.frontend.conversion.conditions import if_expression as if_expression
from pirjax.frontend.conversion.conditions import if_statement as if_statement
from pirjax.frontend.conversion.conditions import not_ as not_
from pirjax.frontend.conversion.conditions import or_ as or_
from pirjax.frontend.conversion.conditions import truth as truth
from pirjax.frontend.conversion.context import conversion, is_users
from pirjax.frontend.conversion.exceptions import assert_statement as assert_statement
from pirjax.frontend.conversion.exceptions import printable as printable
from pirjax.frontend.conversion.exceptions import raised as raised
from pirjax.frontend.conversion.exceptions import suppress
from pirjax.frontend.conversion.exceptions import uncatchable as uncatchable
from pirjax.frontend.conversion.lists import list_method
from pirjax.frontend.conversion.lists import subscriptable as subscriptable
from pirjax.frontend.conversion.loops import comprehension as comprehension
from pirjax.frontend.conversion.loops import for_statement as for_statement
from pirjax.frontend.conversion.loops import while_statement as while_statement
from pirjax.frontend.conversion.optionals import call_with_optionals
from pirjax.frontend.conversion.overloads import OVERLOADS, TENSOR_METHODS
from pirjax.frontend.conversion.sequences import has_run
from pirjax.frontend.conversion.sequences import whole as whole
from pirjax.frontend.conversion.source import converted_code
from pirjax.frontend.conversion.staging import catching as catching
from pirjax.frontend.conversion.syntax import PREFIX
from pirjax.frontend.traced_tensor import TracedTensor

NOT_CONVERTED = "_pirjax_not_converted"
"""The attribute with which `jit.not_to_static` marks a function."""
_OPERATORS = CellType(sys.modules[__name__])
_CODE: dict[tuple[CodeType, str], CodeType | None] = {}


def convert(callee: Any) -> Any:
    """What converted code calls in place of `callee`."""
    kind = type(callee)
    if kind in (BuiltinFunctionType, type, np.ufunc):
        if overload := OVERLOADS.get(callee):
            return functools.partial(_overloaded, callee, overload)
        return list_method(callee) if has_run(getattr(callee, "__self__", None)) else callee
    if kind is functools.partial:
        return functools.partial(convert(callee.func), *callee.args, **callee.keywords)
    if kind is MethodType:
        function, owner = callee.__func__, [callee.__self__]
    elif kind is FunctionType:
        function, owner = callee, []
    else:
        calls = (vars(base)["__call__"] for base in kind.__mro__ if "__call__" in vars(base))
        function, owner = next(calls, None), [callee]
    if not isinstance(function, FunctionType):
        return suppress if callee is contextlib.suppress else callee
    if is_users(function) and NOT_CONVERTED not in vars(function):
        return MethodType(_function(function), *owner) if owner else _function(function)
    if function in TENSOR_METHODS and owner and isinstance(owner[0], TracedTensor):
        return functools.partial(TENSOR_METHODS[function], *owner)
    return functools.partial(call_with_optionals, callee) if conversion().optionals else callee


def _function(function: Any) -> Any:
    for snapshot in conversion().snapshots:  # It may go on to change its module's variables.
        snapshot.add(function)
    original = function.__code__
    if PREFIX in original.co_freevars:  # It was converted with the function around it.
        return function
    if (key := (original, original.co_filename)) not in _CODE:
        _CODE[key] = converted_code(original, function.__globals__)
    if (code := _CODE[key]) is None:
        return function
    cells = dict(zip(original.co_freevars, function.__closure__ or ())) | {PREFIX: _OPERATORS}
    closure = tuple([cells[name] for name in code.co_freevars])
    result = FunctionType(code, function.__globals__, None, function.__defaults__, closure)
    result.__kwdefaults__ = function.__kwdefaults__
    return result


def _overloaded(original: Any, overload: Any, /, *args: Any, **kwargs: Any) -> Any:
    takes = {"start"} if original in (enumerate, sum) else set()
    result = overload(*args, **kwargs) if args and kwargs.keys() <= takes else NotImplemented
    if result is NotImplemented and original not in (isinstance, list, tuple):
        args = tuple(map(whole, args))
    return original(*args, **kwargs) if result is NotImplemented else result
