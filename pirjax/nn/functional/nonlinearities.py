"""Activation functions. Those that only forward to an op are generated."""

from __future__ import annotations

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import DivisionByZeroError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.generated import log_sigmoid
from pirjax.nn.functional.windows import two_way_format
from pirjax.tensor import add, sigmoid, tanh, tanh_, transpose, uniform
from pirjax.tensor.arguments import axis_of, sizes
from pirjax.tensor.checks import require, require_choice, require_rank
from pirjax.tensor.conventions import aliased, public
from pirjax.tensor.elementwise import converted

__all__ = [
    "celu",
    "gelu",
    "glu",
    "gumbel_softmax",
    "hardshrink",
    "log_softmax",
    "logsigmoid",
    "prelu",
    "rrelu",
    "selu",
    "sigmoid",
    "silu",
    "softmax",
    "softmax_",
    "softshrink",
    "tanh",
    "tanh_",
]

logsigmoid = log_sigmoid


@public
def celu(x: TensorLike, alpha: float = 1.0, name: str | None = None) -> Tensor:
    """Replace negative elements by `alpha * (exp(x / alpha) - 1)`.

    Args:
        x: A float tensor of any shape.
        alpha: Very negative elements tend to `-alpha`. It must not be 0.
    """
    require(alpha != 0, "alpha must not be 0", DivisionByZeroError)
    return _C_ops.celu(x, alpha)


@public
def selu(
    x: TensorLike,
    scale: float = 1.0507009873554805,
    alpha: float = 1.6732632423543772,
    name: str | None = None,
) -> Tensor:
    """Multiply `elu` by scale.

    Args:
        x: A float tensor of any shape.
        scale: Multiplies every result. It must exceed 1.
        alpha: Very negative elements tend to `-scale * alpha`. It must not be negative.
    """
    require(scale > 1, f"scale must exceed 1, but is {scale}")
    require(alpha >= 0, f"alpha must not be negative, but is {alpha}")
    return _C_ops.selu(x, scale, alpha)


@public
def gelu(x: TensorLike, approximate: bool | str = False, name: str | None = None) -> Tensor:
    """Multiply x by the normal distribution function at x, or by its approximation with tanh.

    Args:
        x: A float tensor of any shape.
        approximate: True or "tanh" for the approximation; False or "none" for the exact function.
    """
    require_choice("approximate", approximate, (True, False, "tanh", "none"))
    return _C_ops.gelu(x, approximate in (True, "tanh"))


@public
def silu(x: TensorLike, inplace: bool = False, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid.

    Args:
        x: A float tensor of any shape.
        inplace: Write the result into the input, and return that tensor.
    """
    return _C_ops.silu_(x) if inplace else _C_ops.silu(x)


@aliased(threshold="lambd")
def hardshrink(x: TensorLike, threshold: float = 0.5, name: str | None = None) -> Tensor:
    """Zero the elements whose magnitude is under the threshold.

    Args:
        x: A float tensor of any shape.
        threshold: The least magnitude that is kept.
    """
    return _C_ops.hardshrink(x, threshold)


@aliased(threshold="lambd")
def softshrink(x: TensorLike, threshold: float = 0.5, name: str | None = None) -> Tensor:
    """Move each element toward 0 by the threshold, but not past it.

    Args:
        x: A float tensor of any shape.
        threshold: How far elements move. It must not be negative.
    """
    require(threshold >= 0, f"threshold must not be negative, but is {threshold}")
    return _C_ops.softshrink(x, threshold)


@public
def prelu(
    x: TensorLike, weight: TensorLike, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """Scale the negative elements by one weight, or by one for each channel.

    Args:
        x: A float tensor. It needs an axis of channels unless there is only one weight.
        weight: The slopes below 0, [1] or [channels].
        data_format: A layout such as "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """
    weight = as_tensor(weight)
    require_rank(weight, "weight", 0, 1)
    if weight.ndim == 0 or sizes(weight)[0] == 1:
        return _C_ops.prelu(x, weight, "NCHW", "all")
    return _C_ops.prelu(x, weight, two_way_format(data_format), "channel")


@public
def rrelu(
    x: TensorLike,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = True,
    name: str | None = None,
) -> Tensor:
    """Scale each negative element by a slope drawn from a range, or at inference by its middle.

    Args:
        x: A float tensor of any shape.
        lower: The least slope, from 0 to `upper`.
        upper: The greatest slope, at most 1.
        training: Draw a slope for each element. If False, every slope is `(lower + upper) / 2`.
    """
    return _C_ops.rrelu(x, lower, upper, not training)


@public
def glu(x: TensorLike, axis: int = -1, name: str | None = None) -> Tensor:
    """The first half of an axis, times the sigmoid of the second.

    Args:
        x: A float tensor of any shape.
        axis: The axis to halve. Its size must be even.
    """
    values, gates = _C_ops.split_with_num(x, 2, axis)
    return values * sigmoid(gates)


@public
def softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """Exponentiate and normalise along an axis, after converting to `dtype`.

    Args:
        x: Scores of any shape.
        axis: The axis along which the probabilities add up to 1.
        dtype: The float type to compute and return. None keeps the input's.
    """
    return _C_ops.softmax(converted(x, dtype), axis)


@public
def softmax_(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """`softmax`, updating x in place unless it has to be converted.

    Args:
        x: Scores of any shape.
        axis: The axis along which the probabilities add up to 1.
        dtype: The float type to compute and return. None keeps the input's.
    """
    return _C_ops.softmax_(converted(x, dtype), axis)


@public
def log_softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The logarithm of `softmax`.

    Args:
        x: Scores of any shape.
        axis: The axis along which the probabilities add up to 1.
        dtype: The float type to compute and return. None keeps the input's.
    """
    return _C_ops.log_softmax(converted(x, dtype), axis)


@public
def gumbel_softmax(
    x: TensorLike,
    temperature: float = 1.0,
    hard: bool = False,
    axis: int = -1,
    name: str | None = None,
) -> Tensor:
    """Draw a relaxed one-hot sample from logits. A `hard` one keeps the relaxed one's gradient.

    Args:
        x: Logits of any shape.
        temperature: Divides the noisy logits. The nearer it is to 0, the nearer a sample is to
            one-hot.
        hard: Return exact zeros and ones.
        axis: The axis of classes.
    """
    require(temperature > 0, f"temperature must be positive, not {temperature}")
    x = as_tensor(x)
    draws = uniform(sizes(x), "float32", min=float(np.finfo(np.float32).tiny), max=1.0)
    noise = (-draws.log()).log().astype(x.dtype)
    soft = softmax((x - noise) / temperature, axis)
    if not hard or x.ndim == 0:
        return soft
    axis = axis_of(x, axis)
    chosen = _C_ops.one_hot(soft.argmax(axis), sizes(x)[axis]).astype(x.dtype)
    order = [*range(axis), x.ndim - 1, *range(axis, x.ndim - 1)]
    return add(transpose(chosen, order), soft - soft.detach())
