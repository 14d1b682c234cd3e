"""Items nested in lists, tuples and dicts. A dict's items are taken in the order of its keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pirjax.compiler import nests
from pirjax.errors import ArgumentError

__all__ = ["flatten", "map_structure", "pack_sequence_as"]


def flatten(nest: Any) -> list[Any]:
    """The items in one list."""
    return list(nests.leaves(nest, nests.sorted_items))


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    """The inverse of `flatten`.

    Args:
        structure: A nest whose lists, tuples and dicts the result copies. Its items are not used.
        flat_sequence: As many items as the structure has, in the order of `flatten`.
    """
    if (count := len(flatten(structure))) != len(flat_sequence):
        raise ArgumentError(f"the structure has {count} items, not {len(flat_sequence)}")
    return nests.unflatten(structure, flat_sequence, nests.sorted_items)


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """Apply `func` to the corresponding items of some nests, giving the form of the first.

    Args:
        func: Takes one item from each nest.
        *structure: One or more nests with equal numbers of items.
    """
    columns = zip(*map(flatten, structure), strict=True)
    return pack_sequence_as(structure[0], [func(*column) for column in columns])
