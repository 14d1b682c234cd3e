"""Medians and quantiles. A NaN gives NaN, unless the function's name begins with `nan`."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, sizes
from pirjax.tensor.checks import require, require_choice
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import cast
from pirjax.tensor.from_data import to_tensor
from pirjax.tensor.reduction import count_nonzero, reduced_axes

__all__ = ["median", "nanmedian", "nanquantile", "quantile"]

_ROUNDINGS = {"lower": _C_ops.floor, "higher": _C_ops.ceil, "nearest": _C_ops.round}


def _with_pytorch_default(function: Callable[..., Any]) -> Callable[..., Any]:
    """As in Paddle, a call with PyTorch's `input=` or `dim=` has the default `mode="min"`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs.keys() & {"input", "dim"}:
            kwargs.setdefault("mode", "min")
        return function(*args, **kwargs)

    return call


@_with_pytorch_default
@public
def median(
    x: TensorLike,
    axis: int | None = None,
    keepdim: bool = False,
    mode: str = "avg",
    name: str | None = None,
) -> Any:
    """The middle element. It is NaN if any element is.

    Args:
        x: Real numbers of any shape.
        axis: The axis to reduce. With None, all elements.
        keepdim: Keep the reduced axes in the result, with size 1.
        mode: For an even count, "avg" averages the two middle elements and "min" takes the lesser.

    Returns:
        The medians, and with "min" and an axis also their positions. "avg" gives float32, unless x
        is float64.
    """
    if isinstance(axis, Sequence):
        raise ArgumentError(f"median takes one axis or None, not {axis}")
    x = as_tensor(x)
    x = cast(x, "float32") if mode == "avg" and x.dtype is not dtypes.float64 else x
    return _median(_C_ops.median, x, axis, keepdim, mode)


@public
def nanmedian(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    mode: str = "avg",
    name: str | None = None,
) -> Any:
    """`median` of the elements that are not NaN, along any axes. It keeps the type of x.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
        mode: For an even count, "avg" averages the two middle elements and "min" takes the lesser.

    Returns:
        The medians, and with "min" and an int as the axis also their positions.
    """
    if isinstance(axis, Sequence) and not axis:
        raise ArgumentError("nanmedian: the list of axes is empty", hint="None means all of them")
    return _median(_C_ops.nanmedian, x, axis, keepdim, mode)


def _median(op: Any, x: TensorLike, axis: Ints | None, keepdim: bool, mode: str) -> Any:
    results = op(x, as_ints(axis), keepdim, mode)
    has_place = mode == "min" and axis is not None and not isinstance(axis, Sequence)
    return results if has_place else results[0]


@public
def quantile(
    x: TensorLike,
    q: Sequence[float] | TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: str | None = None,
) -> Tensor:
    """The values below which the fractions q of the elements lie.

    Args:
        x: Floats of any shape.
        q: A fraction from 0 to 1, or a list or vector of them.
        axis: The axis or list of axes to reduce. With None, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
        interpolation: What to take between two elements: "linear", "lower", "higher", "nearest" or
            "midpoint".

    Returns:
        The reduced shape. With several fractions, a first axis numbers them.
    """
    return _quantile(as_tensor(x), q, axis, keepdim, interpolation, skips_nan=False)


@public
@args_from(quantile)
def nanquantile(
    x: TensorLike,
    q: Sequence[float] | TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    interpolation: str = "linear",
) -> Tensor:
    """`quantile` of the elements that are not NaN.

    Returns:
        The reduced shape. With several fractions, a first axis numbers them.
    """
    return _quantile(as_tensor(x), q, axis, keepdim, interpolation, skips_nan=True)


def _quantile(
    x: Tensor, q: Any, axis: Ints | None, keepdim: bool, interpolation: str, skips_nan: bool
) -> Tensor:
    axes, shape = reduced_axes(x, axis), sizes(x)
    others = [i for i in range(x.ndim) if i not in axes]
    length, width = (math.prod(shape[i] for i in group) for group in (axes, others))
    columns = _C_ops.argsort(_C_ops.transpose(x, axes + others).reshape([length, width]), 0)[0]

    fractions = _fractions(q, x.dtype if x.dtype is dtypes.float64 else dtypes.float32)
    last = (count_nonzero(_C_ops.equal(columns, columns), 0) - 1).clip(min=0)
    places = fractions.unsqueeze(1) * cast(last, fractions.dtype)
    found = _interpolated(columns, places, interpolation)
    if not skips_nan:  # NaN sorts last.
        found = _C_ops.where(_C_ops.isnan(columns[-1]), cast(columns[-1], found.dtype), found)

    count = int(sizes(fractions)[0])
    kept = [1 if i in axes else n for i, n in enumerate(shape) if keepdim or i not in axes]
    return _C_ops.reshape(found, [count] * (count > 1) + kept)


def _fractions(q: Any, dtype: dtypes.DType) -> Tensor:
    fractions = to_tensor(q, dtype)
    if fractions.ndim > 1 or fractions.meta.shape == (0,):
        raise ShapeError("q must be a number, or a list or a vector of at least one")
    require((fractions >= 0).logical_and(fractions <= 1), "q must be from 0 to 1")
    return _C_ops.flatten(fractions, 0, -1)


def _interpolated(columns: Tensor, places: Tensor, interpolation: str) -> Tensor:
    def rounded(how: str) -> Tensor:
        return _C_ops.take_along_axis(columns, cast(_ROUNDINGS[how](places), "int64"), 0)

    require_choice("interpolation", interpolation, ("linear", "midpoint", *_ROUNDINGS))
    if interpolation in _ROUNDINGS:
        return rounded(interpolation)
    lower, higher = rounded("lower"), rounded("higher")
    if interpolation == "midpoint":
        return (lower + higher) / 2
    weight = cast(places - _C_ops.floor(places), columns.dtype)
    return _C_ops.where(weight > 0, _C_ops.lerp(lower, higher, weight), lower)
