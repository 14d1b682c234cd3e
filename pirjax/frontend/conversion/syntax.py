"""Building syntax trees that carry the location of the user's own line."""

from __future__ import annotations

import ast
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)

PREFIX = "_pirjax"
"""Every name that conversion adds starts with it. By itself it names the module `operators`."""


def at(origin: Any, node: N) -> N:
    """Give the parts of `node` that have no location that of the first line of `origin`."""
    end = origin.end_col_offset if origin.end_lineno == origin.lineno else origin.col_offset
    place = {"lineno": origin.lineno, "end_lineno": origin.lineno}
    place |= {"col_offset": origin.col_offset, "end_col_offset": end}
    pending: list[ast.AST] = [node]
    while pending:
        if not hasattr(part := pending.pop(), "lineno"):
            vars(part).update(place if "lineno" in part._attributes else {})
            pending += ast.iter_child_nodes(part)
    return node


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def unless(flag: str, body: list[ast.stmt]) -> ast.stmt:
    return at(body[0], ast.If(ast.UnaryOp(ast.Not(), load(flag)), body, []))


def operator(name: str, *arguments: ast.expr) -> ast.expr:
    """A call of a function in `operators`."""
    return ast.Call(ast.Attribute(load(PREFIX), name, ast.Load()), list(arguments), [])


def parameters(*names: str) -> ast.arguments:
    return ast.arguments([], list(map(ast.arg, names)), None, [], [], None, [])


def thunk(body: ast.expr, *names: str) -> ast.expr:
    return ast.Lambda(parameters(*names), body)


def function(name: str, arguments: ast.arguments, body: list[ast.stmt]) -> ast.stmt:
    node: Any = ast.parse(f"def {name}(): pass").body[0]  # Its fields differ between versions.
    node.args, node.body = arguments, body or [ast.Pass()]
    del node.lineno
    return node  # type: ignore[no-any-return]
