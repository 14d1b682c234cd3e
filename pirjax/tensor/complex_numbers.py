"""Making complex numbers and taking them apart."""

from __future__ import annotations

from collections.abc import Callable

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.dispatch.writes import View, link
from pirjax.dtypes import Kind
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import inexact, replaced

__all__ = [
    "as_complex",
    "as_real",
    "complex",
    "imag",
    "isreal",
    "polar",
    "real",
    "sgn",
    "view_as_complex",
    "view_as_real",
]


@public
def complex(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
    """Make complex numbers of their real and imaginary parts, which broadcast."""
    return _C_ops.complex(real, imag)


@public
def polar(abs: TensorLike, angle: TensorLike, name: str | None = None) -> Tensor:
    """Make complex numbers of their magnitudes and angles."""
    return _C_ops.complex(_C_ops.cos(angle) * abs, _C_ops.sin(angle) * abs)


@public
def real(x: TensorLike, name: str | None = None) -> Tensor:
    """A view of the real parts."""
    return _view(x, _C_ops.real, lambda base, part: _C_ops.complex(part, _C_ops.imag(base)))


@public
def imag(x: TensorLike, name: str | None = None) -> Tensor:
    """A view of the imaginary parts."""
    return _view(x, _C_ops.imag, lambda base, part: _C_ops.complex(_C_ops.real(base), part))


@public
def as_complex(x: TensorLike, name: str | None = None) -> Tensor:
    """A view that reads the pairs along the last axis as complex numbers."""
    return _view(x, _C_ops.as_complex, lambda base, numbers: _C_ops.as_real(numbers))


@public
def as_real(x: TensorLike, name: str | None = None) -> Tensor:
    """A view that has the real and imaginary parts along a new last axis."""
    return _view(x, _C_ops.as_real, lambda base, pairs: _C_ops.as_complex(pairs))


view_as_complex, view_as_real = as_complex, as_real


def _view(
    x: TensorLike, take: Callable[[Tensor], Tensor], put: Callable[[Tensor, Tensor], Tensor]
) -> Tensor:
    base = as_tensor(x)
    view = take(base)
    link(view, View(base, take, put))
    return view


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
