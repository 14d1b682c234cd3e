"""Gives Tensor the methods and properties that are not also public functions.

`exports.py` attaches those that are. After a change here, `make generate` updates Tensor's stub.
"""

# mypy: disable-error-code="assignment, method-assign"

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Iterator
from typing import Any

from pirjax.errors import DTypeError, TracingError
from pirjax.frontend import Tensor, TensorLike, current_mode
from pirjax.frontend.autodiff import api as gradients
from pirjax.frontend.views import is_contiguous
from pirjax.runtime.devices import Device, find_device, place_of
from pirjax.tensor import (
    conversion,
    dlpack,
    elementwise,
    filling,
    indexing,
    memory,
    placements,
    reshaping,
)
from pirjax.tensor.arguments import Ints, from_varargs
from pirjax.tensor.sparse_gradients import forget_lookups


def _length(x: Tensor) -> int:
    if x.ndim == 0:
        raise DTypeError("a 0-D tensor has no length")
    size = x.shape[0]
    if isinstance(size, int) and size < 0:
        raise TracingError(
            "len() needs a size that varies from run to run", hint="use paddle.shape(x)[0]"
        )
    return int(size)


def _rows(x: Tensor) -> Iterator[Tensor]:
    return (indexing.getitem(x, row) for row in range(_length(x)))


def fill_(x: Tensor, value: complex) -> Tensor:
    """Set every element to `value`.

    Args:
        x: The tensor to update.
        value: A number, which takes the type of x.
    """
    return indexing.setitem(x, ..., value)


def clear_gradient(x: Tensor, set_to_zero: bool = True) -> None:
    """Set `.grad` to zeros, or to None.

    Args:
        x: The tensor whose gradient is cleared.
        set_to_zero: Keep a gradient of zeros. If not, `.grad` becomes None.
    """
    gradients.clear_gradient(x, set_to_zero)
    forget_lookups(x)


def _set_requires_grad(x: Tensor, requires_grad: bool) -> None:
    if not isinstance(requires_grad, bool):
        raise DTypeError(f"requires_grad must be a bool, not {type(requires_grad).__name__}")
    x.stop_gradient = not requires_grad


def requires_grad_(x: Tensor, requires_grad: bool = True) -> Tensor:
    """Set whether gradients are computed for x, and return x.

    Args:
        x: The tensor to mark.
        requires_grad: A bool, the opposite of `stop_gradient`.
    """
    _set_requires_grad(x, requires_grad)
    return x


def new_full(x: Tensor, size: Ints, fill_value: TensorLike, **options: Any) -> Tensor:
    """`full`, by default with the type and on the device of x.

    Args:
        x: The tensor whose type and device are the defaults.
        size: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        fill_value: A number, or a tensor with one element.
        **options: `dtype`, `device` and `requires_grad`, as `full` takes them.
    """
    given = {name: value for name, value in options.items() if value is not None}
    return filling.full(size, fill_value, **{"dtype": x.dtype, "device": x.place, **given})


def _new_filled(value: int) -> Callable[..., Tensor]:
    def method(x: Tensor, size: Ints, *more: TensorLike, **options: Any) -> Tensor:
        """`new_full` with ones for `new_ones`, and with zeros for `new_zeros` and `new_empty`.

        Args:
            x: The tensor whose type and device are the defaults.
            size: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
            *more: The further sizes, if they are given one by one, as in `x.new_ones(2, 3)`.
            **options: `dtype`, `device` and `requires_grad`, as `full` takes them.
        """
        return new_full(x, from_varargs(size, more), value, **options)

    return method


def _transposed(x: Tensor) -> Tensor:
    """A view of x with its axes in reverse order."""
    return reshaping.transpose(x, range(x.ndim)[::-1])


def _device(x: Tensor) -> Device:
    return Device(place_of(find_device(x.place)))


def _item_size(x: Tensor) -> int:
    return x.dtype.numpy.itemsize


def is_same_shape(x: Tensor, y: Tensor) -> bool:
    """Whether two tensors have the same shape.

    Args:
        x: A tensor of any shape and type.
        y: The tensor to compare with. Its type does not matter.
    """
    return x.shape == y.shape


