"""Broadcasting, repeating and combining the entries of tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise, zip_longest
from numbers import Integral
from typing import Any

from pirjax import _C_ops
from pirjax.errors import DTypeError, ShapeError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor.arguments import axis_of, sizes
from pirjax.tensor.checks import require_at_least
from pirjax.tensor.conventions import aliased
from pirjax.tensor.filling import arange, full, zeros

__all__ = [
    "broadcast_shape",
    "broadcast_shapes",
    "cartesian_prod",
    "combinations",
    "repeat_interleave",
]


def broadcast_shape(x_shape: Sequence[Any], y_shape: Sequence[Any]) -> list[Any]:
    """The shape that two shapes broadcast to. A size of -1 is one that is not known.

    Args:
        x_shape: A list of sizes.
        y_shape: Another. The two are aligned at their ends, and a size of 1 gives way to the other.
    """
    pairs = zip_longest(reversed(x_shape), reversed(y_shape), fillvalue=1)
    return [_broadcast_size(a, b) for a, b in pairs][::-1]


def _broadcast_size(a: Any, b: Any) -> Any:
    known = [size for size in (a, b) if isinstance(size, Integral)]
    if 1 in known:
        return b if isinstance(a, Integral) and a == 1 else a
    if len(known) < 2:  # An op's rule finds the symbolic size, and leaves its check in the program.
        return sizes(_C_ops.logical_or(full([a], False), full([b], False)))[0]
    if a != b and -1 not in known:
        raise ShapeError(f"sizes {a} and {b} do not broadcast: they differ, and neither is 1")
    return max(a, b)


def broadcast_shapes(*shapes: Sequence[Any]) -> list[Any]:
    """The shape that any number of shapes broadcast to."""
    return reduce(broadcast_shape, shapes, list[Any]())


@aliased()
def repeat_interleave(
    x: TensorLike,
    repeats: TensorLike,
    axis: int | None = None,
    name: str | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each entry in place, so that [1, 2] becomes [1, 1, 2, 2].

    Args:
        x: A tensor of any shape and type.
        repeats: One count for all entries, or an integer vector with a count for each.
        axis: The axis whose entries are repeated. With None, x is flattened.
        output_size: The size of that axis in the result, if it is known beforehand.
    """
    x = _C_ops.flatten(x, 0, -1) if axis is None else as_tensor(x)
    axis, total = axis_of(x, axis or 0), -1 if output_size is None else output_size
    if isinstance(repeats, Integral):
        return _C_ops.repeat_interleave(x, int(repeats), axis, total)
    counts = as_tensor(repeats)
    if counts.ndim == 0 and output_size is None:  # This way a symbolic count stays one.
        shape = [counts if each == axis + 1 else -1 for each in range(x.ndim + 1)]
        return _C_ops.flatten(x.unsqueeze(axis + 1).expand(shape), axis, axis + 1)
    counts = counts if counts.ndim else counts.expand(sizes(x)[axis : axis + 1])
    return _C_ops.repeat_interleave_with_tensor_index(x, counts, axis, total)


def cartesian_prod(x: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """A row for each way to pick one element from each vector. One vector is returned as it is."""
    vectors = list(map(as_tensor, x))
    if {vector.ndim for vector in vectors} != {1}:
        raise ShapeError(f"x must list vectors, not ranks {[vector.ndim for vector in vectors]}")
    if len(vectors) == 1:
        return vectors[0]
    return _C_ops.flatten(_C_ops.stack(_C_ops.meshgrid(vectors), -1), 0, -2)


def combinations(
    x: TensorLike, r: int = 2, with_replacement: bool = False, name: str | None = None
) -> Tensor:
    """A row for each way to pick r elements of a vector, keeping their order.

    Args:
        x: The vector to pick from.
        r: How many elements each row has.
        with_replacement: Whether a row may have the same element more than once.
    """
    x = as_tensor(x)
    if x.ndim != 1:
        raise DTypeError(f"x must be a vector, not of rank {x.ndim}")
    require_at_least("r", r, 0)
    if r < 2:
        return _C_ops.assign(x.unsqueeze(1)) if r else zeros([0], x.dtype)
    precedes = _C_ops.less_equal if with_replacement else _C_ops.less_than
    grids = _C_ops.meshgrid([arange(sizes(x)[0])] * r)
    is_ordered = reduce(_C_ops.logical_and, (precedes(a, b) for a, b in pairwise(grids)))
    return _C_ops.gather_nd(x, _C_ops.nonzero(is_ordered).unsqueeze(-1))
