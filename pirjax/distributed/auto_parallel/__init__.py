"""Tensors that are split over a mesh of devices. XLA splits the ops, and adds the communication."""

from pirjax.distributed.auto_parallel.checkpoint import load_state_dict, save_state_dict
from pirjax.distributed.auto_parallel.optimizers import (
    ShardingStage1,
    ShardingStage2,
    ShardingStage3,
    shard_optimizer,
    shard_scaler,
)
from pirjax.distributed.auto_parallel.sharding import (
    dtensor_from_fn,
    reshard,
    shard_layer,
    shard_tensor,
    unshard_dtensor,
)
from pirjax.frontend.process_mesh import (
    Partial,
    Placement,
    ProcessMesh,
    ReduceType,
    Replicate,
    Shard,
)

__all__ = [
    "Partial",
    "Placement",
    "ProcessMesh",
    "ReduceType",
    "Replicate",
    "Shard",
    "ShardingStage1",
    "ShardingStage2",
    "ShardingStage3",
    "dtensor_from_fn",
    "load_state_dict",
    "reshard",
    "save_state_dict",
    "shard_layer",
    "shard_optimizer",
    "shard_scaler",
    "shard_tensor",
    "unshard_dtensor",
]
