"""The storage of an eager tensor, which stays with NumPy until XLA or the user needs it."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np

from pirjax.runtime.forking import require_live_backend

_ALIGNMENT = 64
"""On a CPU, XLA takes over memory that is so aligned, and copies any other."""
_MOST_BYTES_PER_LAUNCH = 2**18
"""A launch copies a NumPy array of this size sooner than `device_put` returns."""


class Buffer:
    """Elements that never change. Tensors share one as they would share an array.

    Attributes:
        array: A JAX array, a tracer, or a NumPy array that nobody writes to.
        checked: The same elements in NumPy, once the NumPy tier has found that it can take them.
    """

    __slots__ = "array", "checked"

    def __init__(self, array: Any, checked: np.ndarray[Any, Any] | None = None) -> None:
        self.array, self.checked = array, checked

    @property
    def is_on_host(self) -> bool:
        return type(self.array) is np.ndarray

    def on_device(self) -> Any:
        """The JAX array. NumPy's elements move to the default device, and stay there."""
        array = self.array
        if type(array) is np.ndarray:
            require_live_backend()
            with jax.enable_x64(True), jax.ensure_compile_time_eval():
                array = self.array = jax.device_put(aligned_copy(array))
            self.checked = None
        return array

    def for_launch(self) -> Any:
        """What compiled code is given."""
        array = self.array
        if type(array) is not np.ndarray or array.nbytes <= _MOST_BYTES_PER_LAUNCH:
            return array
        return self.on_device() if _address_of(array) % _ALIGNMENT else array


def aligned_copy(array: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """A copy for `device_put`, which then shares its memory and copies nothing."""
    memory = np.empty(array.nbytes + _ALIGNMENT, np.uint8)
    start = -_address_of(memory) % _ALIGNMENT
    copy = np.ndarray(array.shape, array.dtype, memory, start)
    copy[...] = array
    return copy


def _address_of(array: np.ndarray[Any, Any]) -> int:
    address: int = array.__array_interface__["data"][0]
    return address
