"""Reductions. Without an axis, or with an empty list of them, they reduce everything."""

from __future__ import annotations

import math
from typing import Any

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, axis_of, sizes
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import cast, converted
from pirjax.tensor.filling import full, zeros_like

__all__ = [
    "argmax",
    "argmin",
    "count_nonzero",
    "mean",
    "nanmean",
    "nansum",
    "prod",
    "std",
    "sum",
    "var",
]


def reduced_axes(x: Tensor, axis: Ints | None) -> list[int]:
    """The axes of x that `axis` stands for, counted from the front."""
    listed = as_ints(axis.tolist() if isinstance(axis, Tensor) else axis)
    axes = [axis_of(x, item) for item in listed]
    return axes if axes and x.ndim else list(range(x.ndim))


@public
def sum(
    x: TensorLike,
    axis: Ints | None = None,
    dtype: DTypeLike | bool | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add up along axes. bool and int32 give int64.

    Args:
        x: Numbers or bools of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        dtype: The type to add up in and to return. With None, it follows from that of x.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    if isinstance(dtype, bool):  # PyTorch's order, which Paddle takes too, has these two swapped.
        fourth: Any = keepdim
        return _C_ops.sum(x, as_ints(axis), fourth or None, dtype)
    return _C_ops.sum(x, as_ints(axis), dtype, keepdim)


@public
def mean(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """Average along axes. The mean of integers is an integer.

    Args:
        x: Numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
        dtype: The type to convert x to first. With None, x is used as it is.
    """
    return _C_ops.mean(converted(x, dtype), as_ints(axis), keepdim)


@public
@args_from(mean)
def prod(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Multiply along axes."""
    return _C_ops.prod(converted(x, dtype), as_ints(axis), keepdim)


@public
@args_from(sum)
def nansum(
    x: TensorLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add up the elements that are not NaN."""
    return sum(_C_ops.where(_C_ops.isnan(x), zeros_like(x), x), axis, dtype, keepdim)


@public
def nanmean(
    x: TensorLike, axis: Ints | None = None, keepdim: bool = False, name: str | None = None
) -> Tensor:
    """Average the elements that are not NaN.

    Args:
        x: Floats of any shape. Where all are NaN, so is the result.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    total = nansum(x, axis, keepdim=keepdim)
    return total / cast(count_nonzero(_C_ops.equal(x, x), axis, keepdim), total.dtype)


@public
def count_nonzero(
    x: TensorLike, axis: Ints | None = None, keepdim: bool = False, name: str | None = None
) -> Tensor:
    """Count the elements that are not 0.

    Args:
        x: Numbers or bools of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.

    Returns:
        Counts, in int64.
    """
    return sum(cast(x, "bool"), axis, keepdim=keepdim)


@public
def var(
    x: TensorLike,
    axis: Ints | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    name: str | None = None,
    *,
    correction: float = 1,
) -> Tensor:
    """The variance: the sum of squared deviations from the mean, over a corrected count.

    Args:
        x: Floats of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        unbiased: True for a correction of 1, and False for 0. With None, `correction` applies.
        keepdim: Keep the reduced axes in the result, with size 1.
        correction: What to subtract from the count. It cannot be changed together with `unbiased`.
    """
    if unbiased is not None and correction != 1:
        raise ArgumentError("var takes unbiased or correction, not both")
    x = as_tensor(x)
    wide = cast(x, "float32") if x.dtype in (dtypes.float16, dtypes.bfloat16) else x
    deviations = wide - mean(wide, axis, keepdim=True)
    total = sum(deviations * deviations, axis, keepdim=keepdim)
    shape = sizes(x)
    count = full([], math.prod(shape[i] for i in reduced_axes(x, axis)), "float64")
    freedom = (count - (correction if unbiased is None else int(unbiased))).clip(min=0)
    return cast(total / cast(freedom, total.dtype), x.dtype)


@public
def std(
    x: TensorLike,
    axis: Ints | None = None,
    unbiased: bool | None = True,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The standard deviation, which is the square root of `var`.

    Args:
        x: Floats of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        unbiased: Divide by the number of elements less 1, not by their number.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.sqrt(var(x, axis, unbiased, keepdim))


@public
def argmax(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first largest element along an axis, or in the flattened tensor.

    Args:
        x: Real numbers of any shape.
        axis: The axis to search along. With None, x is flattened.
        keepdim: Keep the reduced axes in the result, with size 1.
        dtype: The type of the positions, "int64" or "int32".
    """
    return _C_ops.argmax(x, 0 if axis is None else axis, keepdim, axis is None, dtype)


@public
@args_from(argmax)
def argmin(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first smallest element along an axis, or in the flattened tensor."""
    return _C_ops.argmin(x, 0 if axis is None else axis, keepdim, axis is None, dtype)
