"""Generated from opdefs/transcendental.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "acos",
    "acos_",
    "acosh",
    "acosh_",
    "asin",
    "asin_",
    "asinh",
    "asinh_",
    "atan",
    "atan_",
    "atanh",
    "atanh_",
    "cosh",
    "cosh_",
    "digamma",
    "digamma_",
    "erfinv",
    "erfinv_",
    "expm1",
    "expm1_",
    "lgamma",
    "lgamma_",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log10",
    "log10_",
    "logit",
    "logit_",
    "sinh",
    "sinh_",
    "tan",
    "tan_",
]


def tan(x: TensorLike) -> Tensor:
    """Take the tangent.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.tan", x)[0]
    return result


def tan_(x: TensorLike) -> Tensor:
    """`tan`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    result: Tensor = bind("pd_op.tan_", x)[0]
    return result


def asin(x: TensorLike) -> Tensor:
    """Take the inverse sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.asin", x)[0]
    return result


def asin_(x: TensorLike) -> Tensor:
    """`asin`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.asin_", x)[0]
    return result


def acos(x: TensorLike) -> Tensor:
    """Take the inverse cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.acos", x)[0]
    return result


def acos_(x: TensorLike) -> Tensor:
    """`acos`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.acos_", x)[0]
    return result


def atan(x: TensorLike) -> Tensor:
    """Take the inverse tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.atan", x)[0]
    return result


def atan_(x: TensorLike) -> Tensor:
    """`atan`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.atan_", x)[0]
    return result


def sinh(x: TensorLike) -> Tensor:
    """Take the hyperbolic sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.sinh", x)[0]
    return result


def sinh_(x: TensorLike) -> Tensor:
    """`sinh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.sinh_", x)[0]
    return result


def cosh(x: TensorLike) -> Tensor:
    """Take the hyperbolic cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.cosh", x)[0]
    return result


def cosh_(x: TensorLike) -> Tensor:
    """`cosh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.cosh_", x)[0]
    return result


def asinh(x: TensorLike) -> Tensor:
    """Take the inverse hyperbolic sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.asinh", x)[0]
    return result


def asinh_(x: TensorLike) -> Tensor:
    """`asinh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.asinh_", x)[0]
    return result


def acosh(x: TensorLike) -> Tensor:
    """Take the inverse hyperbolic cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.acosh", x)[0]
    return result


def acosh_(x: TensorLike) -> Tensor:
    """`acosh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.acosh_", x)[0]
    return result


def atanh(x: TensorLike) -> Tensor:
    """Take the inverse hyperbolic tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.atanh", x)[0]
    return result


def atanh_(x: TensorLike) -> Tensor:
    """`atanh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.atanh_", x)[0]
    return result


def log2(x: TensorLike) -> Tensor:
    """Take the logarithm to base 2.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log2", x)[0]
    return result


def log2_(x: TensorLike) -> Tensor:
    """`log2`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log2_", x)[0]
    return result


def log10(x: TensorLike) -> Tensor:
    """Take the logarithm to base 10.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log10", x)[0]
    return result


def log10_(x: TensorLike) -> Tensor:
    """`log10`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log10_", x)[0]
    return result


def log1p(x: TensorLike) -> Tensor:
    """Take the natural logarithm of 1 + x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log1p", x)[0]
    return result


def log1p_(x: TensorLike) -> Tensor:
    """`log1p`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.log1p_", x)[0]
    return result


def expm1(x: TensorLike) -> Tensor:
    """Raise e to the power x and subtract 1.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.expm1", x)[0]
    return result


def expm1_(x: TensorLike) -> Tensor:
    """`expm1`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.expm1_", x)[0]
    return result


def erfinv(x: TensorLike) -> Tensor:
    """Invert the error function.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.erfinv", x)[0]
    return result


def erfinv_(x: TensorLike) -> Tensor:
    """`erfinv`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.erfinv_", x)[0]
    return result


def lgamma(x: TensorLike) -> Tensor:
    """Take the logarithm of the gamma function's magnitude.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.lgamma", x)[0]
    return result


def lgamma_(x: TensorLike) -> Tensor:
    """`lgamma`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.lgamma_", x)[0]
    return result


def digamma(x: TensorLike) -> Tensor:
    """Take the derivative of lgamma.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.digamma", x)[0]
    return result


def digamma_(x: TensorLike) -> Tensor:
    """`digamma`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    result: Tensor = bind("pd_op.digamma_", x)[0]
    return result


def logit(x: TensorLike, eps: float = 1e-6) -> Tensor:
    """Invert the logistic function, after limiting x to the range from eps to 1 - eps."""
    result: Tensor = bind("pd_op.logit", x, eps=eps)[0]
    return result


def logit_(x: TensorLike, eps: float = 1e-6) -> Tensor:
    """`logit`, updating x in place."""
    result: Tensor = bind("pd_op.logit_", x, eps=eps)[0]
    return result
