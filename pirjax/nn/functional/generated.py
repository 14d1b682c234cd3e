"""Generated from the `api` entries in opdefs/ by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.tensor.conventions import public

__all__ = [
    "hardsigmoid",
    "hardswish",
    "leaky_relu",
    "leaky_relu_",
    "relu",
    "relu6",
    "relu_",
    "silu",
    "swish",
]


@public
def hardsigmoid(
    x: TensorLike,
    slope: float = 0.1666667,
    offset: float = 0.5,
    name: str | None = None,
) -> Tensor:
    """Limit slope * x + offset to the range from 0 to 1."""
    return _C_ops.hardsigmoid(x, slope, offset)


@public
def hardswish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by relu6(x + 3) / 6."""
    return _C_ops.hardswish(x)


@public
def leaky_relu(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """Scale the negative elements."""
    return _C_ops.leaky_relu(x, negative_slope)


@public
def leaky_relu_(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """`leaky_relu`, updating the first argument in place."""
    return _C_ops.leaky_relu_(x, negative_slope)


@public
def relu(x: TensorLike, name: str | None = None) -> Tensor:
    """Replace negative elements by 0."""
    return _C_ops.relu(x)


@public
def relu6(x: TensorLike, name: str | None = None) -> Tensor:
    """Limit x to the range from 0 to 6."""
    return _C_ops.relu6(x)


@public
def relu_(x: TensorLike, name: str | None = None) -> Tensor:
    """`relu`, updating the first argument in place."""
    return _C_ops.relu_(x)


@public
def silu(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid."""
    return _C_ops.silu(x)


@public
def swish(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid, under the older name."""
    return _C_ops.swish(x)
