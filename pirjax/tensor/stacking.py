"""NumPy's ways of joining and cutting tensors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from numbers import Integral
from typing import Any

from pirjax.errors import ArgumentError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import axis_of, sizes
from pirjax.tensor.checks import require_least_rank
from pirjax.tensor.conventions import aliased
from pirjax.tensor.filling import zeros
from pirjax.tensor.from_data import is_tensor, to_tensor
from pirjax.tensor.joining import concat, slice, split
from pirjax.tensor.reshaping import unsqueeze

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block_diag",
    "column_stack",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "row_stack",
    "split_with_sizes",
    "tensor_split",
    "vsplit",
    "vstack",
]

# For each rank that is too low, the axes to insert.
_VECTOR, _ROW, _COLUMN = [[0]], [[0, 1], [0]], [[0, 1], [1]]
_SLAB = [[0, 1, 2], [0, 2], [2]]


def _with_new_axes(inputs: Sequence[Any], new_axes: Sequence[list[int]]) -> list[Tensor]:
    tensors = [as_tensor(x) if is_tensor(x) else to_tensor(x) for x in inputs]
    return [unsqueeze(x, new_axes[x.ndim]) if x.ndim < len(new_axes) else x for x in tensors]


def _at_least(inputs: Sequence[Any], new_axes: Sequence[list[int]]) -> Tensor | list[Tensor]:
    if len(inputs) == 1 and isinstance(inputs[0], (list, tuple)) and any(map(is_tensor, inputs[0])):
        inputs = inputs[0]
    tensors = _with_new_axes(inputs, new_axes)
    return tensors[0] if len(tensors) == 1 else tensors


def atleast_1d(*inputs: TensorLike, name: str | None = None) -> Any:
    """Each input with rank 1 or more: a tensor for one input, and a list for several."""
    return _at_least(inputs, _VECTOR)


def atleast_2d(*inputs: TensorLike, name: str | None = None) -> Any:
    """Each input with rank 2 or more. A vector becomes a row."""
    return _at_least(inputs, _ROW)


def atleast_3d(*inputs: TensorLike, name: str | None = None) -> Any:
    """Each input with rank 3 or more. A row or a matrix gets a last axis."""
    return _at_least(inputs, _SLAB)


def hstack(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Join vectors end to end, and other tensors along their second axis."""
    tensors = _with_new_axes(x, _VECTOR)
    return concat(tensors, int(any(tensor.ndim > 1 for tensor in tensors)))


def vstack(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Join tensors along their first axis, with vectors as rows."""
    return concat(_with_new_axes(x, _ROW), 0)


row_stack = vstack


def column_stack(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Join tensors along their second axis, with vectors as columns."""
    return concat(_with_new_axes(x, _COLUMN), 1)


def dstack(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """Join tensors along their third axis."""
    return concat(_with_new_axes(x, _SLAB), 2)


def block_diag(inputs: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """A matrix with the inputs along its diagonal, vectors as rows, and zeros elsewhere."""
    blocks = _with_new_axes(inputs, _ROW)
    if any(block.ndim > 2 for block in blocks):
        raise ShapeError(f"a block must have rank 2 or less, not {max(b.ndim for b in blocks)}")
    shapes = list(map(sizes, blocks))
    widths = [width for _, width in shapes]
    bands = []
    for position, (block, (height, _)) in enumerate(zip(blocks, shapes)):
        margins = sum(widths[:position]), sum(widths[position + 1 :])
        left, right = (zeros([height, width], block.dtype) for width in margins)
        bands.append(concat([left, block, right], 1))
    return concat(bands, 0)


@aliased(num_or_indices="indices_or_sections")
@aliased(num_or_indices="indices")
@aliased(num_or_indices="sections")
def tensor_split(
    x: TensorLike, num_or_indices: Any, axis: int = 0, name: str | None = None
) -> list[Tensor]:
    """Cut x into parts along an axis. Unlike in `split`, their number need not divide it.

    Args:
        x: A tensor of rank 1 or more.
        num_or_indices: A number of nearly equal parts, of which the longer ones come first, or a
            list of the positions to cut before.
        axis: The axis to cut.
    """
    x = as_tensor(x)
    if x.ndim == 0:
        raise ShapeError("a 0-D tensor cannot be split")
    axis = axis_of(x, axis)
    size = sizes(x)[axis]
    if isinstance(num_or_indices, (list, tuple)):
        return [slice(x, [axis], [a], [b]) for a, b in pairwise([0, *num_or_indices, size])]
    if not isinstance(num_or_indices, Integral) or int(num_or_indices) < 1:
        raise ArgumentError(f"num_or_indices must be positive or a list, not {num_or_indices}")
    count = int(num_or_indices)
    longer = [(size + spare) // count for spare in range(count - 1, 0, -1)]
    return split(x, [*longer, -1], axis)


def hsplit(x: TensorLike, num_or_indices: Any, name: str | None = None) -> list[Tensor]:
    """`tensor_split` along the second axis, or along the only one.

    Args:
        x: A tensor of rank 1 or more.
        num_or_indices: A number of nearly equal parts, of which the longer ones come first, or a
            list of the positions to cut before.
    """
    return tensor_split(x, num_or_indices, int(as_tensor(x).ndim > 1))


def vsplit(x: TensorLike, num_or_indices: Any, name: str | None = None) -> list[Tensor]:
    """`tensor_split` along the first of two or more axes.

    Args:
        x: A tensor of rank 2 or more.
        num_or_indices: A number of nearly equal parts, of which the longer ones come first, or a
            list of the positions to cut before.
    """
    require_least_rank(x, "x", 2)
    return tensor_split(x, num_or_indices, 0)


def dsplit(x: TensorLike, num_or_indices: Any, name: str | None = None) -> list[Tensor]:
    """`tensor_split` along the third axis.

    Args:
        x: A tensor of rank 3 or more.
        num_or_indices: A number of nearly equal parts, of which the longer ones come first, or a
            list of the positions to cut before.
    """
    return tensor_split(x, num_or_indices, 2)


def split_with_sizes(x: TensorLike, split_sizes: Sequence[int], dim: int = 0) -> list[Tensor]:
    """Views of consecutive parts of the listed sizes, which must fill the axis.

    Args:
        x: A tensor of rank 1 or more.
        split_sizes: The size of each part. -1 is not allowed.
        dim: The axis to cut.
    """
    size = sizes(x)[axis_of(as_tensor(x), dim)]
    if min(split_sizes) < 0 or sum(split_sizes) != size:
        raise ShapeError(f"parts of sizes {split_sizes} do not make up an axis of size {size}")
    return tensor_split(x, list(accumulate(split_sizes[:-1])), dim)
