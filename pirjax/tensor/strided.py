"""Views that Paddle defines by where elements lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.dtypes import DType, as_dtype
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.frontend.tensor import View
from pirjax.frontend.views import memory_of
from pirjax.frontend.writes import link
from pirjax.tensor.arguments import from_varargs, sizes
from pirjax.tensor.conventions import aliased

__all__ = ["as_strided", "unfold", "view", "view_as"]


def as_strided(
    x: TensorLike,
    shape: Sequence[int],
    stride: Sequence[int],
    offset: int = 0,
    name: str | None = None,
) -> Tensor:
    """A view of the memory that x lies in, with strides in elements and an offset in bytes."""
    return _C_ops.as_strided(memory_of(as_tensor(x)), shape, stride, offset)


@aliased(axis="dimension")
def unfold(x: TensorLike, axis: int, size: int, step: int, name: str | None = None) -> Tensor:
    """A view of the windows along an axis, each laid along a new last axis."""
    return _C_ops.tensor_unfold(x, axis, size, step)


@aliased(shape_or_dtype="size")
@aliased(shape_or_dtype="dtype")
def view(x: TensorLike, shape_or_dtype: Any, *more: TensorLike, name: str | None = None) -> Tensor:
    """The same memory in another shape, or read as another element type."""
    x = as_tensor(x)
    if isinstance(shape_or_dtype, (str, type, DType, np.dtype)):
        return x if as_dtype(shape_or_dtype) is x.dtype else _C_ops.view_dtype(x, shape_or_dtype)
    result = _C_ops.reshape(x, from_varargs(shape_or_dtype, more))
    if result.viewing is None:  # The sizes are open, or Paddle would refuse.
        take = partial(view_as, other=result.snapshot())
        link(result, View(x, take, lambda base, value: view_as(value, base)))
    return result


def view_as(x: TensorLike, other: TensorLike, name: str | None = None) -> Tensor:
    """The same memory in the shape of `other`."""
    return view(x, sizes(other))
