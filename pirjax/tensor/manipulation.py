"""Rearranging, joining and cutting tensors."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.errors import ShapeError
from pirjax.tensor.arguments import Ints, as_ints, from_varargs
from pirjax.tensor.array import is_array, tensor_array_to_tensor

__all__ = [
    "broadcast_to",
    "chunk",
    "concat",
    "expand",
    "expand_as",
    "flatten",
    "flatten_",
    "gather",
    "gather_nd",
    "reshape",
    "reshape_",
    "slice",
    "split",
    "squeeze",
    "squeeze_",
    "stack",
    "strided_slice",
    "t",
    "tile",
    "transpose",
    "unsqueeze",
    "unsqueeze_",
]


def reshape(x: TensorLike, shape: Ints, *sizes: TensorLike, name: str | None = None) -> Tensor:
    """A view of x in a new shape, in which 0 copies a size of x and -1 takes what is left."""
    return _C_ops.reshape(x, from_varargs(shape, sizes))


def reshape_(x: Tensor, shape: Ints, name: str | None = None) -> Tensor:
    return _C_ops.reshape_(x, as_ints(shape))


def flatten(
    x: TensorLike, start_axis: int = 0, stop_axis: int = -1, name: str | None = None
) -> Tensor:
    """A view of x with the axes from start_axis to stop_axis merged."""
    return _C_ops.flatten(x, start_axis, stop_axis)


def flatten_(
    x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: str | None = None
) -> Tensor:
    return _C_ops.flatten_(x, start_axis, stop_axis)


def squeeze(x: TensorLike, axis: Ints | None = None, name: str | None = None) -> Tensor:
    """A view of x without those of the given axes, or of all axes, that have size 1."""
    return _C_ops.squeeze(x, as_ints(axis))


def squeeze_(x: Tensor, axis: Ints | None = None, name: str | None = None) -> Tensor:
    return _C_ops.squeeze_(x, as_ints(axis))


def unsqueeze(x: TensorLike, axis: Ints, name: str | None = None) -> Tensor:
    """A view of x with axes of size 1 inserted, one after another."""
    return _C_ops.unsqueeze(x, as_ints(axis))


def unsqueeze_(x: Tensor, axis: Ints, name: str | None = None) -> Tensor:
    return _C_ops.unsqueeze_(x, as_ints(axis))


def transpose(x: TensorLike, perm: Sequence[int], name: str | None = None) -> Tensor:
    """A view of x whose axis i is axis perm[i] of x."""
    return _C_ops.transpose(x, perm)


def t(input: TensorLike, name: str | None = None) -> Tensor:
    """The transpose of a matrix. A vector or a 0-D tensor is returned as it is."""
    x = as_tensor(input)
    if x.ndim > 2:
        raise ShapeError(f"t takes rank 2 or less, not {x.ndim}", hint="use transpose")
    return transpose(x, [1, 0]) if x.ndim == 2 else x


def expand(x: TensorLike, shape: Ints, *sizes: TensorLike, name: str | None = None) -> Tensor:
    """Broadcast x to a shape, in which -1 keeps a size of x."""
    return _C_ops.expand(x, from_varargs(shape, sizes))


broadcast_to = expand


def expand_as(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    return _C_ops.expand(x, _C_ops.shape64(y))


def tile(x: TensorLike, repeat_times: Ints, name: str | None = None) -> Tensor:
    """Repeat x along each axis."""
    return _C_ops.tile(x, as_ints(repeat_times))


def concat(x: Sequence[TensorLike], axis: TensorLike = 0, name: str | None = None) -> Tensor:
    """Join tensors along an axis."""
    return _C_ops.concat(x, axis) if not is_array(x) else tensor_array_to_tensor(x, axis)[0]


def stack(x: Sequence[TensorLike], axis: int = 0, name: str | None = None) -> Tensor:
    """Join tensors of one shape along a new axis."""
    return _C_ops.stack(x, axis) if not is_array(x) else tensor_array_to_tensor(x, axis, True)[0]


def split(
    x: TensorLike, num_or_sections: Any, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into so many equal parts, or into parts of the listed sizes, of which one may be -1."""
    if isinstance(num_or_sections, Integral):
        return chunk(x, int(num_or_sections), axis)
    return _C_ops.split(x, num_or_sections, axis)


def chunk(
    x: TensorLike, chunks: int, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into equal parts."""
    return _C_ops.split_with_num(x, chunks, axis)


def slice(input: TensorLike, axes: Sequence[int], starts: Ints, ends: Ints) -> Tensor:
    """A view of a range along each of `axes`."""
    return _C_ops.slice(input, axes, as_ints(starts), as_ints(ends), [1] * len(axes))


def strided_slice(
    x: TensorLike,
    axes: Sequence[int],
    starts: Ints,
    ends: Ints,
    strides: Ints,
    name: str | None = None,
) -> Tensor:
    """A view of a range with a step along each of `axes`."""
    return _C_ops.strided_slice(x, axes, as_ints(starts), as_ints(ends), as_ints(strides))


def gather(
    x: TensorLike, index: TensorLike, axis: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """Take the entries at `index` along an axis."""
    return _C_ops.gather(x, index, 0 if axis is None else axis)


def gather_nd(x: TensorLike, index: TensorLike, name: str | None = None) -> Tensor:
    """Take the entries whose leading coordinates are the rows of `index`."""
    return _C_ops.gather_nd(x, index)
