"""Matrices that are laid out by their diagonals."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, default_float
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require_rank
from pirjax.tensor.conventions import aliased, public
from pirjax.tensor.factories import Scalar, factory

__all__ = ["diagflat", "diagonal", "eye", "tril_indices", "triu_indices", "vander"]


@factory
def eye(
    num_rows: Scalar,
    num_columns: Scalar | None = None,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """A matrix with ones on its diagonal and zeros elsewhere."""
    columns = num_rows if num_columns is None else num_columns
    return _C_ops.eye(num_rows, columns, dtype or default_float())


@public
def diagflat(x: TensorLike, offset: int = 0, name: str | None = None) -> Tensor:
    """A square matrix with all the elements of x on a diagonal."""
    return _C_ops.diag(_C_ops.flatten(x, 0, -1), offset)


@aliased(axis1="dim1", axis2="dim2")
def diagonal(
    x: TensorLike, offset: int = 0, axis1: int = 0, axis2: int = 1, name: str | None = None
) -> Tensor:
    """A view of a diagonal of two axes, which becomes the last axis."""

    return _C_ops.diagonal(x, offset, axis1, axis2)


def tril_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows and the columns of the elements on and below a diagonal."""
    return _C_ops.tril_indices(row, row if col is None else col, offset, dtype)


def triu_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows and the columns of the elements on and above a diagonal."""
    return _C_ops.triu_indices(row, row if col is None else col, offset, dtype)


def vander(
    x: TensorLike, n: int | None = None, increasing: bool = False, name: str | None = None
) -> Tensor:
    """A row for each element of a vector, with its first n powers."""
    x = as_tensor(x)
    require_rank(x, "x", 1)
    if isinstance(n, int) and n < 0:
        raise ArgumentError(f"vander: n must be 0 or more, not {n}")
    (rows,) = sizes(x)
    repeated = _C_ops.expand(x.unsqueeze(1), [rows, rows if n is None else n])
    powers = _C_ops.cumprod(repeated, 1, exclusive=True)
    return powers if increasing else _C_ops.flip(powers, [1])
