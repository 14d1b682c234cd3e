"""Joining tensors, and cutting them into parts."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError, OutOfRangeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.frontend.conversion.sequences import as_array
from pirjax.frontend.old_rules import OLD_RULES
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
    """Join tensors along an axis.

    Args:
        x: A list of tensors whose shapes differ only along the axis, or a tensor array.
        axis: The existing axis to join along, an int or a tensor with one element.
    """
    x = as_array(x)
    if is_array(x):
        return tensor_array_to_tensor(x, axis)[0]
    if OLD_RULES:
        x = [item if item.ndim else item.reshape([1]) for item in map(as_tensor, x)]
    return _C_ops.concat(x, axis)


cat = concatenate = concat


@public
@aliased(x="tensors")
def stack(x: Sequence[TensorLike], axis: int | None = 0, name: str | None = None) -> Tensor:
    """Join tensors of one shape along a new axis.

    Args:
        x: A list of tensors of one shape and type, or a tensor array.
        axis: The position of the new axis in the result. With -1, it comes last.
    """
    x, axis = as_array(x), axis or 0
    return _C_ops.stack(x, axis) if not is_array(x) else tensor_array_to_tensor(x, axis, True)[0]


def split(
    x: TensorLike, num_or_sections: Any, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into parts along an axis.

    Args:
        x: The tensor to cut.
        num_or_sections: A number of equal parts, which must divide the axis, or a list of the
            parts' sizes, in which one -1 takes what is left.
        axis: The axis to cut, an int or a tensor with one element.
    """
    if isinstance(num_or_sections, Integral):
        return chunk(x, int(num_or_sections), axis)
    return _C_ops.split(x, num_or_sections, axis)


@aliased()
def chunk(
    x: TensorLike, chunks: int, axis: TensorLike = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into equal parts.

    Args:
        x: The tensor to cut.
        chunks: The number of parts, which must divide the size of the axis.
        axis: The axis to cut, an int or a tensor with one element.
    """
    return _C_ops.split_with_num(x, chunks, axis)


@aliased()
def unbind(input: TensorLike, axis: int = 0) -> list[Tensor]:
    """Views of the entries along an axis.

    Args:
        input: A tensor of rank 1 or more.
        axis: The axis to take apart, which the results lack.
    """
    return _C_ops.unbind(input, axis)


def unstack(x: TensorLike, axis: int = 0, num: int | None = None) -> list[Tensor]:
    """Copies of the entries along an axis, of which there must be `num`.

    Args:
        x: A tensor of rank 1 or more.
        axis: The axis to take apart, which the results lack.
        num: The size of that axis. With None, it is read from the shape.
    """
    x = as_tensor(x)
    axis = axis_of(x, axis)
    num = int(sizes(x)[axis]) if num is None and x.ndim else num
    if num is None or num < 0:
        raise ArgumentError(f"a tensor of rank {x.ndim} cannot be cut into {num} entries")
    return _C_ops.unstack(x, axis, num) if num else []


def slice(input: TensorLike, axes: Sequence[int], starts: Ints, ends: Ints) -> Tensor:
    """A view of a range along each of `axes`.

    Args:
        input: The tensor to take a view of.
        axes: The axes to narrow. The others stay whole.
        starts: The first position along each. Negative ones count from the end.
        ends: The position to stop before along each. One beyond the axis means its end.
    """
    return _C_ops.slice(input, axes, as_ints(starts), as_ints(ends), [1] * len(axes))


def strided_slice(
    x: TensorLike,
    axes: Sequence[int],
    starts: Ints,
    ends: Ints,
    strides: Ints,
    name: str | None = None,
) -> Tensor:
    """A view of a range with a step along each of `axes`.

    Args:
        x: The tensor to take a view of.
        axes: The axes to narrow. The others stay whole.
        starts: The first position along each. Negative ones count from the end.
        ends: The position to stop before along each. One beyond the axis means its end.
        strides: The step along each. A negative one walks backward.
    """
    return _C_ops.strided_slice(x, axes, as_ints(starts), as_ints(ends), as_ints(strides))


def narrow(input: TensorLike, dim: int, start: Any, length: Any) -> Tensor:
    """A view of `length` entries along an axis, all of which must exist.

    Args:
        input: The tensor to take a view of.
        dim: The axis to narrow.
        start: The first position, an int or a 0-D tensor. A negative one counts from the end.
        length: The size of that axis in the result.
    """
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
    """Cut a block out of x.

    Args:
        x: The tensor to read.
        shape: The block's size along each axis, where -1 reaches to the end. With None, that of x.
        offsets: Where the block starts along each axis. With None, at 0.
    """
    shape = sizes(x) if shape is None else shape
    offsets = [0] * as_tensor(x).ndim if offsets is None else offsets
    return _C_ops.crop(x, as_ints(shape), as_ints(offsets))
