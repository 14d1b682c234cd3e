"""Items nested in lists, tuples and dicts. A dict's items are taken in the order of its keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pirjax.errors import ArgumentError

__all__ = ["flatten", "map_structure", "pack_sequence_as"]


def flatten(nest: Any) -> list[Any]:
    """The items in one list."""
    if isinstance(nest, dict):
        return flatten([nest[key] for key in sorted(nest)])
    if isinstance(nest, (list, tuple)):
        return [item for child in nest for item in flatten(child)]
    return [nest]


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    """The inverse of `flatten`."""
    if (count := len(flatten(structure))) != len(flat_sequence):
        raise ArgumentError(f"the structure has {count} items, not {len(flat_sequence)}")
    return _packed(structure, iter(flat_sequence))


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """Apply `func` to the corresponding items of some nests, giving the form of the first."""
    return pack_sequence_as(structure[0], list(map(func, *map(flatten, structure))))


def _packed(nest: Any, items: Iterator[Any]) -> Any:
    if isinstance(nest, dict):
        packed = {key: _packed(nest[key], items) for key in sorted(nest)}
        return type(nest)((key, packed[key]) for key in nest)
    if isinstance(nest, (list, tuple)):
        return getattr(nest, "_make", type(nest))([_packed(child, items) for child in nest])
    return next(items)
