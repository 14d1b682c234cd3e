"""Elementwise functions of one tensor."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor, bind
from pirjax.dtypes import DTypeLike, Kind, as_dtype
from pirjax.errors import ArgumentError
from pirjax.tensor.conventions import public

__all__ = ["cast", "cast_", "clip", "clip_", "clone", "increment", "neg", "scale", "scale_"]


@public
def clone(x: TensorLike, name: str | None = None) -> Tensor:
    """A copy of x, which gradients pass through."""
    return _C_ops.assign(x)


@public
def neg(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate x."""
    return _C_ops.scale(x, -1)


def increment(x: Tensor, value: float = 1.0, name: str | None = None) -> Tensor:
    """Add a number to x in place, as a loop does to its counter."""
    return _C_ops.scale_(x, 1, value)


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
