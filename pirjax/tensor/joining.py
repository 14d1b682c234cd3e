"""Joining tensors, and cutting them into parts."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError, OutOfRangeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, axis_of, sizes
from pirjax.tensor.array import is_array, tensor_array_to_tensor
from pirjax.tensor.conventions import aliased, public
from pirjax.tensor.strided import view

__all__ = [
    "cat",
    "chunk",
    "concat",
    "concatenate",
    "crop",
    "narrow",
    "slice",
    "split",
    "stack",
    "strided_slice",
    "unbind",
    "unstack",
]


@public
@aliased(x="tensors")
def concat(x: Sequence[TensorLike], axis: TensorLike = 0, name: str | None = None) -> Tensor:
    """Join tensors along an axis."""
    return _C_ops.concat(x, axis) if not is_array(x) else tensor_array_to_tensor(x, axis)[0]


cat = concatenate = concat


@public
@aliased(x="tensors")
def stack(x: Sequence[TensorLike], axis: int | None = 0, name: str | None = None) -> Tensor:
    """Join tensors of one shape along a new axis."""
    axis = axis or 0
    return _C_ops.stack(x, axis) if not is_array(x) else tensor_array_to_tensor(x, axis, True)[0]


def split(
    x: TensorLike, num_or_sections: Any, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into so many equal parts, or into parts of the listed sizes, of which one may be -1."""
    if isinstance(num_or_sections, Integral):
        return chunk(x, int(num_or_sections), axis)
    return _C_ops.split(x, num_or_sections, axis)


@aliased()
def chunk(
    x: TensorLike, chunks: int, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into equal parts."""
    return _C_ops.split_with_num(x, chunks, axis)


@aliased()
def unbind(input: TensorLike, axis: int = 0) -> list[Tensor]:
    """Views of the entries along an axis."""
    return _C_ops.unbind(input, axis)


def unstack(x: TensorLike, axis: int = 0, num: int | None = None) -> list[Tensor]:
    """Copies of the entries along an axis, of which there must be `num`."""
    x = as_tensor(x)
    axis = axis_of(x, axis)
    num = int(sizes(x)[axis]) if num is None and x.ndim else num
    if num is None or num < 0:
        raise ArgumentError(f"a tensor of rank {x.ndim} cannot be cut into {num} entries")
    return _C_ops.unstack(x, axis, num) if num else []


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


def narrow(input: TensorLike, dim: int, start: Any, length: Any) -> Tensor:
    """A view of `length` entries along an axis, all of which must exist."""
    x = as_tensor(input)
    if not -x.ndim <= dim < x.ndim:
        raise OutOfRangeError(f"axis {dim} is out of range for a tensor of rank {x.ndim}")
    shape = sizes(x)
    size, shape[dim] = shape[dim], length
    if all(isinstance(number, Integral) for number in (size, start, length)):
        first = start + size * (start < 0)
        if not 0 <= first <= first + length <= size:
            raise OutOfRangeError(f"an axis of size {size} has no {length} entries from {start} on")
        return slice(x, [dim], [first], [first + length])
    start = as_tensor(start).astype("int64")
    end = (start + length + (start < 0).astype("int64") * size).maximum(0)
    # The range is cut off at the ends of the axis, which `view` then refuses.
    return view(slice(x, [dim], [start], [end]), shape)


def crop(
    x: TensorLike, shape: Ints | None = None, offsets: Ints | None = None, name: str | None = None
) -> Tensor:
    """The block of a shape that starts at the offsets. A size of -1 reaches to the end."""
    shape = sizes(x) if shape is None else shape
    return _C_ops.crop(
        x, as_ints(shape), [0] * len(sizes(x)) if offsets is None else as_ints(offsets)
    )
