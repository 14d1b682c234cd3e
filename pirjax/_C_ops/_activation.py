"""Generated from opdefs/activation.yaml by `python -m pirjax.codegen`. Do not edit."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "gelu",
    "hardsigmoid",
    "hardswish",
    "leaky_relu",
    "leaky_relu_",
    "log_softmax",
    "relu",
    "relu6",
    "relu_",
    "sigmoid",
    "sigmoid_",
    "silu",
    "softmax",
    "softmax_",
    "swish",
]


def relu(x: TensorLike) -> Tensor:
    """Replace negative elements by 0."""
    result: Tensor = bind("pd_op.relu", x)[0]
    return result


def relu_(x: TensorLike) -> Tensor:
    """`relu`, updating x in place."""
    result: Tensor = bind("pd_op.relu_", x)[0]
    return result


def relu6(x: TensorLike) -> Tensor:
    """Limit x to the range from 0 to 6."""
    result: Tensor = bind("pd_op.relu6", x)[0]
    return result


def hardswish(x: TensorLike) -> Tensor:
    """Multiply x by relu6(x + 3) / 6."""
    result: Tensor = bind("pd_op.hardswish", x)[0]
    return result


def silu(x: TensorLike) -> Tensor:
    """Multiply x by its sigmoid."""
    result: Tensor = bind("pd_op.silu", x)[0]
    return result


def swish(x: TensorLike) -> Tensor:
    """Multiply x by its sigmoid, under the older name."""
    result: Tensor = bind("pd_op.swish", x)[0]
    return result


def sigmoid(x: TensorLike) -> Tensor:
    """Apply the logistic function."""
    result: Tensor = bind("pd_op.sigmoid", x)[0]
    return result


def sigmoid_(x: TensorLike) -> Tensor:
    """`sigmoid`, updating x in place."""
    result: Tensor = bind("pd_op.sigmoid_", x)[0]
    return result


def leaky_relu(x: TensorLike, negative_slope: float = 0.02) -> Tensor:
    """Scale the negative elements."""
    result: Tensor = bind("pd_op.leaky_relu", x, negative_slope=negative_slope)[0]
    return result


def leaky_relu_(x: TensorLike, negative_slope: float = 0.02) -> Tensor:
    """`leaky_relu`, updating x in place."""
    result: Tensor = bind("pd_op.leaky_relu_", x, negative_slope=negative_slope)[0]
    return result


def hardsigmoid(x: TensorLike, slope: float = 0.2, offset: float = 0.5) -> Tensor:
    """Limit slope * x + offset to the range from 0 to 1."""
    result: Tensor = bind("pd_op.hardsigmoid", x, slope=slope, offset=offset)[0]
    return result


def gelu(x: TensorLike, approximate: bool = False) -> Tensor:
    """Multiply x by the normal distribution function at x."""
    result: Tensor = bind("pd_op.gelu", x, approximate=approximate)[0]
    return result


def softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """Exponentiate and normalise along an axis."""
    result: Tensor = bind("pd_op.softmax", x, axis=axis)[0]
    return result


def softmax_(x: TensorLike, axis: int = -1) -> Tensor:
    """`softmax`, updating x in place."""
    result: Tensor = bind("pd_op.softmax_", x, axis=axis)[0]
    return result


def log_softmax(x: TensorLike, axis: int = -1) -> Tensor:
    """Take the logarithm of the softmax."""
    result: Tensor = bind("pd_op.log_softmax", x, axis=axis)[0]
    return result
