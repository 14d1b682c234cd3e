"""Arguments that are one item or a list of them. A tuple counts as a list."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any


def listed(given: Any) -> list[Any]:
    """A new list of the items. None stands for no item."""
    if isinstance(given, (list, tuple)):
        return list(given)
    return [] if given is None else [given]


def leaves(given: Any) -> Iterator[Any]:
    """Everything that is not a list, however deeply it is nested."""
    if isinstance(given, (list, tuple)):
        for item in given:
            yield from leaves(item)
    else:
        yield given


def map_leaves(function: Callable[[Any], Any], given: Any) -> Any:
    """The same nesting, in new lists, with `function` applied to each leaf that is not None."""
    if isinstance(given, (list, tuple)):
        return [map_leaves(function, item) for item in given]
    return None if given is None else function(given)
