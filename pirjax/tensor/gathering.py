"""Reading the entries of a tensor at listed positions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import axis_of, operands, sizes
from pirjax.tensor.checks import require_choice
from pirjax.tensor.conventions import aliased, public
from pirjax.tensor.repetition import broadcast_shape

__all__ = [
    "gather",
    "index_sample",
    "index_select",
    "shard_index",
    "take",
    "take_along_axis",
    "take_along_dim",
]

Function = Callable[..., Tensor]


def with_pytorch_overload(variant: Function) -> Callable[[Function], Function]:
    """Send calls in PyTorch's form, which has the axis as second argument, to `variant`."""
    variant = public(variant)

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Tensor:
            is_variant = isinstance(args[1], int) if len(args) > 1 else "dim" in kwargs
            return (variant if is_variant else function)(*args, **kwargs)

        return call

    return decorate


def shared_axis(arr: Tensor, indices: Tensor, axis: int) -> int:
    """The axis along which `indices` holds positions in `arr`, counted from the front."""
    if arr.ndim != indices.ndim or not arr.ndim:
        ranks = f"{arr.ndim} and {indices.ndim}"
        raise ShapeError(f"a tensor and its indices must have one rank of 1 or more, not {ranks}")
    return axis_of(arr, axis)


@public
@aliased(arr="input")
def take_along_axis(
    arr: TensorLike, indices: TensorLike, axis: int, broadcast: bool = True
) -> Tensor:
    """Pick elements along an axis. For axis 1, `out[i, j]` is `arr[i, indices[i, j]]`.

    Args:
        arr: The tensor to read, of rank 1 or more.
        indices: Integer positions along the axis, with the rank of `arr`.
        axis: The axis that the positions refer to.
        broadcast: Broadcast `arr` and `indices` together along the other axes first.

    Returns:
        A tensor in the shape of the indices, after any broadcasting.
    """
    arr, indices = as_tensor(arr), as_tensor(indices)
    axis = shared_axis(arr, indices, axis)
    ours, theirs = ([*x.meta.shape[:axis], *x.meta.shape[axis + 1 :]] for x in (arr, indices))
    if broadcast and ours != theirs:
        shape = broadcast_shape(*(sizes(x)[:axis] + sizes(x)[axis + 1 :] for x in (arr, indices)))
        shape.insert(axis, -1)
        arr, indices = _C_ops.expand(arr, shape), _C_ops.expand(indices, shape)
    return _C_ops.take_along_axis(arr, indices, axis)


take_along_dim = take_along_axis


@with_pytorch_overload(lambda x, dim, index: take_along_axis(x, index, dim, broadcast=False))
@public
def gather(
    x: TensorLike, index: TensorLike, axis: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """The entries at `index` along an axis. `gather(x, dim, index)` is `take_along_axis`.

    Args:
        x: The tensor to read.
        index: Integer positions, [count] or [count, 1]. A 0-D index drops the axis.
        axis: The axis that the positions refer to. None means 0.

    Returns:
        The shape of x, with `count` entries along the axis.
    """
    return _C_ops.gather(x, index, 0 if axis is None else axis)


@with_pytorch_overload(lambda x, dim, index, name=None: _C_ops.index_select(x, index, dim))
@public
def index_select(
    x: TensorLike, index: TensorLike, axis: int = 0, name: str | None = None
) -> Tensor:
    """The entries at the listed positions along an axis.

    Args:
        x: The tensor to read.
        index: A vector of `count` integer positions. Negative ones count from the end.
        axis: The axis that the positions refer to.

    Returns:
        The shape of x, with `count` entries along the axis.
    """
    return _C_ops.index_select(x, index, axis)


def index_sample(x: TensorLike, index: TensorLike) -> Tensor:
    """From each row of x, the columns that the same row of `index` lists.

    Args:
        x: A matrix, [rows, columns].
        index: Integer column numbers, [rows, count].

    Returns:
        A matrix, [rows, count].
    """
    return _C_ops.index_sample(x, index)


@aliased()
def take(x: TensorLike, index: TensorLike, mode: str = "raise", name: str | None = None) -> Tensor:
    """Pick elements by their positions in the flattened x.

    Args:
        x: The tensor to read.
        index: Integer positions, in the shape that the result is to have.
        mode: What a position outside x does. "raise" is an error, though negative ones count from
            the end. "wrap" takes it modulo the size, and "clip" moves it to the nearer end.
    """
    require_choice("mode", mode, ("raise", "wrap", "clip"))
    flat = _C_ops.flatten(x, 0, -1)
    index, size = operands(as_tensor(index), sizes(flat)[0])
    if mode == "wrap":
        index = index % size
    elif mode == "clip":
        index = _C_ops.clip(index, 0, size - 1)

    return _C_ops.gather_nd(flat, _C_ops.unsqueeze(index, [-1]))


def shard_index(
    input: TensorLike, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1
) -> Tensor:
    """Turn global indices into indices within one shard of a table.

    Args:
        input: Integers from 0 to index_num - 1, [..., 1].
        index_num: How many indices there are in all.
        nshards: The number of shards. Each covers index_num / nshards indices, rounded up.
        shard_id: Which shard to index, counted from 0.
        ignore_value: The result for indices that lie in another shard.
    """
    return _C_ops.shard_index(input, index_num, nshards, shard_id, ignore_value)
