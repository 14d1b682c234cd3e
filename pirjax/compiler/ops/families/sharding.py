"""The op that says how a tensor is split among devices. It never changes a value."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import jax
import numpy as np
from jax import Array, lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, DeviceError

RESHARD = "dist_op.reshard"


def mesh_of(
    process_ids: Sequence[int], mesh_shape: Sequence[int], dim_names: Sequence[str], **_: Any
) -> Mesh:
    """The ids are positions in `jax.devices()`. Its axes are automatic, so XLA splits each op."""
    devices = jax.devices()
    if max(process_ids) >= len(devices):
        raise DeviceError(
            f"the mesh has the id {max(process_ids)}, but JAX has only {len(devices)} devices",
            hint='to try it on a CPU, first call jax.config.update("jax_num_cpu_devices", n)',
        )
    return _mesh(tuple(devices[i] for i in process_ids), tuple(mesh_shape), tuple(dim_names))


@lru_cache(256)
def _mesh(devices: tuple[Any, ...], shape: tuple[int, ...], names: tuple[str, ...]) -> Mesh:
    return Mesh(np.reshape(devices, shape), names)


def sharding_of(shape: Sequence[Any], *, axes: Sequence[int], **mesh_attrs: Any) -> NamedSharding:
    """JAX splits only evenly, so an axis stays whole along a dimension that does not divide it."""
    mesh, spec = mesh_of(**mesh_attrs), [tuple[str, ...]() for _ in shape]
    for name, axis in zip(mesh.axis_names, axes):
        if axis >= 0 and shape[axis] % math.prod(mesh.shape[x] for x in (*spec[axis], name)) == 0:
            spec[axis] += (name,)
    return NamedSharding(mesh, PartitionSpec(*spec))


@rule("reshard")
def reshard_rule(
    dims: Solver,
    x: TensorMeta,
    *,
    process_ids: Sequence[int],
    mesh_shape: Sequence[int],
    dim_names: Sequence[str],
    axes: Sequence[int],
) -> TensorMeta:
    if not len(mesh_shape) == len({*dim_names}) == len(dim_names) == len(axes):
        raise ArgumentError("each dimension of the mesh needs a name of its own, and a placement")
    is_distinct = 0 < len(process_ids) == len({*process_ids}) == math.prod(mesh_shape)
    if not is_distinct or min((*process_ids, *mesh_shape)) < 0:
        raise ArgumentError(f"a mesh of shape {list(mesh_shape)} cannot have the ids {process_ids}")
    for axis in axes:
        if not -1 <= axis < x.rank:
            raise ArgumentError(f"a tensor of rank {x.rank} cannot be split along axis {axis}")
    return x.like()


@lowering(RESHARD)
def reshard(ctx: Context, x: Array, **attrs: Any) -> Array:
    """Code that is compiled for one device, or for another mesh, leaves x where it is."""
    if (mesh := ctx.state.options.mesh) is None or mesh != mesh_of(**attrs):
        return x
    return lax.with_sharding_constraint(x, sharding_of(x.shape, **attrs))  # type: ignore[no-any-return]
