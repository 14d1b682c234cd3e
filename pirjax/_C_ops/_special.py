"""Generated from opdefs/special.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "gammaincc",
    "gammaincc_",
    "gammaln",
    "gammaln_",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "polygamma",
    "polygamma_",
]


def gammaln(x: TensorLike) -> Tensor:
    """Take the logarithm of the gamma function's magnitude, as lgamma does.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.gammaln", x)[0]
    return result


def gammaln_(x: TensorLike) -> Tensor:
    """`gammaln`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.gammaln_", x)[0]
    return result


def polygamma(x: TensorLike, n: int) -> Tensor:
    """Take the derivative of order n of digamma."""
    result: Tensor = bind("pd_op.polygamma", x, n=n)[0]
    return result


def polygamma_(x: TensorLike, n: int) -> Tensor:
    """`polygamma`, updating x in place."""
    result: Tensor = bind("pd_op.polygamma_", x, n=n)[0]
    return result


def gammaincc(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the regularised upper incomplete gamma function of order x at y.

    Args:
        x: The orders, as positive floats.
        y: The lower limits of the integral, 0 or more. They broadcast with x.
    """
    result: Tensor = bind("pd_op.gammaincc", x, y)[0]
    return result


def gammaincc_(x: TensorLike, y: TensorLike) -> Tensor:
    """`gammaincc`, updating x in place.

    Args:
        x: The orders, as positive floats.
        y: The lower limits of the integral, 0 or more. They broadcast with x.
    """
    result: Tensor = bind("pd_op.gammaincc_", x, y)[0]
    return result


def i0(x: TensorLike) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 0.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.i0", x)[0]
    return result


def i0_(x: TensorLike) -> Tensor:
    """`i0`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.i0_", x)[0]
    return result


def i0e(x: TensorLike) -> Tensor:
    """Take i0(x) * exp(-|x|).

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.i0e", x)[0]
    return result


def i1(x: TensorLike) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 1.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.i1", x)[0]
    return result


def i1e(x: TensorLike) -> Tensor:
    """Take i1(x) * exp(-|x|).

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.i1e", x)[0]
    return result