def type_as(x: Tensor, other: Tensor) -> Tensor:
    """Convert x to the element type of another tensor.

    Args:
        x: The tensor to convert. If it has the type already, it is returned as it is.
        other: The tensor whose type to take.
    """
    return x.astype(other.dtype)


def _converter(dtype: str) -> Callable[[Tensor], Tensor]:
    def method(x: Tensor) -> Tensor:
        """Convert x to the element type that this method is named after."""
        return elementwise.astype(x, dtype)

    return method


Tensor.__dlpack__ = dlpack.export
Tensor.__dlpack_device__ = lambda x: x.__jax_array__().__dlpack_device__()
Tensor.__getitem__ = indexing.getitem
Tensor.__iter__ = _rows
Tensor.__len__ = _length
Tensor.__setitem__ = indexing.setitem
Tensor._copy_to = conversion.copy_to
Tensor._grad_ivar = lambda x: x.grad
Tensor._local_value = placements.local_value
Tensor._md5sum = lambda x: hashlib.md5(x.read("_md5sum()").tobytes()).hexdigest()
Tensor._numel = lambda x: math.prod(x.shape)
Tensor._shape_tensor = filling.shape

Tensor.T = property(_transposed)
Tensor.block = property(lambda x: current_mode().block)
Tensor.data = property(memory.detach, memory.set_data)
Tensor.device = property(_device)
Tensor.is_cuda = property(lambda x: _device(x).type == "cuda")
Tensor.itemsize = property(_item_size)
Tensor.mT = property(reshaping.matrix_transpose)
Tensor.placements = property(placements.placements)
Tensor.process_mesh = property(placements.process_mesh)
Tensor.requires_grad = property(lambda x: not x.stop_gradient, _set_requires_grad)
Tensor.strides = property(memory.get_strides)

Tensor._clear_data = memory._clear_data
Tensor._is_initialized = memory._is_initialized
Tensor.apply = memory.apply
Tensor.apply_ = memory.apply_
Tensor.astype = elementwise.astype
Tensor.backward = gradients.backward
Tensor.clear_grad = Tensor.clear_gradient = clear_gradient
Tensor.contiguous = memory.contiguous
Tensor.copy_ = memory.copy_
Tensor.cpu = lambda x: conversion.moved(x, "cpu")
Tensor.cuda = conversion.cuda
Tensor.detach = memory.detach
Tensor.detach_ = memory.detach_
Tensor.element_size = _item_size
Tensor.fill_ = fill_
Tensor.get_device = lambda x: -1 if _device(x).type == "cpu" else _device(x).index
Tensor.get_strides = memory.get_strides
Tensor.get_tensor = lambda x: memory.Storage(x)
Tensor.is_contiguous = is_contiguous
Tensor.is_dense = lambda x: True
Tensor.is_dist = placements.is_dist
Tensor.is_same_shape = is_same_shape
Tensor.is_sparse = lambda x: False
Tensor.ndimension = lambda x: x.ndim
Tensor.new_empty = Tensor.new_zeros = _new_filled(0)
Tensor.new_full = new_full
Tensor.new_ones = _new_filled(1)
Tensor.requires_grad_ = requires_grad_
Tensor.resize_ = memory.resize_
Tensor.set_ = memory.set_
Tensor.set_value = memory.set_value
Tensor.stride = memory.stride
Tensor.to = conversion.to
Tensor.type_as = type_as
Tensor.value = lambda x: x
Tensor.zero_ = lambda x: fill_(x, 0)

Tensor.bool = _converter("bool")
Tensor.uint8 = Tensor.byte = _converter("uint8")
Tensor.int8 = Tensor.char = _converter("int8")
Tensor.int16 = Tensor.short = _converter("int16")
Tensor.int32 = Tensor.int = _converter("int32")
Tensor.int64 = Tensor.long = _converter("int64")
Tensor.float16 = Tensor.half = _converter("float16")
Tensor.bfloat16 = _converter("bfloat16")
Tensor.float32 = Tensor.float = _converter("float32")
Tensor.float64 = Tensor.double = _converter("float64")
Tensor.complex64 = Tensor.cfloat = _converter("complex64")
Tensor.complex128 = Tensor.cdouble = _converter("complex128")
