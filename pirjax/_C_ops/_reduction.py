"""Generated from opdefs/reduction.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "logsumexp",
    "max",
    "mean",
    "mean_all",
    "min",
    "nansum",
    "prod",
    "reduce_as",
    "std",
    "sum",
    "var",
]


def sum(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
) -> Tensor:
    """Add up along axes, or along all if none is listed."""
    result: Tensor = bind("pd_op.sum", x, axis=axis, dtype=dtype, keepdim=keepdim)[0]
    return result


def mean(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    keepdim: bool = False,
) -> Tensor:
    """Average along axes."""
    result: Tensor = bind("pd_op.mean", x, axis=axis, keepdim=keepdim)[0]
    return result


def prod(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    keepdim: bool = False,
    reduce_all: bool = False,
) -> Tensor:
    """Multiply along axes."""
    result: Tensor = bind("pd_op.prod", x, axis=axis, keepdim=keepdim, reduce_all=reduce_all)[0]
    return result


def max(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    keepdim: bool = False,
) -> Tensor:
    """Take the largest element along axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.max", x, axis=axis, keepdim=keepdim)[0]
    return result


def min(
    x: TensorLike,
    axis: Sequence[TensorLike] | TensorLike = (),
    keepdim: bool = False,
) -> Tensor:
    """Take the smallest element along axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.min", x, axis=axis, keepdim=keepdim)[0]
    return result


def all(x: TensorLike, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Test that every element along axes is nonzero.

    Args:
        x: A tensor in which anything but 0 counts as true.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.all", x, axis=axis, keepdim=keepdim)[0]
    return result


def any(x: TensorLike, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Test that some element along axes is nonzero.

    Args:
        x: A tensor in which anything but 0 counts as true.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.any", x, axis=axis, keepdim=keepdim)[0]
    return result


def argmax(
    x: TensorLike,
    axis: TensorLike,
    keepdims: bool = False,
    flatten: bool = False,
    dtype: DTypeLike | None = "int64",
) -> Tensor:
    """Find the first of the largest elements along an axis."""
    result: Tensor = bind(
        "pd_op.argmax",
        x,
        axis=axis,
        keepdims=keepdims,
        flatten=flatten,
        dtype=dtype,
    )[0]
    return result


def argmin(
    x: TensorLike,
    axis: TensorLike,
    keepdims: bool = False,
    flatten: bool = False,
    dtype: DTypeLike | None = "int64",
) -> Tensor:
    """Find the first of the smallest elements along an axis."""
    result: Tensor = bind(
        "pd_op.argmin",
        x,
        axis=axis,
        keepdims=keepdims,
        flatten=flatten,
        dtype=dtype,
    )[0]
    return result


def mean_all(x: TensorLike) -> Tensor:
    """Average all elements."""
    result: Tensor = bind("pd_op.mean_all", x)[0]
    return result


def amax(x: TensorLike, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Take the largest element along fixed axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.amax", x, axis=axis, keepdim=keepdim)[0]
    return result


def amin(x: TensorLike, axis: Sequence[int] = (), keepdim: bool = False) -> Tensor:
    """Take the smallest element along fixed axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    result: Tensor = bind("pd_op.amin", x, axis=axis, keepdim=keepdim)[0]
    return result


def logsumexp(
    x: TensorLike,
    axis: Sequence[int] = (),
    keepdim: bool = False,
    reduce_all: bool = False,
) -> Tensor:
    """Take the logarithm of the sum of exponentials along axes, without overflow.

    Args:
        x: Real numbers of any shape. Integers become float32.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
        reduce_all: Reduce every axis, whatever `axis` says.
    """
    result: Tensor = bind(
        "pd_op.logsumexp",
        x,
        axis=axis,
        keepdim=keepdim,
        reduce_all=reduce_all,
    )[0]
    return result


def reduce_as(x: TensorLike, target: TensorLike) -> Tensor:
    """Add up the axes along which target would be broadcast to x.

    Args:
        x: The tensor to add up.
        target: A tensor that broadcasts to the shape of x. Its elements are not read.

    Returns:
        Sums in the shape of the target.
    """
    result: Tensor = bind("pd_op.reduce_as", x, target)[0]
    return result


def nansum(
    x: TensorLike,
    axis: Sequence[int] = (),
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
) -> Tensor:
    """Add up along axes, counting NaN as 0."""
    result: Tensor = bind("pd_op.nansum", x, axis=axis, dtype=dtype, keepdim=keepdim)[0]
    return result


def var(
    x: TensorLike,
    axis: Sequence[int] = (),
    keepdim: bool = False,
    unbiased: bool = True,
    correction: float = 1.0,
) -> Tensor:
    """Divide the sum of squared deviations along axes by their number less `correction`."""
    result: Tensor = bind(
        "pd_op.var",
        x,
        axis=axis,
        keepdim=keepdim,
        unbiased=unbiased,
        correction=correction,
    )[0]
    return result


def std(
    x: TensorLike,
    axis: Sequence[int] = (),
    keepdim: bool = False,
    unbiased: bool = True,
    correction: float = 1.0,
) -> Tensor:
    """Take the square root of var."""
    result: Tensor = bind(
        "pd_op.std",
        x,
        axis=axis,
        keepdim=keepdim,
        unbiased=unbiased,
        correction=correction,
    )[0]
    return result
