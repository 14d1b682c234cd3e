"""Gives Tensor its methods."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partialmethod
from typing import Any

from pirjax.compiler.dtypes import BY_LABEL
from pirjax.errors import DTypeError, TracingError
from pirjax.frontend import Tensor, TensorLike
from pirjax.frontend.autodiff import api as gradients
from pirjax.frontend.views import is_contiguous
from pirjax.runtime.devices import Device, find_device, place_of
from pirjax.tensor import conversion, creation, dlpack, elementwise, indexing, manipulation, memory
from pirjax.tensor.arguments import Ints, from_varargs
from pirjax.tensor.sparse_gradients import forget_lookups

_NOT_METHODS = {"arange", "array_write", "linspace", "logspace", "normal", "range"}
"""Their first argument may be a tensor, but is not what they work on."""
_TYPE_NAMES = {
    "byte": "uint8",
    "cdouble": "complex128",
    "cfloat": "complex64",
    "char": "int8",
    "double": "float64",
    "float": "float32",
    "half": "float16",
    "int": "int32",
    "long": "int64",
    "short": "int16",
}
"""The methods that convert to a type, besides those that have its own name."""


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
    """Set every element to `value`."""
    return indexing.setitem(x, ..., value)


def clear_gradient(x: Tensor, set_to_zero: bool = True) -> None:
    """Set `.grad` to zeros, or to None."""
    gradients.clear_gradient(x, set_to_zero)
    forget_lookups(x)


def _set_requires_grad(x: Tensor, requires_grad: bool) -> None:
    if not isinstance(requires_grad, bool):
        raise DTypeError(f"requires_grad must be a bool, not {type(requires_grad).__name__}")
    x.stop_gradient = not requires_grad


def requires_grad_(x: Tensor, requires_grad: bool = True) -> Tensor:
    """Say whether x wants its gradient."""
    _set_requires_grad(x, requires_grad)
    return x


def new_full(x: Tensor, size: Ints, fill_value: TensorLike, **options: Any) -> Tensor:
    """`full`, by default with the type and on the device of x."""
    given = {name: value for name, value in options.items() if value is not None}
    return creation.full(size, fill_value, **{"dtype": x.dtype, "device": x.place, **given})


def _new_filled(value: int) -> Callable[..., Tensor]:
    def method(x: Tensor, size: Ints, *more: TensorLike, **options: Any) -> Tensor:
        """`new_full` with a fixed value. The sizes may be given one by one."""
        return new_full(x, from_varargs(size, more), value, **options)

    return method


def _device(x: Tensor) -> Device:
    return Device(place_of(find_device(x.place)))


def _item_size(x: Tensor) -> int:
    return x.dtype.numpy.itemsize


def add_functions(functions: Mapping[str, Any]) -> None:
    """Make methods of those functions that must be given a tensor first."""
    for name, function in functions.items():
        first = next(iter(getattr(function, "__annotations__", {}).values()), None)
        if first in ("Tensor", "TensorLike") and name not in _NOT_METHODS | vars(Tensor).keys():
            setattr(Tensor, name, function)


_METHODS: dict[str, Any] = {
    "__getitem__": indexing.getitem,
    "__setitem__": indexing.setitem,
    "__len__": _length,
    "__iter__": _rows,
    "_grad_ivar": lambda x: x.grad,
    "_shape_tensor": creation.shape,
    "T": property(lambda x: manipulation.transpose(x, range(x.ndim)[::-1])),
    "mT": property(manipulation.matrix_transpose),
    "astype": elementwise.astype,
    "backward": gradients.backward,
    "clear_grad": clear_gradient,
    "clear_gradient": clear_gradient,
    "fill_": fill_,
    "__dlpack__": dlpack.export,
    "__dlpack_device__": lambda x: x.__jax_array__().__dlpack_device__(),
    "cpu": lambda x: conversion.moved(x, "cpu"),
    "cuda": conversion.cuda,
    "data": property(memory.detach, memory.set_data),
    "device": property(_device),
    "element_size": _item_size,
    "get_device": lambda x: -1 if _device(x).type == "cpu" else _device(x).index,
    "get_tensor": lambda x: memory.Storage(x),
    "is_contiguous": is_contiguous,
    "is_cuda": property(lambda x: _device(x).type == "cuda"),
    "is_dense": lambda x: True,
    "is_dist": lambda x: False,
    "is_sparse": lambda x: False,
    "is_same_shape": lambda x, y: x.shape == y.shape,
    "itemsize": property(_item_size),
    "ndimension": Tensor.dim,
    "new_empty": _new_filled(0),
    "new_full": new_full,
    "new_ones": _new_filled(1),
    "new_zeros": _new_filled(0),
    "requires_grad": property(lambda x: not x.stop_gradient, _set_requires_grad),
    "requires_grad_": requires_grad_,
    "strides": property(memory.get_strides),
    "to": conversion.to,
    "type_as": lambda x, other: x.astype(other.dtype),
    "value": lambda x: x,
    "zero_": lambda x: fill_(x, 0),
}
_METHODS |= {name: getattr(memory, name) for name in memory.__all__}
_METHODS |= {
    name: partialmethod(elementwise.astype, dtype)
    for name, dtype in (BY_LABEL | _TYPE_NAMES).items()
    if name != "float8_e4m3fn"
}
for _name, _method in _METHODS.items():
    setattr(Tensor, _name, _method)
