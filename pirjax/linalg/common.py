"""Helpers for checking and transposing matrices."""

from __future__ import annotations

from pirjax.compiler.dtypes import Kind
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor import matrix_transpose
from pirjax.tensor.checks import require_least_rank


def as_matrices(x: TensorLike) -> Tensor:
    require_least_rank(x, "a matrix", 2)
    return as_tensor(x)


def adjoint(x: Tensor) -> Tensor:
    """The conjugate transpose."""
    return matrix_transpose(x.conj() if x.dtype.kind == Kind.COMPLEX else x)
