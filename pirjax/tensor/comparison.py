"""Comparisons, and operations on bits."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.tensor import generated
from pirjax.tensor.arguments import operands
from pirjax.tensor.conventions import aliased, in_place, public, store
from pirjax.tensor.elementwise import in_type_of

__all__ = [
    "bitwise_and",
    "bitwise_and_",
    "bitwise_invert",
    "bitwise_invert_",
    "bitwise_left_shift",
    "bitwise_left_shift_",
    "bitwise_not",
    "bitwise_not_",
    "bitwise_or",
    "bitwise_or_",
    "bitwise_right_shift",
    "bitwise_right_shift_",
    "bitwise_xor",
    "bitwise_xor_",
    "eq",
    "equal",
    "equal_",
    "ge",
    "greater",
    "gt",
    "le",
    "less",
    "less_",
    "lt",
    "ne",
]


@public
def equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x == y. Unlike with the operator, a real number takes the type of x.

    Args:
        x: The left side, a tensor.
        y: The right side, a number or a tensor that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.equal(*in_type_of(x, y))


@aliased()
def equal_(x: Tensor, y: TensorLike, name: str | None = None) -> Tensor:
    """`equal`, updating x in place, which becomes bool.

    Args:
        x: The left side, a tensor.
        y: The right side, a number or a tensor that broadcasts to the shape of x.
    """
    return _C_ops.equal_(*in_type_of(x, y))


eq, ne, le, ge = equal, generated.not_equal, generated.less_equal, generated.greater_equal
lt = less = generated.less_than
gt = greater = generated.greater_than
less_ = generated.less_than_

# Paddle's functions on bits take `out` by position too.


@aliased()
def bitwise_not(x: TensorLike, out: Tensor | None = None, name: str | None = None) -> Tensor:
    """Flip every bit.

    Args:
        x: Integers or bools.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_not(x))


@aliased()
def bitwise_and(
    x: TensorLike, y: TensorLike, out: Tensor | None = None, name: str | None = None
) -> Tensor:
    """Keep the bits set in both.

    Args:
        x: Integers or bools.
        y: Integers or bools of the same type, which broadcast with x.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_and(*_bits(x, y)))


@aliased()
def bitwise_or(
    x: TensorLike, y: TensorLike, out: Tensor | None = None, name: str | None = None
) -> Tensor:
    """Keep the bits set in either.

    Args:
        x: Integers or bools.
        y: Integers or bools of the same type, which broadcast with x.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_or(*_bits(x, y)))


@aliased()
def bitwise_xor(
    x: TensorLike, y: TensorLike, out: Tensor | None = None, name: str | None = None
) -> Tensor:
    """Keep the bits set in just one.

    Args:
        x: Integers or bools.
        y: Integers or bools of the same type, which broadcast with x.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_xor(*_bits(x, y)))


@aliased()
def bitwise_left_shift(
    x: TensorLike,
    y: TensorLike,
    is_arithmetic: bool = True,
    out: Tensor | None = None,
    name: str | None = None,
) -> Tensor:
    """Move the bits of x up by y places. Both kinds of shift fill with zeros.

    Args:
        x: The integers to shift.
        y: The numbers of places, of the same type. They broadcast with x.
        is_arithmetic: Whether the shift is arithmetic, not logical.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_left_shift(*_bits(x, y), is_arithmetic))


@aliased()
def bitwise_right_shift(
    x: TensorLike,
    y: TensorLike,
    is_arithmetic: bool = True,
    out: Tensor | None = None,
    name: str | None = None,
) -> Tensor:
    """Move the bits of x down by y places. An arithmetic shift keeps the sign.

    Args:
        x: The integers to shift.
        y: The numbers of places, of the same type. They broadcast with x.
        is_arithmetic: Fill with copies of the sign bit, not with zeros.
        out: A tensor to store the result in, or None.
    """
    return store(out, _C_ops.bitwise_right_shift(*_bits(x, y), is_arithmetic))


def _bits(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    """The operands as tensors. An int on the left takes the type of y, so `1 | mask` is bool."""
    return in_type_of(y, x)[::-1] if isinstance(x, int) else operands(x, y)


bitwise_and_, bitwise_or_ = in_place(bitwise_and), in_place(bitwise_or)
bitwise_xor_, bitwise_not_ = in_place(bitwise_xor), in_place(bitwise_not)
bitwise_left_shift_ = in_place(bitwise_left_shift)
bitwise_right_shift_ = in_place(bitwise_right_shift)
bitwise_invert, bitwise_invert_ = bitwise_not, bitwise_not_
