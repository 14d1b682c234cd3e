"""XLA's collectives on flat arrays, of which each process has one.

Those arrays become the shards of one array over a mesh that has a device from each process.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from pirjax.runtime.watchdog import Ranks, Watchdog

_AXIS = "ranks"
_LEAST_BYTES = 256


def exchange(collective: Callable[..., Array], flat: Any, ranks: Ranks, *options: Any) -> Array:
    """This process's result of one of the collectives below, on its own device."""
    if Watchdog.current is not None:
        Watchdog.current.before_collective(ranks)
    sharding = _sharding(ranks)
    with jax.enable_x64(True):
        shard = jax.device_put(flat, *sharding.addressable_devices)
        whole = jax.make_array_from_single_device_arrays(
            (len(ranks) * flat.size,), sharding, [shard]
        )
        result: Array = _compiled(collective, ranks, options)(whole).addressable_data(0)
    return result


def gather_objects(item: object, ranks: Ranks) -> list[Any]:
    """The picklable item of each process. Sizes are rounded up, so that few need compiling."""
    if len(ranks) == 1:
        return [pickle.loads(pickle.dumps(item))]
    content = pickle.dumps(item)
    sizes = np.asarray(exchange(all_gather, np.array([len(content)], np.int64), ranks))
    room = 1 << (max(int(sizes.max()), _LEAST_BYTES) - 1).bit_length()
    rows = exchange(all_gather, np.frombuffer(content.ljust(room), np.uint8), ranks)
    return [pickle.loads(row.tobytes()) for row in np.asarray(rows).reshape(len(ranks), room)]


@cache
def _sharding(ranks: Ranks) -> NamedSharding:
    first = {device.process_index: device for device in reversed(jax.devices())}
    return NamedSharding(Mesh(np.array([first[r] for r in ranks]), [_AXIS]), PartitionSpec(_AXIS))


@cache
def _compiled(collective: Callable[..., Array], ranks: Ranks, options: tuple[Any, ...]) -> Any:
    mesh, spec = _sharding(ranks).mesh, PartitionSpec(_AXIS)
    on_shards = partial(jax.shard_map, mesh=mesh, in_specs=spec, out_specs=spec, check_vma=False)
    return jax.jit(on_shards(lambda x: collective(x, *options)))


# What each process computes


def all_gather(x: Array) -> Array:
    gathered: Array = lax.all_gather(x, _AXIS, tiled=True)
    return gathered


def all_to_all(x: Array) -> Array:
    received: Array = lax.all_to_all(x, _AXIS, 0, 0, tiled=True)
    return received


def all_reduce(x: Array, reduction: str) -> Array:
    if reduction == "sum" and x.dtype != bool:
        return _sum(x)
    if reduction == "avg" and jnp.issubdtype(x.dtype, jnp.inexact):
        return _sum(x / lax.axis_size(_AXIS))  # Dividing first keeps float16 from overflowing.
    return _combined(all_gather(x), reduction)


def reduce_scatter(x: Array, reduction: str) -> Array:
    return _combined(all_to_all(x), reduction)


def broadcast(x: Array, root: int) -> Array:
    """A sum of bit patterns, all but one of them 0, keeps -0.0 and subnormal numbers."""
    if jnp.iscomplexobj(x):
        return lax.complex(*broadcast(jnp.stack([x.real, x.imag]), root))
    if x.dtype == bool:
        return broadcast(x.astype(np.uint8), root).astype(bool)
    bits = lax.bitcast_convert_type(x, np.dtype(f"u{x.dtype.itemsize}"))
    own = jnp.where(lax.axis_index(_AXIS) == root, bits, 0)
    return lax.bitcast_convert_type(_sum(own), x.dtype)


def _sum(x: Array) -> Array:
    total: Array = lax.psum(x, _AXIS)
    return total


def _combined(flat: Array, reduction: str) -> Array:
    """Reduce the processes' rows here. XLA has no `pprod`, and its `pmax` can lose a NaN."""
    first, *others = rows = flat.reshape(lax.axis_size(_AXIS), -1)
    combine: Any = {"max": jnp.maximum, "min": jnp.minimum, "prod": jnp.multiply}.get(
        reduction, jnp.add
    )
    if reduction == "avg" and jnp.issubdtype(flat.dtype, jnp.inexact):
        return (rows / len(rows)).sum(0)
    if reduction == "avg":
        return lax.div(rows.sum(0, np.int64), np.int64(len(rows))).astype(flat.dtype)
    result: Array = reduce(combine, others, first)
    return result
