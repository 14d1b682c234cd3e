"""Putting a call's arrays where its code runs: on one device, or across a mesh of them."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec, make_single_device_sharding

from pirjax.errors import ArgumentError
from pirjax.runtime.meshes import DeviceMesh, location_of, put, run_jointly


class Placement:
    """On one device. A weight that lies on another is copied once, and again when it is written."""

    mesh: Mesh | None = None
    """The mesh that weights and results are split over, if they are."""

    def __init__(self, device: Any) -> None:
        self.device, self.devices = device, [device]
        self._replicated: Any = make_single_device_sharding(device)
        self._copies: dict[int, Any] = {}
        """By the `id` of a weight's array, its copy in this place."""

    def call(
        self, function: Callable[[Any], list[Any]], arrays: Sequence[Any], weights: Container[int]
    ) -> list[Any]:
        """Call `function` with the arrays placed here. `weights` are positions among them."""
        with jax.default_device(self.device):
            placed = [
                self._weight(array) if i in weights else put(array, self._sharding_of(array))
                for i, array in enumerate(arrays)
            ]
            return list(map(self._take, function(placed)))

    def _take(self, result: Any) -> Any:
        """A result as an ordinary array, on `device`."""
        return result

    def _sharding_of(self, array: Any) -> Any:
        return self._replicated

    def _is_here(self, array: Any) -> bool:
        return bool(array.sharding == self._replicated)

    def _weight(self, array: Any) -> Any:
        if self._is_here(array):
            return array
        copy = self._copies.get(id(array))
        if copy is None or copy.is_deleted():
            self._remember(array, copy := put(array, self._replicated))
        return copy

    def _remember(self, array: Any, copy: Any) -> None:
        self._copies[id(array)] = copy
        weakref.finalize(array, _forget, weakref.ref(self), id(array)).atexit = False


class MeshPlacement(Placement):
    """Each device has all the weights and, where its rows divide evenly, a share of each input.

    XLA adds the communication, so results are those of one device. Each process gets them whole.
    """

    def __init__(self, mesh: Any) -> None:
        devices = mesh.devices.flat if isinstance(mesh, Mesh) else mesh
        if not isinstance(mesh, (Mesh, list, tuple)) or not _are_devices(list(devices)):
            raise ArgumentError(
                f"mesh must be a jax.sharding.Mesh or a list of distinct JAX devices, not {mesh!r}",
                hint="mesh=jax.devices() uses them all",
            )
        # Only on a mesh with automatic axes does XLA choose how each op is split.
        flat = Mesh(np.ravel(mesh.devices if isinstance(mesh, Mesh) else mesh), ["batch"])
        if not flat.local_devices:
            raise ArgumentError("the mesh has no device of this process")
        super().__init__(flat.local_devices[0])
        self.devices, self._local = list(flat.devices), self._replicated
        self._replicated = NamedSharding(flat, PartitionSpec())
        self._by_rows = NamedSharding(flat, PartitionSpec("batch"))

    def call(
        self, function: Callable[[Any], list[Any]], arrays: Sequence[Any], weights: Container[int]
    ) -> list[Any]:
        return super().call(partial(run_jointly, self.devices, function), arrays, weights)

    def _take(self, result: Any) -> Any:
        whole = put(result, self._replicated)
        # An array object of its own, which dies when its last user does.
        shards = [shard.data for shard in whole.addressable_shards if shard.device == self.device]
        local = jax.make_array_from_single_device_arrays(whole.shape, self._local, shards)
        self._remember(local, whole)
        return local

    def _sharding_of(self, array: Any) -> Any:
        divides = array.ndim and array.shape[0] % len(self.devices) == 0 and math.prod(array.shape)
        return self._by_rows if divides else self._replicated


class ShardedPlacement(Placement):
    """Arrays on the mesh stay split as they are, and so do results. Each device gets the others."""

    def __init__(self, location: DeviceMesh) -> None:
        super().__init__(location.local_device)
        self.mesh, self.devices = location.mesh, location.devices
        self._location, self._replicated = location, location.replicated

    def _sharding_of(self, array: Any) -> Any:
        return array.sharding if self._is_here(array) else self._replicated

    def _is_here(self, array: Any) -> bool:
        return isinstance(array, jax.Array) and location_of(array.sharding) == self._location


def placement_on(device: Any) -> Placement:
    return ShardedPlacement(device) if isinstance(device, DeviceMesh) else Placement(device)


def _are_devices(items: list[Any]) -> bool:
    return all(isinstance(item, jax.Device) for item in items) and 0 < len(items) == len({*items})


def _forget(owner: weakref.ref[Placement], key: int) -> None:
    if placement := owner():
        placement._copies.pop(key, None)
