"""`fleet`'s collective mode, as a thin layer over `init_parallel_env` and `DataParallel`."""

from __future__ import annotations

import os
import sys
from types import ModuleType
from typing import Any, TypeVar

from pirjax.distributed.collectives import barrier
from pirjax.distributed.environment import ParallelEnv
from pirjax.distributed.fleet.base import topology
from pirjax.distributed.fleet.base.topology import HybridCommunicateGroup
from pirjax.distributed.fleet.base.topology import (
    get_hybrid_communicate_group as get_hybrid_communicate_group,
)
from pirjax.distributed.fleet.hybrid.pipeline import PipelineLayer, PipelineParallel
from pirjax.distributed.fleet.strategy import DistributedStrategy, require_data_parallel
from pirjax.distributed.groups import get_rank, get_world_size, init_parallel_env
from pirjax.distributed.parallel import DataParallel
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import in_static_mode
from pirjax.nn import Layer

T = TypeVar("T")
_strategy = DistributedStrategy()
_hcg: HybridCommunicateGroup
"""It exists once `init` has been called, which is how libraries learn that."""


def init(
    role_maker: Any = None,
    is_collective: bool = False,
    strategy: DistributedStrategy | None = None,
    log_level: int | str = "INFO",
) -> None:
    """`init_parallel_env`, with settings for `distributed_model`.

    Args:
        role_maker: Must be None: the launcher gives each process its place.
        is_collective: Must be True if there are several processes. There are no parameter servers.
        strategy: A `DistributedStrategy`. None means the defaults.
        log_level: Has no effect: nothing is logged.
    """
    if role_maker is not None or not (is_collective or get_world_size() == 1):
        raise UnsupportedError(
            "fleet has no roles and no parameter servers", hint="use fleet.init(is_collective=True)"
        )
    global _hcg
    group = init_parallel_env()
    _adopt(strategy or DistributedStrategy())
    _hcg = topology._HYBRID_PARALLEL_GROUP = HybridCommunicateGroup(group)


def distributed_model(model: Layer) -> Layer:
    """The model in a `DataParallel` or, with one process, the model itself.

    A `PipelineLayer` is always given a `PipelineParallel`.
    """
    if isinstance(model, PipelineLayer):
        return PipelineParallel(model, get_hybrid_communicate_group(), _strategy)
    if get_world_size() == 1:
        return model
    sizes = _strategy.fuse_grad_size_in_MB, _strategy.last_comm_group_size_MB
    return DataParallel(model, None, *sizes, _strategy.find_unused_parameters)


def distributed_optimizer(optimizer: T, strategy: DistributedStrategy | None = None) -> T:
    """The optimizer itself, since the model's `backward` averages the gradients.

    Args:
        optimizer: Any optimizer.
        strategy: Takes the place of the one that `init` was given.
    """
    if in_static_mode() and get_world_size() > 1:
        raise UnsupportedError(
            "fleet cannot average the gradients of a static program",
            hint="use distributed_model, and to_static for speed",
        )
    if strategy is not None:
        _adopt(strategy)
    return optimizer


def worker_index() -> int:
    """This process's rank."""
    return get_rank()


def worker_num() -> int:
    """The number of processes."""
    return get_world_size()


def local_rank() -> int:
    """This process's number on its machine."""
    return int(os.getenv("PADDLE_RANK_IN_NODE", "0"))


def is_first_worker() -> bool:
    """Whether this process has rank 0."""
    return get_rank() == 0


def is_worker() -> bool:
    """True: every process trains."""
    return True


def is_server() -> bool:
    """False: there are no parameter servers."""
    return False


def worker_endpoints(to_string: bool = False) -> list[str] | str:
    """The `host:port` that names each process, in a list or else joined by commas."""
    endpoints = ParallelEnv().trainer_endpoints
    return ",".join(endpoints) if to_string else endpoints


def barrier_worker() -> None:
    """Return when all processes have called this."""
    barrier()


def _adopt(strategy: DistributedStrategy) -> None:
    global _strategy
    require_data_parallel(strategy.hybrid_configs)
    if (degree := strategy.hybrid_configs["dp_degree"]) not in (-1, 1, get_world_size()):
        raise ArgumentError(f"dp_degree is {degree}, but there are {get_world_size()} processes")
    _strategy = strategy


class Fleet(ModuleType):
    """In Paddle, `fleet.fleet` is the one object of this class. Here that is this module."""


sys.modules[__name__].__class__ = Fleet
