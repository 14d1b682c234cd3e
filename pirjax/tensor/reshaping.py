"""Changing the shape of a tensor, and the order of its axes and elements."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import Ints, as_ints, axis_of, from_varargs, sizes
from pirjax.tensor.checks import require_least_rank
from pirjax.tensor.conventions import aliased
from pirjax.tensor.strided import view

__all__ = [
    "broadcast_to",
    "expand",
    "expand_as",
    "flatten",
    "flatten_",
    "flip",
    "matrix_transpose",
    "moveaxis",
    "permute",
    "ravel",
    "repeat",
    "reshape",
    "reshape_",
    "reverse",
    "roll",
    "rot90",
    "squeeze",
    "squeeze_",
    "swapaxes",
    "swapdims",
    "t",
    "t_",
    "tile",
    "transpose",
    "transpose_",
    "unflatten",
    "unsqueeze",
    "unsqueeze_",
]


# Shapes


@aliased()
def reshape(x: TensorLike, shape: Ints, *more: TensorLike, name: str | None = None) -> Tensor:
    """Give x a new shape with the same number of elements, in row-major order.

    Args:
        x: A tensor of any shape and type.
        shape: The sizes, as a list or an integer vector. 0 copies the size of x at that position,
            and one -1 takes what is left.
        *more: The further sizes, if they are given one by one, as in `x.reshape(2, 3)`.
    """
    return _C_ops.reshape(x, from_varargs(shape, more))


def reshape_(x: Tensor, shape: Ints, name: str | None = None) -> Tensor:
    """`reshape`, updating x in place.

    Args:
        x: A tensor of any shape and type.
        shape: The sizes, as a list or an integer vector. 0 copies the size of x at that position,
            and one -1 takes what is left.
    """
    return _C_ops.reshape_(x, as_ints(shape))


@aliased(start_axis="start_dim", stop_axis="end_dim")
def flatten(
    x: TensorLike, start_axis: int = 0, stop_axis: int = -1, name: str | None = None
) -> Tensor:
    """Merge a run of neighbouring axes into one.

    Args:
        x: A tensor of any shape. A 0-D one becomes a vector.
        start_axis: The first axis to merge.
        stop_axis: The last axis to merge, which is included.
    """
    return _C_ops.flatten(x, start_axis, stop_axis)


def flatten_(
    x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: str | None = None
) -> Tensor:
    """`flatten`, updating x in place.

    Args:
        x: A tensor of any shape. A 0-D one becomes a vector.
        start_axis: The first axis to merge.
        stop_axis: The last axis to merge, which is included.
    """
    return _C_ops.flatten_(x, start_axis, stop_axis)


def ravel(input: TensorLike) -> Tensor:
    """The elements as a vector."""
    return flatten(input)


@aliased(shape="sizes")
def unflatten(x: TensorLike, axis: int, shape: Ints, name: str | None = None) -> Tensor:
    """A view of x with one axis split into several.

    Args:
        x: A tensor of rank 1 or more.
        axis: The axis to split.
        shape: The new sizes, whose product is that axis's size. One may be -1, for what is left.
    """
    axis = axis_of(as_tensor(x), axis)
    if isinstance(shape, (list, tuple)):
        old = sizes(x)
        return view(x, [*old[:axis], *shape, *old[axis + 1 :]])
    whole, parts = _C_ops.shape64(x), as_tensor(shape).astype("int64")
    return view(x, _C_ops.concat([whole[:axis], parts, whole[axis + 1 :]]))


@aliased()
def squeeze(x: TensorLike, axis: Ints | None = None, name: str | None = None) -> Tensor:
    """A view of x without axes of size 1.

    Args:
        x: A tensor of any shape and type.
        axis: The axis or axes to drop. Those of another size stay. With None, all of size 1.
    """
    return _C_ops.squeeze(x, as_ints(axis))


@aliased()
def squeeze_(x: Tensor, axis: Ints | None = None, name: str | None = None) -> Tensor:
    """`squeeze`, updating x in place.

    Args:
        x: A tensor of any shape and type.
        axis: The axis or axes to drop. Those of another size stay. With None, all of size 1.
    """
    return _C_ops.squeeze_(x, as_ints(axis))


@aliased()
def unsqueeze(x: TensorLike, axis: Ints, name: str | None = None) -> Tensor:
    """A view of x with axes of size 1 inserted.

    Args:
        x: A tensor of any shape and type.
        axis: The new axis's position in the result, or a list of them to insert one after another.
    """
    return _C_ops.unsqueeze(x, as_ints(axis))


@aliased()
def unsqueeze_(x: Tensor, axis: Ints, name: str | None = None) -> Tensor:
    """`unsqueeze`, updating x in place.

    Args:
        x: A tensor of any shape and type.
        axis: The new axis's position in the result, or a list of them to insert one after another.
    """
    return _C_ops.unsqueeze_(x, as_ints(axis))


# The order of axes and of elements


@aliased(dim0="axis0", dim1="axis1")
def transpose(
    x: TensorLike,
    perm: Sequence[int] | int | None = None,
    dim1: int | None = None,
    *,
    dim0: int | None = None,
    name: str | None = None,
) -> Tensor:
    """A view of x with its axes reordered, or with two of them swapped.

    Args:
        x: A tensor of any shape and type.
        perm: A list of axes: axis i of the result is axis perm[i] of x. Axes past its length stay
            where they are. Or one axis to swap.
        dim1: The second axis to swap, as in `x.transpose(0, 1)`.
        dim0: The first axis to swap, if it is given by name.
    """
    x = as_tensor(x)
    if perm is not None and not isinstance(perm, int):
        return _C_ops.transpose(x, [*perm, *range(len(perm), x.ndim)])
    pair = [axis_of(x, axis) for axis in (perm, dim0, dim1) if axis is not None]
    if len(pair) != 2:
        raise ArgumentError("transpose takes a list of all axes, or two axes to swap")
    swapped = dict(zip(pair, reversed(pair)))
    return _C_ops.transpose(x, [swapped.get(axis, axis) for axis in range(x.ndim)])


swapaxes = swapdims = transpose


def transpose_(x: Tensor, perm: Sequence[int], name: str | None = None) -> Tensor:
    """`transpose`, updating x in place.

    Args:
        x: A tensor of any shape and type.
        perm: A list of all axes: axis i of the result is axis perm[i] of x.
    """
    return _C_ops.transpose_(x, perm)


def permute(input: TensorLike, dims: Sequence[int] | int, *more: int) -> Tensor:
    """A view of the input with its axes in the given order.

    Args:
        input: A tensor of any shape and type.
        dims: A list of all axes: axis i of the result is axis dims[i] of the input.
        *more: The further axes, if they are given one by one, as in `x.permute(2, 0, 1)`.
    """
    return _C_ops.transpose(input, from_varargs(dims, more))


def moveaxis(x: TensorLike, source: Ints, destination: Ints, name: str | None = None) -> Tensor:
    """A view of x with some axes moved to new places, and the others in their old order.

    Args:
        x: A tensor of any shape and type.
        source: The axis or list of axes to move.
        destination: The position of each in the result.
    """
    x = as_tensor(x)
    moved, places = ([axis_of(x, axis) for axis in as_ints(each)] for each in (source, destination))
    if len({len(moved), len(places), len(set(moved)), len(set(places))}) > 1:
        raise ArgumentError(f"{source} and {destination} must list equally many distinct axes")
    order = [axis for axis in range(x.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved)):
        order.insert(place, axis)
    return transpose(x, order)


def _is_matrix(x: Tensor) -> bool:
    if x.ndim > 2:
        raise ShapeError(f"t takes rank 2 or less, not {x.ndim}", hint="use transpose")
    return x.ndim == 2


def t(input: TensorLike, name: str | None = None) -> Tensor:
    """The transpose of a matrix. A vector or a 0-D tensor is returned as it is."""
    x = as_tensor(input)
    return transpose(x, [1, 0]) if _is_matrix(x) else x


def t_(input: Tensor, name: str | None = None) -> Tensor:
    """`t`, updating the input in place."""
    return transpose_(input, [1, 0]) if _is_matrix(input) else input


def matrix_transpose(x: TensorLike, name: str | None = None) -> Tensor:
    """A view of x with its last two axes swapped."""
    require_least_rank(x, "a matrix", 2)
    return transpose(x, -2, -1)


@aliased(axis="dims")
def flip(x: TensorLike, axis: Ints, name: str | None = None) -> Tensor:
    """Reverse the order of the entries along some axes.

    Args:
        x: A tensor of any shape and type.
        axis: The axis or list of axes to reverse.
    """
    return _C_ops.flip(x, as_ints(axis))


reverse = flip


@aliased(axis="dims")
def roll(x: TensorLike, shifts: Ints, axis: Ints | None = None, name: str | None = None) -> Tensor:
    """Shift the entries cyclically: those that leave at one end come back at the other.

    Args:
        x: A tensor of any shape and type.
        shifts: How far to move toward the end, as an int or one for each axis. It may be negative.
        axis: The axis or list of axes. With None, x is shifted as if it were flattened.
    """
    return _C_ops.roll(x, as_ints(shifts), as_ints(axis))


def rot90(
    x: TensorLike, k: int = 1, axes: Sequence[int] = (0, 1), name: str | None = None
) -> Tensor:
    """Turn x by k right angles, from the first of two axes toward the second.

    Args:
        x: A tensor of rank 2 or more.
        k: The number of quarter turns. With a negative one, x turns the other way.
        axes: The two axes that span the plane of rotation.
    """
    x = as_tensor(x)
    if len(axes) != 2 or axis_of(x, axes[0]) == axis_of(x, axes[1]):
        raise ArgumentError(f"axes must be two different axes of x, not {axes}")
    if k % 2:
        return flip(transpose(x, axes[0], axes[1]), axes[k % 4 // 2])
    return flip(x, axes) if k % 4 else x


# Repeating


@aliased()
def expand(x: TensorLike, shape: Ints, *more: TensorLike, name: str | None = None) -> Tensor:
    """Broadcast x to a shape.

    Args:
        x: A tensor whose axes of size 1 may grow.
        shape: The sizes, which may add leading axes. -1 keeps a size of x.
        *more: The further sizes, if they are given one by one, as in `x.expand(2, -1)`.
    """
    shape = from_varargs(shape, more)
    is_empty = isinstance(shape, (list, tuple)) and not shape
    return as_tensor(x) if is_empty else _C_ops.expand(x, shape)


broadcast_to = expand


@aliased()
def expand_as(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Broadcast x to the shape of y.

    Args:
        x: A tensor whose axes of size 1 may grow.
        y: The tensor whose shape to take. Its elements are not read.
    """
    return _C_ops.expand(x, _C_ops.shape64(y))


@aliased(repeat_times="dims")
def tile(x: TensorLike, repeat_times: Ints, name: str | None = None) -> Tensor:
    """Repeat x along each axis.

    Args:
        x: A tensor of any shape and type.
        repeat_times: The number of copies along each axis. A short list applies to the last axes,
            and a long one adds leading axes.
    """
    return _C_ops.tile(x, as_ints(repeat_times))


def repeat(input: TensorLike, repeats: Ints, *more: TensorLike) -> Tensor:
    """`tile`, whose counts may also be given one by one.

    Args:
        input: A tensor of any shape and type.
        repeats: The number of copies along each axis, as `tile` takes them.
        *more: The further counts, if they are given one by one, as in `x.repeat(2, 3)`.
    """
    return tile(input, from_varargs(repeats, more))
