"""What the functions of this package share."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.dtypes import Kind
from pirjax.errors import ShapeError
from pirjax.tensor import matrix_transpose


def as_matrices(x: TensorLike) -> Tensor:
    x = as_tensor(x)
    if x.ndim < 2:
        raise ShapeError(f"a matrix must have rank 2 or more, not {x.ndim}")
    return x


def adjoint(x: Tensor) -> Tensor:
    """The conjugate transpose."""
    return matrix_transpose(x.conj() if x.dtype.kind == Kind.COMPLEX else x)
