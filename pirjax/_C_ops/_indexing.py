"""Generated from opdefs/indexing.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "gather",
    "gather_nd",
    "index_sample",
    "index_select",
    "multiplex",
    "one_hot",
    "sequence_mask",
    "shard_index",
    "take_along_axis",
]


def gather(x: TensorLike, index: TensorLike, axis: TensorLike = 0) -> Tensor:
    """Take the entries at some positions along an axis."""
    result: Tensor = bind("pd_op.gather", x, index, axis=axis)[0]
    return result


def gather_nd(x: TensorLike, index: TensorLike) -> Tensor:
    """Take the entries whose leading coordinates are the rows of index.

    Args:
        x: The tensor to read.
        index: Integers, [..., k]. Each row holds positions along the first k axes of x.

    Returns:
        The shape index.shape[:-1] + x.shape[k:].
    """
    result: Tensor = bind("pd_op.gather_nd", x, index)[0]
    return result


def index_select(x: TensorLike, index: TensorLike, axis: int = 0) -> Tensor:
    """Take the entries at the listed positions along an axis."""
    result: Tensor = bind("pd_op.index_select", x, index, axis=axis)[0]
    return result


def take_along_axis(arr: TensorLike, indices: TensorLike, axis: int) -> Tensor:
    """For each index, take the element at its own place but at that position along an axis."""
    result: Tensor = bind("pd_op.take_along_axis", arr, indices, axis=axis)[0]
    return result


def index_sample(x: TensorLike, index: TensorLike) -> Tensor:
    """From each row of x, take the columns that the same row of index lists."""
    result: Tensor = bind("pd_op.index_sample", x, index)[0]
    return result


def one_hot(x: TensorLike, num_classes: TensorLike) -> Tensor:
    """Give each index a float32 row that is 1 at that position and 0 elsewhere."""
    result: Tensor = bind("pd_op.one_hot", x, num_classes=num_classes)[0]
    return result


def sequence_mask(
    x: TensorLike,
    max_len: TensorLike = -1,
    out_dtype: DTypeLike | None = "int64",
) -> Tensor:
    """Give each length a row that starts with that many ones; a negative max_len is the largest."""
    result: Tensor = bind("pd_op.sequence_mask", x, max_len=max_len, out_dtype=out_dtype)[0]
    return result


def multiplex(inputs: Sequence[TensorLike], index: TensorLike) -> Tensor:
    """Take each row from the input that the same row of index names.

    Args:
        inputs: Tensors of one shape, [rows, ...].
        index: For each row, the position of an input in the list, [rows, 1].
    """
    result: Tensor = bind("pd_op.multiplex", inputs, index)[0]
    return result


def shard_index(
    input: TensorLike,
    index_num: int,
    nshards: int,
    shard_id: int,
    ignore_value: int = -1,
) -> Tensor:
    """Give each index its position in one of nshards equal ranges, or ignore_value outside it."""
    result: Tensor = bind(
        "pd_op.shard_index",
        input,
        index_num=index_num,
        nshards=nshards,
        shard_id=shard_id,
        ignore_value=ignore_value,
    )[0]
    return result
