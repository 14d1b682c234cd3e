"""Making tensors."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pirjax import _C_ops, dtypes
from pirjax.backend import DeviceLike
from pirjax.dispatch import (
    STATE,
    SymbolicSize,
    Tensor,
    TensorLike,
    TracedTensor,
    as_tensor,
    constant,
    write,
)
from pirjax.dispatch.convert import scalar
from pirjax.dispatch.promotion import wider
from pirjax.dtypes import DTypeLike
from pirjax.ir import Value
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.elementwise import cast

__all__ = [
    "arange",
    "assign",
    "full",
    "full_like",
    "is_tensor",
    "numel",
    "ones",
    "ones_like",
    "shape",
    "to_tensor",
    "zeros",
    "zeros_like",
]

_TENSORS = (Tensor, Value, SymbolicSize)


def is_tensor(x: object) -> bool:
    return isinstance(x, (Tensor, Value))


def to_tensor(
    data: Any, dtype: DTypeLike | None = None, place: DeviceLike = None, stop_gradient: bool = True
) -> Tensor:
    """A new tensor with a copy of `data`. Python ints give int64 and Python floats float32."""
    is_tensor_list = isinstance(data, (list, tuple)) and is_tensor(next(_leaves(data), None))
    if STATE.trace is None and not isinstance(data, TracedTensor) and not is_tensor_list:
        tensor = Tensor(data.payload if isinstance(data, Tensor) else data, dtype, place)
    elif any(isinstance(leaf, _TENSORS) for leaf in _leaves(data)):
        tensor = _C_ops.share_data_(_stacked(data, dtype))
    else:
        tensor = constant(data, dtype)
    if not stop_gradient:
        tensor.stop_gradient = False
    return tensor


def _leaves(data: Any) -> Iterator[Any]:
    if isinstance(data, (list, tuple)):
        for item in data:
            yield from _leaves(item)
    else:
        yield data


def _stacked(data: Any, dtype: DTypeLike | None) -> Tensor:
    if not isinstance(data, (list, tuple)):
        return as_tensor(data) if dtype is None else cast(data, dtype)
    items = [_stacked(item, dtype) for item in data]
    common = items[0].dtype
    for item in items:
        common = wider(common, item.dtype)
    return _C_ops.stack([cast(item, common) for item in items])


def full(
    shape: Ints, fill_value: TensorLike, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor filled with one value. It is float32 unless the value is a bool or complex."""
    kinds = {bool: dtypes.bool_, complex: dtypes.complex128}
    dtype, sizes = dtype or kinds.get(type(fill_value), dtypes.float32), as_ints(shape)
    if isinstance(fill_value, _TENSORS):
        return _C_ops.full_with_tensor(fill_value, sizes, dtype)
    value = np.asarray(float(fill_value) if isinstance(fill_value, str) else fill_value).item()
    if STATE.trace is not None and not any(isinstance(size, _TENSORS) for size in _leaves(sizes)):
        return _C_ops.full(sizes, value, dtype)
    # With the value as an operand, eager calls share their compiled code.
    return _C_ops.full_with_tensor(scalar(value, dtype), sizes, dtype)


def zeros(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    return full(shape, 0, dtype)


def ones(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    return full(shape, 1, dtype)


def full_like(
    x: TensorLike, fill_value: TensorLike, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor shaped and typed like x, filled with one value."""
    return _C_ops.full_like(x, fill_value, dtype)


def zeros_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    return full_like(x, 0, dtype)


def ones_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    return full_like(x, 1, dtype)


def arange(
    start: TensorLike = 0,
    end: TensorLike | None = None,
    step: TensorLike = 1,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Count from start up to end. The result is int64, or float32 if any argument is a float."""
    bounds = [
        scalar(bound, "float64") if isinstance(bound, float) else as_tensor(bound)
        for bound in ((0, start, step) if end is None else (start, end, step))
    ]
    is_float = any(bound.dtype.is_inexact for bound in bounds)
    return _C_ops.arange(
        bounds[0], bounds[1], bounds[2], dtype or ("float32" if is_float else "int64")
    )


def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """Copy x into a new tensor, or into `output`."""
    copy = _C_ops.assign(x) if isinstance(x, _TENSORS) else to_tensor(x)
    if output is None:
        return copy
    write(output, copy)
    return output


def shape(input: TensorLike) -> Tensor:
    """The shape as an int64 tensor."""
    return _C_ops.shape64(input)


def numel(x: TensorLike, name: str | None = None) -> Tensor:
    """The number of elements as a 0-D int64 tensor."""
    return _C_ops.numel(x)
