"""Generated from opdefs/linalg.yaml by `python -m pirjax.codegen`. Do not edit."""

from __future__ import annotations

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "matmul",
]


def matmul(
    x: TensorLike,
    y: TensorLike,
    transpose_x: bool = False,
    transpose_y: bool = False,
) -> Tensor:
    """Multiply matrices, broadcasting over leading axes."""
    result: Tensor = bind("pd_op.matmul", x, y, transpose_x=transpose_x, transpose_y=transpose_y)[0]
    return result
