"""Choosing a device, and the options that go with it."""

from __future__ import annotations

import re
from typing import Any, TypeAlias

import jax
from jax import lax

from pirjax.errors import ArgumentError, DeviceError
from pirjax.ir import Place
from pirjax.ops.context import Options

DeviceLike: TypeAlias = "str | Place | Any | None"
"""`"cpu"`, `"gpu"`, `"gpu:1"`, a Place, a JAX device, or None for JAX's default."""

_NAME = re.compile(r"(cpu|gpu|cuda|tpu)(?::(\d+))?")
_PRECISIONS = {"float32": lax.Precision.HIGHEST, "tf32": lax.Precision.HIGH}


def find_device(device: DeviceLike = None) -> Any:
    if device is None or device == Place():
        default = jax.config.jax_default_device  # type: ignore[attr-defined]
        return find_device(default) if default else jax.local_devices()[0]
    if isinstance(device, jax.Device):
        return device
    name = f"{device.kind}:{device.index}" if isinstance(device, Place) else str(device)
    found = _NAME.fullmatch(name.lower())
    if not found:
        raise DeviceError(f'{device!r} is not a device; write "cpu", "gpu" or "gpu:1"')
    kind, index = found[1].replace("cuda", "gpu"), int(found[2] or 0)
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


def place_of(device: Any) -> Place:
    return Place(device.platform, jax.local_devices(backend=device.platform).index(device))


def options_for(platform: str, precision: str = "float32") -> Options:
    if precision not in _PRECISIONS:
        raise ArgumentError(f'precision must be "float32" or "tf32", not {precision!r}')
    return Options(platform, _PRECISIONS[precision])


def default_options() -> Options:
    return Options(jax.default_backend())
