"""Collectives on tensors. As in Paddle, they write in place and have no gradient.

A process that is not in the group does nothing, and gets None in place of a task.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.symbolic import format_shape, shapes_differ
from pirjax.distributed.groups import Group, group_or_default, position_in
from pirjax.distributed.tasks import Task, finished
from pirjax.errors import ArgumentError, DTypeError, ShapeError, UnsupportedError
from pirjax.frontend import Tensor, args_from, bind, grad_mode, write
from pirjax.tensor import concat, split, stack, zeros, zeros_like

_COMMON = """
Args:
    op: How values are combined: a `ReduceOp`.
    group: The processes that take part. None means all.
    sync_op: With False, return before the exchange has ended. The task's `wait` waits for it.
    src: The rank, in the whole run, of the process that sends.
    dst: The rank, in the whole run, of the process that receives.
"""


class ReduceOp:
    """How a collective combines values. The `AVG` of integers is rounded toward 0."""

    SUM, MAX, MIN, PROD, AVG = range(5)


_REDUCTIONS = dict(enumerate(["sum", "max", "min", "prod", "avg"]))


@args_from(_COMMON)
def all_reduce(
    tensor: Tensor, op: int = ReduceOp.SUM, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    """Combine a tensor of each process, and give all of them the result.

    Args:
        tensor: Is overwritten. It has the same shape and type in all processes.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    results = call("all_reduce", [tensor], group, reduction=_get_reduce_op(op))
    return deliver([tensor], results, sync_op)


