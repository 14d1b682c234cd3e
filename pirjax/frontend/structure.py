"""The tensors among a function's arguments and results, which may lie in dataclasses too."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import jax
import numpy as np

from pirjax.compiler import nests
from pirjax.compiler.ir import Value
from pirjax.errors import ArgumentError
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.spec import InputSpec
from pirjax.frontend.tensor import Tensor


class _Hole:
    """Where a tensor was."""


HOLE = _Hole()
_TENSORS = (Tensor, _Hole, InputSpec, np.ndarray, jax.Array, SymbolicSize, Value)


class Structure(NamedTuple):
    """How a traced function's arguments and result were nested, with holes for the tensors."""

    arguments: dict[str, Any]
    result: Any


def items(node: Any) -> nests.Items:
    """`nests.items`, and the fields of a dataclass that holds a tensor."""
    if (found := nests.items(node)) is not None or isinstance(node, _TENSORS):
        return found
    if not dataclasses.is_dataclass(node) or isinstance(node, type):
        return None
    fields = {field.name: getattr(node, field.name) for field in dataclasses.fields(node)}
    return fields.items() if tensors(fields) else None


def children(node: Any) -> dict[Any, Any]:
    return dict(items(node) or ())


def is_tensor(node: Any) -> bool:
    """Whether it is a tensor, or stands for one."""
    return isinstance(node, _TENSORS)


def tensors(nest: Any) -> list[Any]:
    return list(filter(is_tensor, nests.leaves(nest, items)))


def paths(node: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each tensor, after a path such as `inputs.image`."""
    if is_tensor(node):
        yield path, node
    for key, child in items(node) or ():
        yield from paths(child, f"{path}.{key}" if path else str(key))


def map_tensors(function: Callable[[Any], Any], nest: Any, also: tuple[type, ...] = ()) -> Any:
    """A copy of `nest` with each tensor, and each instance of `also`, replaced."""
    kinds = _TENSORS + also
    return nests.map_leaves(lambda x: function(x) if isinstance(x, kinds) else x, nest, items)


def containers(node: Any) -> Iterator[Any]:
    """The outer ones come first."""
    if (found := items(node)) is not None:
        yield node
        for _, child in found:
            yield from containers(child)


def hollow(nest: Any) -> Any:
    return map_tensors(lambda _: HOLE, nest)


def fill(template: Any, flat: Iterable[Any]) -> Any:
    remaining = iter(flat)
    return map_tensors(lambda _: next(remaining), template)


def positions_by_key(nest: Any) -> list[int]:
    """The positions of the tensors, in the order in which sorting each dict's keys puts them."""

    def by_key(node: Any) -> nests.Items:
        is_sortable = isinstance(node, dict) and len(set(map(type, node))) == 1
        return nests.sorted_items(node) if is_sortable else items(node)

    numbered = fill(nest, map(np.array, itertools.count()))
    return list(map(int, filter(is_tensor, nests.leaves(numbered, by_key))))


def match(template: Any, node: Any, path: str) -> Iterator[Any]:
    """What `node` has in the places where `template` has a tensor."""
    if is_tensor(template):
        yield node
        return
    found = children(node)
    for key, child in items(template) or ():
        if tensors(child):
            if key not in found:
                raise ArgumentError(f"{path}.{key} is missing from the inputs")
            yield from match(child, found[key], f"{path}.{key}")


def outline(node: Any) -> str:
    """The nesting as text, in which lists are like tuples and a dict's order does not count."""
    if (found := items(node)) is None:
        return "tensor" if is_tensor(node) else repr(node)
    if isinstance(node, (list, tuple)):
        return f"[{', '.join(map(outline, node))}]"
    return "{" + ", ".join(sorted(f"{key}: {outline(child)}" for key, child in found)) + "}"


def fingerprint(node: Any) -> Any:
    """Equal for two nests that differ only in their tensors."""
    if is_tensor(node):
        return HOLE
    if (found := items(node)) is not None:
        return type(node), tuple((key, fingerprint(child)) for key, child in found)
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
        all(map(is_plain, node)) if type(node) in (list, tuple) else node is None or is_tensor(node)
    )
