"""`paddle.softmax`, which has PyTorch's signature."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import converted

__all__ = ["softmax"]


@public
def softmax(input: TensorLike, dim: int | None = None, dtype: DTypeLike | None = None) -> Tensor:
    """`nn.functional.softmax`, but by default along axis 0 at ranks 0, 1 and 3, and else axis 1.

    Args:
        input: Scores of any shape, which become probabilities.
        dim: The axis along which the result adds up to 1. With None, it follows from the rank.
        dtype: The type to convert the input to first. With None, it is used as it is.
    """
    x = as_tensor(input)
    if dim is None:
        dim = 0 if x.ndim in (0, 1, 3) else 1
    return _C_ops.softmax(converted(x, dtype), dim)
