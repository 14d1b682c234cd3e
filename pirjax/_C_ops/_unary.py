"""Generated from opdefs/unary.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "abs",
    "abs_",
    "bitwise_not",
    "bitwise_not_",
    "cast",
    "cast_",
    "ceil",
    "ceil_",
    "clip",
    "clip_",
    "cos",
    "cos_",
    "erf",
    "erf_",
    "exp",
    "exp_",
    "floor",
    "floor_",
    "increment",
    "increment_",
    "isfinite",
    "isinf",
    "isnan",
    "log",
    "log_",
    "logical_not",
    "logical_not_",
    "pow",
    "pow_",
    "reciprocal",
    "reciprocal_",
    "round",
    "round_",
    "rsqrt",
    "rsqrt_",
    "scale",
    "scale_",
    "sign",
    "sin",
    "sin_",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "tanh",
    "tanh_",
    "trunc",
    "trunc_",
]


def exp(x: TensorLike) -> Tensor:
    """Raise e to the power x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.exp", x)[0]
    return result


def exp_(x: TensorLike) -> Tensor:
    """`exp`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.exp_", x)[0]
    return result


def log(x: TensorLike) -> Tensor:
    """Take the natural logarithm.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log", x)[0]
    return result


def log_(x: TensorLike) -> Tensor:
    """`log`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log_", x)[0]
    return result


def sqrt(x: TensorLike) -> Tensor:
    """Take the square root.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.sqrt", x)[0]
    return result


def sqrt_(x: TensorLike) -> Tensor:
    """`sqrt`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.sqrt_", x)[0]
    return result


def rsqrt(x: TensorLike) -> Tensor:
    """Take the reciprocal of the square root.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.rsqrt", x)[0]
    return result


def rsqrt_(x: TensorLike) -> Tensor:
    """`rsqrt`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.rsqrt_", x)[0]
    return result


def reciprocal(x: TensorLike) -> Tensor:
    """Divide 1 by x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.reciprocal", x)[0]
    return result


def reciprocal_(x: TensorLike) -> Tensor:
    """`reciprocal`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.reciprocal_", x)[0]
    return result


def sin(x: TensorLike) -> Tensor:
    """Take the sine.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.sin", x)[0]
    return result


def sin_(x: TensorLike) -> Tensor:
    """`sin`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.sin_", x)[0]
    return result


def cos(x: TensorLike) -> Tensor:
    """Take the cosine.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.cos", x)[0]
    return result


def cos_(x: TensorLike) -> Tensor:
    """`cos`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.cos_", x)[0]
    return result


def tanh(x: TensorLike) -> Tensor:
    """Take the hyperbolic tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.tanh", x)[0]
    return result


def tanh_(x: TensorLike) -> Tensor:
    """`tanh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.tanh_", x)[0]
    return result


def erf(x: TensorLike) -> Tensor:
    """Apply the error function.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.erf", x)[0]
    return result


def erf_(x: TensorLike) -> Tensor:
    """`erf`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.erf_", x)[0]
    return result


def square(x: TensorLike) -> Tensor:
    """Multiply x by itself.

    Args:
        x: Numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.square", x)[0]
    return result


def square_(x: TensorLike) -> Tensor:
    """`square`, updating x in place.

    Args:
        x: Numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.square_", x)[0]
    return result


def floor(x: TensorLike) -> Tensor:
    """Round down.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.floor", x)[0]
    return result


def floor_(x: TensorLike) -> Tensor:
    """`floor`, updating x in place.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.floor_", x)[0]
    return result


def ceil(x: TensorLike) -> Tensor:
    """Round up.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.ceil", x)[0]
    return result


def ceil_(x: TensorLike) -> Tensor:
    """`ceil`, updating x in place.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.ceil_", x)[0]
    return result


def bitwise_not(x: TensorLike) -> Tensor:
    """Flip every bit."""
    result: Tensor = bind("pd_op.bitwise_not", x)[0]
    return result


def bitwise_not_(x: TensorLike) -> Tensor:
    """`bitwise_not`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_not_", x)[0]
    return result


def sign(x: TensorLike) -> Tensor:
    """Give -1, 0 or 1.

    Args:
        x: Numbers of any shape. A complex one other than 0 gives x / |x|.
    """
    result: Tensor = bind("pd_op.sign", x)[0]
    return result


def abs(x: TensorLike) -> Tensor:
    """Take the magnitude.

    Args:
        x: Numbers of any shape. Complex ones give real results.
    """
    result: Tensor = bind("pd_op.abs", x)[0]
    return result


