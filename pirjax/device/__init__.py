"""Choosing and describing devices, by Paddle's names. The GPUs are those that JAX has.

As in Paddle, this package can also be called: `paddle.device("cuda:0")` names a device.

Args:
    device: A place, or a name such as "cpu", "gpu" or "cuda:1". It need not be present.
    index: The device's number, in place of any that `device` has.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from pirjax.compiler.ir import Place
from pirjax.device import cuda as cuda
from pirjax.device.cuda import device_count as device_count
from pirjax.device.cuda import empty_cache as empty_cache
from pirjax.device.cuda import is_available as is_available
from pirjax.device.cuda import max_memory_allocated as max_memory_allocated
from pirjax.device.cuda import max_memory_reserved as max_memory_reserved
from pirjax.device.cuda import memory_allocated as memory_allocated
from pirjax.device.cuda import memory_reserved as memory_reserved
from pirjax.device.cuda import reset_max_memory_allocated as reset_max_memory_allocated
from pirjax.device.cuda import reset_max_memory_reserved as reset_max_memory_reserved
from pirjax.device.cuda import synchronize as synchronize
from pirjax.runtime import DeviceLike, find_device, place_of
from pirjax.runtime.devices import Device, choose_device, chosen_device

__all__ = [
    "CPUPlace",
    "CUDAPinnedPlace",
    "CUDAPlace",
    "device_guard",
    "disable_signal_handler",
    "get_cudnn_version",
    "get_default_device",
    "get_device",
    "is_compiled_with_cinn",
    "is_compiled_with_cuda",
    "is_compiled_with_custom_device",
    "is_compiled_with_distribute",
    "is_compiled_with_ipu",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "set_default_device",
    "set_device",
]


class _PlaceKind(type):
    """Makes `isinstance(place, CPUPlace)` test the kind of a plain `Place`."""

    kind: str

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Place) and instance.kind == cls.kind


class CPUPlace(metaclass=_PlaceKind):
    """The CPU."""

    kind = "cpu"

    def __new__(cls) -> Place:  # type: ignore[misc]
        return Place(cls.kind)


class CUDAPinnedPlace(metaclass=_PlaceKind):
    """Gives the CPU, for libraries that use it to keep tensors off a GPU. No place is pinned."""

    kind = "gpu_pinned"

    def __new__(cls) -> Place:  # type: ignore[misc]
        return Place(CPUPlace.kind)


class CUDAPlace(metaclass=_PlaceKind):
    """A GPU. Asking for one that JAX does not have is an error."""

    kind = "gpu"

    def __new__(cls, index: int = 0) -> Place:  # type: ignore[misc]
        return place_of(find_device(Place(cls.kind, index)))


def current_place() -> Place:
    """Where new tensors go."""
    return _convert_to_place(None)


def _convert_to_place(device: DeviceLike) -> Place:
    return place_of(find_device(device))


def get_device() -> str:
    """Where new tensors go, such as `"cpu"` or `"gpu:0"`."""
    place = current_place()
    return "cpu" if place == Place("cpu") else f"{place.kind}:{place.index}"


def set_device(device: DeviceLike) -> Place:
    """Choose where tensors are made and programs compiled from now on. JAX's default stays."""
    choose_device(device)
    return current_place()


set_default_device = set_device


def get_default_device() -> Device:
    """`get_device`, in PyTorch's manner."""
    return Device(current_place())


@contextmanager
def device_guard(device: DeviceLike) -> Iterator[None]:
    """`set_device` for the length of a block. With None, the device stays."""
    previous = chosen_device()
    choose_device(previous if device is None else device)
    try:
        yield
    finally:
        choose_device(previous)


def get_available_device() -> list[str]:
    """The names of the GPUs. As in Paddle, the CPU is not listed."""
    return [f"gpu:{index}" for index in range(device_count())]


def get_all_device_type() -> list[str]:
    """The kinds of the devices that `get_available_device` lists."""
    return ["gpu"] if is_available() else []


def get_all_custom_device_type() -> list[str]:
    """Empty: Paddle's device plug-ins cannot be used."""
    return []


get_available_custom_device = get_all_custom_device_type


def get_cudnn_version() -> None:
    """None, as in Paddle's build for CPUs. Any cuDNN belongs to JAX's plug-in."""


def disable_signal_handler() -> None:
    """Paddle catches fatal signals until this is called. pirjax never does."""


def is_compiled_with_cuda() -> bool:
    """Whether there is a GPU, which is what scripts ask this for."""
    return is_available()


def is_compiled_with_custom_device(device_type: str) -> bool:
    """False: Paddle's device plug-ins cannot be used."""
    return False


def is_compiled_with_distribute() -> bool:
    """True: `paddle.distributed` is always there."""
    return True


def _absent() -> bool:
    """False: pirjax has no such backend."""
    return False


is_compiled_with_cinn = is_compiled_with_ipu = _absent
is_compiled_with_rocm = is_compiled_with_xpu = _absent


class _CallableModule(ModuleType):
    def __call__(self, device: str | Place, index: int | None = None) -> Device:
        return Device(device, index)


sys.modules[__name__].__class__ = _CallableModule
