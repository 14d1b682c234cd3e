"""Generated from opdefs/linalg.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.dispatch import Tensor, TensorLike, bind

__all__ = [
    "addmm",
    "addmm_",
    "bmm",
    "dot",
    "einsum",
    "inverse",
    "matmul",
    "mv",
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


def bmm(x: TensorLike, y: TensorLike) -> Tensor:
    """Multiply two equally long batches of matrices."""
    result: Tensor = bind("pd_op.bmm", x, y)[0]
    return result


def mv(x: TensorLike, vec: TensorLike) -> Tensor:
    """Multiply a matrix by a vector."""
    result: Tensor = bind("pd_op.mv", x, vec)[0]
    return result


def dot(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the inner product of two vectors, or of each pair of rows."""
    result: Tensor = bind("pd_op.dot", x, y)[0]
    return result


def addmm(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor:
    """Add beta times input to alpha times the product of two matrices."""
    result: Tensor = bind("pd_op.addmm", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def addmm_(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor:
    """`addmm`, updating input in place."""
    result: Tensor = bind("pd_op.addmm_", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def inverse(x: TensorLike) -> Tensor:
    """Invert the matrices in the last two axes."""
    result: Tensor = bind("pd_op.inverse", x)[0]
    return result


def einsum(x: Sequence[TensorLike], equation: str) -> Tensor:
    """Multiply tensors and sum over the labels that the equation leaves out of its result."""
    result: Tensor = bind("pd_op.einsum", x, equation=equation)[0]
    return result
