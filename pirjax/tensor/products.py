"""Products of vectors, matrices and tensors."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.tensor.conventions import public

__all__ = ["matmul"]


@public
def matmul(
    x: TensorLike,
    y: TensorLike,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: str | None = None,
) -> Tensor:
    """Multiply matrices, broadcasting over leading axes. A vector counts as a row or a column."""
    return _C_ops.matmul(x, y, transpose_x, transpose_y)
