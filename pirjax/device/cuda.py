"""The GPUs that JAX has. This module is also `paddle.cuda`."""

from __future__ import annotations

from typing import Any

import jax

from pirjax.errors import DeviceError
from pirjax.runtime import DeviceLike, find_device
from pirjax.runtime.devices import compute_capability


def device_count() -> int:
    """The number of GPUs."""
    return sum(device.platform == "gpu" for device in jax.local_devices())


def is_available() -> bool:
    """Whether there is a GPU."""
    return device_count() > 0


def synchronize(device: DeviceLike = None) -> None:
    """Wait until every tensor on a device has been computed. An int is a GPU's index."""
    found = _find(device)
    arrays = jax.live_arrays(found.platform)
    jax.block_until_ready([array for array in arrays if found in array.devices()])


def empty_cache() -> None:
    """Nothing is left to free: XLA reuses a tensor's memory as soon as the tensor is gone."""


def _find(device: DeviceLike) -> Any:
    return find_device(f"gpu:{device}" if isinstance(device, int) else device)


def _statistics(device: DeviceLike) -> dict[str, int]:
    found = _find(device)
    if not (statistics := found.memory_stats()):
        raise DeviceError(f"XLA does not count the memory of {found.platform}:{found.id}")
    return dict(statistics)


def memory_allocated(device: DeviceLike = None) -> int:
    """The bytes that tensors and running programs have on a GPU. An int is its index."""
    return _statistics(device)["bytes_in_use"]


def memory_reserved(device: DeviceLike = None) -> int:
    """The bytes that XLA has taken from a GPU's driver. An int is its index."""
    statistics = _statistics(device)
    return statistics.get("pool_bytes", statistics["bytes_in_use"])


_RESETS: dict[Any, list[int]] = {}
"""For a device: XLA's peak at the latest reset, and the most that has been seen in use since."""


def max_memory_allocated(device: DeviceLike = None) -> int:
    """The peak of `memory_allocated` on a GPU. An int is its index.

    XLA's own peak cannot be reset. After `reset_max_memory_allocated`, until that peak is passed,
    this is the most that was in use at the reset or at a call of this function.
    """
    statistics, reset = _statistics(device), _RESETS.get(_find(device))
    if reset is None or statistics["peak_bytes_in_use"] > reset[0]:
        return statistics["peak_bytes_in_use"]
    reset[1] = max(reset[1], statistics["bytes_in_use"])
    return reset[1]


def reset_max_memory_allocated(device: DeviceLike = None) -> None:
    """Start `max_memory_allocated` anew for a GPU. An int is its index."""
    statistics = _statistics(device)
    _RESETS[_find(device)] = [statistics["peak_bytes_in_use"], statistics["bytes_in_use"]]


def max_memory_reserved(device: DeviceLike = None) -> int:
    """The peak of `memory_reserved`, which never falls. An int is a GPU's index."""
    return memory_reserved(device)


def reset_max_memory_reserved(device: DeviceLike = None) -> None:
    """XLA gives no memory back, so the peak already is the present value."""
    _statistics(device)


def get_device_name(device: DeviceLike = None) -> str:
    """Such as "NVIDIA H100 80GB HBM3". An int is a GPU's index."""
    return str(_find(device).device_kind)


def get_device_capability(device: DeviceLike = None) -> tuple[int, int]:
    """An NVIDIA GPU's compute capability, such as (9, 0). An int is its index."""
    found = _find(device)
    if (capability := compute_capability(found)) is None:
        raise DeviceError(f"{found.platform}:{found.id} is not an NVIDIA GPU")
    return capability
