"""Paddle's wrappers that split an optimizer's work over a group. The group has one process here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pirjax.distributed.fleet.base.topology import HybridCommunicateGroup
from pirjax.distributed.fleet.strategy import DistributedStrategy, require_data_parallel
from pirjax.distributed.groups import Group, group_or_default
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, args_from
from pirjax.optimizer import Optimizer


class _Wrapper:
    """Has all the methods and attributes of its optimizer, which updates every parameter."""

    def __init__(self, optimizer: Optimizer, group: Group) -> None:
        if group.nranks > 1:
            raise UnsupportedError(
                f"{type(self).__name__} cannot split an optimizer over {group.nranks} processes",
                hint="use paddle.distributed.shard_optimizer on a mesh",
            )
        self._inner_opt = optimizer

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_inner_opt"), name)


class HybridParallelOptimizer(_Wrapper):
    """The optimizer of a model that is split in any of `fleet`'s ways.

    Args:
        optimizer: The one that does the work.
        hcg: The result of `fleet.get_hybrid_communicate_group`.
        strategy: The one that `fleet.init` was given.
    """

    def __init__(
        self, optimizer: Optimizer, hcg: HybridCommunicateGroup, strategy: DistributedStrategy
    ) -> None:
        require_data_parallel(strategy.hybrid_configs)
        super().__init__(optimizer, hcg.get_model_parallel_group())


@args_from(HybridParallelOptimizer)
class DygraphShardingOptimizer(_Wrapper):
    """An optimizer whose state is divided among `fleet`'s sharding group."""

    def __init__(self, optimizer: Optimizer, hcg: HybridCommunicateGroup) -> None:
        super().__init__(optimizer, hcg.get_sharding_parallel_group())


class GroupShardedOptimizerStage2(_Wrapper):
    """An optimizer whose state and gradients are divided among a group.

    Args:
        params: The parameters. With one process, all are its `local_params`.
        optim: The optimizer that does the work.
        group: Must have one process. None means all.
        offload: Must be False.
    """

    _broadcast_overlap = False

    def __init__(
        self,
        params: Iterable[Tensor],
        optim: Optimizer,
        group: Group | None = None,
        offload: bool = False,
    ) -> None:
        if offload:
            raise UnsupportedError("an optimizer's state stays beside its parameters")
        super().__init__(optim, group_or_default(group))
        self.local_params = list(params)
