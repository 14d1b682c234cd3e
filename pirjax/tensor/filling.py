"""Tensors that are filled by a rule: constants, ranges, grids and shapes."""

from __future__ import annotations

from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, default_float
from pirjax.compiler.nests import leaves
from pirjax.frontend import (
    TENSORS,
    Tensor,
    TensorLike,
    constant,
    current_mode,
    grad_mode,
    scalar,
)
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.checks import require_choice
from pirjax.tensor.elementwise import cast
from pirjax.tensor.factories import Scalar, factory
from pirjax.tensor.from_data import type_of_data

__all__ = [
    "arange",
    "empty",
    "empty_like",
    "full",
    "full_like",
    "linspace",
    "logspace",
    "meshgrid",
    "ones",
    "ones_like",
    "range",
    "rank",
    "shape",
    "zeros",
    "zeros_like",
]


@factory
def full(
    shape: Ints, fill_value: Scalar | str, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor filled with one value.

    Args:
        shape: The sizes, as a list of ints and 0-D tensors, or as an integer vector.
        fill_value: A number, a tensor with one element, or a number as text, such as "inf".
        dtype: The element type. With None, bool for a bool, complex128 for a complex number, and
            otherwise the default floating-point type.
    """
    kinds = {bool: dtypes.bool_, complex: dtypes.complex128}
    dtype, sizes = dtype or kinds.get(type(fill_value), default_float()), as_ints(shape)
    if isinstance(fill_value, TENSORS):
        with grad_mode(False):
            return _C_ops.full_with_tensor(fill_value, sizes, dtype)
    return current_mode().full(sizes, _number(fill_value), dtype)


def _number(value: Any) -> Any:
    return np.asarray(float(value) if isinstance(value, str) else value).item()


@factory
def zeros(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor of zeros.

    Args:
        shape: The sizes, as a list, an integer vector, or one by one as in `(2, 3)`.
        dtype: The element type. With None, the default floating-point type.
    """
    return full(shape, 0, dtype)


@factory
def ones(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor of ones.

    Args:
        shape: The sizes, as a list, an integer vector, or one by one as in `(2, 3)`.
        dtype: The element type. With None, the default floating-point type.
    """
    return full(shape, 1, dtype)


@factory
def empty(shape: Ints, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor whose elements are yet to be set.

    Args:
        shape: The sizes, as a list, an integer vector, or one by one as in `(2, 3)`.
        dtype: The element type. With None, the default floating-point type.
    """
    return _C_ops.empty(as_ints(shape), dtype or default_float())


@factory
def full_like(
    x: TensorLike, fill_value: Scalar | str, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """A tensor shaped and typed like x, filled with one value.

    Args:
        x: The tensor whose shape to take.
        fill_value: A number, a tensor with one element, or a number as text, such as "inf".
        dtype: The element type. With None, that of x.
    """
    value = fill_value if isinstance(fill_value, TENSORS) else _number(fill_value)
    return _C_ops.full_like(x, value, dtype)


@factory
def zeros_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Zeros, shaped and typed like x.

    Args:
        x: The tensor whose shape to take.
        dtype: The element type. With None, that of x.
    """
    return _C_ops.full_like(x, 0, dtype)


@factory
def ones_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """Ones, shaped and typed like x.

    Args:
        x: The tensor whose shape to take.
        dtype: The element type. With None, that of x.
    """
    return _C_ops.full_like(x, 1, dtype)


@factory
def empty_like(x: TensorLike, dtype: DTypeLike | None = None, name: str | None = None) -> Tensor:
    """A tensor shaped and typed like x, whose elements are yet to be set.

    Args:
        x: The tensor whose shape to take.
        dtype: The element type. With None, that of x.
    """
    return _C_ops.empty_like(x, dtype)


@factory
def arange(
    start: Scalar = 0,
    end: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """A vector that counts from start up to end, which is excluded.

    Args:
        start: The first value or, without `end`, the bound. Each of these may be a tensor.
        end: The bound. With None, the count is from 0 to `start`.
        step: The difference between neighbours. With a negative one, the values fall.
        dtype: The element type. With None, int64, or the default type if any of these is a float.
    """
    start, end = (0, start) if end is None else (start, end)
    if dtype is None:
        is_float = dtypes.as_dtype(type_of_data([start, end, step])).is_inexact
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
    """A vector that counts from start up to and including end.

    Args:
        start: The first value or, without `end`, the bound. Each of these may be a tensor.
        end: The bound. With None, the count is from 0 to `start`.
        step: The difference between neighbours. With a negative one, the values fall.
        dtype: The element type. With None, the default floating-point type.
    """
    start, end = (0, start) if end is None else (start, end)
    return _C_ops.range_v2(_exact(start), _exact(end), _exact(step), dtype or default_float())


def _exact(given: Scalar) -> TensorLike:
    """Pass a Python float as float64, so that only the op rounds it to the result's type."""
    return scalar(given, "float64") if isinstance(given, float) else given


@factory
def linspace(
    start: Scalar,
    stop: Scalar,
    num: Scalar,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`num` evenly spaced values from start to stop, both included.

    Args:
        start: The first value, a number or a tensor with one element.
        stop: The last value.
        num: The length of the resulting vector.
        dtype: The element type. With None, the default floating-point type.
    """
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
    """`base` to the power of `num` evenly spaced values from start to stop.

    Args:
        start: The first exponent, a number or a tensor with one element.
        stop: The last exponent, which is included.
        num: The length of the resulting vector.
        base: The number that is raised to each exponent.
        dtype: The element type. With None, the default floating-point type.
    """
    count, dtype = cast(num, "int32"), dtype or default_float()
    return _C_ops.logspace(_exact(start), _exact(stop), count, _exact(base), dtype)


def meshgrid(*args: Any, indexing: str | None = None, name: str | None = None) -> list[Tensor]:
    """Lay each vector along its own axis of a grid.

    Args:
        *args: The vectors, one by one or in a list.
        indexing: With "ij" or None, vector k runs along axis k. "xy" swaps the first two axes.

    Returns:
        One tensor for each vector, all in the shape of the grid.
    """
    require_choice("indexing", indexing, (None, "ij", "xy"))

    def ordered(items: list[Any]) -> list[Any]:
        return items[:2][::-1] + items[2:] if indexing == "xy" else items

    return ordered(_C_ops.meshgrid(ordered(list(leaves(args)))))


def shape(input: TensorLike) -> Tensor:
    """The shape as an int64 tensor."""
    return _C_ops.shape64(input)


def rank(input: Tensor) -> Tensor:
    """The number of axes as a 0-D int32 tensor."""
    return constant(len(input.shape), "int32")
