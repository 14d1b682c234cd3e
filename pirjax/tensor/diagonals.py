"""Matrices that are laid out by their diagonals."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike, default_float
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, args_from, as_tensor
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
    """A matrix with ones on its diagonal and zeros elsewhere.

    Args:
        num_rows: The number of rows, an int or a tensor with one element.
        num_columns: The number of columns. With None, the matrix is square.
        dtype: The element type. With None, the default floating-point type.
    """
    columns = num_rows if num_columns is None else num_columns
    return _C_ops.eye(num_rows, columns, dtype or default_float())


@public
def diagflat(x: TensorLike, offset: int = 0, name: str | None = None) -> Tensor:
    """A square matrix with all the elements of x on a diagonal.

    Args:
        x: A tensor of any shape, which is flattened.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
    """
    return _C_ops.diag(_C_ops.flatten(x, 0, -1), offset)


@aliased(axis1="dim1", axis2="dim2")
def diagonal(
    x: TensorLike, offset: int = 0, axis1: int = 0, axis2: int = 1, name: str | None = None
) -> Tensor:
    """A view of a diagonal of two axes, which becomes the last axis.

    Args:
        x: A tensor of rank 2 or more.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        axis1: The axis that counts as the rows.
        axis2: The axis that counts as the columns.
    """

    return _C_ops.diagonal(x, offset, axis1, axis2)


def tril_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows and the columns of the elements on and below a diagonal.

    Args:
        row: The number of rows of the matrix.
        col: Its number of columns. With None, the matrix is square.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        dtype: The type of the positions, "int64" or "int32".

    Returns:
        The row numbers above the column numbers, [2, count].
    """
    return _C_ops.tril_indices(row, row if col is None else col, offset, dtype)


@args_from(tril_indices)
def triu_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows and the columns of the elements on and above a diagonal.

    Returns:
        The row numbers above the column numbers, [2, count].
    """
    return _C_ops.triu_indices(row, row if col is None else col, offset, dtype)


def vander(
    x: TensorLike, n: int | None = None, increasing: bool = False, name: str | None = None
) -> Tensor:
    """The Vandermonde matrix: a row for each element of a vector, with its first n powers.

    Args:
        x: The vector of bases.
        n: The number of columns. With None, the length of x.
        increasing: Start each row with the power 0, instead of ending with it.
    """
    x = as_tensor(x)
    require_rank(x, "x", 1)
    if isinstance(n, int) and n < 0:
        raise ArgumentError(f"vander: n must be 0 or more, not {n}")
    (rows,) = sizes(x)
    repeated = _C_ops.expand(x.unsqueeze(1), [rows, rows if n is None else n])
    powers = _C_ops.cumprod(repeated, 1, exclusive=True)
    return powers if increasing else _C_ops.flip(powers, [1])
