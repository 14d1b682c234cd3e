"""Generated from opdefs/complex.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "angle",
    "as_complex",
    "as_real",
    "complex",
    "conj",
    "imag",
    "real",
]


def complex(real: TensorLike, imag: TensorLike) -> Tensor:
    """Make complex numbers of their real and imaginary parts.

    Args:
        real: The real parts, in float32 or float64.
        imag: The imaginary parts, of the same type. They broadcast with the real parts.

    Returns:
        complex64 from float32, and complex128 from float64.
    """
    result: Tensor = bind("pd_op.complex", real, imag)[0]
    return result


def real(x: TensorLike) -> Tensor:
    """Take the real part.

    Args:
        x: Complex numbers of any shape.

    Returns:
        float32 from complex64, and float64 from complex128.
    """
    result: Tensor = bind("pd_op.real", x)[0]
    return result


def imag(x: TensorLike) -> Tensor:
    """Take the imaginary part.

    Args:
        x: Complex numbers of any shape.

    Returns:
        float32 from complex64, and float64 from complex128.
    """
    result: Tensor = bind("pd_op.imag", x)[0]
    return result


def conj(x: TensorLike) -> Tensor:
    """Negate the imaginary part.

    Args:
        x: Numbers of any shape. Real ones stay as they are.
    """
    result: Tensor = bind("pd_op.conj", x)[0]
    return result


def angle(x: TensorLike) -> Tensor:
    """Take the angle to the positive real axis, from -pi to pi.

    Args:
        x: Complex numbers, or floats, which give 0 or pi.
    """
    result: Tensor = bind("pd_op.angle", x)[0]
    return result


def as_complex(x: TensorLike) -> Tensor:
    """Read the pairs along the last axis as complex numbers.

    Args:
        x: Floats, [..., 2], with each real part before its imaginary part.

    Returns:
        Complex numbers, without the last axis.
    """
    result: Tensor = bind("pd_op.as_complex", x)[0]
    return result


def as_real(x: TensorLike) -> Tensor:
    """Put the real and imaginary parts along a new last axis.

    Args:
        x: Complex numbers of any shape.

    Returns:
        Floats, [*x.shape, 2].
    """
    result: Tensor = bind("pd_op.as_real", x)[0]
    return result
