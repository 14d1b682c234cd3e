"""Generated from opdefs/binary.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "add",
    "add_",
    "add_n",
    "atan2",
    "bitwise_and",
    "bitwise_and_",
    "bitwise_left_shift",
    "bitwise_left_shift_",
    "bitwise_or",
    "bitwise_or_",
    "bitwise_right_shift",
    "bitwise_right_shift_",
    "bitwise_xor",
    "bitwise_xor_",
    "copysign",
    "copysign_",
    "divide",
    "divide_",
    "elementwise_pow",
    "equal",
    "equal_",
    "floor_divide",
    "floor_divide_",
    "fmax",
    "fmin",
    "greater_equal",
    "greater_equal_",
    "greater_than",
    "greater_than_",
    "heaviside",
    "lerp",
    "lerp_",
    "less_equal",
    "less_equal_",
    "less_than",
    "less_than_",
    "logical_and",
    "logical_and_",
    "logical_or",
    "logical_or_",
    "logical_xor",
    "logical_xor_",
    "masked_fill",
    "masked_fill_",
    "maximum",
    "minimum",
    "multiply",
    "multiply_",
    "nextafter",
    "not_equal",
    "not_equal_",
    "remainder",
    "remainder_",
    "subtract",
    "subtract_",
    "trunc_divide",
    "trunc_divide_",
    "where",
    "where_",
]


def add(x: TensorLike, y: TensorLike) -> Tensor:
    """Add x and y."""
    result: Tensor = bind("pd_op.add", x, y)[0]
    return result


def add_(x: TensorLike, y: TensorLike) -> Tensor:
    """`add`, updating x in place."""
    result: Tensor = bind("pd_op.add_", x, y)[0]
    return result


def subtract(x: TensorLike, y: TensorLike) -> Tensor:
    """Subtract y from x."""
    result: Tensor = bind("pd_op.subtract", x, y)[0]
    return result


def subtract_(x: TensorLike, y: TensorLike) -> Tensor:
    """`subtract`, updating x in place."""
    result: Tensor = bind("pd_op.subtract_", x, y)[0]
    return result


def multiply(x: TensorLike, y: TensorLike) -> Tensor:
    """Multiply x by y.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
    """
    result: Tensor = bind("pd_op.multiply", x, y)[0]
    return result


def multiply_(x: TensorLike, y: TensorLike) -> Tensor:
    """`multiply`, updating x in place.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
    """
    result: Tensor = bind("pd_op.multiply_", x, y)[0]
    return result


def divide(x: TensorLike, y: TensorLike) -> Tensor:
    """Divide x by y; a call makes integers float32, but in a saved program they truncate."""
    result: Tensor = bind("pd_op.divide", x, y)[0]
    return result


def divide_(x: TensorLike, y: TensorLike) -> Tensor:
    """`divide`, updating x in place."""
    result: Tensor = bind("pd_op.divide_", x, y)[0]
    return result


def floor_divide(x: TensorLike, y: TensorLike) -> Tensor:
    """Divide and round down.

    Args:
        x: The dividend, a real tensor or number.
        y: The divisor, a real tensor or number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.floor_divide", x, y)[0]
    return result


def floor_divide_(x: TensorLike, y: TensorLike) -> Tensor:
    """`floor_divide`, updating x in place.

    Args:
        x: The dividend, a real tensor or number.
        y: The divisor, a real tensor or number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.floor_divide_", x, y)[0]
    return result


def remainder(x: TensorLike, y: TensorLike) -> Tensor:
    """Take what floor_divide leaves over, with the sign of y."""
    result: Tensor = bind("pd_op.remainder", x, y)[0]
    return result


def remainder_(x: TensorLike, y: TensorLike) -> Tensor:
    """`remainder`, updating x in place."""
    result: Tensor = bind("pd_op.remainder_", x, y)[0]
    return result


def elementwise_pow(x: TensorLike, y: TensorLike) -> Tensor:
    """Raise x to the power y."""
    result: Tensor = bind("pd_op.elementwise_pow", x, y)[0]
    return result


def maximum(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the larger element, or NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    result: Tensor = bind("pd_op.maximum", x, y)[0]
    return result


def minimum(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the smaller element, or NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    result: Tensor = bind("pd_op.minimum", x, y)[0]
    return result


def bitwise_and(x: TensorLike, y: TensorLike) -> Tensor:
    """Keep the bits set in both."""
    result: Tensor = bind("pd_op.bitwise_and", x, y)[0]
    return result


def bitwise_and_(x: TensorLike, y: TensorLike) -> Tensor:
    """`bitwise_and`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_and_", x, y)[0]
    return result


