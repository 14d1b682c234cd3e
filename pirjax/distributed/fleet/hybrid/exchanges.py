"""Collectives with gradients. The gradient of each is another of them.

Paddle's libraries call these by their private names. In a group of one, none adds an op.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pirjax.autograd import PyLayer, PyLayerContext
from pirjax.distributed.collectives import ReduceOp, call
from pirjax.distributed.groups import Group, group_or_default
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.nn import functional as F
from pirjax.tensor import concat, split, where, zeros_like
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require

Exchange = Callable[[Tensor, Group], Tensor]


def summed(x: Tensor, group: Group) -> Tensor:
    return call("all_reduce", [x], group, reduction="sum")[0]


def joined(x: Tensor, group: Group, axis: int = -1) -> Tensor:
    return concat(call("all_gather", [x], group), axis)


def own_part(x: Tensor, group: Group, axis: int = -1) -> Tensor:
    return split(x, group.nranks, axis)[group.rank]


def own_rows_of_sum(x: Tensor, group: Group) -> Tensor:
    return call("reduce_scatter", split(x, group.nranks), group, reduction="sum")[0]


def _unchanged(x: Tensor, _: Group) -> Tensor:
    return x


joined_rows, own_rows = partial(joined, axis=0), partial(own_part, axis=0)


class _Pair(PyLayer):
    @staticmethod
    def forward(
        ctx: PyLayerContext, x: Tensor, group: Group, forward: Exchange, backward: Exchange
    ) -> Tensor:
        ctx.save_for_backward(group, backward)
        return forward(x, group)

    @staticmethod
    def backward(ctx: PyLayerContext, gradient: Tensor) -> Tensor:
        group, backward = ctx.saved_tensor()
        result: Tensor = backward(gradient, group)
        return result


def exchange(x: Tensor, group: Group | None, forward: Exchange, backward: Exchange) -> Tensor:
    """Apply `forward` to a tensor, and later `backward` to the gradient of the result."""
    group = group_or_default(group)
    return x if group.nranks == 1 else _Pair.apply(x, group, forward, backward)


def _c_identity(
    tensor: Tensor, group: Group | None = None, skip_c_identity_dynamic: bool = False
) -> Tensor:
    """A tensor that all processes have, whose gradient is the sum of theirs."""
    return exchange(tensor, group, _unchanged, summed)


def _mp_allreduce(
    tensor: Tensor,
    op: int = ReduceOp.SUM,
    group: Group | None = None,
    use_calc_stream: bool = True,
    use_model_parallel: bool = True,
    skip_c_identity_dynamic: bool = False,
) -> Tensor:
    """The sum over the processes, each of which gets its whole gradient."""
    if op != ReduceOp.SUM:
        raise ArgumentError(f"only a sum has a gradient here, and op is {op!r}")
    return exchange(tensor, group, summed, _unchanged)


def _c_concat(tensor: Tensor, group: Group | None = None) -> Tensor:
    """The processes' tensors, joined along the last axis."""
    return exchange(tensor, group, joined, own_part)


def _c_split(tensor: Tensor, group: Group | None = None) -> Tensor:
    """This process's share of the last axis."""
    return exchange(tensor, group, own_part, joined)


def _c_lookup_table(
    table: Tensor,
    index: Tensor,
    start_index: int = 0,
    vocab_size: int = -1,
    name: str | None = None,
) -> Tensor:
    """Rows of the part of an embedding that begins at `start_index`, and zeros for other ids."""
    if vocab_size >= 0:
        require((index >= 0) & (index < vocab_size), f"ids must lie in [0, {vocab_size})")
    local, is_here = _within(index, start_index, sizes(table)[0])
    rows = F.embedding(local, table)
    return rows.masked_fill(~is_here.unsqueeze(-1), 0)


def _c_softmax_with_cross_entropy(
    logits: Tensor,
    label: Tensor,
    group: Group | None = None,
    return_softmax: bool = False,
    ignore_index: int = -100,
) -> Tensor | tuple[Tensor, Tensor]:
    """The loss of each row, [..., 1], where each process has the logits of a share of classes."""
    group = group_or_default(group)
    label = label if label.ndim == logits.ndim else label.unsqueeze(-1)
    classes, is_ignored = sizes(logits)[-1], label == ignore_index
    is_valid = (label >= 0) & (label < classes * group.nranks)
    require(is_valid | is_ignored, "a label must be a class's number or ignore_index")
    (peak,) = call("all_reduce", [logits.detach().max(-1, keepdim=True)], group, reduction="max")
    shifted = logits - peak
    powers = shifted.exp()
    total = _mp_allreduce(powers.sum(-1, keepdim=True), group=group)
    local, is_here = _within(label, group.rank * classes, classes)
    zero = zeros_like(total)
    picked = _mp_allreduce(where(is_here, shifted.take_along_axis(local, -1), zero), group=group)
    loss = where(is_ignored, zero, total.log() - picked)
    return (loss, powers / _c_identity(total, group)) if return_softmax else loss


def _within(ids: Tensor, start: int, count: int) -> tuple[Tensor, Tensor]:
    """Ids that count from `start`, with 0 for those outside the range, and which lie inside."""
    is_inside = (ids >= start) & (ids < start + count)
    return where(is_inside, ids - start, zeros_like(ids)), is_inside
