"""Functions of two tensors, or of a tensor and a number."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pirjax import _C_ops
from pirjax.errors import DTypeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import operands, operands_in_place
from pirjax.tensor.checks import require_choice
from pirjax.tensor.conventions import aliased, in_place, public
from pirjax.tensor.elementwise import in_type_of
from pirjax.tensor.generated import multiply, multiply_

__all__ = [
    "add",
    "add_",
    "add_n",
    "div",
    "div_",
    "divide",
    "divide_",
    "floor_mod",
    "floor_mod_",
    "hypot",
    "hypot_",
    "lerp",
    "lerp_",
    "mod",
    "mod_",
    "mul",
    "mul_",
    "pow",
    "pow_",
    "remainder",
    "remainder_",
    "sub",
    "sub_",
    "subtract",
    "subtract_",
    "true_divide",
]

_Binary = Callable[[Tensor, Tensor], Tensor]
_DIVISIONS: dict[str | None, tuple[_Binary, _Binary]] = {
    None: (_C_ops.divide, _C_ops.divide_),
    "floor": (_C_ops.floor_divide, _C_ops.floor_divide_),
    "trunc": (_C_ops.trunc_divide, _C_ops.trunc_divide_),
}
"""For each rounding mode, the op and its in-place variant."""


@public
def add(x: TensorLike, y: TensorLike, name: str | None = None, *, alpha: float = 1) -> Tensor:
    """Add two tensors elementwise: `x + alpha * y`.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
        alpha: A factor for y.
    """
    return _C_ops.add(*operands(x, _scaled(alpha, y)))


@aliased()
def add_(x: Tensor, y: TensorLike, name: str | None = None, *, alpha: float = 1) -> Tensor:
    """`add`, updating x in place.

    Args:
        x: The tensor to update.
        y: A tensor or a number, which broadcasts to the shape of x.
        alpha: A factor for y.
    """
    return _C_ops.add_(*operands_in_place(x, _scaled(alpha, y)))


@public
def subtract(x: TensorLike, y: TensorLike, name: str | None = None, *, alpha: float = 1) -> Tensor:
    """Subtract elementwise: `x - alpha * y`.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
        alpha: A factor for y.
    """
    return _C_ops.subtract(*operands(x, _scaled(alpha, y)))


@aliased()
def subtract_(x: Tensor, y: TensorLike, name: str | None = None, *, alpha: float = 1) -> Tensor:
    """`subtract`, updating x in place.

    Args:
        x: The tensor to update.
        y: A tensor or a number, which broadcasts to the shape of x.
        alpha: A factor for y.
    """
    return _C_ops.subtract_(*operands_in_place(x, _scaled(alpha, y)))


def _scaled(alpha: float, y: TensorLike) -> TensorLike:
    return y if isinstance(alpha, (int, float)) and alpha == 1 else y * alpha  # type: ignore[operator]


def add_n(inputs: Sequence[TensorLike] | TensorLike, name: str | None = None) -> Tensor:
    """Add tensors of one shape."""
    return _C_ops.add_n(inputs if isinstance(inputs, Sequence) else [as_tensor(inputs)])


@public
def divide(
    x: TensorLike, y: TensorLike, name: str | None = None, *, rounding_mode: str | None = None
) -> Tensor:
    """Divide x by y. Integers become float32, unless the mode is "floor" or "trunc".

    Args:
        x: The dividend, a tensor or a number.
        y: The divisor, a tensor or a number that broadcasts with x.
        rounding_mode: None for the exact quotient, "floor" to round down or "trunc" toward 0.
    """
    return _division(rounding_mode)[0](*operands(x, y))


@aliased()
def divide_(
    x: Tensor, y: TensorLike, name: str | None = None, *, rounding_mode: str | None = None
) -> Tensor:
    """`divide`, updating x in place.

    Args:
        x: The dividend, whose shape and type the quotient must have.
        y: The divisor, a tensor or a number that broadcasts with x.
        rounding_mode: None for the exact quotient, "floor" to round down or "trunc" toward 0.
    """
    return _division(rounding_mode)[1](*operands_in_place(x, y))


def _division(mode: str | None) -> tuple[_Binary, _Binary]:
    require_choice("rounding_mode", mode, _DIVISIONS)
    return _DIVISIONS[mode]


@public
def remainder(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """What `floor_divide` leaves over, with the sign of y. A number takes the type of x.

    Args:
        x: The dividend, a tensor or a number.
        y: The divisor, a tensor or a number that broadcasts with x.
    """
    return _C_ops.remainder(*in_type_of(x, y))


@aliased()
def remainder_(x: Tensor, y: TensorLike, name: str | None = None) -> Tensor:
    """`remainder`, updating x in place.

    Args:
        x: The dividend, whose shape and type the remainder must have.
        y: The divisor, a tensor or a number that broadcasts with x.
    """
    return _C_ops.remainder_(*in_type_of(x, y))


@aliased(y="exponent")
@public
def pow(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Raise x to the power y. A number takes the type of x.

    Args:
        x: The bases, a tensor.
        y: The exponent, a number or a tensor that broadcasts with x.
    """
    if isinstance(y, (int, float)):
        return _C_ops.pow(x, y)
    return _C_ops.elementwise_pow(*operands(x, y))


@aliased(y="exponent")
def pow_(x: Tensor, y: float, name: str | None = None) -> Tensor:
    """Raise x, in place, to the power of a number.

    Args:
        x: The bases, which are replaced.
        y: The exponent, an int or a float. A tensor is refused.
    """
    if not isinstance(y, (int, float)):
        raise DTypeError(f"pow_ takes a number as the exponent, not {type(y).__name__}")
    return _C_ops.pow_(x, y)


@public
def hypot(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The length of the vector (x, y).

    Args:
        x: The first coordinates, as floats.
        y: The second coordinates, which broadcast with x.
    """
    return _C_ops.sqrt(_C_ops.pow(x, 2) + _C_ops.pow(y, 2))


@public
def lerp(x: TensorLike, y: TensorLike, weight: TensorLike, name: str | None = None) -> Tensor:
    """Interpolate linearly: `x + weight * (y - x)`.

    Args:
        x: The values at weight 0.
        y: The values at weight 1, which broadcast with x.
        weight: A number, or a tensor that broadcasts with both. It may lie outside 0 to 1.
    """
    return _C_ops.lerp(x, y, in_type_of(x, weight)[1])


hypot_, lerp_ = in_place(hypot), in_place(lerp)
sub, sub_, mul, mul_ = subtract, subtract_, multiply, multiply_
div = true_divide = divide
div_ = divide_
mod = floor_mod = remainder
mod_ = floor_mod_ = remainder_
