"""Elementwise functions of one tensor."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, Kind, as_dtype
from pirjax.errors import DTypeError
from pirjax.frontend import Tensor, TensorLike, as_tensor, bind, scalar
from pirjax.frontend.policy import NO_POLICY
from pirjax.tensor.arguments import operands
from pirjax.tensor.checks import require
from pirjax.tensor.conventions import aliased, in_place, public

__all__ = [
    "cast",
    "cast_",
    "clamp",
    "clamp_",
    "clip",
    "clip_",
    "clone",
    "deg2rad",
    "increment",
    "neg",
    "neg_",
    "negative",
    "positive",
    "rad2deg",
    "scale",
    "scale_",
]


def in_type_of(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    """`operands`, except that a real number y takes the type of x even if it does not fit."""
    if not isinstance(y, (int, float)):
        return operands(x, y)
    x = as_tensor(x)
    return x, scalar(y, x.dtype)


def inexact(x: TensorLike, function: str) -> Tensor:
    """The argument of a composed function that is not defined on integers."""
    x = as_tensor(x)
    if not x.dtype.is_inexact:
        raise DTypeError(f"{function} takes floating-point or complex numbers, not {x.dtype.label}")
    return x


def converted(x: TensorLike, dtype: DTypeLike | None) -> Tensor:
    """x as a tensor, of that type if one is given."""
    return as_tensor(x) if dtype is None else cast(x, dtype)


def replaced(x: Tensor, condition: Tensor, value: TensorLike) -> Tensor:
    """x, with `value` in its type where the condition holds."""
    return _C_ops.where(condition, in_type_of(x, value)[1].astype(x.dtype), x)


@public
def clone(x: TensorLike, name: str | None = None) -> Tensor:
    """A copy of x, which gradients pass through."""
    return _C_ops.assign(x)


@public
def neg(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate x."""
    return _C_ops.scale(x, -1)


@public
def negative(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate x, which must not be bool."""
    return neg(positive(x))


@public
def positive(x: TensorLike, name: str | None = None) -> Tensor:
    """x itself, which must not be bool."""
    x = as_tensor(x)
    if x.dtype.kind == Kind.BOOL:
        raise DTypeError("a bool tensor has no sign", hint="~x is its logical opposite")
    return x


@public
def deg2rad(x: TensorLike, name: str | None = None) -> Tensor:
    """Convert degrees to radians. Integers become float32."""
    return as_tensor(x) * (math.pi / 180)


@public
def rad2deg(x: TensorLike, name: str | None = None) -> Tensor:
    """Convert radians to degrees. Integers become float32."""
    return as_tensor(x) * (180 / math.pi)


def increment(x: Tensor, value: float = 1.0, name: str | None = None) -> Tensor:
    """Add a number to a tensor of one element in place, as a loop does to its counter.

    Args:
        x: The tensor to update, which has exactly one element.
        value: The amount to add, which may be negative.
    """
    return _C_ops.increment_(x, value)


def cast(x: TensorLike, dtype: DTypeLike) -> Tensor:
    """A copy of x with this element type.

    Args:
        x: A tensor of any shape and type.
        dtype: The new type, such as "float32" or `paddle.int64`. Floats become integers by rounding
            toward 0.
    """
    return _C_ops.cast(x, dtype)


def astype(x: Tensor, dtype: DTypeLike) -> Tensor:
    """Convert to another element type. A tensor that has that type is returned as it is.

    Args:
        x: A tensor of any shape and type.
        dtype: The new type, such as "float32" or `paddle.int64`. Floats become integers by rounding
            toward 0.
    """
    return x if x.dtype is as_dtype(dtype) else _C_ops.cast(x, dtype)


def cast_(x: Tensor, dtype: DTypeLike) -> Tensor:
    """`cast`, updating x in place.

    Args:
        x: The tensor to convert.
        dtype: The new type, such as "float32" or `paddle.int64`. Floats become integers by rounding
            toward 0.
    """
    with NO_POLICY:
        return _C_ops.cast_(x, dtype)


def scale(
    x: TensorLike,
    scale: TensorLike = 1.0,
    bias: float = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: str | None = None,
) -> Tensor:
    """`scale * x + bias`, or `scale * (x + bias)`, then the activation named by `act`.

    Args:
        x: Numbers of any shape, whose type the result keeps.
        scale: The factor, a number or a tensor with one element. It takes the type of x.
        bias: The number to add.
        bias_after_scale: Add the bias after multiplying, not before.
        act: The name of an op to apply last, such as "relu" or "tanh", or None.
    """
    out = _C_ops.scale(x, scale, bias, bias_after_scale)
    return out if act is None else bind(f"pd_op.{act}", out)[0]


@public
def clip(
    x: TensorLike,
    min: TensorLike | None = None,
    max: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Limit x to a range, by default its type's. Float bounds make an integer tensor float32.

    Args:
        x: Real numbers of any shape.
        min: The lower bound, a number or a tensor with one element. With None, the type's least.
        max: The upper bound, which must not be below min. With None, the type's greatest.
    """
    x = as_tensor(x)
    if x.dtype.kind == Kind.INT and any(map(_is_float, (min, max))):
        x = cast(x, dtypes.float32)
    return _C_ops.clip(x, *_bounds(x, min, max))


@aliased()
def clip_(
    x: Tensor, min: TensorLike | None = None, max: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """`clip`, updating x in place. The bounds take its type.

    Args:
        x: Real numbers of any shape.
        min: The lower bound, a number or a tensor with one element. With None, the type's least.
        max: The upper bound, which must not be below min. With None, the type's greatest.
    """
    return _C_ops.clip_(x, *_bounds(x, min, max))


def _is_float(bound: TensorLike | None) -> bool:
    return bound.dtype.is_inexact if isinstance(bound, Tensor) else isinstance(bound, float)


def _bounds(
    x: Tensor, low: TensorLike | None, high: TensorLike | None
) -> tuple[TensorLike, TensorLike]:
    if isinstance(low, (int, float)) and isinstance(high, (int, float)):
        require(not low > high, f"clip: min ({low}) must not exceed max ({high})")
    elif low is not None and high is not None:
        is_inverted = cast(low, dtypes.float64) > cast(high, dtypes.float64)
        require(_C_ops.logical_not(is_inverted), "clip: min must not exceed max")
    largest = dtypes.finfo(x.dtype).max if x.dtype.is_inexact else 2**63 - 1
    return -largest if low is None else low, largest if high is None else high


neg_, scale_ = in_place(neg), in_place(scale)
clamp, clamp_ = clip, clip_
