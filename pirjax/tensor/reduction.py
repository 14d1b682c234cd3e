"""Reductions. Without an axis, or with an empty list of them, they reduce everything."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dtypes import DTypeLike
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.conventions import public
from pirjax.tensor.elementwise import cast

__all__ = ["argmax", "argmin", "prod", "sum"]


@public
def sum(
    x: TensorLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add up along axes. bool and int32 give int64."""
    return _C_ops.sum(x, as_ints(axis), dtype, keepdim)


@public
def prod(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Multiply along axes."""
    return _C_ops.prod(x if dtype is None else cast(x, dtype), as_ints(axis), keepdim)


@public
def argmax(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first largest element along an axis, or in the flattened tensor."""
    return _C_ops.argmax(x, 0 if axis is None else axis, keepdim, axis is None, dtype)


@public
def argmin(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first smallest element along an axis, or in the flattened tensor."""
    return _C_ops.argmin(x, 0 if axis is None else axis, keepdim, axis is None, dtype)
