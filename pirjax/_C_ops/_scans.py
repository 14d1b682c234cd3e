"""Generated from opdefs/scans.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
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
