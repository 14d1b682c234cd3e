"""Choosing a device, and the options that go with it."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import jax
from jax import lax

from pirjax.compiler.ir import Place
from pirjax.compiler.ops import Options
from pirjax.errors import ArgumentError, DeviceError
from pirjax.runtime.meshes import DeviceMesh, location_of, put, whole

DeviceLike: TypeAlias = "str | Place | Any | None"
"""`"cpu"`, `"gpu"`, `"gpu:1"`, a Place, a JAX device, or None for the current one."""

_NAME = re.compile(r"(cpu|gpu|cuda|tpu)(?::(\d+))?")
PRECISIONS = {
    "float32": lax.Precision.HIGHEST,
    "tf32": lax.Precision.HIGH,
    "bfloat16": lax.Precision.DEFAULT,
}


_chosen: Any | None = None


class Device(str):
    """A device's name in PyTorch's manner: `"cpu"` or `"cuda:0"`. It need not be present.

    Args:
        device: A place, or a name such as "cpu", "gpu" or "cuda:1".
        index: The device's number, in place of any that `device` has.
    """

    type: str
    index: int | None  # type: ignore[assignment]

    def __new__(cls, device: str | Place, index: int | None = None) -> Self:
        kind, number = _parsed(device)
        kind, number = kind.replace("gpu", "cuda"), number if index is None else index
        self = super().__new__(cls, kind if kind == "cpu" and not number else f"{kind}:{number}")
        self.type, self.index = kind, None if self == "cpu" else number
        return self


def _parsed(device: str | Place) -> tuple[str, int]:
    name = f"{device.kind}:{device.index}" if isinstance(device, Place) else str(device)
    found = _NAME.fullmatch(name.lower())
    if not found:
        raise DeviceError(f'{device!r} is not a device; write "cpu", "gpu" or "gpu:1"')
    return found[1].replace("cuda", "gpu"), int(found[2] or 0)


def choose_device(device: DeviceLike) -> None:
    """Say where new arrays and programs go. None leaves that to JAX again."""
    global _chosen
    _chosen = None if device is None else find_device(device)


def chosen_device() -> Any | None:
    return _chosen


def find_device(device: DeviceLike = None) -> Any:
    if device is None or device == Place():
        default = _chosen or jax.config.jax_default_device  # type: ignore[attr-defined]
        return find_device(default) if default else jax.local_devices()[0]
    if isinstance(device, (jax.Device, DeviceMesh)):
        return device
    kind, index = _parsed(device)
    try:
        return jax.local_devices(backend=kind)[index]
    except (RuntimeError, IndexError):
        present = ", ".join(f"{d.platform}:{d.id}" for d in jax.local_devices())
        raise DeviceError(
            f"{kind}:{index} was asked for, but JAX has only {present}",
            hint="for an NVIDIA GPU, install pirjax with its `cuda` extra"
            if kind == "gpu"
            else None,
        ) from None


@functools.cache
def has_choice() -> bool:
    """Whether there is more than one device, so that an array may lie on the wrong one."""
    return jax.default_backend() != "cpu" or jax.device_count() > 1


def device_for(arrays: Any) -> Any | None:
    """Where an eager op runs: with its operands. None without a choice."""
    if not has_choice():
        return None
    placed = (leaf for leaf in jax.tree.leaves(arrays) if hasattr(leaf, "sharding"))
    return preferred_device([location_of(array.sharding) for array in placed])


def preferred_device(devices: Sequence[Any]) -> Any:
    """Of the devices that an op's operands lie on, the first mesh, or else an accelerator."""
    return max(devices or [find_device()], key=lambda x: (is_mesh(x), x.platform != "cpu"))


def is_mesh(device: Any) -> bool:
    return isinstance(device, DeviceMesh)


def local_device(device: Any) -> Any:
    return device.local_device if is_mesh(device) else device


def on_device(device: Any, array: Any) -> Any:
    """The array, copied to the device if it lies on another. A mesh gets it whole on each."""
    if not hasattr(array, "sharding") or location_of(array.sharding) == device:
        return array
    return (
        put(array, device.replicated) if is_mesh(device) else jax.device_put(whole(array), device)
    )


def place_of(device: Any) -> Place:
    local = local_device(device)
    return Place(local.platform, jax.local_devices(backend=local.platform).index(local))


def platform_of(target: str) -> str:
    """The platform, as lowerings name it, of one of `jax.export`'s targets."""
    return "gpu" if target in ("cuda", "rocm") else target


def options_for(platform: str, precision: str = "float32") -> Options:
    if precision not in PRECISIONS:
        raise ArgumentError(f'precision must be "float32", "tf32" or "bfloat16", not {precision!r}')
    return Options(platform, PRECISIONS[precision], narrows_products=precision == "bfloat16")


def default_options() -> Options:
    return Options(jax.default_backend() if _chosen is None else _chosen.platform)


def compute_capability(device: Any) -> tuple[int, int] | None:
    """None unless it is one of NVIDIA's cards. AMD's have names there."""
    found = re.fullmatch(r"(\d+)\.(\d+)", getattr(device, "compute_capability", ""))
    return (int(found[1]), int(found[2])) if found else None
