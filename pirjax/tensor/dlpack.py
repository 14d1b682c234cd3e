"""Exchanging tensors with other libraries."""

from __future__ import annotations

import ctypes
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import jax
import numpy as np

from pirjax.errors import DTypeError, ExchangeError
from pirjax.frontend import Tensor, View
from pirjax.frontend.writes import link
from pirjax.runtime import DeviceLike
from pirjax.tensor.conversion import moved
from pirjax.tensor.from_data import is_tensor

__all__ = ["from_dlpack", "to_dlpack"]


_EXPORTED: WeakValueDictionary[int, Tensor] = WeakValueDictionary()
"""Exported tensors by the address of their elements, to recognise one that is imported again."""


def export(x: Tensor, **options: Any) -> Any:
    """`Tensor.__dlpack__`. The memory is shared, and another library must not write to it."""
    if x.wants_gradient:
        raise ExchangeError("the tensor wants its gradient", hint="export x.detach()")
    return _capsule_of(x, **options)


def _capsule_of(x: Tensor, **options: Any) -> Any:
    array = x.__jax_array__()
    _EXPORTED[array.unsafe_buffer_pointer()] = x
    with jax.enable_x64(True):
        return array.__dlpack__(**options)


def to_dlpack(x: Any) -> Any:
    """A DLPack capsule of the elements."""
    if not is_tensor(x):
        raise DTypeError(f"expected a tensor, not {type(x).__name__}")
    return _capsule_of(x)


def from_dlpack(dlpack: Any, *, device: DeviceLike = None, copy: bool | None = None) -> Tensor:
    """The tensor in a DLPack capsule, or in an object that gives one.

    Unless it is a copy, a write to it reaches the tensor or NumPy array it came from, or raises.

    Args:
        dlpack: An unused capsule, or an object with `__dlpack__`, such as a NumPy or JAX array.
        device: Where to put the tensor. With None, it is not moved.
        copy: True gives an independent copy. False demands shared memory, which only pirjax's own
            tensors allow. None shares where it can.
    """
    source, tensor = _imported(dlpack)
    placed = tensor if device is None else moved(tensor, device)
    if copy or placed is not tensor:
        return placed
    if isinstance(source, Tensor):
        return source.detach()
    if copy is False:
        raise ExchangeError("a tensor cannot share memory that another library may change")
    link(tensor, View(tensor.snapshot(), Tensor.snapshot, partial(_write_back, source)))
    return tensor


def _imported(dlpack: Any) -> tuple[Any, Tensor]:
    """The object that owns the memory, and a tensor with a copy of it."""
    if isinstance(dlpack, np.ndarray):  # JAX refuses those that are read-only or have gaps.
        return dlpack, Tensor(dlpack)
    with jax.enable_x64(True):
        array = jax.dlpack.from_dlpack(
            dlpack if hasattr(dlpack, "__dlpack__") else _Capsule(dlpack)
        )
        tensor = Tensor.holding(array.copy().block_until_ready())
    address = array.unsafe_buffer_pointer()
    ours = _EXPORTED.get(address)
    if ours is None or ours.payload.unsafe_buffer_pointer() != address or ours.meta != tensor.meta:
        return dlpack, tensor
    return ours, tensor


def _write_back(source: Any, base: Tensor, value: Tensor) -> Tensor:
    if not isinstance(source, np.ndarray) or not source.flags.writeable:
        raise ExchangeError(
            "a write cannot reach the memory that this tensor was imported from",
            hint="pass copy=True to from_dlpack",
        )
    source[...] = value.read("a write to a NumPy array")
    return value


class _Capsule:
    """Gives a bare capsule the protocol that JAX asks for."""

    def __init__(self, capsule: Any) -> None:
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        try:
            address = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        except ValueError:
            raise ExchangeError(f"{capsule!r} is not a DLPack capsule, or is used up") from None
        # A DLTensor starts with the address of its data, and then the device's type and index.
        device = (ctypes.c_int32 * 2).from_address(address + ctypes.sizeof(ctypes.c_void_p))
        self._capsule, self._device = capsule, tuple(device)

    def __dlpack__(self, **_: Any) -> Any:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, ...]:
        return self._device
