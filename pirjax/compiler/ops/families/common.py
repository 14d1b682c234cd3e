"""Arithmetic on axes, shapes and element types that several families' shape rules share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.registry import rule
from pirjax.compiler.symbolic import Dim, Shape, Solver, TensorMeta, format_shape
from pirjax.errors import ArgumentError, DTypeError, OutOfRangeError, ShapeError

Sizes: TypeAlias = "Sequence[Dim | None]"
"""The elements of a size operand; None where they depend on data."""


@rule("same_as_input")
def same_as_input(dims: Solver, x: TensorMeta, *_: Any, **__: Any) -> TensorMeta:
    return x.like()


def normalize_axis(axis: int, rank: int) -> int:
    """As in Paddle, a 0-D tensor accepts the axes 0 and -1."""
    limit = max(rank, 1)
    if not -limit <= axis < limit:
        raise OutOfRangeError(f"axis {axis} is out of range for a tensor of rank {rank}")
    return axis % limit


def existing_axis(x: TensorMeta, axis: int, problem: str) -> int:
    """`normalize_axis` for the ops that refuse a 0-D tensor. `problem` ends their message."""
    if x.rank == 0:
        raise ShapeError(f"a 0-D tensor {problem}")
    return normalize_axis(axis, x.rank)


def normalize_axes(axes: Iterable[int], rank: int) -> tuple[int, ...]:
    normalized = tuple(normalize_axis(axis, rank) for axis in axes)
    if len(set(normalized)) != len(normalized):
        raise ArgumentError(f"an axis is listed twice in {format_shape(axes)}")
    return normalized if rank else ()


def resized(shape: Sequence[Any], axis: int, *sizes: Any) -> tuple[Any, ...]:
    """`shape` with any number of sizes in place of one axis, which is counted from the front."""
    return *shape[:axis], *sizes, *shape[axis + 1 :]


def common_dtype(first: TensorMeta, *others: TensorMeta | None) -> DType:
    """The element type that all the operands must have. Absent ones do not count."""
    for other in filter(None, others):
        if other.dtype is not first.dtype:
            raise DTypeError(
                f"the operands must have one element type, "
                f"not {first.dtype.label} and {other.dtype.label}",
                hint="convert one with .astype(...)",
            )
    return first.dtype


def broadcast_shapes(dims: Solver, a: Shape, b: Shape) -> Shape:
    if a == b or not b:
        return a
    rank = max(len(a), len(b))
    a, b = ((1,) * (rank - len(shape)) + shape for shape in (a, b))
    message = "sizes {} and {} do not broadcast: they must be equal, or one must be 1"
    return tuple([dims.broadcast(m, n, message) for m, n in zip(a, b)])


def same_shape(dims: Solver, shapes: Sequence[Shape]) -> Shape:
    if not shapes:
        raise ArgumentError("the list of tensors is empty")
    shape = shapes[0]
    for other in shapes[1:]:
        if len(other) != len(shape):
            pair = f"{format_shape(shape)} and {format_shape(other)}"  # Perhaps parts of shapes.
            raise ShapeError(f"the sizes {pair} must match, but the tensors differ in rank")
        message = "the tensors' sizes must match, but are {} and {}"
        shape = tuple([dims.equal(m, n, message) for m, n in zip(shape, other)])
    return shape


def as_size(dims: Solver, size: Dim | None) -> Dim:
    if size is None:
        return dims.fresh()
    dims.at_least(size, 0, "a size is {}, but must be {} or more")
    return size


def as_shape(dims: Solver, sizes: Sizes) -> Shape:
    return tuple([as_size(dims, size) for size in sizes])


def ceil_divide(size: Dim, divisor: int) -> Dim:
    return (size + (divisor - 1)) // divisor
