"""Averaging gradients by hand, as scripts do after a backward pass under `no_sync`."""

from __future__ import annotations

from collections.abc import Iterable

from pirjax.distributed.collectives import deliver
from pirjax.distributed.fleet.base.topology import HybridCommunicateGroup
from pirjax.distributed.groups import Group, group_or_default
from pirjax.distributed.reducer import MEGABYTE, combine
from pirjax.frontend import Tensor

__all__ = ["fused_allreduce_gradients", "fused_allreduce_gradients_with_group"]


def fused_allreduce_gradients(
    parameter_list: Iterable[Tensor], hcg: HybridCommunicateGroup | None
) -> None:
    """Average gradients over the processes.

    Args:
        parameter_list: The same ones must have a gradient in all processes.
        hcg: The result of `fleet.get_hybrid_communicate_group`, or None for all processes.
    """
    group = None if hcg is None else hcg.get_data_parallel_group()
    fused_allreduce_gradients_with_group(parameter_list, group)


def fused_allreduce_gradients_with_group(
    parameter_list: Iterable[Tensor],
    group: Group | None,
    bucket_size: int = 128 * MEGABYTE,
    scale: float | None = None,
) -> None:
    """Add up gradients over a group, and scale them.

    Args:
        parameter_list: The same ones must have a gradient in all processes.
        group: The processes that take part. None means all.
        bucket_size: The bytes of gradients in each collective.
        scale: Multiplies the sums. None gives the average.
    """
    if not (group := group_or_default(group)).is_member():
        return
    gradients = [x.grad for x in parameter_list if x.wants_gradient and x.grad is not None]
    scaled = gradients if scale is None else [gradient * scale for gradient in gradients]
    results = combine(scaled, group, "avg" if scale is None else "sum", bucket_size, bucket_size)
    deliver(gradients, results, sync_op=False)
