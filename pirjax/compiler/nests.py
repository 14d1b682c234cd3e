"""The one walker for nests: items inside lists, tuples and dicts, to any depth.

JAX's pytrees will not do: they sort a dict's keys, and traced code can depend on their order. What
counts as a container, and in which order its items come, is up to the `items` function.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

Items: TypeAlias = Iterable[tuple[Any, Any]] | None
"""A container's children, each after its key or position. None for a leaf."""
ItemsOf: TypeAlias = Callable[[Any], Items]


def items(node: Any) -> Items:
    if isinstance(node, (list, tuple)):
        return enumerate(node)
    return node.items() if isinstance(node, dict) else None


def sorted_items(node: Any) -> Items:
    """`items`, with a dict's in the order of its keys, as Paddle flattens it."""
    return [(key, node[key]) for key in sorted(node)] if isinstance(node, dict) else items(node)


def leaves(nest: Any, items: ItemsOf = items) -> Iterator[Any]:
    if (children := items(nest)) is None:
        yield nest
    else:
        for _, child in children:
            yield from leaves(child, items)


def map_leaves(function: Callable[[Any], Any], nest: Any, items: ItemsOf = items) -> Any:
    """A copy of `nest`, in containers of the same types, with `function` applied to each leaf."""
    if (children := items(nest)) is None:
        return function(nest)
    return rebuilt(nest, {key: map_leaves(function, child, items) for key, child in children})


def unflatten(nest: Any, flat: Iterable[Any], items: ItemsOf = items) -> Any:
    """A copy of `nest` with the items of `flat` for its leaves."""
    remaining = iter(flat)
    return map_leaves(lambda _: next(remaining), nest, items)


def rebuilt(node: Any, children: Mapping[Any, Any]) -> Any:
    """A container like `node` that holds `children`."""
    if isinstance(node, (list, tuple)):
        return getattr(node, "_make", type(node))(children.values())
    refill(duplicate := copy.copy(node), children)
    return duplicate


def refill(node: Any, children: Mapping[Any, Any]) -> None:
    """Make a list, a dict or an object's attributes hold `children`, in place."""
    if isinstance(node, list):
        node[:] = children.values()
    elif isinstance(node, dict):
        for key in node.keys() - children.keys():
            del node[key]
        for key, child in children.items():
            node[key] = child
    else:
        for key, child in children.items():
            object.__setattr__(node, key, child)


def listed(given: Any) -> list[Any]:
    """A new list, of an argument that may be one item, a list or tuple of them, or None."""
    if isinstance(given, (list, tuple)):
        return list(given)
    return [] if given is None else [given]


def map_listed(function: Callable[[Any], Any], given: Any) -> Any:
    """Apply `function` to such an argument's one item, or to each of them in a new list."""
    if isinstance(given, (list, tuple)):
        return [map_listed(function, item) for item in given]
    return None if given is None else function(given)
