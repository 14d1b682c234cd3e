"""Converting tensors to other types and devices, and exchanging them with other libraries."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import jax
import numpy as np

from pirjax import _C_ops, dtypes
from pirjax.backend import DeviceLike, find_device
from pirjax.dispatch import STATE, Tensor, TensorLike, as_tensor
from pirjax.dispatch.printing import set_printoptions
from pirjax.dispatch.shape import Size
from pirjax.dispatch.writes import View, link
from pirjax.dtypes import DType, DTypeLike, Kind
from pirjax.errors import DTypeError, ExchangeError
from pirjax.ir import Place
from pirjax.tensor.conventions import aliased
from pirjax.tensor.creation import is_tensor, to_tensor, zeros
from pirjax.tensor.elementwise import cast

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
    "Size",
    "from_dlpack",
    "is_complex",
    "is_floating_point",
    "is_integer",
    "set_printoptions",
    "to_dlpack",
    "tolist",
]


def _kind(x: object) -> Kind:
    if not is_tensor(x):
        raise DTypeError(f"expected a tensor, not {type(x).__name__}")
    return as_tensor(x).dtype.kind


@aliased()
def is_complex(x: TensorLike) -> bool:
    """Whether the elements are complex numbers."""
    return _kind(x) == Kind.COMPLEX


@aliased()
def is_floating_point(x: TensorLike) -> bool:
    """Whether the elements are real floating-point numbers."""
    return _kind(x) == Kind.FLOAT


def is_integer(x: TensorLike) -> bool:
    """Whether the elements are integers, which bools are not."""
    return _kind(x) == Kind.INT


def tolist(x: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return x.tolist()


def _constructor(dtype: DType) -> Callable[..., Tensor]:
    def construct(*args: Any) -> Tensor:
        """A tensor of this type: from data or, given ints, of zeros in that shape."""
        if all(isinstance(arg, int) for arg in args):
            return zeros(args or [0], dtype)
        (data,) = args
        return to_tensor(data, dtype)

    return construct


BFloat16Tensor = _constructor(dtypes.bfloat16)
BoolTensor = _constructor(dtypes.bool_)
ByteTensor = _constructor(dtypes.uint8)
CharTensor = _constructor(dtypes.int8)
DoubleTensor = _constructor(dtypes.float64)
FloatTensor = _constructor(dtypes.float32)
HalfTensor = _constructor(dtypes.float16)
IntTensor = _constructor(dtypes.int32)
LongTensor = _constructor(dtypes.int64)
ShortTensor = _constructor(dtypes.int16)


# Devices


def to(
    x: Tensor,
    *args: Any,
    device: DeviceLike = None,
    dtype: DTypeLike | None = None,
    other: Tensor | None = None,
    blocking: bool | None = None,
    non_blocking: bool = False,
    copy: bool = False,
) -> Tensor:
    """x on a device and of a type, or as another tensor is. Each may be given by position."""
    for arg in (other, *args):
        if isinstance(arg, Tensor):
            device, dtype = arg.place, arg.dtype
        elif isinstance(arg, (DType, np.dtype, type)) or str(arg) in dtypes.BY_LABEL:
            dtype = arg
        elif isinstance(arg, bool):
            blocking = arg
        elif arg is not None:
            device = arg
    result = x if dtype is None else cast(x, dtype)
    if result is x and (
        copy or isinstance(dtype, str)
    ):  # As in Paddle, a type's name means a copy.
        result = _C_ops.assign(x)
    return result if device is None else moved(result, device, bool(blocking) and not non_blocking)


def moved(x: Tensor, device: DeviceLike, blocking: bool = False) -> Tensor:
    """x, or its copy on another device. A program runs on one device, so there it is always x."""
    target = find_device(device)
    if STATE.trace is not None or x.payload.devices() == {target}:
        return x
    twin = _C_ops.assign(x)
    with jax.enable_x64(True):
        twin.hold(jax.device_put(x.payload, target))
    if blocking:
        twin.payload.block_until_ready()
    return twin


def cuda(x: Tensor, device_id: int | None = None, blocking: bool = True) -> Tensor:
    """x on a GPU: the given one, the current one or the first."""
    is_current = device_id is None and find_device().platform == "gpu"
    return moved(x, None if is_current else Place("gpu", device_id or 0), blocking)


# DLPack


_EXPORTED: WeakValueDictionary[int, Tensor] = WeakValueDictionary()
"""By the address of their elements, so that one which comes back is known again."""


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
    _kind(x)
    return _capsule_of(x)


def from_dlpack(dlpack: Any, *, device: DeviceLike = None, copy: bool | None = None) -> Tensor:
    """The tensor in a DLPack capsule, or in an object that gives one.

    Unless it is a copy, a write to it reaches the tensor or NumPy array it came from, or raises.
    """
    source, tensor = _imported(dlpack)
    placed = tensor if device is None else moved(tensor, device)
    if copy or placed is not tensor:
        return placed
    if isinstance(source, Tensor):
        shared: Tensor = source.detach()
        return shared
    if copy is False:
        raise ExchangeError("a tensor cannot share memory that another library may change")
    link(tensor, View(tensor.snapshot(), Tensor.snapshot, partial(_write_back, source)))
    return tensor


def _imported(dlpack: Any) -> tuple[Any, Tensor]:
    """Who owns the memory, and a copy of it."""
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
