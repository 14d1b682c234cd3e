"""The GPUs that JAX has. This module is also `paddle.cuda`."""

from __future__ import annotations

import jax

from pirjax.runtime import DeviceLike, find_device


def device_count() -> int:
    """The number of GPUs."""
    return sum(device.platform == "gpu" for device in jax.local_devices())


def is_available() -> bool:
    """Whether there is a GPU."""
    return device_count() > 0


def synchronize(device: DeviceLike = None) -> None:
    """Wait until every tensor on a device has been computed. An int is a GPU's index."""
    found = find_device(f"gpu:{device}" if isinstance(device, int) else device)
    arrays = jax.live_arrays(found.platform)
    jax.block_until_ready([array for array in arrays if found in array.devices()])


def empty_cache() -> None:
    """Nothing is left to free: XLA reuses a tensor's memory as soon as the tensor is gone."""
