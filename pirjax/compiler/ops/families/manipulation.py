"""Ops that rearrange elements without computing new ones."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.elements import Elements
from pirjax.compiler.ops.families.checks import fixed_size, require_positive
from pirjax.compiler.ops.families.common import (
    Sizes,
    as_size,
    common_dtype,
    existing_axis,
    normalize_axes,
    normalize_axis,
    resized,
    same_shape,
)
from pirjax.compiler.ops.infer import require_listable
from pirjax.compiler.ops.registry import data_rule, lowering, rule
from pirjax.compiler.symbolic import (
    Dim,
    Solver,
    TensorMeta,
    VectorMeta,
    format_shape,
    product,
    total,
)
from pirjax.errors import ArgumentError, ShapeError, UnknownSizeError

_RESHAPES = ("pd_op.reshape", "pd_op.flatten", "pd_op.squeeze", "pd_op.unsqueeze")


@lowering(*_RESHAPES)
def reshape(ctx: Context, x: Array, **_: Any) -> Array:
    return x.reshape(ctx.shape)


data_rule(*_RESHAPES)(lambda dims, x, **_: x)


def _free_position(sizes: Sizes, name: str) -> int | None:
    """Where the -1 is that stands for whatever is left."""
    positions = [i for i, size in enumerate(sizes) if size == -1]
    if len(positions) > 1:
        raise ShapeError(f"only one size may be -1, but {name} is {format_shape(sizes)}")
    return positions[0] if positions else None


@rule("reshape")
def reshape_rule(dims: Solver, x: TensorMeta, *, shape: Sizes) -> TensorMeta:
    free, is_empty = _free_position(shape, "shape"), 0 in x.shape
    sizes: list[Dim] = []
    for axis, size in enumerate(shape):
        if size == 0 and not is_empty:
            if axis >= x.rank:
                raise ShapeError(f"shape[{axis}] is 0, but x has no axis {axis} to copy")
            size = x.shape[axis]
        sizes.append(1 if axis == free else as_size(dims, size))
    if free is None:
        dims.equal(x.size, product(sizes), "x has {} elements, but the new shape holds {}")
        return x.like(sizes)
    # For an empty tensor, Paddle finds the -1 from the sizes that are not 0.
    total = product(size for size in x.shape if size != 0) if 0 in sizes else x.size
    rest = product(size for size in sizes if size != 0)
    sizes[free] = dims.divide(total, rest, "x's {} elements cannot be split into rows of {}")
    return x.like(sizes)


@rule("flatten")
def flatten_rule(dims: Solver, x: TensorMeta, *, start_axis: int, stop_axis: int) -> TensorMeta:
    start, stop = normalize_axis(start_axis, x.rank), normalize_axis(stop_axis, x.rank) + 1
    if start >= stop:
        raise ArgumentError(f"start_axis ({start_axis}) comes after stop_axis ({stop_axis})")
    return x.like([*x.shape[:start], product(x.shape[start:stop]), *x.shape[stop:]])


@rule("squeeze")
def squeeze_rule(dims: Solver, x: TensorMeta, *, axis: Sequence[int]) -> TensorMeta:
    listed = {normalize_axis(i, x.rank) for i in axis}

    def is_kept(position: int, size: Dim) -> bool:
        if (listed and position not in listed) or dims.proves_at_least(size, 2) or size == 0:
            return True
        if not listed and not dims.proves_equal(size, 1):
            raise UnknownSizeError(
                f"the result's rank depends on whether {size} is 1",
                hint="list the axes to remove",
                symbols=getattr(size, "symbols", frozenset()),
            )
        dims.equal(size, 1, f"axis {position} has size {{}}, but was traced as having size {{}}")
        return False

    return x.like(size for position, size in enumerate(x.shape) if is_kept(position, size))


@rule("unsqueeze")
def unsqueeze_rule(dims: Solver, x: TensorMeta, *, axis: Sequence[int]) -> TensorMeta:
    shape = list(x.shape)
    for position in axis:
        shape.insert(normalize_axis(position, len(shape) + 1), 1)
    return x.like(shape)


@rule("transpose")
def transpose_rule(dims: Solver, x: TensorMeta, *, perm: Sequence[int]) -> TensorMeta:
    if len(perm) != x.rank:
        raise ShapeError(f"perm {format_shape(perm)} must list each of x's {x.rank} axes")
    return x.like(x.shape[axis] for axis in normalize_axes(perm, x.rank))


@lowering("pd_op.transpose")
def transpose(x: Array, *, perm: Sequence[int]) -> Array:
    return x.transpose(perm)


data_rule("pd_op.transpose")(lambda dims, x, perm: x.transpose(perm))


@rule("concat")
def concat_rule(dims: Solver, x: VectorMeta, *, axis: int) -> TensorMeta:
    if any(item.rank == 0 for item in x):
        raise ShapeError("0-D tensors cannot be concatenated", hint="use stack")
    axes = [normalize_axis(axis, item.rank) for item in x]
    others = same_shape(dims, [resized(t.shape, i) for t, i in zip(x, axes)])
    length = total([item.shape[axes[0]] for item in x])
    return TensorMeta((*others[: axes[0]], length, *others[axes[0] :]), common_dtype(*x))


@rule("stack")
def stack_rule(dims: Solver, x: VectorMeta, *, axis: int) -> TensorMeta:
    shape = same_shape(dims, [item.shape for item in x])
    axis = normalize_axis(axis, len(shape) + 1)
    return TensorMeta((*shape[:axis], len(x), *shape[axis:]), common_dtype(*x))


lowering("pd_op.concat")(jnp.concatenate)
lowering("pd_op.stack")(jnp.stack)
data_rule("pd_op.concat")(lambda dims, x, axis: np.concatenate(x, axis))
data_rule("pd_op.stack")(lambda dims, x, axis: np.stack(x, axis))


def _part_sizes(dims: Solver, total: Dim, sections: Sizes) -> list[Dim]:
    free = _free_position(sections, "sections")
    sizes = [0 if i == free else as_size(dims, size) for i, size in enumerate(sections)]
    taken = sum(sizes, start=0)
    if free is None:
        dims.equal(taken, total, "the sections add up to {}, but the axis has size {}")
    else:
        dims.at_least(total, taken, "the axis has size {}, but the sections take {}")
        sizes[free] = total - taken
    return sizes


@rule("split")
def split_rule(dims: Solver, x: TensorMeta, *, sections: Sizes, axis: int) -> list[TensorMeta]:
    axis = existing_axis(x, axis, "cannot be split")
    sizes = _part_sizes(dims, x.shape[axis], sections)
    return [x.like(resized(x.shape, axis, size)) for size in sizes]


@rule("split_with_num")
def split_with_num_rule(dims: Solver, x: TensorMeta, *, num: int, axis: int) -> list[TensorMeta]:
    require_positive("num", [num])
    axis = existing_axis(x, axis, "cannot be split")
    size = dims.divide(x.shape[axis], num, "an axis of size {} cannot be cut into {} equal parts")
    return [x.like(resized(x.shape, axis, size))] * require_listable(num, "the result")


@lowering("pd_op.split", "pd_op.split_with_num")
def split(ctx: Context, x: Array, *, axis: int, **_: Any) -> list[Array]:
    parts: Any = ctx.results[0]
    return list(lax.split(x, [part.shape[axis] for part in parts], axis % x.ndim))


@data_rule("pd_op.split")
def split_data(dims: Solver, x: Elements, *, sections: Sizes, axis: int) -> list[Elements]:
    ends: Any = list(accumulate(_part_sizes(dims, x.shape[axis], sections)))
    return np.split(x, ends[:-1], axis)


data_rule("pd_op.split_with_num")(lambda dims, x, num, axis: np.split(x, num, axis))


@rule("unstack")
def unstack_rule(dims: Solver, x: TensorMeta, *, axis: int, num: int = 0) -> list[TensorMeta]:
    axis = existing_axis(x, axis, "cannot be split")
    count = x.shape[axis]
    if num > 0:
        count = dims.equal(count, num, "the axis has size {}, but num is {}")
    count = fixed_size(count, "the number of results", hint="fix the size of that axis")
    return [x.like(resized(x.shape, axis))] * require_listable(count, "the result")


@lowering("pd_op.unstack", "pd_op.unbind")
def unstack(x: Array, *, axis: int, **_: Any) -> list[Array]:
    return list(jnp.unstack(x, axis=axis)) if x.shape[axis] else []


@data_rule("pd_op.unstack", "pd_op.unbind")
def unstack_data(dims: Solver, x: Elements, *, axis: int, **_: Any) -> list[Elements]:
    return list(np.moveaxis(x, axis, 0))


@rule("flip")
def flip_rule(dims: Solver, x: TensorMeta, *, axis: Sequence[int]) -> TensorMeta:
    normalize_axes(axis, x.rank)
    return x.like()


@lowering("pd_op.flip", "pd_op.reverse")
def flip(x: Array, *, axis: Sequence[int]) -> Array:
    return jnp.flip(x, normalize_axes(axis, x.ndim))


@data_rule("pd_op.flip", "pd_op.reverse")
def flip_data(dims: Solver, x: Elements, *, axis: Sequence[int]) -> Elements:
    return np.flip(x, normalize_axes(axis, x.ndim))


@rule("roll")
def roll_rule(dims: Solver, x: TensorMeta, *, shifts: Sizes, axis: Sequence[int]) -> TensorMeta:
    if len(shifts) != max(len(axis), 1):
        raise ArgumentError(f"there are {len(shifts)} shifts for the axes {format_shape(axis)}")
    for each in axis:
        normalize_axis(each, x.rank)
    return x.like()


def _fit_32_bits(shifts: Sequence[int]) -> bool:
    """JAX cuts a shift that is an array to that width."""
    return all(abs(shift) < 2**31 for shift in shifts)


@lowering("pd_op.roll", dynamic={"shifts": _fit_32_bits})
def roll(x: Array, *, shifts: Sequence[Any], axis: Sequence[int]) -> Array:
    if x.size == 0:
        return x
    rolled = jnp.atleast_1d(x) if axis else x.ravel()
    for shift, along in zip(shifts, axis or [0]):
        rolled = jnp.roll(rolled, shift, along)
    return rolled.reshape(x.shape)
