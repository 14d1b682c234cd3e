"""Norms of vectors and matrices, and the condition number."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, Kind
from pirjax.compiler.ops.families.common import normalize_axes
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.linalg.common import as_matrices
from pirjax.tensor.arguments import as_ints
from pirjax.tensor.conventions import aliased, public, store
from pirjax.tensor.elementwise import converted

__all__ = ["cond", "matrix_norm", "norm", "vector_norm"]


@aliased(x="A", p="ord")
def norm(
    x: TensorLike,
    p: float | str | None = None,
    axis: int | Sequence[int] | None = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`matrix_norm` over two axes, and otherwise `vector_norm`, which without an axis flattens.

    Args:
        x: Floating-point or complex numbers.
        p: The order, as `vector_norm` or `matrix_norm` takes it. None means 2, which over two axes
            is the largest singular value. "fro" is allowed for vectors too.
        axis: One axis for vector norms, or two for matrix norms. With None, all elements.
        keepdim: Keep the reduced axes in the result, with size 1.
        out: A tensor to store the result in, or None.
        dtype: The type to convert x to first. With None, x is used as it is.
    """
    x = converted(x, dtype)
    axes, p = as_ints(axis), 2.0 if p is None else p
    if len(axes) == 2 or p == "nuc":
        result = matrix_norm(x, p, axes or range(x.ndim), keepdim)
    else:
        result = vector_norm(x, 2.0 if p == "fro" else p, axes, keepdim)
    return store(out, result)


@public
@aliased(p="ord")
def vector_norm(
    x: TensorLike,
    p: float | str = 2.0,
    axis: int | Sequence[int] | None = None,
    keepdim: bool = False,
    name: str | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor:
    """The norm of order p of the elements along some axes, or of all. Order 0 counts non-zeros.

    Args:
        x: Floating-point or complex numbers.
        p: The order, any number. inf takes the largest magnitude and -inf the smallest.
        axis: The axis or axes along which each vector lies. With None, all elements form one.
        keepdim: Keep the reduced axes in the result, with size 1.
        dtype: The type to convert x to first. With None, x is used as it is.
    """
    if isinstance(p, str):
        raise ArgumentError(f"the order of a vector norm must be a number, not {p!r}")
    x, axes = _real(converted(x, dtype)), as_ints(axis)
    if len(axes) <= 1:
        return _C_ops.p_norm(x, p, axes[0] if axes else -1, keepdim=keepdim, asvector=not axes)
    if math.isinf(p):  # Here ties share the gradient, as in Paddle.
        return _extremum(p)(x.abs(), axes, keepdim)
    return _reduce(x, axes, keepdim, lambda x: _C_ops.p_norm(_C_ops.flatten(x, -len(axes), -1), p))


@public
def matrix_norm(
    x: TensorLike,
    p: float | str = "fro",
    axis: Sequence[int] = (-2, -1),
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The Frobenius or nuclear norm, or that of order ±1, ±2 or ±inf, of two axes.

    Args:
        x: Floating-point or complex numbers, of rank 2 or more.
        p: "fro", "nuc" for the sum of singular values, or a number. 1 takes the largest column sum
            of magnitudes, inf the largest row sum and 2 the largest singular value. Their negatives
            take the smallest.
        axis: The axes of the rows and of the columns.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    x, axes = as_tensor(x), list(as_ints(axis))
    if len(axes) != 2:
        raise ArgumentError(f"a matrix norm takes two axes, not {axis}")
    if p == "fro":
        return _C_ops.frobenius_norm(_real(x), axes, keepdim)
    if p == "nuc":
        return _reduce(x, axes, keepdim, lambda x: _C_ops.sum(_singular_values(x), [-1]))
    if isinstance(p, str) or abs(p) not in (1, 2, math.inf):
        raise ArgumentError(f'p must be "fro", "nuc", ±1, ±2 or ±inf, not {p!r}')

    def extreme(x: Tensor) -> Tensor:
        sizes = _singular_values(x) if abs(p) == 2 else vector_norm(x, 1, -2 if abs(p) == 1 else -1)
        return _extremum(p)(sizes, [-1])

    return _reduce(x, axes, keepdim, extreme)


def cond(x: TensorLike, p: float | str | None = None, name: str | None = None) -> Tensor:
    """The condition number: a matrix norm of x times that of its inverse.

    Args:
        x: Matrices, [..., m, n], which must be square unless p is 2 or -2.
        p: The order, as `matrix_norm` takes it. None means 2.
    """
    x = as_matrices(x)
    if 0 in x.meta.shape[-2:]:
        return matrix_norm(x)
    if p not in (None, 2, -2):
        return matrix_norm(x, p) * matrix_norm(_C_ops.inverse(x), p)
    values = _singular_values(x)
    largest, smallest = _C_ops.max(values, [-1]), _C_ops.min(values, [-1])
    return smallest / largest if p == -2 else largest / smallest


def _extremum(order: float) -> Callable[..., Tensor]:
    return _C_ops.max if order > 0 else _C_ops.min


def _real(x: Tensor) -> Tensor:
    """Real elements that have the magnitudes of those of x."""
    return _C_ops.abs(x) if x.dtype.kind == Kind.COMPLEX else x


def _singular_values(x: Tensor) -> Tensor:
    """Paddle's `svdvals` could not run a saved program on complex numbers."""
    return _C_ops.svd(x)[1] if x.dtype.kind == Kind.COMPLEX else _C_ops.svdvals(x)


def _reduce(
    x: Tensor, axes: Sequence[int], keepdim: bool, reduce: Callable[[Tensor], Tensor]
) -> Tensor:
    """Apply to `axes` a function that reduces as many last axes."""
    axes = normalize_axes(axes, x.ndim)
    out = reduce(_C_ops.transpose(x, [*(i for i in range(x.ndim) if i not in axes), *axes]))
    return _C_ops.unsqueeze(out, sorted(axes)) if keepdim else out
