"""Elementwise functions of one tensor."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Protocol

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, bind
from pirjax.dtypes import DTypeLike, Kind, as_dtype
from pirjax.errors import ArgumentError

__all__ = [
    "abs",
    "abs_",
    "bitwise_not",
    "cast",
    "cast_",
    "ceil",
    "ceil_",
    "clip",
    "clip_",
    "clone",
    "cos",
    "cos_",
    "erf",
    "exp",
    "exp_",
    "floor",
    "floor_",
    "increment",
    "isfinite",
    "isinf",
    "isnan",
    "log",
    "log_",
    "logical_not",
    "neg",
    "reciprocal",
    "reciprocal_",
    "round",
    "rsqrt",
    "rsqrt_",
    "scale",
    "scale_",
    "sigmoid",
    "sigmoid_",
    "sign",
    "sin",
    "sin_",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "tanh",
    "tanh_",
]


class Unary(Protocol):
    def __call__(self, x: TensorLike, name: str | None = None) -> Tensor: ...


def unary(op: Callable[[TensorLike], Tensor]) -> Unary:
    """The public form of an op that takes one tensor and nothing else."""

    def function(x: TensorLike, name: str | None = None) -> Tensor:
        return op(x)

    function.__name__, function.__doc__ = op.__name__, op.__doc__
    return function


abs, abs_ = unary(_C_ops.abs), unary(_C_ops.abs_)
ceil, ceil_ = unary(_C_ops.ceil), unary(_C_ops.ceil_)
cos, cos_ = unary(_C_ops.cos), unary(_C_ops.cos_)
exp, exp_ = unary(_C_ops.exp), unary(_C_ops.exp_)
floor, floor_ = unary(_C_ops.floor), unary(_C_ops.floor_)
log, log_ = unary(_C_ops.log), unary(_C_ops.log_)
reciprocal, reciprocal_ = unary(_C_ops.reciprocal), unary(_C_ops.reciprocal_)
rsqrt, rsqrt_ = unary(_C_ops.rsqrt), unary(_C_ops.rsqrt_)
sigmoid, sigmoid_ = unary(_C_ops.sigmoid), unary(_C_ops.sigmoid_)
sin, sin_ = unary(_C_ops.sin), unary(_C_ops.sin_)
sqrt, sqrt_ = unary(_C_ops.sqrt), unary(_C_ops.sqrt_)
square, square_ = unary(_C_ops.square), unary(_C_ops.square_)
tanh, tanh_ = unary(_C_ops.tanh), unary(_C_ops.tanh_)
bitwise_not = unary(_C_ops.bitwise_not)
clone = unary(_C_ops.assign)
erf = unary(_C_ops.erf)
isfinite = unary(_C_ops.isfinite)
isinf = unary(_C_ops.isinf)
isnan = unary(_C_ops.isnan)
logical_not = unary(_C_ops.logical_not)
sign = unary(_C_ops.sign)


def neg(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate x."""
    return _C_ops.scale(x, -1)


def increment(x: Tensor, value: float = 1.0, name: str | None = None) -> Tensor:
    """Add a number to x in place, as a loop does to its counter."""
    return _C_ops.scale_(x, 1, value)


def round(x: TensorLike, decimals: int = 0, name: str | None = None) -> Tensor:
    """Round to the nearest, ties to even."""
    return _C_ops.round(x, decimals)


def cast(x: TensorLike, dtype: DTypeLike) -> Tensor:
    """Convert to another element type. A tensor that has that type is returned as it is."""
    x = as_tensor(x)
    return x if x.dtype is as_dtype(dtype) else _C_ops.cast(x, dtype)


def cast_(x: Tensor, dtype: DTypeLike) -> Tensor:
    """`cast`, updating x in place."""
    return _C_ops.cast_(x, dtype)


def scale(
    x: TensorLike,
    scale: TensorLike = 1.0,
    bias: float = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: str | None = None,
) -> Tensor:
    """`scale * x + bias`, or `scale * (x + bias)`, then the activation named by `act`."""
    out = _C_ops.scale(x, scale, bias, bias_after_scale)
    return out if act is None else bind(f"pd_op.{act}", out)[0]


def scale_(
    x: Tensor, scale: TensorLike = 1.0, bias: float = 0.0, bias_after_scale: bool = True
) -> Tensor:
    """`scale`, updating x in place."""
    return _C_ops.scale_(x, scale, bias, bias_after_scale)


def clip(
    x: TensorLike,
    min: TensorLike | None = None,
    max: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Limit x to a range. Float bounds make an integer tensor float32."""
    x = as_tensor(x)
    if x.dtype.kind == Kind.INT and any(isinstance(bound, float) for bound in (min, max)):
        x = cast(x, "float32")
    return _C_ops.clip(x, *_bounds(x, min, max))


def clip_(
    x: Tensor, min: TensorLike | None = None, max: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """`clip`, updating x in place."""
    return _C_ops.clip_(x, *_bounds(x, min, max))


def _bounds(
    x: Tensor, low: TensorLike | None, high: TensorLike | None
) -> tuple[TensorLike, TensorLike]:
    if isinstance(low, (int, float)) and isinstance(high, (int, float)) and low > high:
        raise ArgumentError(f"clip: min ({low}) must not exceed max ({high})")
    widest = (-math.inf, math.inf) if x.dtype.is_inexact else (-(2**63), 2**63 - 1)
    return widest[0] if low is None else low, widest[1] if high is None else high
