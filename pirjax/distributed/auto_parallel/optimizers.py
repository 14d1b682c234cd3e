"""Splitting an optimizer's state over a mesh, as ZeRO does."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pirjax.distributed.auto_parallel.sharding import place_weight, sharding_for
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.frontend.process_mesh import Placement, ProcessMesh, Replicate, Shard
from pirjax.optimizer import Optimizer

T = TypeVar("T")


class ShardingStage1:
    """Splits the accumulators and master weights further than their parameters.

    Each is split along its first axis that is still whole, and that divides evenly.

    Args:
        sharding_mesh_dim: The name or position of the mesh's dimension to split them over, which
            is usually that of the batch.
        mesh: The mesh for parameters that are on none yet.
    """

    def __init__(self, sharding_mesh_dim: int | str, mesh: ProcessMesh | None = None) -> None:
        self._dim, self._mesh = sharding_mesh_dim, mesh

    def __call__(self, key: str, param: Tensor, tensor: Tensor) -> Tensor:
        if tensor.shape == param.shape:
            place_weight(tensor, param.process_mesh, self._placements(param))
        return tensor

    def prepare(self, param: Tensor) -> None:
        """It is called once for each of the optimizer's parameters."""
        if not param.is_dist():
            if self._mesh is None:
                raise ArgumentError(
                    f"{param.name} is on no mesh", hint="call shard_layer first, or pass `mesh`"
                )
            place_weight(param, self._mesh, [Replicate()])
        self._placements(param)

    def _placements(self, param: Tensor) -> list[Placement]:
        placements: list[Placement] = param.placements
        position = param.process_mesh.index_of(self._dim)
        parts = param.process_mesh.get_dim_size(position)
        for axis, size in enumerate(param.shape):
            is_free = placements[position].is_replicated() and Shard(axis) not in placements
            if is_free and size % parts == 0:
                placements[position] = Shard(axis)
        return placements


class ShardingStage2(ShardingStage1):
    """As `ShardingStage1`, and it splits the gradients too.

    Args:
        sharding_mesh_dim: The name or position of the mesh's dimension to split them over.
        mesh: The mesh for parameters that are on none yet.
    """

    def prepare(self, param: Tensor) -> None:
        super().prepare(param)
        param.gradient_sharding = sharding_for(param, param.process_mesh, self._placements(param))


class ShardingStage3(ShardingStage2):
    """As `ShardingStage2`, and it splits the parameters too. An op gathers those that it needs.

    Args:
        sharding_mesh_dim: The name or position of the mesh's dimension to split them over.
        mesh: The mesh for parameters that are on none yet.
    """

    def prepare(self, param: Tensor) -> None:
        super().prepare(param)
        place_weight(param, param.process_mesh, self._placements(param))


def shard_optimizer(
    optimizer: Optimizer,
    shard_fn: Callable[[str, Tensor, Tensor], Tensor] | None = None,
    gradient_accumulation_steps: int = 1,
) -> Optimizer:
    """Say how the optimizer's state is split, in place. Returns the optimizer.

    Its `state_dict` then has all the state from the start, so that a checkpoint can be loaded.

    Args:
        optimizer: It must not have stepped yet.
        shard_fn: A `ShardingStage`, or a function from an accumulator's name, its parameter and the
            accumulator to the result of `shard_tensor`. With None, each is split as its parameter.
        gradient_accumulation_steps: How many backward passes a step follows. Any number works.
    """
    if optimizer.get_opti_var_name_list():
        raise ArgumentError("shard_optimizer must be called before the optimizer has any state")
    if isinstance(shard_fn, ShardingStage1):
        for param in optimizer._all_parameters():
            shard_fn.prepare(param)
    optimizer._shard_state = partial(_shard_state, shard_fn)
    return optimizer


def _shard_state(
    shard_fn: Callable[[str, Tensor, Tensor], Tensor] | None, key: str, param: Tensor, state: Tensor
) -> None:
    if shard_fn is not None and (split := shard_fn(key, param, state)).is_dist():
        place_weight(state, split.process_mesh, split.placements)


def shard_scaler(scaler: T) -> T:
    """Returns the scaler, whose check for infinity already covers all the devices.

    Args:
        scaler: An `amp.GradScaler`.
    """
    return scaler
