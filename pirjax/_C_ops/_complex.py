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
    """Make complex numbers of their real and imaginary parts."""
    result: Tensor = bind("pd_op.complex", real, imag)[0]
    return result


def real(x: TensorLike) -> Tensor:
    """Take the real part."""
    result: Tensor = bind("pd_op.real", x)[0]
    return result


def imag(x: TensorLike) -> Tensor:
    """Take the imaginary part."""
    result: Tensor = bind("pd_op.imag", x)[0]
    return result


def conj(x: TensorLike) -> Tensor:
    """Negate the imaginary part."""
    result: Tensor = bind("pd_op.conj", x)[0]
    return result


def angle(x: TensorLike) -> Tensor:
    """Take the angle to the positive real axis, from -pi to pi."""
    result: Tensor = bind("pd_op.angle", x)[0]
    return result


def as_complex(x: TensorLike) -> Tensor:
    """Read the pairs along the last axis as complex numbers."""
    result: Tensor = bind("pd_op.as_complex", x)[0]
    return result


def as_real(x: TensorLike) -> Tensor:
    """Put the real and imaginary parts along a new last axis."""
    result: Tensor = bind("pd_op.as_real", x)[0]
    return result
