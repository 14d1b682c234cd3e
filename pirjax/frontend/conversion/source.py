"""From a function's code object, by way of its source, to the code of the converted function."""

from __future__ import annotations
import __future__

import ast
import copy
import functools
import linecache
import os
import re
import time
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

from pirjax.frontend.conversion.rewrite import rewrite
from pirjax.frontend.conversion.syntax import PREFIX, at, function, parameters

_STARTED = time.time()
_ADDED_SCOPE = re.compile(rf"\.<locals>\.{PREFIX}_\w+")
_FUNCTION = f"{PREFIX}_function"


def converted_code(code: CodeType, namespace: dict[str, Any]) -> CodeType | None:
    """None if the source is not at hand. The result has one more free variable, `PREFIX`."""
    text = "".join(linecache.getlines(code.co_filename, namespace))
    try:
        with warnings.catch_warnings(action="ignore"):  # Python has already shown them.
            found = _definitions(text).get((code.co_name, code.co_firstlineno), [])
            found = [each for each in found if _spans(each[0], code)]
            if not found or _is_outdated(text, code):
                return None
            return _compiled(*found[-1], code)
    except SyntaxError:
        return None


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> dict[tuple[str, int], list[tuple[Any, str | None]]]:
    """A file's functions by name and first line, the outer first, each with its nearest class."""
    found: dict[tuple[str, int], list[tuple[Any, str | None]]] = {}
    pending: list[tuple[ast.AST, str | None]] = [(ast.parse(text), None)]
    while pending:
        node, owner = pending.pop()
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            found.setdefault((node.name, first), []).append((node, owner))
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append((node, owner))
        owner = node.name if isinstance(node, ast.ClassDef) else owner
        pending += [(child, owner) for child in ast.iter_child_nodes(node)]
    return found


def _spans(node: Any, code: CodeType) -> bool:
    """Tell apart lambdas on one line: the code must lie in this one's body."""
    if not isinstance(node, ast.Lambda):
        return True
    start, end = (node.body.lineno, node.body.col_offset), (node.end_lineno, node.end_col_offset)
    places: list[Any] = [place for place in code.co_positions() if place[3]]
    return bool(places) and all(start <= (a, c) and (b, d) <= end for a, b, c, d in places)


def _is_outdated(text: str, code: CodeType) -> bool:
    """A file that has been written while this process ran may no longer be the code's source."""
    path = code.co_filename
    is_recent = os.path.isfile(path) and os.path.getmtime(path) > _STARTED
    return is_recent and code not in _nested_code(compile(text, path, "exec", dont_inherit=True))


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested_code(constant)


def _compiled(original: Any, owner: str | None, code: CodeType) -> CodeType:
    """Compile it inside a function that has its free variables, and a class that mangles alike."""
    node = copy.deepcopy(original)
    rewrite(node, is_method="__class__" in code.co_freevars)
    for argument in ast.walk(node.args):  # The function object has these already.
        vars(argument).update({"annotation": None} if isinstance(argument, ast.arg) else {})
    node.args.defaults, node.args.kw_defaults = [], [None] * len(node.args.kwonlyargs)
    body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
    inner = function(_FUNCTION, node.args, body)
    outer: Any = function(f"{PREFIX}_scope", parameters(PREFIX, *code.co_freevars), [inner])
    module: Any = ast.parse(f"class {owner or '_'}: pass")
    module.body[0].body = [at(node, outer)]
    flags = code.co_flags & __future__.annotations.compiler_flag
    compiled = compile(module, code.co_filename, "exec", flags, dont_inherit=True)
    found = next(each for each in _nested_code(compiled) if each.co_name == _FUNCTION)
    return _renamed(found, code.co_name, found.co_qualname, code.co_qualname)


def _renamed(code: CodeType, name: str, prefix: str, qualname: str) -> CodeType:
    """In tracebacks, a function that conversion has added bears the name of the user's."""
    name = name if code.co_name.startswith(PREFIX) else code.co_name
    constants = [
        _renamed(each, name, prefix, qualname) if isinstance(each, CodeType) else each
        for each in code.co_consts
    ]
    own = _ADDED_SCOPE.sub("", code.co_qualname.removeprefix(prefix))
    return code.replace(co_name=name, co_qualname=qualname + own, co_consts=tuple(constants))
