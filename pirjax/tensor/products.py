"""Products of vectors, matrices and tensors."""

from __future__ import annotations

import string
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ops.families.common import normalize_axes
from pirjax.compiler.ops.families.linalg import FIRST_OF_SIZE_3
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.frontend.promotion import wider
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require_at_least
from pirjax.tensor.conventions import aliased, public

__all__ = [
    "bmm",
    "cross",
    "dot",
    "einsum",
    "ger",
    "inner",
    "matmul",
    "mm",
    "outer",
    "tensordot",
    "vecdot",
]


@public
def matmul(
    x: TensorLike,
    y: TensorLike,
    transpose_x: bool = False,
    transpose_y: bool = False,
    name: str | None = None,
) -> Tensor:
    """Multiply matrices, broadcasting over leading axes. A vector counts as a row or a column.

    Types mix only if one is complex, or if x holds floats and y integers.

    Args:
        x: Matrices, [..., m, k], or a vector, [k].
        y: Matrices, [..., k, n], or a vector, [k].
        transpose_x: Swap the last two axes of x first. A vector is not affected.
        transpose_y: Swap the last two axes of y first. A vector is not affected.

    Returns:
        The products, [..., m, n], without m if x is a vector and without n if y is.
    """
    x, y = as_tensor(x), as_tensor(y)
    if x.dtype is not y.dtype:
        if Kind.COMPLEX in (x.dtype.kind, y.dtype.kind):
            x, y = (each.astype(wider(x.dtype, y.dtype)) for each in (x, y))
        elif (x.dtype.kind, y.dtype.kind) == (Kind.FLOAT, Kind.INT):
            y = y.astype(x.dtype)
    return _C_ops.matmul(x, y, transpose_x, transpose_y)


@public
def mm(input: TensorLike, mat2: TensorLike, name: str | None = None) -> Tensor:
    """`matmul`, without its transpositions.

    Args:
        input: Matrices, [..., m, k], or a vector, [k].
        mat2: Matrices, [..., k, n], or a vector, [k].
    """
    return matmul(input, mat2)


@public
@aliased(y="mat2")
def bmm(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Multiply two equally long batches of matrices.

    Args:
        x: Matrices, [batch, m, k].
        y: Matrices, [batch, k, n].

    Returns:
        The products, [batch, m, n].
    """
    return _C_ops.bmm(x, y)


@public
@aliased(y="tensor")
def dot(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The inner product of two vectors, or of each pair of rows. Neither is conjugated.

    Args:
        x: A vector, [n], or a matrix, [rows, n].
        y: A tensor with the shape and type of x.

    Returns:
        A 0-D tensor, or one product for each row.
    """
    return _C_ops.dot(x, y)


@public
def vecdot(x: TensorLike, y: TensorLike, axis: int = -1, name: str | None = None) -> Tensor:
    """The inner products along an axis, with x conjugated. The operands broadcast.

    Args:
        x: The vectors that are conjugated.
        y: The other vectors, which broadcast with x.
        axis: The axis along which the vectors lie, and which the result lacks.
    """
    return _C_ops.sum(as_tensor(x).conj() * as_tensor(y), [axis])


def inner(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The inner product of each row of x with each row of y. A single element only scales.

    Args:
        x: Rows, [..., n].
        y: Rows of the same length, [..., n].

    Returns:
        The shape x.shape[:-1] + y.shape[:-1].
    """
    x, y = as_tensor(x), as_tensor(y)
    if 1 in (x.meta.size, y.meta.size):
        return x * y
    products = matmul(x, _C_ops.flatten(y, 0, -2) if y.ndim > 2 else y, False, True)
    return _C_ops.reshape(products, [*sizes(x)[:-1], *sizes(y)[:-1]]) if y.ndim > 2 else products


@public
@aliased(y="vec2")
def outer(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """The matrix of the products of each element of x with each element of y.

    Args:
        x: A tensor of m elements, which is flattened.
        y: A tensor of n elements, which is flattened.

    Returns:
        A matrix, [m, n].
    """
    return _C_ops.flatten(x, 0, -1)[:, None] * _C_ops.flatten(y, 0, -1)


ger = outer


@public
def cross(
    x: TensorLike, y: TensorLike, axis: int | None = FIRST_OF_SIZE_3, name: str | None = None
) -> Tensor:
    """The cross products of the vectors along an axis, by default the first of size 3.

    Args:
        x: Vectors of three elements.
        y: A tensor with the shape of x.
        axis: The axis of size 3 along which the vectors lie. None or the default takes the first.
    """
    return _C_ops.cross(x, y, FIRST_OF_SIZE_3 if axis is None else axis)


def einsum(equation: str, *operands: TensorLike) -> Tensor:
    """Multiply tensors and sum over the labels that the result lacks. Case does not matter.

    Args:
        equation: A letter for each axis of each operand and of the result, as in "ij,jk->ik". `...`
            stands for axes that broadcast. Without "->", the result has the letters that occur
            once, in alphabetical order.
        *operands: One tensor for each term before the arrow.
    """
    terms, arrow, result = equation.lower().partition("->")
    if arrow and "..." in terms and "..." not in result:
        raise ArgumentError(f"the result of {equation!r} must have the `...` that an operand has")
    return _C_ops.einsum(operands, terms + arrow + result)[0]


def tensordot(
    x: TensorLike, y: TensorLike, axes: int | Sequence[Any] | Tensor = 2, name: str | None = None
) -> Tensor:
    """Sum products over pairs of axes, in which a size of 1 broadcasts.

    Args:
        x: The tensor whose remaining axes come first in the result.
        y: The tensor whose remaining axes come last.
        axes: A count n, to pair the last n axes of x with the first n of y. Or one list of axes for
            both tensors, or two lists, one for each.
    """
    x, y = as_tensor(x), as_tensor(y)
    of_x, of_y = _paired_axes(axes)
    first, second = string.ascii_lowercase[: x.ndim], string.ascii_uppercase[: y.ndim]
    pairs = zip(normalize_axes(of_x, x.ndim), normalize_axes(of_y, y.ndim), strict=True)
    for i, j in pairs:
        second = second.replace(second[j], first[i])
    kept = "".join(label for label in first + second if (label in first) != (label in second))
    return _C_ops.einsum([x, y], f"{first},{second}->{kept}")[0]


def _paired_axes(axes: Any) -> tuple[list[int], list[int]]:
    """The axes of x and of y. A shorter list is completed from the end of the longer one."""
    if isinstance(axes, Integral):
        require_at_least("a count of axes", axes, 0)
        return list(range(-int(axes), 0)), list(range(axes))
    items = [item.tolist() if hasattr(item, "tolist") else item for item in axes]
    lists = [items] if all(isinstance(item, Integral) for item in items) else items
    of_x, of_y = map(list, [*lists, []][:2])
    return of_x + of_y[len(of_x) :], of_y + of_x[len(of_y) :]
