"""Places, by Paddle's names."""

from __future__ import annotations

from pirjax.backend import find_device, place_of
from pirjax.ir import Place

__all__ = ["CPUPlace", "CUDAPlace", "get_device"]


def CPUPlace() -> Place:
    return Place("cpu")


def CUDAPlace(index: int = 0) -> Place:
    """A GPU. Asking for one that JAX does not have is an error."""
    return place_of(find_device(Place("gpu", index)))


def get_device() -> str:
    """Where new tensors go: `"cpu"`, or `"gpu:0"` if JAX has a GPU."""
    place = place_of(find_device())
    return "cpu" if place.is_cpu_place() else f"{place.kind}:{place.index}"
