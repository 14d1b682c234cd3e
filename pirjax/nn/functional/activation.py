"""Activation functions."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.tensor.elementwise import cast, sigmoid, tanh, unary

__all__ = [
    "gelu",
    "hardsigmoid",
    "hardswish",
    "leaky_relu",
    "log_softmax",
    "relu",
    "relu6",
    "relu_",
    "sigmoid",
    "silu",
    "softmax",
    "swish",
    "tanh",
]

relu, relu_ = unary(_C_ops.relu), unary(_C_ops.relu_)
relu6 = unary(_C_ops.relu6)
hardswish = unary(_C_ops.hardswish)
silu = unary(_C_ops.silu)
swish = unary(_C_ops.swish)


def leaky_relu(x: TensorLike, negative_slope: float = 0.01, name: str | None = None) -> Tensor:
    """Scale the negative elements."""
    return _C_ops.leaky_relu(x, negative_slope)


def hardsigmoid(
    x: TensorLike, slope: float = 0.1666667, offset: float = 0.5, name: str | None = None
) -> Tensor:
    """Limit `slope * x + offset` to the range from 0 to 1."""
    return _C_ops.hardsigmoid(x, slope, offset)


def gelu(x: TensorLike, approximate: bool | str = False, name: str | None = None) -> Tensor:
    """Multiply x by the normal distribution function at x, or by its approximation with tanh."""
    if approximate not in (True, False, "tanh", "none"):
        raise ArgumentError(f"approximate must be a bool, 'tanh' or 'none', not {approximate!r}")
    return _C_ops.gelu(x, approximate in (True, "tanh"))


def softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """Exponentiate and normalise along an axis, after converting to `dtype`."""
    return _C_ops.softmax(x if dtype is None else cast(x, dtype), axis)


def log_softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The logarithm of `softmax`."""
    return _C_ops.log_softmax(x if dtype is None else cast(x, dtype), axis)
