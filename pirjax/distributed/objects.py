"""Collectives on Python objects. They are pickled, so the processes must trust each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.distributed.groups import Group, group_or_default, position_in
from pirjax.errors import ArgumentError
from pirjax.frontend import current_mode
from pirjax.runtime.processes.exchange import gather_objects


def all_gather_object(object_list: list[Any], obj: Any, group: Group | None = None) -> None:
    """Give all processes the objects of all.

    Args:
        object_list: They are appended to it, in the order of the ranks.
        obj: This process's.
        group: The processes that take part. None means all.
    """
    if (group := group_or_default(group)).is_member():
        object_list.extend(gathered(obj, group.ranks))


def broadcast_object_list(object_list: list[Any], src: int, group: Group | None = None) -> None:
    """Give all processes the objects of one.

    Args:
        object_list: Its items are replaced by those that it has in `src`.
        src: The rank, in the whole run, of the process that sends.
        group: The processes that take part. None means all.
    """
    if (group := group_or_default(group)).is_member():
        object_list[:] = _sent_by(src, object_list, group)


def scatter_object_list(
    out_object_list: list[Any],
    in_object_list: Sequence[Any] | None = None,
    src: int = 0,
    group: Group | None = None,
) -> None:
    """Give each process one of the objects of one.

    Args:
        out_object_list: Is left with that object as its only item.
        in_object_list: In `src`, an object for each process.
        src: The rank, in the whole run, of the process that sends.
        group: The processes that take part. None means all.
    """
    if (group := group_or_default(group)).is_member():
        items = _sent_by(src, in_object_list, group) or ()
        if len(items) != group.nranks:
            raise ArgumentError(
                f"each of {group.nranks} processes needs an object, but there are {len(items)}"
            )
        out_object_list[:] = [items[group.rank]]


def gathered(item: object, ranks: Sequence[int]) -> list[Any]:
    if len(ranks) > 1:
        current_mode().forbid_side_effect("an exchange of Python objects")
    return gather_objects(item, tuple(ranks))


def _sent_by(src: int, item: object, group: Group) -> Any:
    root = position_in(group, src)
    return gathered(item if root == group.rank else None, group.ranks)[root]
