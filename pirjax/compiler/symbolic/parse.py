"""Read a dimension from text such as `"32*h"`."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pirjax.compiler.symbolic.expr import Dim, symbol
from pirjax.compiler.symbolic.functions import broadcast, maximum, minimum
from pirjax.errors import ArgumentError, ShapeError

MAX_LENGTH = 120
_OPERATORS: dict[type, Callable[[Dim, Dim], Dim]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_FUNCTIONS: dict[str, Callable[..., Dim]] = {"min": minimum, "max": maximum, "broadcast": broadcast}


@lru_cache(maxsize=1024)
def parse_dim(text: str) -> Dim:
    """The inverse of `str` on a dimension. The text is never executed."""
    if len(text) > MAX_LENGTH:
        raise ArgumentError(f"a dimension has at most {MAX_LENGTH} characters, not {len(text)}")
    try:
        return _convert(ast.parse(text.strip(), mode="eval").body)
    except ShapeError as error:
        raise error.within(f"in {text!r}") from None
    except (SyntaxError, ValueError, ZeroDivisionError):
        raise ArgumentError(
            f"{text!r} is not a dimension",
            hint='write names and whole numbers joined by + - * // %, such as "batch" or "32*h"',
        ) from None


def _convert(node: ast.expr) -> Dim:
    match node:
        case ast.Constant(value=int(value)):
            return int(value)
        case ast.Name(id=name):
            return symbol(name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_convert(operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_convert(left), _convert(right))
        case ast.Call(ast.Name(id=name), [_, *_] as args, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_convert, args))
    raise SyntaxError


def as_dim(size: Any) -> Dim | None:
    """A size as users write it: an int; None or -1, if it varies; or an expression in a string."""
    if size is None:
        return None
    if not isinstance(size, str) and not hasattr(size, "__index__"):
        raise ArgumentError(f"a size must be an int, None or a string, not {size!r}")
    dim = parse_dim(size) if isinstance(size, str) else operator.index(size)
    if isinstance(dim, int) and dim < -1:
        raise ArgumentError(f"a size must be 0 or more, or -1 if it varies, not {dim}")
    return None if dim == -1 else dim
