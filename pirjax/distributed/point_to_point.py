"""Sending a tensor from one process to another, as a broadcast within the pair.

XLA has only collectives, so a transfer begins when both processes have asked for it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pirjax.distributed.collectives import broadcast
from pirjax.distributed.groups import Group, get_rank, group_or_default, position_in
from pirjax.distributed.objects import gathered
from pirjax.distributed.tasks import Task
from pirjax.errors import ArgumentError, ShapeError, UsageError
from pirjax.frontend import Tensor, args_from, current_mode


def send(
    tensor: Tensor, dst: int = 0, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    """Send a tensor to a process that calls `recv`.

    Args:
        tensor: It has the same shape and type in both processes.
        dst: The receiver's rank in the whole run.
        group: A group that has both processes. None means that of all.
        sync_op: With False, return once both have called, before the transfer has ended.
    """
    return _transfer(tensor, get_rank(), dst, group, sync_op)


@args_from(send)
def recv(
    tensor: Tensor, src: int = 0, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    """Overwrite a tensor with that of a process that calls `send`.

    Args:
        src: The sender's rank in the whole run.
    """
    return _transfer(tensor, src, get_rank(), group, sync_op)


@args_from(send)
def isend(tensor: Tensor, dst: int, group: Group | None = None) -> Task | None:
    """`send` with `sync_op=False`."""
    return send(tensor, dst, group, sync_op=False)


@args_from(recv)
def irecv(tensor: Tensor, src: int | None = None, group: Group | None = None) -> Task | None:
    """`recv` with `sync_op=False`."""
    if src is None:
        raise ArgumentError("irecv needs the sender's rank as src")
    return recv(tensor, src, group, sync_op=False)


@args_from(send)
class P2POp:
    """A transfer for `batch_isend_irecv`.

    Args:
        op: `isend` or `irecv`.
        peer: The other process's rank in the whole run.
    """

    def __init__(
        self, op: Callable[..., Any], tensor: Tensor, peer: int, group: Group | None = None
    ) -> None:
        UsageError.unless(op in (isend, irecv), f"op must be isend or irecv, not {op!r}")
        self.op, self.tensor, self.peer, self.group = op, tensor, peer, group


def batch_isend_irecv(p2p_op_list: Sequence[P2POp]) -> list[Task]:
    """Start several transfers, in an order in which no two processes wait for each other."""

    def sender_and_receiver(transfer: P2POp) -> tuple[int, int]:
        return (get_rank(), transfer.peer) if transfer.op is isend else (transfer.peer, get_rank())

    tasks = {
        x: x.op(x.tensor, x.peer, x.group) for x in sorted(p2p_op_list, key=sender_and_receiver)
    }
    return [tasks[transfer] for transfer in p2p_op_list if tasks[transfer] is not None]


def _transfer(
    tensor: Tensor, src: int, dst: int, group: Group | None, sync_op: bool
) -> Task | None:
    if not (group := group_or_default(group)).is_member():
        return None
    if position_in(group, src) == position_in(group, dst):
        raise ArgumentError(f"rank {src} cannot send to itself")
    current_mode().forbid_side_effect("send or recv")
    pair = sorted([src, dst])
    (first, first_type), (second, second_type) = gathered(
        (src, f"{list(tensor.shape)} {tensor.dtype.label}"), pair
    )
    UsageError.unless(
        first == second,
        f"ranks {pair[0]} and {pair[1]} both {'send' if first == pair[0] else 'receive'} first",
        hint="let one receive before it sends, or use batch_isend_irecv",
    )
    if first_type != second_type:
        raise ShapeError(f"rank {pair[0]} has {first_type}, but rank {pair[1]} has {second_type}")
    return broadcast(tensor, src, Group(pair.index(get_rank()), group.id, pair), sync_op)
