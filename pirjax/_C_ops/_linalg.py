"""Generated from opdefs/linalg.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "addmm",
    "addmm_",
    "baddbmm",
    "baddbmm_",
    "bmm",
    "cross",
    "dot",
    "einsum",
    "kron",
    "matmul",
    "multi_dot",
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
    """Multiply a matrix by a vector.

    Args:
        x: A matrix, [m, n].
        vec: A vector, [n].

    Returns:
        A vector, [m].
    """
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
    """Add beta times input to alpha times the product of two matrices.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: A matrix, [m, k].
        y: A matrix, [k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    result: Tensor = bind("pd_op.addmm", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def addmm_(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor:
    """`addmm`, updating input in place.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: A matrix, [m, k].
        y: A matrix, [k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    result: Tensor = bind("pd_op.addmm_", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def baddbmm(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor:
    """Add beta times input to alpha times the products of two batches of matrices.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: Matrices, [batch, m, k].
        y: Matrices, [batch, k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    result: Tensor = bind("pd_op.baddbmm", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def baddbmm_(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
) -> Tensor:
    """`baddbmm`, updating input in place.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: Matrices, [batch, m, k].
        y: Matrices, [batch, k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    result: Tensor = bind("pd_op.baddbmm_", input, x, y, beta=beta, alpha=alpha)[0]
    return result


def multi_dot(x: Sequence[TensorLike]) -> Tensor:
    """Multiply a chain of matrices in the cheapest order; the first and last may be vectors.

    Args:
        x: A list of matrices, each with as many rows as the one before has columns.
    """
    result: Tensor = bind("pd_op.multi_dot", x)[0]
    return result


def kron(x: TensorLike, y: TensorLike) -> Tensor:
    """Take the Kronecker product, in which each element of x scales a copy of y.

    Args:
        x: A tensor of any rank.
        y: A tensor of any rank. The one of lower rank gets leading axes of size 1.

    Returns:
        Along each axis, the product of the two sizes.
    """
    result: Tensor = bind("pd_op.kron", x, y)[0]
    return result


def cross(x: TensorLike, y: TensorLike, axis: int = 9) -> Tensor:
    """Take the cross products of the vectors along an axis; 9 means the first of size 3."""
    result: Tensor = bind("pd_op.cross", x, y, axis=axis)[0]
    return result


def einsum(x: Sequence[TensorLike], equation: str) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    """Multiply tensors and sum over the labels that the equation leaves out of its result."""
    results = bind("pd_op.einsum", x, equation=equation)
    return results[0], results[1], results[2]
