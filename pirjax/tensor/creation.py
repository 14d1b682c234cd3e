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
    constant,
    grad_mode,
    write,
)
from pirjax.dispatch.convert import scalar
from pirjax.dispatch.tensor import NDArray, to_numpy
from pirjax.dtypes import DTypeLike, default_float
from pirjax.errors import DTypeError, UnsupportedError
from pirjax.ir import Value
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.checks import require_choice
from pirjax.tensor.conventions import aliased
from pirjax.tensor.elementwise import cast
from pirjax.tensor.factories import Scalar, factory

__all__ = [
    "arange",
    "as_tensor",
    "asarray",
    "assign",
    "empty",
    "empty_like",
    "from_numpy",
    "full",
    "full_like",
    "is_tensor",
    "linspace",
    "logspace",
    "meshgrid",
    "ones",
    "ones_like",
    "range",
    "rank",
    "shape",
    "to_tensor",
    "zeros",
    "zeros_like",
]

_TENSORS = (Tensor, Value, SymbolicSize)


@aliased(x="obj")
def is_tensor(x: object) -> bool:
    return isinstance(x, (Tensor, Value))


def to_tensor(
    data: Any, dtype: DTypeLike | None = None, place: DeviceLike = None, stop_gradient: bool = True
) -> Tensor:
    """A new tensor with a copy of `data`. Python ints give int64, and floats the default type."""
    if STATE.trace is None and not isinstance(data, TracedTensor):
        dtype = dtype or (_common_type(data) if _lists_a_tensor(data) else None)
        tensor = Tensor(data.payload if isinstance(data, Tensor) else data, dtype, place)
    elif _holds_tensors(data):
        tensor = _C_ops.share_data_(_stacked(data, dtype or _common_type(data)))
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


def _holds_tensors(data: Any) -> bool:
    return any(isinstance(leaf, _TENSORS) for leaf in _leaves(data))


def _lists_a_tensor(data: Any) -> bool:
    items = data if isinstance(data, (list, tuple)) else ()
    return any(issubclass(kind, (Tensor, Value)) for kind in set(map(type, items)))


def _common_type(data: Any) -> DTypeLike:
    """The type that NumPy would give the data. Tensors in inner lists count as plain numbers."""
    types = {
        leaf.dtype.numpy
        if is_tensor(leaf)
        else np.asarray(0 if isinstance(leaf, SymbolicSize) else leaf).dtype
        for leaf in _leaves(data)
    }
    common = np.result_type(*types)
    return common if is_tensor(data) or _lists_a_tensor(data) else to_numpy([common.type()]).dtype


def _stacked(data: Any, dtype: DTypeLike) -> Tensor:
    if not _holds_tensors(data):
        return constant(data, dtype)
    if isinstance(data, _TENSORS):
        return cast(data, dtype)
    return _C_ops.stack([_stacked(item, dtype) for item in data])


