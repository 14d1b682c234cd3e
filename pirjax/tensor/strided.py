"""Views that Paddle defines by where elements lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pirjax import _C_ops
from pirjax.compiler.dtypes import DType, as_dtype
from pirjax.frontend import Tensor, TensorLike, View, as_tensor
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
    """A view of the memory that x lies in, with any shape and strides.

    Args:
        x: The tensor whose memory is read. For a view, that is the memory of its base.
        shape: The sizes of the view.
        stride: The step between neighbours along each axis, in elements.
        offset: Where the first element lies, in bytes from the start of the memory.
    """
    return _C_ops.as_strided(memory_of(as_tensor(x)), shape, stride, offset)


@aliased(axis="dimension")
def unfold(x: TensorLike, axis: int, size: int, step: int, name: str | None = None) -> Tensor:
    """A view of the windows along an axis, each laid along a new last axis.

    Args:
        x: A tensor of rank 1 or more.
        axis: The axis that the window slides along. In the result, it numbers the windows.
        size: The length of each window.
        step: The distance from the start of one window to that of the next.
    """
    return _C_ops.tensor_unfold(x, axis, size, step)


@aliased(shape_or_dtype="size")
@aliased(shape_or_dtype="dtype")
def view(x: TensorLike, shape_or_dtype: Any, *more: TensorLike, name: str | None = None) -> Tensor:
    """The same memory in another shape, or read as another element type.

    Args:
        x: The tensor whose memory the result shares.
        shape_or_dtype: Sizes as `reshape` takes them, or a type to read the bits as. A type of
            another width changes the size of the last axis.
        *more: The further sizes, if they are given one by one, as in `x.view(2, 3)`.
    """
    x = as_tensor(x)
    if isinstance(shape_or_dtype, (str, type, DType, np.dtype)):
        return x if as_dtype(shape_or_dtype) is x.dtype else _C_ops.view_dtype(x, shape_or_dtype)
    result = _C_ops.reshape(x, from_varargs(shape_or_dtype, more))
    if result.viewing is None:  # The sizes are open, or Paddle would refuse.
        take = partial(view_as, other=result.snapshot())
        link(result, View(x, take, lambda base, value: view_as(value, base)))
    return result


def view_as(x: TensorLike, other: TensorLike, name: str | None = None) -> Tensor:
    """The same memory in the shape of `other`.

    Args:
        x: The tensor whose memory the result shares.
        other: A tensor with as many elements as x. Only its shape is read.
    """
    return view(x, sizes(other))
