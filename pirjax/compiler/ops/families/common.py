"""Checks and arithmetic that several families share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import subnormals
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


def normalize_axes(axes: Iterable[int], rank: int) -> tuple[int, ...]:
    normalized = tuple(normalize_axis(axis, rank) for axis in axes)
    if len(set(normalized)) != len(normalized):
        raise ArgumentError(f"an axis is listed twice in {format_shape(axes)}")
    return normalized if rank else ()


def require_rank(x: TensorMeta, name: str, *ranks: int) -> None:
    if x.rank not in ranks:
        raise ShapeError(f"{name} must have rank {' or '.join(map(str, ranks))}, not {x.rank}")


def require_least_rank(x: TensorMeta, name: str, least: int) -> None:
    if x.rank < least:
        raise ShapeError(f"{name} must have rank {least} or more, not {x.rank}")


def require_shape(dims: Solver, x: TensorMeta, name: str, shape: Sequence[Dim]) -> None:
    require_rank(x, name, len(shape))
    for axis, (size, wanted) in enumerate(zip(x.shape, shape)):
        dims.equal(size, wanted, f"{name} has size {{}} along axis {axis}, but must have {{}}")


def require_positive(name: str, values: Sequence[int], count: int = 1) -> None:
    if len(values) != count or any(value < 1 for value in values):
        wanted = "positive" if count == 1 else f"{count} positive numbers"
        raise ArgumentError(
            f"{name} must be {wanted}, not {', '.join(map(str, values)) or 'empty'}"
        )


def require_dtype(dtype: DType | None) -> DType:
    if dtype is None:
        raise DTypeError("dtype must be given")
    return dtype


def common_dtype(*tensors: TensorMeta) -> DType:
    for other in tensors[1:]:
        if other.dtype is not tensors[0].dtype:
            raise DTypeError(
                f"the operands must have one element type, "
                f"not {tensors[0].dtype.label} and {other.dtype.label}",
                hint="convert one with .astype(...)",
            )
    return tensors[0].dtype


def broadcast_shapes(dims: Solver, a: Shape, b: Shape) -> Shape:
    if a == b or not b:
        return a
    rank = max(len(a), len(b))
    a, b = ((1,) * (rank - len(shape)) + shape for shape in (a, b))
    message = "sizes {} and {} do not broadcast: they must be equal, or one must be 1"
    return tuple([dims.broadcast(m, n, message) for m, n in zip(a, b)])


def require_stretches_to(dims: Solver, size: Dim, target: Dim) -> None:
    message = "size {} cannot be broadcast to size {}: it must be that size, or 1"
    if dims.proves_equal(target, 1):
        dims.equal(size, target, message)
    elif not dims.proves_equal(size, 1):
        dims.equal(dims.broadcast(size, target, message), target, message)


def same_shape(dims: Solver, shapes: Sequence[Shape]) -> Shape:
    if not shapes:
        raise ArgumentError("the list of tensors is empty")
    shape = shapes[0]
    for other in shapes[1:]:
        if len(other) != len(shape):
            raise ShapeError(f"the tensors must have one rank, not {len(shape)} and {len(other)}")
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


def exact_divide(x: Array, y: Any) -> Array:
    """`x / y`, correctly rounded.

    XLA turns division by a broadcast number into multiplication by its reciprocal, after which
    `ceil(21 / 7)` is 4. A divisor that appears to depend on `x` is left alone.
    """
    return x / jnp.where(x == x, y, x)


def rounded(x: Array) -> Array:
    """`x` itself, but never fused with a following addition into one multiply-add."""
    return jnp.where(x == x, x, jnp.nan)


@jax.custom_jvp
def scale_gradient(x: Array, factor: Array) -> Array:
    """`x` itself, for the ops whose gradient is by design a multiple of the true one."""
    return x


scale_gradient.defjvps(lambda tangent, _, x, factor: tangent * factor, None)


def accumulator(dtype: Any) -> Any:
    """The type in which to add up values of a floating-point type."""
    return jnp.promote_types(dtype, jnp.float32) if dtype.itemsize > 1 else jnp.float32


def check_indices(ctx: Context, name: str, index: Array, size: Any, *, wraps: bool) -> None:
    """JAX would clamp a bad index; Paddle raises."""
    ok = (index >= (-size if wraps else 0)) & (index < size)
    ctx.check(ok, index, OutOfRangeError, f"{name} {{}} is out of range for an axis of size {size}")


def converted(x: Array, dtype: Any) -> Array:
    """`cast`. XLA's own saturates a float that does not fit an integer type.

    Paddle on x86 gives the lowest int32 or int64, and narrower types the low bits of an int32.
    """
    if dtype == jnp.bool_:
        return subnormals.is_nonzero(x)
    if jnp.issubdtype(dtype, jnp.complexfloating):
        return x.astype(dtype)
    x = x.real if jnp.iscomplexobj(x) else x
    if not jnp.issubdtype(dtype, jnp.integer):
        return subnormals.widened(x, dtype)
    if not jnp.issubdtype(x.dtype, jnp.floating):
        return x.astype(dtype)
    whole, x = jnp.iinfo(jnp.promote_types(dtype, jnp.int32)), x.astype(accumulator(x.dtype))
    fits = jnp.abs(x) < -float(whole.min)
    return jnp.where(fits, x.astype(whole.dtype), whole.min).astype(dtype)
