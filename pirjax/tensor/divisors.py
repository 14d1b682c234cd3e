"""Common divisors and multiples. PIR has no op for them, so they are a loop."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import STATE, Tensor, TensorLike
from pirjax.dispatch.control_flow import trace_while
from pirjax.tensor.arguments import operands
from pirjax.tensor.conventions import in_place, public
from pirjax.tensor.elementwise import replaced

__all__ = ["gcd", "gcd_", "lcm", "lcm_"]


@public
def gcd(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The greatest common divisor, which is never negative. That of two zeros is 0."""
    x, y = map(_C_ops.abs, operands(x, y))
    # Both have the result's shape, which the loop must keep.
    goes_on, *pair = _euclid_step([_C_ops.maximum(x, y), _C_ops.minimum(x, y)])
    if STATE.trace is not None:
        return trace_while(goes_on, pair, _euclid_step)[0]
    while goes_on:
        goes_on, *pair = _euclid_step(pair)
    return pair[0]


@public
def lcm(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The least common multiple, which is never negative. That of 0 and any number is 0."""
    x, y = operands(x, y)
    return _C_ops.abs(x // _nonzero(gcd(x, y)) * y)


def _euclid_step(pair: Sequence[Tensor]) -> list[Tensor]:
    """Whether another step is needed, and the next pair. A finished pair stays as it is."""
    larger, smaller = pair
    rest = larger % _nonzero(smaller)
    return [_C_ops.any(rest > 0), _C_ops.where(smaller > 0, smaller, larger), rest]


def _nonzero(x: Tensor) -> Tensor:
    return replaced(x, _C_ops.logical_not(x), 1)


gcd_, lcm_ = in_place(gcd), in_place(lcm)
