"""Saving and restoring the Python state that a region's code can reach.

Both branches of an `if` run while it is traced, and a loop's body runs several times. Each run
starts from the same variables, lists, dicts and attributes.
"""

from __future__ import annotations

import dataclasses
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pirjax.compiler.nests import leaves
from pirjax.frontend import structure
from pirjax.frontend.conversion.context import IGNORED_PACKAGES, is_users
from pirjax.frontend.conversion.sequences import Run, is_traced

Contents: TypeAlias = dict[Any, Any]
_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
_BOOKKEEPING = ("_built", "_static_methods", "_version")
"""A layer sets these attributes itself."""
_MOST_ARRAY_BYTES = 2**20
_ABSENT = object()
_STANDARD = sys.stdlib_module_names - {"__main__"}


class Global(NamedTuple):
    """A module's variable, which has one value or none, like a cell."""

    namespace: dict[str, Any]
    name: str


def contents(node: Any) -> Contents | None:
    """A copy of a container's items by their keys, or None if it is no container."""
    if isinstance(node, CellType):
        with suppress(ValueError):  # The variable has no value.
            return {"": node.cell_contents}
        return {}
    if isinstance(node, Global):
        return {"": node.namespace[node.name]} if node.name in node.namespace else {}
    if isinstance(node, (list, tuple, deque)):
        return dict(enumerate(node))
    if isinstance(node, dict):
        return dict(node)
    if not _has_fields(node):
        return None
    slots = (name for name in getattr(node, "__slots__", ()) if hasattr(node, name))
    fields = {name: getattr(node, name) for name in slots} | getattr(node, "__dict__", {})
    return {name: value for name, value in fields.items() if name not in _BOOKKEEPING}


def _has_fields(node: Any) -> bool:
    """Whether it is a layer, or an instance of the user's own class."""
    kind = type(node)
    if structure.is_tensor(node) or isinstance(node, (type, ModuleType)):
        return False
    is_record = kind is SimpleNamespace or dataclasses.is_dataclass(kind)
    package = kind.__module__.partition(".")[0]
    is_foreign = package in _STANDARD or package in IGNORED_PACKAGES
    return is_record or hasattr(kind, "guard_trace") or not is_foreign


def fill(node: Any, items: Contents) -> None:
    """Make a mutable container hold exactly `items`."""
    if isinstance(node, CellType):
        node.cell_contents = items.get("")
        if not items:
            del node.cell_contents
    elif isinstance(node, Global):
        node.namespace[node.name] = items.get("")
        if not items:
            del node.namespace[node.name]
    elif isinstance(node, (list, deque)):
        node.clear()
        node.extend(items.values())
    elif isinstance(node, dict):
        node.clear()
        node.update(items)
    else:
        for name in (contents(node) or {}).keys() - items.keys():
            object.__delattr__(node, name)
        for name, value in items.items():
            object.__setattr__(node, name, value)


def restore_traced(node: Any, before: Contents) -> None:
    """Put back what a container held before, wherever it now holds a traced value."""
    now = contents(node) or {}
    stale = {k for k, x in now.items() if any(map(_is_traced, leaves(x, structure.items)))}
    if stale and isinstance(node, (list, deque)):
        fill(node, before)
    elif stale:
        kept = {key: value for key, value in now.items() if key not in stale}
        fill(node, kept | {key: before[key] for key in stale & before.keys()})


def _is_traced(value: Any) -> bool:
    return is_traced(value) or isinstance(value, Run)


class Snapshot:
    """The contents of every container that can be reached from some functions."""

    def __init__(self, roots: Iterable[Any]) -> None:
        self.saved: dict[int, tuple[Any, Contents]] = {}
        self.names: dict[int, str] = {}
        """By id, the name of each variable, and of the one or the attribute that holds a list."""
        self._opaque: list[tuple[Any, Any]] = []
        self._seen: dict[Any, Any] = {}
        for root in roots:
            self.add(root)

    def add(self, root: Any) -> None:
        pending = [(root, "")]
        while pending:
            node, name = pending.pop()
            key = (id(node.namespace), node.name) if isinstance(node, Global) else id(node)
            if type(node) in _ATOMS or key in self._seen:
                continue
            self._seen[key], self.names[id(node)] = node, name
            if (items := contents(node)) is None:
                pending += self._references(node)
                continue
            self.saved[id(node)] = node, items
            is_object = not isinstance(node, (CellType, list, tuple, deque, dict))
            pending += [(child, key if is_object else name) for key, child in items.items()]

    def _references(self, node: Any) -> list[tuple[Any, str]]:
        if isinstance(node, FunctionType) and is_users(node):
            names = _global_names(node.__code__)
            variables = [(Global(node.__globals__, name), name) for name in names]
            return [*variables, *zip(node.__closure__ or (), node.__code__.co_freevars)]
        if isinstance(node, (MethodType, partial)):
            parts = [node.__self__] if isinstance(node, MethodType) else [node.func, node.args]
            return [(part, "") for part in parts]
        if (summary := _summary(node)) is not None:
            self._opaque.append((node, summary))
        return []

    def take_changes(self) -> dict[int, Contents]:
        """Restore the state. Returns what each container that had changed held, by its id."""
        changes = {}
        for key, (node, before) in self.saved.items():
            now = contents(node) or {}
            if len(now) != len(before) or any(before.get(k, _ABSENT) is not now[k] for k in now):
                changes[key] = now
                fill(node, before)
        return changes

    def changed_opaque(self) -> Any:
        """A set or a NumPy array that has changed, if any has. No program can hold those."""
        return next((node for node, before in self._opaque if _summary(node) != before), None)


def _summary(node: Any) -> Any:
    if isinstance(node, np.ndarray) and node.nbytes <= _MOST_ARRAY_BYTES:
        return node.tobytes()
    return frozenset(node) if isinstance(node, set) else None


def _global_names(code: Any) -> set[str]:
    nested = (each for each in code.co_consts if hasattr(each, "co_names"))
    return set(code.co_names).union(*map(_global_names, nested))
