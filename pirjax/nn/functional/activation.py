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
    """Replace negative elements by `alpha * (exp(x / alpha) - 1)`."""
    require(alpha != 0, "alpha must not be 0", DivisionByZeroError)
    return _C_ops.celu(x, alpha)


@public
def selu(
    x: TensorLike,
    scale: float = 1.0507009873554805,
    alpha: float = 1.6732632423543772,
    name: str | None = None,
) -> Tensor:
    """Multiply `elu` by scale."""
    require(scale > 1, f"scale must exceed 1, but is {scale}")
    require(alpha >= 0, f"alpha must not be negative, but is {alpha}")
    return _C_ops.selu(x, scale, alpha)


@public
def gelu(x: TensorLike, approximate: bool | str = False, name: str | None = None) -> Tensor:
    """Multiply x by the normal distribution function at x, or by its approximation with tanh."""
    require_choice("approximate", approximate, (True, False, "tanh", "none"))
    return _C_ops.gelu(x, approximate in (True, "tanh"))


@public
def silu(x: TensorLike, inplace: bool = False, name: str | None = None) -> Tensor:
    """Multiply x by its sigmoid."""
    return _C_ops.silu_(x) if inplace else _C_ops.silu(x)


@aliased(threshold="lambd")
def hardshrink(x: TensorLike, threshold: float = 0.5, name: str | None = None) -> Tensor:
    """Zero the elements whose magnitude is under the threshold."""
    return _C_ops.hardshrink(x, threshold)


@aliased(threshold="lambd")
def softshrink(x: TensorLike, threshold: float = 0.5, name: str | None = None) -> Tensor:
    """Move each element toward 0 by the threshold, but not past it."""
    require(threshold >= 0, f"threshold must not be negative, but is {threshold}")
    return _C_ops.softshrink(x, threshold)


@public
def prelu(
    x: TensorLike, weight: TensorLike, data_format: str = "NCHW", name: str | None = None
) -> Tensor:
    """Scale the negative elements by one weight, or by one for each channel."""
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
    """Scale each negative element by a slope drawn from a range, or at inference by its middle."""
    return _C_ops.rrelu(x, lower, upper, not training)


@public
def glu(x: TensorLike, axis: int = -1, name: str | None = None) -> Tensor:
    """The first half of an axis, times the sigmoid of the second."""
    values, gates = _C_ops.split_with_num(x, 2, axis)
    return values * sigmoid(gates)


@public
def softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """Exponentiate and normalise along an axis, after converting to `dtype`."""
    return _C_ops.softmax(converted(x, dtype), axis)


@public
def softmax_(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """`softmax`, updating x in place unless it has to be converted."""
    return _C_ops.softmax_(converted(x, dtype), axis)


@public
def log_softmax(
    x: TensorLike, axis: int = -1, dtype: DTypeLike | None = None, name: str | None = None
) -> Tensor:
    """The logarithm of `softmax`."""
    return _C_ops.log_softmax(converted(x, dtype), axis)


@public
def gumbel_softmax(
    x: TensorLike,
    temperature: float = 1.0,
    hard: bool = False,
    axis: int = -1,
    name: str | None = None,
) -> Tensor:
    """Draw a relaxed one-hot sample from logits. A `hard` one keeps the relaxed one's gradient."""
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