def bitwise_or(x: TensorLike, y: TensorLike) -> Tensor:
    """Keep the bits set in either."""
    result: Tensor = bind("pd_op.bitwise_or", x, y)[0]
    return result


def bitwise_or_(x: TensorLike, y: TensorLike) -> Tensor:
    """`bitwise_or`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_or_", x, y)[0]
    return result


def bitwise_xor(x: TensorLike, y: TensorLike) -> Tensor:
    """Keep the bits set in just one."""
    result: Tensor = bind("pd_op.bitwise_xor", x, y)[0]
    return result


def bitwise_xor_(x: TensorLike, y: TensorLike) -> Tensor:
    """`bitwise_xor`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_xor_", x, y)[0]
    return result


def equal(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x == y."""
    result: Tensor = bind("pd_op.equal", x, y)[0]
    return result


def equal_(x: TensorLike, y: TensorLike) -> Tensor:
    """`equal`, updating x in place."""
    result: Tensor = bind("pd_op.equal_", x, y)[0]
    return result


def not_equal(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x != y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.not_equal", x, y)[0]
    return result


def not_equal_(x: TensorLike, y: TensorLike) -> Tensor:
    """`not_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.not_equal_", x, y)[0]
    return result


def less_than(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x < y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.less_than", x, y)[0]
    return result


def less_than_(x: TensorLike, y: TensorLike) -> Tensor:
    """`less_than`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.less_than_", x, y)[0]
    return result


def less_equal(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x <= y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.less_equal", x, y)[0]
    return result


def less_equal_(x: TensorLike, y: TensorLike) -> Tensor:
    """`less_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.less_equal_", x, y)[0]
    return result


def greater_than(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x > y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.greater_than", x, y)[0]
    return result


def greater_than_(x: TensorLike, y: TensorLike) -> Tensor:
    """`greater_than`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.greater_than_", x, y)[0]
    return result


def greater_equal(x: TensorLike, y: TensorLike) -> Tensor:
    """Test x >= y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.greater_equal", x, y)[0]
    return result


def greater_equal_(x: TensorLike, y: TensorLike) -> Tensor:
    """`greater_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    result: Tensor = bind("pd_op.greater_equal_", x, y)[0]
    return result


def logical_and(x: TensorLike, y: TensorLike) -> Tensor:
    """Test that both are nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.logical_and", x, y)[0]
    return result


def logical_and_(x: TensorLike, y: TensorLike) -> Tensor:
    """`logical_and`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    result: Tensor = bind("pd_op.logical_and_", x, y)[0]
    return result


def logical_or(x: TensorLike, y: TensorLike) -> Tensor:
    """Test that either is nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.logical_or", x, y)[0]
    return result


def logical_or_(x: TensorLike, y: TensorLike) -> Tensor:
    """`logical_or`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    result: Tensor = bind("pd_op.logical_or_", x, y)[0]
    return result


def logical_xor(x: TensorLike, y: TensorLike) -> Tensor:
    """Test that just one is nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    result: Tensor = bind("pd_op.logical_xor", x, y)[0]
    return result


def logical_xor_(x: TensorLike, y: TensorLike) -> Tensor:
    """`logical_xor`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    result: Tensor = bind("pd_op.logical_xor_", x, y)[0]
    return result


def where(condition: TensorLike, x: TensorLike, y: TensorLike) -> Tensor:
    """Take x where the condition holds and y elsewhere."""
    result: Tensor = bind("pd_op.where", condition, x, y)[0]
    return result


def where_(condition: TensorLike, x: TensorLike, y: TensorLike) -> Tensor:
    """`where`, updating x in place."""
    result: Tensor = bind("pd_op.where_", condition, x, y)[0]
    return result


def add_n(inputs: Sequence[TensorLike]) -> Tensor:
    """Add tensors of one shape."""
    result: Tensor = bind("pd_op.add_n", inputs)[0]
    return result


def fmax(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the larger element, or the one that is not NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    result: Tensor = bind("pd_op.fmax", x, y)[0]
    return result


def fmin(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the smaller element, or the one that is not NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    result: Tensor = bind("pd_op.fmin", x, y)[0]
    return result


def atan2(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the angle of the point (y, x); integers give float64.

    Args:
        x: The vertical coordinate, a real tensor or number.
        y: The horizontal coordinate, which broadcasts with x.

    Returns:
        Radians, from -pi to pi.
    """
    result: Tensor = bind("pd_op.atan2", x, y)[0]
    return result


def heaviside(x: TensorLike, y: TensorLike) -> Tensor:
    """Give 1 where x is positive, y where it is 0, and 0 elsewhere.

    Args:
        x: Real numbers, whose signs choose the result.
        y: The result where x is 0, as a number or a tensor that broadcasts with x.
    """
    result: Tensor = bind("pd_op.heaviside", x, y)[0]
    return result


def lerp(x: TensorLike, y: TensorLike, weight: TensorLike) -> Tensor:
    """Go the fraction weight of the way from x to y."""
    result: Tensor = bind("pd_op.lerp", x, y, weight)[0]
    return result


def lerp_(x: TensorLike, y: TensorLike, weight: TensorLike) -> Tensor:
    """`lerp`, updating x in place."""
    result: Tensor = bind("pd_op.lerp_", x, y, weight)[0]
    return result


def masked_fill(x: TensorLike, mask: TensorLike, value: TensorLike) -> Tensor:
    """Take value where the mask holds and x elsewhere."""
    result: Tensor = bind("pd_op.masked_fill", x, mask, value)[0]
    return result


def masked_fill_(x: TensorLike, mask: TensorLike, value: TensorLike) -> Tensor:
    """`masked_fill`, updating x in place."""
    result: Tensor = bind("pd_op.masked_fill_", x, mask, value)[0]
    return result


def trunc_divide(x: TensorLike, y: TensorLike) -> Tensor:
    """Divide and round toward zero."""
    result: Tensor = bind("pd_op.trunc_divide", x, y)[0]
    return result


def trunc_divide_(x: TensorLike, y: TensorLike) -> Tensor:
    """`trunc_divide`, updating x in place."""
    result: Tensor = bind("pd_op.trunc_divide_", x, y)[0]
    return result


def copysign(x: TensorLike, y: TensorLike) -> Tensor:
    """Give x the sign of y."""
    result: Tensor = bind("pd_op.copysign", x, y)[0]
    return result


def copysign_(x: TensorLike, y: TensorLike) -> Tensor:
    """`copysign`, updating x in place."""
    result: Tensor = bind("pd_op.copysign_", x, y)[0]
    return result


def nextafter(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the float that follows x on the way to y.

    Args:
        x: The floats to start from.
        y: The floats to step toward, which broadcast with x.
    """
    result: Tensor = bind("pd_op.nextafter", x, y)[0]
    return result


def bitwise_left_shift(x: TensorLike, y: TensorLike, is_arithmetic: bool = True) -> Tensor:
    """Move the bits of x up by y places; a negative y moves them all out."""
    result: Tensor = bind("pd_op.bitwise_left_shift", x, y, is_arithmetic=is_arithmetic)[0]
    return result


def bitwise_left_shift_(x: TensorLike, y: TensorLike, is_arithmetic: bool = True) -> Tensor:
    """`bitwise_left_shift`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_left_shift_", x, y, is_arithmetic=is_arithmetic)[0]
    return result


def bitwise_right_shift(x: TensorLike, y: TensorLike, is_arithmetic: bool = True) -> Tensor:
    """Move the bits of x down by y places, filling with the sign bit if is_arithmetic."""
    result: Tensor = bind("pd_op.bitwise_right_shift", x, y, is_arithmetic=is_arithmetic)[0]
    return result


def bitwise_right_shift_(x: TensorLike, y: TensorLike, is_arithmetic: bool = True) -> Tensor:
    """`bitwise_right_shift`, updating x in place."""
    result: Tensor = bind("pd_op.bitwise_right_shift_", x, y, is_arithmetic=is_arithmetic)[0]
    return result
