"""The type stub that declares what higher layers attach to Tensor."""

from __future__ import annotations

import importlib
import inspect
import re
from typing import Any

from pirjax.codegen import source

_ATTACHING = "pirjax.autograd", "pirjax.linalg", "pirjax.signal", "pirjax.tensor"
_HEADER = f'''"""{source.notice("what is attached to Tensor")}"""

# mypy: disable-error-code="override"

import builtins
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend.tensor import Tensor

class TensorMethods:
'''
_KNOWN = "Any Callable DTypeLike Iterator None Sequence Tensor list str tuple"
"""The names that the stub can use. Importing more would make an import circle for mypy."""
_SHADOWED = "bool|complex|float|int"
"""Built-in types that have the name of a method."""


def tensor_stub() -> str:
    """This imports the tensor functions, so the other generated files must be up to date."""
    for package in _ATTACHING:
        importlib.import_module(package)
    text = _HEADER
    for name, member in sorted(vars(importlib.import_module("pirjax.frontend").Tensor).items()):
        function = member.fget if isinstance(member, property) else member
        if inspect.isfunction(function) and not function.__qualname__.startswith("Tensor."):
            result = _annotation(inspect.signature(function).return_annotation)
            method = source.call("    ", f"def {name}", _parameters(function), f" -> {result}: ...")
            text += method if function is member else f"    {name}: {result}\n"
    return text


def _parameters(function: Any) -> list[str]:
    """Those of the method. A wrapped function takes further keywords, such as `dim=` or `out=`."""
    given = list(inspect.signature(function).parameters.values())
    listed = ["self: Any" if given[0].annotation is given[0].empty else "self"]
    for each in given[given[0].kind is not given[0].VAR_POSITIONAL :]:
        if each.kind is each.KEYWORD_ONLY and not any(item[0] == "*" for item in listed):
            listed.append("*")
        stars = "*" * (each.kind is each.VAR_POSITIONAL) + "**" * (each.kind is each.VAR_KEYWORD)
        default = " = ..." * (each.default is not each.empty)
        listed.append(f"{stars}{each.name}: {_annotation(each.annotation)}{default}")
    return listed + ["**options: Any"] * hasattr(function, "__wrapped__")


def _annotation(given: object) -> str:
    """The annotation as the stub can spell it, or else `Any`."""
    known = {*_KNOWN.split(), *_SHADOWED.split("|")}
    if not isinstance(given, str) or not known.issuperset(re.findall(r"\w+", given)):
        return "Any"
    return re.sub(rf"\b({_SHADOWED})\b", r"builtins.\1", given)
