"""Generated from opdefs/diagonals.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ir import Place
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "diag",
    "diag_embed",
    "diagonal",
    "eye",
    "trace",
    "tril",
    "tril_",
    "tril_indices",
    "triu",
    "triu_",
    "triu_indices",
]


def tril(x: TensorLike, diagonal: int = 0) -> Tensor:
    """Zero the elements above a diagonal of the last two axes.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    result: Tensor = bind("pd_op.tril", x, diagonal=diagonal)[0]
    return result


def tril_(x: TensorLike, diagonal: int = 0) -> Tensor:
    """`tril`, updating x in place.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    result: Tensor = bind("pd_op.tril_", x, diagonal=diagonal)[0]
    return result


def triu(x: TensorLike, diagonal: int = 0) -> Tensor:
    """Zero the elements below a diagonal of the last two axes.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    result: Tensor = bind("pd_op.triu", x, diagonal=diagonal)[0]
    return result


def triu_(x: TensorLike, diagonal: int = 0) -> Tensor:
    """`triu`, updating x in place.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    result: Tensor = bind("pd_op.triu_", x, diagonal=diagonal)[0]
    return result


def eye(
    num_rows: TensorLike,
    num_columns: TensorLike = -1,
    dtype: DTypeLike | None = "float32",
    place: Place | None = None,
) -> Tensor:
    """Make a matrix with ones on its diagonal; -1 columns make it square."""
    result: Tensor = bind(
        "pd_op.eye",
        num_rows=num_rows,
        num_columns=num_columns,
        dtype=dtype,
        place=place,
    )[0]
    return result


def diagonal(x: TensorLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """Take a diagonal of two axes as the last axis."""
    result: Tensor = bind("pd_op.diagonal", x, offset=offset, axis1=axis1, axis2=axis2)[0]
    return result


def trace(x: TensorLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """Add up a diagonal of two axes.

    Args:
        x: A tensor of rank 2 or more.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        axis1: The axis that counts as the rows.
        axis2: The axis that counts as the columns.

    Returns:
        The shape of x without those two axes.
    """
    result: Tensor = bind("pd_op.trace", x, offset=offset, axis1=axis1, axis2=axis2)[0]
    return result


def diag(x: TensorLike, offset: int = 0, padding_value: float = 0.0) -> Tensor:
    """Put a vector on a diagonal of a new matrix, or take a diagonal of a matrix.

    Args:
        x: A vector or a matrix.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        padding_value: For a vector, what fills the rest of the matrix.

    Returns:
        For a vector of n elements, a square matrix of side n + |offset|. Otherwise a vector.
    """
    result: Tensor = bind("pd_op.diag", x, offset=offset, padding_value=padding_value)[0]
    return result


def diag_embed(input: TensorLike, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Put the last axis on a diagonal of two new axes, with zeros elsewhere.

    Args:
        input: The diagonals, [..., n].
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        dim1: The axis of the result that counts as the rows.
        dim2: The axis of the result that counts as the columns.

    Returns:
        A tensor with one more axis. dim1 and dim2 have the size n + |offset|.
    """
    result: Tensor = bind("pd_op.diag_embed", input, offset=offset, dim1=dim1, dim2=dim2)[0]
    return result


def tril_indices(
    rows: int,
    cols: int,
    offset: int,
    dtype: DTypeLike | None,
    place: Place | None = None,
) -> Tensor:
    """List the rows and the columns of a matrix's elements on and below a diagonal."""
    result: Tensor = bind(
        "pd_op.tril_indices",
        rows=rows,
        cols=cols,
        offset=offset,
        dtype=dtype,
        place=place,
    )[0]
    return result


def triu_indices(
    row: int,
    col: int,
    offset: int,
    dtype: DTypeLike | None,
    place: Place | None = None,
) -> Tensor:
    """List the rows and the columns of a matrix's elements on and above a diagonal."""
    result: Tensor = bind(
        "pd_op.triu_indices",
        row=row,
        col=col,
        offset=offset,
        dtype=dtype,
        place=place,
    )[0]
    return result
