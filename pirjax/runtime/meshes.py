"""Arrays that are split among the devices of a mesh, which may belong to several processes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from pirjax.compiler.ops import OpDef
from pirjax.compiler.ops.families.sharding import RESHARD, mesh_of
from pirjax.runtime.watchdog import Watchdog

T = TypeVar("T")


@dataclass(frozen=True)
class DeviceMesh:
    """Stands in for a device wherever ops run on sharded arrays.

    One computation has one mesh, since JAX must name its results' shardings in terms of that.
    """

    mesh: Mesh

    @cached_property
    def devices(self) -> list[Any]:
        return list(self.mesh.devices.flat)

    @property
    def platform(self) -> str:
        return str(self.devices[0].platform)

    @cached_property
    def local_device(self) -> Any:
        """The first of this process's, or any of those if it has none in the mesh."""
        local = jax.local_devices()
        return next((device for device in self.devices if device in local), local[0])

    @cached_property
    def replicated(self) -> NamedSharding:
        return NamedSharding(self.mesh, PartitionSpec())


@lru_cache(1024)
def location_of(sharding: Any) -> Any:
    """The device or the `DeviceMesh` that an array with this sharding lies on."""
    if isinstance(sharding, NamedSharding):
        return _location(sharding.mesh)
    devices = sorted(sharding.device_set, key=lambda device: device.id)
    return _location(Mesh(devices, ["devices"]))


def _location(mesh: Any) -> Any:
    return DeviceMesh(mesh) if mesh.size > 1 else mesh.devices.item()


def location_named_by(opdef: OpDef, attrs: Mapping[str, Any]) -> Any | None:
    """Where an op must run whatever its operands, which only one that reshards does."""
    return _location(mesh_of(**attrs)) if opdef.name == RESHARD else None


def put(array: Any, sharding: Any) -> Any:
    """`array` in that place. If the place spans processes, each gives the same array."""
    if isinstance(array, jax.Array):
        if array.sharding == sharding:
            return array
        old, new = location_of(array.sharding), location_of(sharding)
        if isinstance(new, DeviceMesh) and getattr(old, "devices", None) == new.devices:
            return run_jointly(new.devices, jax.device_put, array, sharding)
        array = array if array.is_fully_addressable else whole(array)
    if sharding.is_fully_addressable:
        return jax.device_put(array, sharding)
    return jax.make_array_from_callback(array.shape, sharding, np.asarray(array).__getitem__)


def whole(array: Any) -> Any:
    """An array whose elements this process can read. If it lacks some, all processes must ask."""
    if getattr(array, "is_fully_addressable", True):
        return array
    return put(array, location_of(array.sharding).replicated).addressable_data(0)


def run_jointly(devices: Sequence[Any], function: Callable[..., T], *arguments: Any) -> T:
    """Call a computation in which these devices communicate.

    On a CPU this waits for it. XLA would start the next meanwhile, and the two could deadlock.
    """
    if Watchdog.current is not None:
        ranks = tuple(sorted({device.process_index for device in devices}))
        if len(ranks) > 1 and jax.process_index() in ranks:
            Watchdog.current.before_collective(ranks)
    results = function(*arguments)
    return jax.block_until_ready(results) if devices[0].platform == "cpu" else results