@args_from(_COMMON)
def reduce(
    tensor: Tensor,
    dst: int,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Combine a tensor of each process, and give one of them the result.

    Args:
        tensor: Is overwritten in `dst` only.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    receives = position_in(group, dst) == group.rank
    results = call("all_reduce", [tensor], group, reduction=_get_reduce_op(op))
    return deliver([tensor], results, sync_op) if receives else finished(results, sync_op)


@args_from(_COMMON)
def broadcast(
    tensor: Tensor, src: int, group: Group | None = None, sync_op: bool = True
) -> Task | None:
    """Give all processes the tensor of one.

    Args:
        tensor: Is overwritten. It has the same shape and type in all processes.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    results = call("broadcast", [tensor], group, root=position_in(group, src))
    return deliver([tensor], results, sync_op)


@args_from(_COMMON)
def all_gather(
    tensor_list: list[Tensor] | Tensor,
    tensor: Tensor,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Give all processes the tensors of all.

    Args:
        tensor_list: An empty list to fill, a list of tensors to overwrite, or one tensor that
            gets them joined along axis 0.
        tensor: This process's. It has the same shape and type in all processes.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    return _collect(tensor_list, _gathered(tensor, group), sync_op)


@args_from(_COMMON)
def gather(
    tensor: Tensor,
    gather_list: list[Tensor] | None = None,
    dst: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Give one process the tensors of all.

    Args:
        tensor: This process's. It has the same shape and type in all processes.
        gather_list: In `dst`, an empty list to fill, or a list of tensors to overwrite.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    if position_in(group, dst) != group.rank:
        return finished(_gathered(tensor, group), sync_op)
    if gather_list is None:
        raise ArgumentError(f"rank {dst} receives the tensors, so it must give a gather_list")
    return _collect(gather_list, _gathered(tensor, group), sync_op)


@args_from(_COMMON)
def scatter(
    tensor: Tensor,
    tensor_list: Sequence[Tensor] | Tensor | None = None,
    src: int = 0,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Give each process one of the tensors of one.

    Args:
        tensor: Is overwritten.
        tensor_list: In `src`, a tensor for each process, or one to be split along axis 0.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    root = position_in(group, src)
    parts = (
        _parts(tensor_list, group) if root == group.rank else [zeros_like(tensor)] * group.nranks
    )
    return deliver([tensor], [call("all_to_all", parts, group)[root]], sync_op)


@args_from(_COMMON)
def reduce_scatter(
    tensor: Tensor,
    tensor_list: Sequence[Tensor] | Tensor,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Give each process the combination of the tensors that all have for it.

    Args:
        tensor: Is overwritten.
        tensor_list: A tensor for each process, or one to be split along axis 0.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    results = call(
        "reduce_scatter", _parts(tensor_list, group), group, reduction=_get_reduce_op(op)
    )
    return deliver([tensor], results, sync_op)


@args_from(_COMMON)
def alltoall(
    out_tensor_list: list[Tensor] | Tensor,
    in_tensor_list: Sequence[Tensor] | Tensor,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Send each process a tensor, and receive one from each.

    Args:
        out_tensor_list: An empty list to fill, a list of tensors to overwrite, or one tensor that
            gets them joined along axis 0.
        in_tensor_list: A tensor for each process, all of one shape, or one to be split on axis 0.
    """
    if not (group := group_or_default(group)).is_member():
        return None
    results = call("all_to_all", _parts(in_tensor_list, group), group)
    return _collect(out_tensor_list, results, sync_op)


@args_from(_COMMON)
def alltoall_single(
    out_tensor: Tensor,
    in_tensor: Tensor,
    in_split_sizes: Sequence[int] | None = None,
    out_split_sizes: Sequence[int] | None = None,
    group: Group | None = None,
    sync_op: bool = True,
) -> Task | None:
    """Send each process an equal share of a tensor's rows, and receive a share from each.

    Args:
        out_tensor: Is overwritten with the shares that arrive.
        in_tensor: Is split along axis 0.
        in_split_sizes: Must be None: the shares are equal.
        out_split_sizes: Must be None too.
    """
    if in_split_sizes or out_split_sizes:
        raise UnsupportedError("alltoall_single takes only equal shares", hint="pad the rows")
    return alltoall(out_tensor, in_tensor, group, sync_op)


def barrier(group: Group | None = None) -> None:
    """Return when all processes of the group, or of the whole run, have called this."""
    if (group := group_or_default(group)).is_member() and group.nranks > 1:
        Task(call("all_reduce", [zeros([1], "int32")], group, reduction="sum")).wait()


def call(name: str, tensors: Sequence[Tensor], group: Group, **attrs: Any) -> list[Tensor]:
    """The results of the op `comm.<name>`. In a group of one, they are its operands."""
    _require_tensors(tensors)
    if group.nranks == 1:
        return list(tensors)
    operand = tensors[0] if name == "all_gather" else list(tensors)
    with grad_mode(False):
        (result,) = bind(f"comm.{name}", operand, ranks=group.ranks, **attrs)
    return result if isinstance(result, list) else [result]


def deliver(targets: Sequence[Tensor], results: Sequence[Tensor], sync_op: bool) -> Task:
    """Write the results. The targets keep their place on the gradient tape."""
    _require_tensors(targets)
    if len(targets) != len(results):
        raise ShapeError(f"{len(results)} tensors arrive, but the list has {len(targets)}")
    with grad_mode(False):
        for target, result in zip(targets, results):
            if target is not result:
                _require_fit(target, result)
                write(target, result)
    return finished(results, sync_op)


def _gathered(tensor: Tensor, group: Group) -> list[Tensor]:
    return call("all_gather", [tensor], group)


def _collect(into: list[Tensor] | Tensor, results: list[Tensor], sync_op: bool) -> Task:
    with grad_mode(False):
        if isinstance(into, Tensor):
            join = stack if into.ndim > results[0].ndim else concat
            return deliver([into], [join(results)], sync_op)
        if into:
            return deliver(into, results, sync_op)
        into += results if len(results) > 1 else [results[0].detach().clone()]
    return finished(results, sync_op)


def _parts(given: Sequence[Tensor] | Tensor | None, group: Group) -> list[Tensor]:
    parts = list(split(given, group.nranks) if isinstance(given, Tensor) else given or ())
    if len(parts) != group.nranks:
        raise ShapeError(
            f"each of {group.nranks} processes needs a tensor, but there are {len(parts)}"
        )
    return parts


def _get_reduce_op(reduce_op: int) -> str:
    """The name by which the ops know a `ReduceOp`."""
    if reduce_op not in _REDUCTIONS:
        raise ArgumentError(f"op must be a ReduceOp, not {reduce_op!r}")
    return _REDUCTIONS[reduce_op]


def _require_tensors(items: Sequence[Any]) -> None:
    for item in items:
        if not isinstance(item, Tensor):
            raise DTypeError(f"a collective takes tensors, not {type(item).__name__}")


def _require_fit(target: Tensor, result: Tensor) -> None:
    if target.dtype is not result.dtype or shapes_differ(target.meta.shape, result.meta.shape):
        room, got = (f"{format_shape(t.meta.shape)} {t.dtype.label}" for t in (target, result))
        raise ShapeError(f"the tensor to be overwritten is {room}, but {got} arrives")
