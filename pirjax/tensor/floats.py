"""Functions on the sign, mantissa and exponent of floats, and on NaN and the infinities."""

from __future__ import annotations

import ml_dtypes

from pirjax import _C_ops
from pirjax.compiler import dtypes
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import operands
from pirjax.tensor.conventions import aliased, in_place, public
from pirjax.tensor.elementwise import in_type_of, inexact, replaced

__all__ = [
    "copysign",
    "copysign_",
    "frac",
    "frac_",
    "frexp",
    "isneginf",
    "isposinf",
    "ldexp",
    "ldexp_",
    "nan_to_num",
    "nan_to_num_",
    "signbit",
]


@public
def copysign(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Give x the sign of y. A number takes the type of x.

    Args:
        x: The magnitudes.
        y: The signs, as a number or a tensor that broadcasts with x. -0.0 counts as negative.
    """
    return _C_ops.copysign(*in_type_of(x, y))


@public
def signbit(x: TensorLike, name: str | None = None) -> Tensor:
    """Test the sign bit, which is set in -0.0 too."""
    return _C_ops.copysign(_C_ops.full_like(x, 1), x) < 0


@public
def isposinf(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for positive infinity."""
    return _C_ops.logical_and(_C_ops.isinf(x), as_tensor(x) > 0)


@public
def isneginf(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for negative infinity."""
    return _C_ops.logical_and(_C_ops.isinf(x), as_tensor(x) < 0)


@public
def nan_to_num(
    x: TensorLike,
    nan: TensorLike = 0.0,
    posinf: TensorLike | None = None,
    neginf: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Replace NaN and then the infinities, by default with the type's extreme numbers.

    Args:
        x: Floats of any shape.
        nan: What replaces NaN.
        posinf: What replaces inf. With None, the type's greatest finite number.
        neginf: What replaces -inf. With None, the type's least finite number.
    """
    x = inexact(x, "nan_to_num")
    largest = dtypes.finfo(x.dtype).max
    x = replaced(x, _C_ops.isnan(x), nan)
    x = replaced(x, isposinf(x), largest if posinf is None else posinf)
    return replaced(x, isneginf(x), -largest if neginf is None else neginf)


@public
def frac(x: TensorLike, name: str | None = None) -> Tensor:
    """The part after the point, with the sign of x."""
    return _C_ops.subtract(x, _C_ops.trunc(x))


@aliased()
def frexp(x: TensorLike, name: str | None = None) -> tuple[Tensor, Tensor]:
    """A mantissa whose magnitude is 0 or from 0.5 up to 1, and its power of 2, both floats."""
    x = inexact(x, "frexp")
    magnitude = _C_ops.abs(x)
    # The nearest power is safe from the logarithm's rounding, and at most one too low.
    exponent = _C_ops.round(_C_ops.log2(magnitude.detach()))
    exponent = replaced(exponent, _C_ops.isinf(exponent), 0)
    exponent = exponent.clip(max=ml_dtypes.finfo(x.dtype.numpy).maxexp - 1)
    mantissa = magnitude / 2**exponent
    carry = (mantissa >= 1).astype(x.dtype)
    return _C_ops.copysign(mantissa / (1 + carry), x), exponent + carry


@public
def ldexp(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`x * 2**y`, in float64 if either is, and otherwise in the default type.

    Args:
        x: The mantissas, as floats or integers.
        y: The powers of 2, which broadcast with x.
    """
    factor = _power_of_two(x, y)
    return _C_ops.multiply(as_tensor(x).astype(factor.dtype), factor)


@aliased()
def ldexp_(x: Tensor, y: TensorLike, name: str | None = None) -> Tensor:
    """`ldexp`, updating x in place, its type included.

    Args:
        x: The mantissas, as floats or integers.
        y: The powers of 2, which broadcast with x.
    """
    factor = _power_of_two(x, y)
    return _C_ops.multiply_(_C_ops.cast_(x, factor.dtype), factor)


def _power_of_two(x: TensorLike, y: TensorLike) -> Tensor:
    is_wide = any(as_tensor(operand).dtype is dtypes.float64 for operand in (x, y))
    exponent = _C_ops.cast(y, dtypes.float64 if is_wide else dtypes.default_float())
    return _C_ops.elementwise_pow(*operands(2, exponent))


copysign_, frac_, nan_to_num_ = in_place(copysign), in_place(frac), in_place(nan_to_num)
