"""Making complex numbers and taking them apart."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import inexact, replaced
from pirjax.tensor.generated import as_complex, as_real

__all__ = ["isreal", "polar", "sgn", "view_as_complex", "view_as_real"]


@public
def polar(abs: TensorLike, angle: TensorLike, name: str | None = None) -> Tensor:
    """Make complex numbers of their magnitudes and angles.

    Args:
        abs: The magnitudes, in float32 or float64.
        angle: The angles in radians, which broadcast with the magnitudes.
    """
    return _C_ops.complex(_C_ops.cos(angle) * abs, _C_ops.sin(angle) * abs)


view_as_complex, view_as_real = as_complex, as_real


@public
def isreal(x: TensorLike, name: str | None = None) -> Tensor:
    """Test that the imaginary part is 0."""
    if as_tensor(x).dtype.kind == Kind.COMPLEX:
        return _C_ops.logical_not(_C_ops.imag(x))
    return _C_ops.full_like(x, True, "bool")


@public
def sgn(x: TensorLike, name: str | None = None) -> Tensor:
    """`x / abs(x)`, or 0 at 0. Unlike `sign`, it has a gradient for complex numbers."""
    x = inexact(x, "sgn")
    if x.dtype.kind != Kind.COMPLEX:
        return _C_ops.sign(x)
    is_zero = _C_ops.logical_not(x)
    return replaced(x / replaced(_C_ops.abs(x), is_zero, 1), is_zero, 0)
