"""Converting tensors to other types and devices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, DTypeLike, Kind
from pirjax.compiler.ir import Place
from pirjax.errors import DTypeError
from pirjax.frontend import Tensor, TensorLike, as_tensor, current_mode
from pirjax.frontend.printing import set_printoptions
from pirjax.frontend.shape import Size
from pirjax.runtime import DeviceLike, find_device, place_of
from pirjax.tensor.conventions import aliased
from pirjax.tensor.elementwise import cast
from pirjax.tensor.filling import zeros
from pirjax.tensor.from_data import is_tensor, to_tensor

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
    "is_complex",
    "is_floating_point",
    "is_integer",
    "set_printoptions",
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
    """Move x to a device or convert it to a type. If nothing changes, x itself may be returned.

    Args:
        x: A tensor of any shape and type.
        *args: A device, a type, a tensor for `other` or a bool for `blocking`, in any order.
        device: Where to put it, such as "cpu" or "gpu:0". With None, it stays where it is.
        dtype: The element type. With None, it keeps its type.
        other: A tensor whose device and type to take.
        blocking: Wait until the transfer to the device has finished.
        non_blocking: Do not wait, whatever `blocking` says.
        copy: Give a new tensor even if nothing changes.
    """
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
    # As in Paddle, a type's name means a copy.
    if result is x and (copy or isinstance(dtype, str)):
        result = _C_ops.assign(x)
    return result if device is None else moved(result, device, bool(blocking) and not non_blocking)


def moved(x: Tensor, device: DeviceLike, blocking: bool = False) -> Tensor:
    """x, or its copy on another device. A program runs on one device, so there it is always x."""
    target = find_device(device)
    if not current_mode().has_values or x.place == place_of(target):
        return x
    copy = _C_ops.assign(x)
    with jax.enable_x64(True):
        copy.hold(jax.device_put(x.payload, target))
    if blocking:
        copy.payload.block_until_ready()
    return copy


def cuda(x: Tensor, device_id: int | None = None, blocking: bool = True) -> Tensor:
    """Move x to a GPU. If it is there already, x itself is returned.

    Args:
        x: A tensor of any shape and type.
        device_id: The GPU's number. With None, the current device if that is a GPU, and else 0.
        blocking: Wait until the transfer has finished.
    """
    is_current = device_id is None and find_device().platform == "gpu"
    return moved(x, None if is_current else Place("gpu", device_id or 0), blocking)


def copy_to(x: Tensor, place: DeviceLike, blocking: bool = True) -> Tensor:
    """A copy of x in a place, through which no gradient flows.

    Args:
        x: A tensor of any shape and type.
        place: Where to put the copy.
        blocking: Wait until the transfer has finished.
    """
    return moved(_C_ops.assign(x.detach()), place, blocking)
