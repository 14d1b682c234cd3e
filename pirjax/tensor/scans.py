"""Running totals and differences along an axis. Without an axis, a total runs over all elements."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, Kind
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
from pirjax.tensor.arguments import axis_of
from pirjax.tensor.checks import require_at_least
from pirjax.tensor.conventions import aliased, public
from pirjax.tensor.elementwise import cast, cast_, converted
from pirjax.tensor.from_data import to_tensor

__all__ = [
    "cummax",
    "cummin",
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
    "cumulative_trapezoid",
    "diff",
    "logcumsumexp",
    "trapezoid",
]


def _flatten_unless_axis(x: TensorLike, axis: int | None) -> tuple[TensorLike, int]:
    return (_C_ops.flatten(x, 0, -1), -1) if axis is None else (x, axis)


@public
def cumsum(
    x: TensorLike,
    axis: TensorLike | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """The running sums along an axis. Integers give int64.

    Args:
        x: Numbers of any shape.
        axis: The axis to run along. With None, x is flattened.
        dtype: The type to convert x to first, which the result has too.
    """
    x = as_tensor(x)
    x = converted(x, dtype or (None if x.dtype.is_inexact else dtypes.int64))
    return _C_ops.cumsum(x, -1 if axis is None else axis, axis is None)


@aliased()
def cumsum_(
    x: Tensor,
    axis: TensorLike | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`cumsum`, updating x in place.

    Args:
        x: Numbers of any shape.
        axis: The axis to run along. With None, x is flattened.
        dtype: The type to convert x to first, which the result has too.
    """
    return _C_ops.cumsum_(_convert_in_place(x, axis is None, dtype), -1 if axis is None else axis)


@public
def cumprod(
    x: TensorLike,
    dim: int | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """The running products along an axis.

    Args:
        x: Numbers of any shape.
        dim: The axis to run along. With None, x is flattened.
        dtype: The type to convert x to first, which the result has too.
    """
    return _C_ops.cumprod(*_flatten_unless_axis(converted(x, dtype), dim))


def cumprod_(
    x: Tensor, dim: int | None = None, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """`cumprod`, updating x in place.

    Args:
        x: Numbers of any shape.
        dim: The axis to run along. With None, x is flattened.
        dtype: The type to convert x to first, which the result has too.
    """
    return _C_ops.cumprod_(_convert_in_place(x, dim is None, dtype), -1 if dim is None else dim)


def _convert_in_place(x: Tensor, flattens: bool, dtype: DTypeLike | None) -> Tensor:
    """x itself, given the shape and the type of the result that is to replace it."""
    x = x if dtype is None else cast_(x, dtype)
    return _C_ops.flatten_(x, 0, -1) if flattens else x


@public
def logcumsumexp(
    x: TensorLike, axis: int | None = None, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """`log(cumsum(exp(x)))`, without overflow.

    Args:
        x: Floats of any shape.
        axis: The axis to run along. With None, x is flattened.
        dtype: The type to convert x to first, which the result has too.
    """
    return _C_ops.logcumsumexp(converted(x, dtype), -1 if axis is None else axis, axis is None)


@public
def cummax(
    x: TensorLike, axis: int | None = None, dtype: DTypeLike = "int64", name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The running maxima along an axis, and their positions.

    Args:
        x: Real numbers of any shape.
        axis: The axis to run along. With None, x is flattened.
        dtype: The type of the positions, "int64" or "int32".
    """
    return _C_ops.cummax(*_flatten_unless_axis(x, axis), dtype)


@public
def cummin(
    x: TensorLike, axis: int | None = None, dtype: DTypeLike = "int64", name: str | None = None
) -> tuple[Tensor, Tensor]:
    """The running minima along an axis, and their positions.

    Args:
        x: Real numbers of any shape.
        axis: The axis to run along. With None, x is flattened.
        dtype: The type of the positions, "int64" or "int32".
    """
    return _C_ops.cummin(*_flatten_unless_axis(x, axis), dtype)


def _neighbours(x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    """All but the first along an axis, and all but the last."""
    leading = (slice(None),) * axis_of(x, axis)
    return x[*leading, 1:], x[*leading, :-1]


@public
def diff(
    x: TensorLike,
    n: int = 1,
    axis: int = -1,
    prepend: TensorLike | None = None,
    append: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """The differences between neighbours, taken n times. Of bools, whether they differ.

    Args:
        x: A tensor of rank 1 or more.
        n: How many times to take differences, 1 or more. Each time, the axis shrinks by 1.
        axis: The axis along which elements are neighbours.
        prepend: A tensor to join before x along the axis first, or None.
        append: A tensor to join after x along the axis first, or None.
    """
    require_at_least("diff: n", n, 1)
    parts = [part for part in (prepend, x, append) if part is not None]
    x = _C_ops.concat(parts, axis) if len(parts) > 1 else as_tensor(x)
    subtract = _C_ops.logical_xor if x.dtype is dtypes.bool_ else _C_ops.subtract
    for _ in range(n):
        x = subtract(*_neighbours(x, axis))
    return x


def _trapezoids(y: Tensor, x: TensorLike | None, dx: TensorLike | None, axis: int) -> Tensor:
    if x is not None and dx is not None:
        raise ArgumentError("give the points x or their spacing dx, not both")
    if any(given is not None and as_tensor(given).dtype.kind != Kind.FLOAT for given in (y, x)):
        raise DTypeError("y and x must be floating-point")
    if x is None:
        widths = to_tensor(1.0 if dx is None else dx)
        if widths.ndim > 1:
            raise ShapeError(f"dx must be a number or a vector, not of rank {widths.ndim}")
        widths = widths if widths.ndim else cast(widths, y.dtype)
    elif as_tensor(x).ndim == 1:
        widths = diff(x)[:, *[None] * (y.ndim - 1 - axis_of(y, axis))]
    else:
        widths = diff(x, axis=axis_of(y, axis))
    return _C_ops.add(*_neighbours(y, axis)) * widths * 0.5


def trapezoid(
    y: TensorLike,
    x: TensorLike | None = None,
    dx: TensorLike | None = None,
    axis: int = -1,
    name: str | None = None,
) -> Tensor:
    """Integrate samples that lie at the points x, or dx apart, by the trapezoidal rule.

    Args:
        y: The function's values, as floats.
        x: The points, as a vector or in the shape of y. It excludes `dx`.
        dx: The spacing of the points. With neither x nor dx, it is 1.
        axis: The axis to integrate along.
    """
    return _C_ops.sum(_trapezoids(as_tensor(y), x, dx, axis), [axis])


@args_from(trapezoid)
def cumulative_trapezoid(
    y: TensorLike,
    x: TensorLike | None = None,
    dx: TensorLike | None = None,
    axis: int = -1,
    name: str | None = None,
) -> Tensor:
    """`trapezoid` up to each sample after the first."""
    return _C_ops.cumsum(_trapezoids(as_tensor(y), x, dx, axis), axis)
