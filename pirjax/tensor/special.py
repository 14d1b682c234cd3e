"""Special functions that are composed, or whose arguments need handling."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.errors import DTypeError
from pirjax.frontend import Tensor, TensorLike, constant
from pirjax.tensor.arguments import operands
from pirjax.tensor.checks import require_at_least
from pirjax.tensor.conventions import in_place, public
from pirjax.tensor.elementwise import inexact, replaced

__all__ = [
    "gammainc",
    "gammainc_",
    "logaddexp",
    "logit",
    "logit_",
    "multigammaln",
    "multigammaln_",
    "polygamma",
    "polygamma_",
    "sinc",
    "sinc_",
]


@public
def logaddexp(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`log(exp(x) + exp(y))`, without overflow.

    Args:
        x: Logarithms, as a real tensor or number.
        y: Logarithms that broadcast with x.
    """
    x, y = operands(x, y)
    gap = replaced(_C_ops.abs(x - y), _C_ops.equal(x, y), 0)  # Equal infinities differ by NaN.
    excess = _C_ops.log1p(_C_ops.exp(-gap))
    larger = _C_ops.maximum(x, y)
    return _C_ops.add(excess, larger if larger.dtype.is_inexact else larger.astype(excess.dtype))


@public
def logit(x: TensorLike, eps: float | None = None, name: str | None = None) -> Tensor:
    """`log(x / (1 - x))`, after limiting x to the range from eps to 1 - eps.

    Args:
        x: Probabilities. Without eps, those outside 0 to 1 give NaN.
        eps: The least distance to keep from 0 and from 1. With None, x is not limited.
    """
    return _C_ops.logit(x, eps or 0.0)


@public
def sinc(x: TensorLike, name: str | None = None) -> Tensor:
    """`sin(pi * x) / (pi * x)`. As in Paddle it is 1 wherever that is NaN, not only at 0."""
    angle = inexact(x, "sinc") * math.pi
    is_regular = _C_ops.logical_and(angle.astype("bool"), _C_ops.isfinite(angle))
    is_singular = _C_ops.logical_not(is_regular)
    angle = replaced(angle, is_singular, 1)
    return replaced(_C_ops.sin(angle) / angle, is_singular, 1)


@public
def gammainc(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The regularised lower incomplete gamma function of order x at y.

    Args:
        x: The orders, as positive floats.
        y: The upper limits of the integral, 0 or more. They broadcast with x.
    """
    return 1 - _C_ops.gammaincc(x, y)


@public
def multigammaln(x: TensorLike, p: int, name: str | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function of dimension p.

    Args:
        x: Floats above (p - 1) / 2.
        p: The dimension, 1 or more. With 1, this is `lgamma`.
    """
    require_at_least("p", p, 1)
    x = inexact(x, "multigammaln")
    shifted = _C_ops.unsqueeze(x, [-1]) - constant([k / 2 for k in range(p)], x.dtype)
    return _C_ops.sum(_C_ops.lgamma(shifted), [-1]) + math.log(math.pi) * p * (p - 1) / 4


@public
def polygamma(x: TensorLike, n: int, name: str | None = None) -> Tensor:
    """The derivative of order n of `digamma`.

    Args:
        x: Real numbers of any shape.
        n: The order, an int that is 0 or more. With 0, this is `digamma`.
    """
    if not isinstance(n, int):
        raise DTypeError(f"n must be an int, not {type(n).__name__}")
    require_at_least("n", n, 0)
    return _C_ops.polygamma(x, n) if n else _C_ops.digamma(x)


gammainc_, logit_, sinc_ = in_place(gammainc), in_place(logit), in_place(sinc)
multigammaln_, polygamma_ = in_place(multigammaln), in_place(polygamma)