def abs_(x: TensorLike) -> Tensor:
    """`abs`, updating x in place.

    Args:
        x: Numbers of any shape. Complex ones give real results.
    """
    result: Tensor = bind("pd_op.abs_", x)[0]
    return result


def round(x: TensorLike, decimals: int = 0) -> Tensor:
    """Round to the nearest, ties to even.

    Args:
        x: Numbers of any shape, whose type the result keeps.
        decimals: How many digits to keep after the point. With -1, round to tens.
    """
    result: Tensor = bind("pd_op.round", x, decimals=decimals)[0]
    return result


def round_(x: TensorLike, decimals: int = 0) -> Tensor:
    """`round`, updating x in place.

    Args:
        x: Numbers of any shape, whose type the result keeps.
        decimals: How many digits to keep after the point. With -1, round to tens.
    """
    result: Tensor = bind("pd_op.round_", x, decimals=decimals)[0]
    return result


def isnan(x: TensorLike) -> Tensor:
    """Test for NaN.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    result: Tensor = bind("pd_op.isnan", x)[0]
    return result


def isinf(x: TensorLike) -> Tensor:
    """Test for an infinity.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    result: Tensor = bind("pd_op.isinf", x)[0]
    return result


def isfinite(x: TensorLike) -> Tensor:
    """Test for neither NaN nor an infinity.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    result: Tensor = bind("pd_op.isfinite", x)[0]
    return result


def logical_not(x: TensorLike) -> Tensor:
    """Test for zero.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    result: Tensor = bind("pd_op.logical_not", x)[0]
    return result


def logical_not_(x: TensorLike) -> Tensor:
    """`logical_not`, updating x in place.

    Args:
        x: A tensor of any shape and type.
    """
    result: Tensor = bind("pd_op.logical_not_", x)[0]
    return result


def pow(x: TensorLike, y: complex = 1) -> Tensor:
    """Raise x to a fixed power."""
    result: Tensor = bind("pd_op.pow", x, y=y)[0]
    return result


def pow_(x: TensorLike, y: complex = 1) -> Tensor:
    """`pow`, updating x in place."""
    result: Tensor = bind("pd_op.pow_", x, y=y)[0]
    return result


def scale(
    x: TensorLike,
    scale: TensorLike = 1,
    bias: complex = 0,
    bias_after_scale: bool = True,
) -> Tensor:
    """Multiply by a number and add another, both in the type of x."""
    result: Tensor = bind(
        "pd_op.scale",
        x,
        scale=scale,
        bias=bias,
        bias_after_scale=bias_after_scale,
    )[0]
    return result


def scale_(
    x: TensorLike,
    scale: TensorLike = 1,
    bias: complex = 0,
    bias_after_scale: bool = True,
) -> Tensor:
    """`scale`, updating x in place."""
    result: Tensor = bind(
        "pd_op.scale_",
        x,
        scale=scale,
        bias=bias,
        bias_after_scale=bias_after_scale,
    )[0]
    return result


def clip(x: TensorLike, min: TensorLike, max: TensorLike) -> Tensor:
    """Limit x to a range."""
    result: Tensor = bind("pd_op.clip", x, min=min, max=max)[0]
    return result


def clip_(x: TensorLike, min: TensorLike, max: TensorLike) -> Tensor:
    """`clip`, updating x in place."""
    result: Tensor = bind("pd_op.clip_", x, min=min, max=max)[0]
    return result


def cast(x: TensorLike, dtype: DTypeLike | None) -> Tensor:
    """Convert to another element type."""
    result: Tensor = bind("pd_op.cast", x, dtype=dtype)[0]
    return result


def cast_(x: TensorLike, dtype: DTypeLike | None) -> Tensor:
    """`cast`, updating x in place."""
    result: Tensor = bind("pd_op.cast_", x, dtype=dtype)[0]
    return result


def increment(x: TensorLike, value: float = 1.0) -> Tensor:
    """Add a number to a tensor of one element."""
    result: Tensor = bind("pd_op.increment", x, value=value)[0]
    return result


def increment_(x: TensorLike, value: float = 1.0) -> Tensor:
    """`increment`, updating x in place."""
    result: Tensor = bind("pd_op.increment_", x, value=value)[0]
    return result


def trunc(input: TensorLike) -> Tensor:
    """Round toward zero.

    Args:
        input: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.trunc", input)[0]
    return result


def trunc_(input: TensorLike) -> Tensor:
    """`trunc`, updating input in place.

    Args:
        input: Real numbers of any shape, whose type the result keeps.
    """
    result: Tensor = bind("pd_op.trunc_", input)[0]
    return result
