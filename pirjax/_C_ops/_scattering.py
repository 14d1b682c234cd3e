"""Generated from opdefs/scattering.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "fill_diagonal",
    "fill_diagonal_",
    "fill_diagonal_tensor",
    "fill_diagonal_tensor_",
    "index_add",
    "index_add_",
    "index_put",
    "index_put_",
    "put_along_axis",
    "put_along_axis_",
    "scatter",
    "scatter_",
    "scatter_nd_add",
]


def index_put(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
) -> Tensor:
    """Write, or add, broadcast values where indices or masks select along the leading axes."""
    result: Tensor = bind("pd_op.index_put", x, indices, value, accumulate=accumulate)[0]
    return result


def index_put_(
    x: TensorLike,
    indices: Sequence[TensorLike],
    value: TensorLike,
    accumulate: bool = False,
) -> Tensor:
    """`index_put`, updating x in place."""
    result: Tensor = bind("pd_op.index_put_", x, indices, value, accumulate=accumulate)[0]
    return result


def scatter(
    x: TensorLike,
    index: TensorLike,
    updates: TensorLike,
    overwrite: bool = True,
) -> Tensor:
    """Replace the listed rows by the last of their updates, or by the sum of them."""
    result: Tensor = bind("pd_op.scatter", x, index, updates, overwrite=overwrite)[0]
    return result


def scatter_(
    x: TensorLike,
    index: TensorLike,
    updates: TensorLike,
    overwrite: bool = True,
) -> Tensor:
    """`scatter`, updating x in place."""
    result: Tensor = bind("pd_op.scatter_", x, index, updates, overwrite=overwrite)[0]
    return result


def scatter_nd_add(x: TensorLike, index: TensorLike, updates: TensorLike) -> Tensor:
    """Add updates to the entries whose leading coordinates are the rows of index.

    Args:
        x: The tensor to start from.
        index: Integers, [..., k]. Each row holds positions along the first k axes of x.
        updates: What to add, of shape index.shape[:-1] + x.shape[k:]. Repeated rows add up.
    """
    result: Tensor = bind("pd_op.scatter_nd_add", x, index, updates)[0]
    return result


def index_add(x: TensorLike, index: TensorLike, add_value: TensorLike, axis: int = 0) -> Tensor:
    """Add to the entries at the listed positions along an axis."""
    result: Tensor = bind("pd_op.index_add", x, index, add_value, axis=axis)[0]
    return result


def index_add_(x: TensorLike, index: TensorLike, add_value: TensorLike, axis: int = 0) -> Tensor:
    """`index_add`, updating x in place."""
    result: Tensor = bind("pd_op.index_add_", x, index, add_value, axis=axis)[0]
    return result


def put_along_axis(
    arr: TensorLike,
    indices: TensorLike,
    values: TensorLike,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
) -> Tensor:
    """Write or merge values into the elements that take_along_axis would take."""
    result: Tensor = bind(
        "pd_op.put_along_axis",
        arr,
        indices,
        values,
        axis=axis,
        reduce=reduce,
        include_self=include_self,
    )[0]
    return result


def put_along_axis_(
    arr: TensorLike,
    indices: TensorLike,
    values: TensorLike,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
) -> Tensor:
    """`put_along_axis`, updating arr in place."""
    result: Tensor = bind(
        "pd_op.put_along_axis_",
        arr,
        indices,
        values,
        axis=axis,
        reduce=reduce,
        include_self=include_self,
    )[0]
    return result


def fill_diagonal(x: TensorLike, value: float = 0.0, offset: int = 0, wrap: bool = False) -> Tensor:
    """Set a diagonal to a number; with wrap, that of a tall matrix starts again below."""
    result: Tensor = bind("pd_op.fill_diagonal", x, value=value, offset=offset, wrap=wrap)[0]
    return result


def fill_diagonal_(
    x: TensorLike,
    value: float = 0.0,
    offset: int = 0,
    wrap: bool = False,
) -> Tensor:
    """`fill_diagonal`, updating x in place."""
    result: Tensor = bind("pd_op.fill_diagonal_", x, value=value, offset=offset, wrap=wrap)[0]
    return result


def fill_diagonal_tensor(
    x: TensorLike,
    y: TensorLike,
    offset: int = 0,
    dim1: int = 0,
    dim2: int = 1,
) -> Tensor:
    """Replace a diagonal of two axes by the last axis of y, which for a matrix has one row."""
    result: Tensor = bind(
        "pd_op.fill_diagonal_tensor",
        x,
        y,
        offset=offset,
        dim1=dim1,
        dim2=dim2,
    )[0]
    return result


def fill_diagonal_tensor_(
    x: TensorLike,
    y: TensorLike,
    offset: int = 0,
    dim1: int = 0,
    dim2: int = 1,
) -> Tensor:
    """`fill_diagonal_tensor`, updating x in place."""
    result: Tensor = bind(
        "pd_op.fill_diagonal_tensor_",
        x,
        y,
        offset=offset,
        dim1=dim1,
        dim2=dim2,
    )[0]
    return result
