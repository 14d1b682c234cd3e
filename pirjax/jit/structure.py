"""Tensors nested in lists, tuples, dicts and dataclasses.

JAX's pytrees will not do: they sort a dict's keys, and traced code can depend on their order.
"""

from __future__ import annotations

import copy
import dataclasses
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import jax
import numpy as np

from pirjax.dispatch import SymbolicSize, Tensor
from pirjax.errors import ArgumentError
from pirjax.ir import Value
from pirjax.jit.spec import InputSpec

_LEAVES = (Tensor, InputSpec, np.ndarray, jax.Array, SymbolicSize, Value)


class _Hole:
    """Where a tensor was."""


HOLE = _Hole()


class Structure(NamedTuple):
    """How a traced function's arguments and result were nested, with holes for the tensors."""

    arguments: dict[str, Any]
    result: Any


def children(node: Any) -> dict[Any, Any] | None:
    """The items of a container by their keys, or None for anything else."""
    if isinstance(node, dict):
        return node
    if isinstance(node, (list, tuple)):
        return dict(enumerate(node))
    if dataclasses.is_dataclass(node) and not isinstance(node, type) and any(leaves(_fields(node))):
        return _fields(node)
    return None


def _fields(node: Any) -> dict[str, Any]:
    return {field.name: getattr(node, field.name) for field in dataclasses.fields(node)}


def _is_leaf(node: Any) -> bool:
    return node is HOLE or isinstance(node, _LEAVES)


def leaves(node: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each tensor in `node`, with a path such as `inputs.image`."""
    if _is_leaf(node):
        yield path, node
    else:
        for key, child in (children(node) or {}).items():
            yield from leaves(child, f"{path}.{key}" if path else str(key))


def map_leaves(function: Callable[[Any], Any], node: Any, also: tuple[type, ...] = ()) -> Any:
    """A copy of `node` with each tensor, and each instance of `also`, replaced."""
    if _is_leaf(node) or isinstance(node, also):
        return function(node)
    items = children(node)
    if items is None:
        return node
    mapped = {key: map_leaves(function, child, also) for key, child in items.items()}
    if isinstance(node, (list, tuple)):
        return getattr(node, "_make", type(node))(mapped.values())
    refill(twin := copy.copy(node), mapped)
    return twin


def containers(node: Any) -> Iterator[tuple[Any, dict[Any, Any]]]:
    """Each container in `node` with its items, the outer ones first."""
    if not _is_leaf(node) and (items := children(node)) is not None:
        yield node, items
        for child in items.values():
            yield from containers(child)


def refill(node: Any, items: dict[Any, Any]) -> None:
    """Make a list, a dict or a dataclass hold `items`, in place."""
    if isinstance(node, list):
        node[:] = items.values()
    elif isinstance(node, dict):
        for key in node.keys() - items.keys():
            del node[key]
        for key, child in items.items():
            node[key] = child
    else:
        for key, child in items.items():
            object.__setattr__(node, key, child)


def hollow(node: Any) -> Any:
    return map_leaves(lambda _: HOLE, node)


def fill(template: Any, items: Any) -> Any:
    remaining = iter(items)
    return map_leaves(lambda _: next(remaining), template)


def positions_by_key(nest: Any) -> list[int]:
    """The positions of the tensors, in the order in which sorting each dict's keys puts them."""
    numbers = itertools.count()

    def walk(node: Any) -> list[int]:
        if _is_leaf(node):
            return [next(numbers)]
        found = {key: walk(child) for key, child in (children(node) or {}).items()}
        is_sortable = isinstance(node, dict) and len(set(map(type, found))) == 1
        return [n for key in (sorted(found) if is_sortable else found) for n in found[key]]

    return walk(nest)


def match(template: Any, node: Any, path: str) -> Iterator[Any]:
    """What `node` has in the places where `template` has a tensor."""
    if _is_leaf(template):
        yield node
        return
    found = children(node) or {}
    for key, child in (children(template) or {}).items():
        if any(leaves(child)):
            if key not in found:
                raise ArgumentError(f"{path}.{key} is missing from the inputs")
            yield from match(child, found[key], f"{path}.{key}")


def outline(node: Any) -> str:
    """The nesting as text, in which lists are like tuples and a dict's order does not count."""
    items = None if _is_leaf(node) else children(node)
    if items is None:
        return "tensor" if _is_leaf(node) else repr(node)
    if isinstance(node, (list, tuple)):
        return f"[{', '.join(map(outline, node))}]"
    return "{" + ", ".join(sorted(f"{key}: {outline(child)}" for key, child in items.items())) + "}"


def fingerprint(node: Any) -> Any:
    """Equal for two nests that differ only in their tensors."""
    if _is_leaf(node):
        return HOLE
    items = children(node)
    if items is not None:
        return type(node), tuple((key, fingerprint(child)) for key, child in items.items())
    if isinstance(node, (float, complex, set)) or dataclasses.is_dataclass(node):
        return type(node), repr(node)
    return type(node), node if isinstance(node, Hashable) else _Identity(node)


class _Identity:
    """Stands for an unhashable object, which it keeps alive so that its id is not reused."""

    def __init__(self, item: object) -> None:
        self.item = item

    def __hash__(self) -> int:
        return id(self.item)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.item is self.item


def is_plain(node: Any) -> bool:
    """Whether `node` is only tensors and None in lists, tuples and dicts with string keys."""
    if type(node) is dict:
        return all(isinstance(key, str) and is_plain(child) for key, child in node.items())
    return (
        all(map(is_plain, node)) if type(node) in (list, tuple) else node is None or _is_leaf(node)
    )