def as_tensor(
    data: Any,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor`, with PyTorch's names for the arguments."""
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
    """`to_tensor`, with the array API's names for the arguments."""
    if copy is False:
        raise UnsupportedError("asarray always copies, so copy must be True or None")
    return to_tensor(obj, dtype, device, not requires_grad)


def from_numpy(ndarray: NDArray) -> Tensor:
    """A copy of a NumPy array."""
    if not isinstance(ndarray, np.ndarray):
        raise DTypeError(f"from_numpy takes a NumPy array, not {type(ndarray).__name__}")
    return to_tensor(ndarray)


def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """Copy x into a new tensor, or into `output`. Numbers keep NumPy's type, and get an axis."""
    if isinstance(x, _TENSORS):
        copy = _C_ops.assign(x)
    else:
        copy = to_tensor(x if _holds_tensors(x) else np.asarray([x] if np.isscalar(x) else x))
    if output is None:
        return copy
    write(output, copy)
    return output


@factory
def full(
    shape: Ints, fill_value: Scalar | str, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor filled with one value. It has the default type unless that is bool or complex."""
    kinds = {bool: dtypes.bool_, complex: dtypes.complex128}
    dtype, sizes = dtype or kinds.get(type(fill_value), default_float()), as_ints(shape)
    if isinstance(fill_value, _TENSORS):
        with grad_mode(False):
            return _C_ops.full_with_tensor(fill_value, sizes, dtype)
    value = _number(fill_value)
    if STATE.trace is not None and not _holds_tensors(sizes):
        return _C_ops.full(sizes, value, dtype)
    # With the value as an operand, eager calls share their compiled code.
    return _C_ops.full_with_tensor(scalar(value, dtype), sizes, dtype)


def _number(value: Any) -> Any:
    return np.asarray(float(value) if isinstance(value, str) else value).item()


@factory
def zeros(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor of zeros."""
    return full(shape, 0, dtype)


@factory
def ones(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor of ones."""
    return full(shape, 1, dtype)


@factory
def empty(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor whose elements are yet to be set."""
    return _C_ops.empty(as_ints(shape), dtype or default_float())


@factory
def full_like(
    x: TensorLike, fill_value: Scalar | str, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor shaped and typed like x, filled with one value."""
    value = fill_value if isinstance(fill_value, _TENSORS) else _number(fill_value)
    return _C_ops.full_like(x, value, dtype)


@factory
def zeros_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Zeros, shaped and typed like x."""
    return _C_ops.full_like(x, 0, dtype)


@factory
def ones_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Ones, shaped and typed like x."""
    return _C_ops.full_like(x, 1, dtype)


@factory
def empty_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor shaped and typed like x, whose elements are yet to be set."""
    return _C_ops.empty_like(x, dtype)


@factory
def arange(
    start: Scalar = 0,
    end: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Count from start up to end: in int64, or in the default type if any of these is a float."""
    start, end = (0, start) if end is None else (start, end)
    if dtype is None:
        is_float = dtypes.as_dtype(_common_type([start, end, step])).is_inexact
        dtype = default_float() if is_float else dtypes.int64
    return _C_ops.arange(_exact(start), _exact(end), _exact(step), dtype)


@factory
def range(
    start: Scalar = 0,
    end: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Count from start up to and including end."""
    start, end = (0, start) if end is None else (start, end)
    return _C_ops.range_v2(_exact(start), _exact(end), _exact(step), dtype or default_float())


def _exact(given: Scalar) -> TensorLike:
    """The op converts its bounds itself."""
    return scalar(given, "float64") if isinstance(given, float) else given


@factory
def linspace(
    start: Scalar,
    stop: Scalar,
    num: Scalar,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`num` evenly spaced values from start to stop, both included."""
    count = cast(num, "int32")
    return _C_ops.linspace(_exact(start), _exact(stop), count, dtype or default_float())


@factory
def logspace(
    start: Scalar,
    stop: Scalar,
    num: Scalar,
    base: Scalar = 10.0,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`base` to the power of `num` evenly spaced values from start to stop."""
    count, dtype = cast(num, "int32"), dtype or default_float()
    return _C_ops.logspace(_exact(start), _exact(stop), count, _exact(base), dtype)


def meshgrid(*args: Any, indexing: str | None = None, name: str | None = None) -> list[Tensor]:
    """Lay each vector along its own axis of a grid. `indexing="xy"` swaps the first two axes."""
    require_choice("indexing", indexing, (None, "ij", "xy"))

    def ordered(items: list[Any]) -> list[Any]:
        return items[:2][::-1] + items[2:] if indexing == "xy" else items

    return ordered(_C_ops.meshgrid(ordered(list(_leaves(args)))))


def shape(input: TensorLike) -> Tensor:
    """The shape as an int64 tensor."""
    return _C_ops.shape64(input)


def rank(input: Tensor) -> Tensor:
    """The number of axes as a 0-D int32 tensor."""
    return constant(len(input.shape), "int32")
