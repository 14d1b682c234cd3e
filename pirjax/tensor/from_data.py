"""Tensors from Python and NumPy data, which may have tensors in it."""

from __future__ import annotations

from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, as_dtype, bfloat16
from pirjax.compiler.ir import Value
from pirjax.compiler.nests import leaves
from pirjax.errors import DTypeError, UnsupportedError
from pirjax.frontend import (
    TENSORS,
    NDArray,
    SymbolicSize,
    Tensor,
    TracedTensor,
    constant,
    current_mode,
    to_numpy,
    write,
)
from pirjax.frontend.conversion.sequences import as_array, has_run
from pirjax.frontend.interpreter import call_op
from pirjax.runtime import DeviceLike
from pirjax.tensor.conventions import aliased
from pirjax.tensor.elementwise import cast

__all__ = ["as_tensor", "asarray", "assign", "from_numpy", "is_tensor", "to_tensor"]


@aliased(x="obj")
def is_tensor(x: object) -> bool:
    """Whether x is a tensor, or a value of a program."""
    return isinstance(x, (Tensor, Value))


def to_tensor(
    data: Any, dtype: DTypeLike | None = None, place: DeviceLike = None, stop_gradient: bool = True
) -> Tensor:
    """A new tensor with a copy of `data`. Python ints give int64, and floats the default type.

    Args:
        data: A number, nested lists, a NumPy array or a tensor. Lists may hold tensors.
        dtype: The element type. With None, arrays and tensors keep theirs.
        place: Where to put the tensor, such as "cpu" or "gpu:0". With None, the current device.
        stop_gradient: With False, gradients are computed for the tensor.
    """
    if has_run(data):
        data = call_op("array_to_tensor", as_array(data), use_stack=True)
    is_uint16 = isinstance(data, (np.ndarray, np.generic)) and data.dtype == np.uint16
    if is_uint16 and dtype and as_dtype(dtype) is not bfloat16:
        data = data.astype(np.int32)  # Only without another type are they bfloat16's bits.
    if current_mode().has_values and not isinstance(data, TracedTensor):
        dtype = dtype or (type_of_data(data) if _lists_a_tensor(data) else None)
        tensor = current_mode().copy(data, dtype, place)
    elif holds_tensors(data):
        tensor = _C_ops.share_data_(_stacked(data, dtype or type_of_data(data)))
    else:
        tensor = constant(data, dtype)
    if not stop_gradient:
        tensor.stop_gradient = False
    return tensor


def holds_tensors(data: Any) -> bool:
    return any(isinstance(leaf, TENSORS) for leaf in leaves(data))


def _lists_a_tensor(data: Any) -> bool:
    items = data if isinstance(data, (list, tuple)) else ()
    return any(issubclass(kind, (Tensor, Value)) for kind in set(map(type, items)))


def type_of_data(data: Any) -> DTypeLike:
    """The type that NumPy would give the data. Tensors in inner lists count as plain numbers."""
    types = {
        leaf.dtype.numpy
        if is_tensor(leaf)
        else np.asarray(0 if isinstance(leaf, SymbolicSize) else leaf).dtype
        for leaf in leaves(data)
    }
    common = np.result_type(*types)
    return common if is_tensor(data) or _lists_a_tensor(data) else to_numpy([common.type()]).dtype


def _stacked(data: Any, dtype: DTypeLike) -> Tensor:
    if not holds_tensors(data):
        return constant(data, dtype)
    if isinstance(data, TENSORS):
        return cast(data, dtype)
    return _C_ops.stack([_stacked(item, dtype) for item in data])


def as_tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor`, with PyTorch's names for the arguments.

    Args:
        data: A number, nested lists, a NumPy array or a tensor. Lists may hold tensors.
        dtype: The element type. With None, arrays and tensors keep theirs.
        device: Where to put the tensor, such as "cpu" or "gpu:0". With None, the current device.
        requires_grad: Whether gradients are computed for the tensor.
        pin_memory: Must be False, since JAX offers no pinned memory.
    """
    if pin_memory:
        raise UnsupportedError("as_tensor: JAX offers no pinned memory")
    return to_tensor(data, dtype, device, not requires_grad)


def asarray(
    obj: Any,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
    copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`to_tensor`, with the array API's names for the arguments.

    Args:
        obj: A number, nested lists, a NumPy array or a tensor. Lists may hold tensors.
        dtype: The element type. With None, arrays and tensors keep theirs.
        device: Where to put the tensor, such as "cpu" or "gpu:0". With None, the current device.
        copy: True or None. The data is always copied, so False is refused.
        requires_grad: Whether gradients are computed for the tensor.
    """
    if copy is False:
        raise UnsupportedError("asarray always copies, so copy must be True or None")
    return to_tensor(obj, dtype, device, not requires_grad)


def from_numpy(ndarray: NDArray) -> Tensor:
    """A copy of a NumPy array."""
    if not isinstance(ndarray, np.ndarray):
        raise DTypeError(f"from_numpy takes a NumPy array, not {type(ndarray).__name__}")
    return to_tensor(ndarray)


def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """Copy x into a new tensor, or into an existing one.

    Args:
        x: A tensor, an array, a list or a number. Python floats give float64, as in NumPy, and a
            single number gives the shape [1].
        output: The tensor to overwrite and return. With None, a new one is made.
    """
    if isinstance(x, TENSORS):
        copy = _C_ops.assign(x)
    else:
        copy = to_tensor(x if holds_tensors(x) else np.asarray([x] if np.isscalar(x) else x))
    if output is None:
        return copy
    write(output, copy)
    return output
