"""Moving activations to the host and back. JAX starts each copy, and returns at once."""

from __future__ import annotations

from pirjax.device import get_device
from pirjax.distributed.tasks import Task
from pirjax.frontend import Tensor

__all__ = ["async_offload", "async_reload", "create_async_load"]


class AsyncLoad:
    """Copies tensors between the host and the device that was current when it was made."""

    def __init__(self) -> None:
        self.device = get_device()

    def offload(self, target: Tensor, source: Tensor) -> Task:
        return _copy(target, source, "cpu")

    def reload(self, target: Tensor, source: Tensor) -> Task:
        return _copy(target, source, self.device)


def _copy(target: Tensor, source: Tensor, device: str) -> Task:
    target.data = source.detach().to(device).clone()
    return Task([target])


def create_async_load() -> AsyncLoad:
    """The copier that `async_offload` and `async_reload` take."""
    return AsyncLoad()


def async_offload(src_tensor: Tensor, async_load: AsyncLoad) -> tuple[Tensor, Task]:
    """Start a copy to the host, and return it with a task to wait for.

    Args:
        src_tensor: The tensor to copy.
        async_load: The result of `create_async_load`.
    """
    copy = Tensor()
    return copy, async_load.offload(copy, src_tensor)


def async_reload(src_tensor: Tensor, async_load: AsyncLoad) -> tuple[Tensor, Task]:
    """Start a copy to the device, and return it with a task to wait for.

    Args:
        src_tensor: The tensor to copy.
        async_load: The result of `create_async_load`.
    """
    copy = Tensor()
    return copy, async_load.reload(copy, src_tensor)
