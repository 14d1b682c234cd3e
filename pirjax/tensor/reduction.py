"""Reductions. Without an axis, or with an empty list of them, they reduce everything."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike
from pirjax.dtypes import DTypeLike
from pirjax.tensor.arguments import Ints, as_ints
from pirjax.tensor.elementwise import cast

__all__ = ["all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "sum"]


class Reduction(Protocol):
    def __call__(
        self,
        x: TensorLike,
        axis: Ints | None = None,
        keepdim: bool = False,
        name: str | None = None,
    ) -> Tensor: ...


def _reduction(op: Callable[[TensorLike, Any, bool], Tensor]) -> Reduction:
    def function(
        x: TensorLike, axis: Ints | None = None, keepdim: bool = False, name: str | None = None
    ) -> Tensor:
        return op(x, as_ints(axis), keepdim)

    function.__name__, function.__doc__ = op.__name__, op.__doc__
    return function


all = _reduction(_C_ops.all)
any = _reduction(_C_ops.any)
max = _reduction(_C_ops.max)
mean = _reduction(_C_ops.mean)
min = _reduction(_C_ops.min)


def sum(
    x: TensorLike,
    axis: Ints | None = None,
    dtype: DTypeLike | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Add up along axes. bool and int32 give int64."""
    return _C_ops.sum(x, as_ints(axis), dtype, keepdim)


def prod(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    dtype: DTypeLike | None = None,
    name: str | None = None,
) -> Tensor:
    """Multiply along axes."""
    return _C_ops.prod(x if dtype is None else cast(x, dtype), as_ints(axis), keepdim)


def argmax(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first largest element along an axis, or in the flattened tensor."""
    return _C_ops.argmax(x, 0 if axis is None else axis, keepdim, axis is None, dtype)


def argmin(
    x: TensorLike,
    axis: TensorLike | None = None,
    keepdim: bool = False,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """The position of the first smallest element along an axis, or in the flattened tensor."""
    return _C_ops.argmin(x, 0 if axis is None else axis, keepdim, axis is None, dtype)
