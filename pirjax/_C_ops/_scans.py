"""Generated from opdefs/scans.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "cummax",
    "cummin",
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
    "logcumsumexp",
]


def cumsum(
    x: TensorLike,
    axis: TensorLike = -1,
    flatten: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
) -> Tensor:
    """Add up the elements so far along an axis, or along the flattened tensor."""
    result: Tensor = bind(
        "pd_op.cumsum",
        x,
        axis=axis,
        flatten=flatten,
        exclusive=exclusive,
        reverse=reverse,
    )[0]
    return result


def cumsum_(
    x: TensorLike,
    axis: TensorLike = -1,
    flatten: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
) -> Tensor:
    """`cumsum`, updating x in place."""
    result: Tensor = bind(
        "pd_op.cumsum_",
        x,
        axis=axis,
        flatten=flatten,
        exclusive=exclusive,
        reverse=reverse,
    )[0]
    return result


def cumprod(x: TensorLike, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """Multiply the elements so far along an axis."""
    result: Tensor = bind("pd_op.cumprod", x, dim=dim, exclusive=exclusive, reverse=reverse)[0]
    return result


def cumprod_(x: TensorLike, dim: int, exclusive: bool = False, reverse: bool = False) -> Tensor:
    """`cumprod`, updating x in place."""
    result: Tensor = bind("pd_op.cumprod_", x, dim=dim, exclusive=exclusive, reverse=reverse)[0]
    return result


def logcumsumexp(
    x: TensorLike,
    axis: int = -1,
    flatten: bool = False,
    exclusive: bool = False,
    reverse: bool = False,
) -> Tensor:
    """Take the logarithm of the running sum of exponentials, without overflow."""
    result: Tensor = bind(
        "pd_op.logcumsumexp",
        x,
        axis=axis,
        flatten=flatten,
        exclusive=exclusive,
        reverse=reverse,
    )[0]
    return result


def cummax(
    x: TensorLike,
    axis: int = -1,
    dtype: DTypeLike | None = "int64",
) -> tuple[Tensor, Tensor]:
    """Take the largest element so far along an axis, or NaN, and say where it last occurred."""
    results = bind("pd_op.cummax", x, axis=axis, dtype=dtype)
    return results[0], results[1]


def cummin(
    x: TensorLike,
    axis: int = -1,
    dtype: DTypeLike | None = "int64",
) -> tuple[Tensor, Tensor]:
    """Take the smallest element so far along an axis, or NaN, and say where it last occurred."""
    results = bind("pd_op.cummin", x, axis=axis, dtype=dtype)
    return results[0], results[1]
