"""Functions of two tensors, or of a tensor and a number."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.tensor.conventions import public

__all__ = ["add_n", "matmul"]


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


def add_n(inputs: Sequence[TensorLike] | TensorLike, name: str | None = None) -> Tensor:
    """Add tensors of one shape."""
    return _C_ops.add_n(inputs if isinstance(inputs, Sequence) else [as_tensor(inputs)])
