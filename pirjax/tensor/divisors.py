"""Common divisors and multiples. PIR has no op for them, so they are a loop."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.errors import DTypeError
from pirjax.frontend import Tensor, TensorLike, current_mode
from pirjax.tensor.arguments import operands
from pirjax.tensor.conventions import in_place, public
from pirjax.tensor.elementwise import replaced

__all__ = ["gcd", "gcd_", "lcm", "lcm_"]


@public
def gcd(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The greatest common divisor, which is never negative. That of two zeros is 0.

    Args:
        x: Integers, as a tensor or a number.
        y: Integers of the same type, which broadcast with x.
    """
    x, y = operands(x, y)
    if x.dtype.kind != Kind.INT or y.dtype.kind != Kind.INT:
        raise DTypeError(f"gcd and lcm take integers, not {x.dtype.label} and {y.dtype.label}")
    # The first step broadcasts, so that the loop keeps its shapes.
    is_unfinished, *pair = _euclid_step([x, y])
    return _C_ops.abs(current_mode().loop(is_unfinished, pair, _euclid_step)[0])


@public
def lcm(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The least common multiple, which is never negative. That of 0 and any number is 0.

    Args:
        x: Integers, as a tensor or a number.
        y: Integers of the same type, which broadcast with x.
    """
    x, y = operands(x, y)
    return _C_ops.abs(x // _nonzero(gcd(x, y)) * y)


def _euclid_step(pair: Sequence[Tensor]) -> list[Tensor]:
    """Whether another step is needed, and the next pair. A finished pair stays as it is."""
    dividend, divisor = pair
    rest = dividend % _nonzero(divisor)
    following = _C_ops.where(divisor.astype("bool"), divisor, dividend)
    return [_C_ops.any(rest.astype("bool")), following, rest]


def _nonzero(x: Tensor) -> Tensor:
    return replaced(x, _C_ops.logical_not(x), 1)


gcd_, lcm_ = in_place(gcd), in_place(lcm)
