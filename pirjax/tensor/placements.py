"""The methods that tell how a tensor is split over a mesh."""

from __future__ import annotations

from typing import Any

import jax
from jax.sharding import NamedSharding

from pirjax.frontend import Tensor, TracedTensor, current_mode
from pirjax.frontend.process_mesh import Placement, ProcessMesh, Replicate, Shard


def _sharding(x: Tensor) -> Any:
    if x.sharding is not None or isinstance(x, TracedTensor):
        return x.sharding
    current_mode().prevent_replay("it asks how a tensor is split")
    sharding = getattr(x.payload, "sharding", None)
    return sharding if isinstance(sharding, NamedSharding) else None


def is_dist(x: Tensor) -> bool:
    """Whether x lies on a mesh."""
    return _sharding(x) is not None


def process_mesh(x: Tensor) -> ProcessMesh | None:
    """The mesh that x lies on, if any."""
    if (sharding := _sharding(x)) is None:
        return None
    mesh = sharding.mesh
    ids = map(jax.devices().index, mesh.devices.flat)
    return ProcessMesh(None, mesh.axis_names, mesh.devices.shape, ids)


def placements(x: Tensor) -> list[Placement] | None:
    """How x is split along each dimension of its mesh, if it has one."""
    if (sharding := _sharding(x)) is None:
        return None
    groups = (part if isinstance(part, tuple) else (part,) for part in sharding.spec)
    splits = {name: Shard(axis) for axis, group in enumerate(groups) for name in group}
    return [splits.get(name, Replicate()) for name in sharding.mesh.axis_names]


def local_value(x: Tensor) -> Tensor:
    """The part of x that this process's first device has."""
    return Tensor.holding(x.payload.addressable_data(0)) if is_dist(x) else x
