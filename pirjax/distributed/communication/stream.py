"""The collectives with Paddle's choice of a CUDA stream. XLA orders all work by itself."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.distributed import collectives, point_to_point
from pirjax.distributed.collectives import ReduceOp
from pirjax.distributed.groups import Group
from pirjax.distributed.tasks import Task
from pirjax.frontend import Tensor, args_from

__all__ = [
    "all_gather",
    "all_reduce",
    "alltoall_single",
    "broadcast",
    "gather",
    "recv",
    "reduce_scatter",
    "send",
]

_STREAM = "Args:\n    use_calc_stream: Implies `sync_op`."


@args_from(_STREAM, collectives.all_reduce)
def all_reduce(
    tensor: Tensor,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.all_reduce`."""
    return collectives.all_reduce(tensor, op, group, sync_op or use_calc_stream)


@args_from(_STREAM, collectives.broadcast)
def broadcast(
    tensor: Tensor,
    src: int,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.broadcast`."""
    return collectives.broadcast(tensor, src, group, sync_op or use_calc_stream)


@args_from(_STREAM, collectives.all_gather)
def all_gather(
    tensor_or_tensor_list: list[Tensor] | Tensor,
    tensor: Tensor,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.all_gather`.

    Args:
        tensor_or_tensor_list: Receives the tensors of all.
    """
    return collectives.all_gather(tensor_or_tensor_list, tensor, group, sync_op or use_calc_stream)


@args_from(_STREAM, collectives.gather)
def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.gather`."""
    return collectives.gather(tensor, gather_list, dst, group, sync_op or use_calc_stream)


@args_from(_STREAM, collectives.reduce_scatter)
def reduce_scatter(
    tensor: Tensor,
    tensor_or_tensor_list: Sequence[Tensor] | Tensor,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.reduce_scatter`.

    Args:
        tensor_or_tensor_list: A tensor for each process, or one to be split along axis 0.
    """
    return collectives.reduce_scatter(
        tensor, tensor_or_tensor_list, op, group, sync_op or use_calc_stream
    )


@args_from(_STREAM, collectives.alltoall_single)
def alltoall_single(
    out_tensor: Tensor,
    in_tensor: Tensor,
    out_split_sizes: Sequence[int] | None = None,
    in_split_sizes: Sequence[int] | None = None,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.alltoall_single`."""
    return collectives.alltoall_single(
        out_tensor, in_tensor, in_split_sizes, out_split_sizes, group, sync_op or use_calc_stream
    )


@args_from(_STREAM, point_to_point.send)
def send(
    tensor: Tensor,
    dst: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.send`."""
    return point_to_point.send(tensor, dst, group, sync_op or use_calc_stream)


@args_from(_STREAM, point_to_point.recv)
def recv(
    tensor: Tensor,
    src: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
    use_calc_stream: bool = False,
) -> Task | None:
    """As `distributed.recv`."""
    return point_to_point.recv(tensor, src, group, sync_op or use_calc_stream)
