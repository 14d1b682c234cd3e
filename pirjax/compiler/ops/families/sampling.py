"""Reading images between their pixels, at positions that are data."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_length, require_positive, require_rank
from pirjax.compiler.ops.families.common import Sizes, as_shape, common_dtype
from pirjax.compiler.ops.families.convolution import conv_rule
from pirjax.compiler.ops.families.numerics import accumulator, rounded, upcast
from pirjax.compiler.ops.families.windows import windows
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, product


def _taps(position: Array, is_nearest: bool) -> list[tuple[Array, Any]]:
    """Along one axis, the pixels that a position reads, each with its weight."""
    if is_nearest:
        return [(jnp.round(position), 1)]
    below = jnp.floor(position)
    return [(below, below + 1 - position), (below + 1, position - below)]


def _corner(taps: Sequence[tuple[Array, Any]], sizes: Sequence[Any]) -> tuple[Any, ...]:
    """The flat index of the pixel at one tap of each axis, whether there is one, and its weight."""
    index, is_inside, weight = jnp.int32(0), jnp.array(True), jnp.ones((), taps[0][0].dtype)
    for (at, share), size in zip(taps, sizes):
        index, weight = index * size + at.astype(jnp.int32), weight * share
        is_inside &= (at >= 0) & (at < size)
    return index, is_inside[..., None], weight[..., None]


def _sample(x: Array, positions: Sequence[Array], is_nearest: bool = False) -> Array:
    """Read `x[n, c, *sizes]`, which is 0 beyond its edges, and give `[n, *points, c]`.

    `positions` has an array `[n, *points]` for each axis.
    """
    batch, channels, *sizes = x.shape
    if 0 in sizes:
        return jnp.zeros((*positions[0].shape, channels), positions[0].dtype)
    pixels = jnp.moveaxis(x.reshape(batch, channels, product(sizes)), 1, 2)
    taps = itertools.product(*(_taps(position, is_nearest) for position in positions))
    # With the channels last, a pixel is one contiguous read. Without the barrier, XLA would fuse
    # the transposition away, and work out each corner again for every channel.
    pixels, corners = lax.optimization_barrier((pixels, [_corner(each, sizes) for each in taps]))
    read = jax.vmap(partial(jnp.take, axis=0, mode="clip"))
    terms: list[Array] = [
        jnp.where(is_inside, read(pixels, index), 0) * weight
        for index, is_inside, weight in corners
    ]
    return sum(terms[1:], terms[0])


@rule("grid_sample")
def grid_sample_rule(dims: Solver, x: TensorMeta, grid: TensorMeta, **_: Any) -> TensorMeta:
    require_rank(x, "x", 4, 5)
    require_rank(grid, "grid", x.rank)
    batch = dims.equal(x.shape[0], grid.shape[0], "x has a batch of {}, but grid one of {}")
    dims.equal(grid.shape[-1], x.rank - 2, "the grid's points have {} coordinates, but x needs {}")
    return TensorMeta((batch, x.shape[1], *grid.shape[1:-1]), common_dtype(x, grid))


def _in_pixels(coordinate: Array, size: Any, padding_mode: str, align_corners: bool) -> Array:
    """-1 and 1 are the centres of the outermost pixels if aligned, and else their far edges."""
    last = jnp.asarray(size - 1).astype(coordinate.dtype)
    span, margin = (last, 0) if align_corners else (last + 1, 0.5)
    distance = rounded((coordinate + 1) * (span / 2))
    if padding_mode == "reflection":
        distance = span - jnp.abs(span - distance % jnp.maximum(2 * span, 1))
    position = distance - margin
    if padding_mode == "zeros":
        return position
    is_inside = (position > 0) & (position < last)
    return jnp.where(is_inside, position, lax.stop_gradient(jnp.clip(position, 0, last)))


@lowering("pd_op.grid_sample")
def grid_sample(x: Array, grid: Array, *, mode: str, **attrs: Any) -> Array:
    coordinates = jnp.unstack(upcast(grid), axis=-1)[::-1]
    positions = [_in_pixels(*axis, **attrs) for axis in zip(coordinates, x.shape[2:])]
    return jnp.moveaxis(_sample(x, positions, mode == "nearest"), -1, 1).astype(x.dtype)


@rule("affine_grid")
def affine_grid_rule(
    dims: Solver, theta: TensorMeta, *, output_shape: Sizes, **_: Any
) -> TensorMeta:
    require_rank(theta, "the input", 3)
    require_length("output_shape", output_shape, 4, 5)
    sizes = as_shape(dims, output_shape[2:])
    dims.equal(theta.shape[1], len(sizes), "the matrices have {} rows, but need {}")
    dims.equal(theta.shape[2], len(sizes) + 1, "the matrices have {} columns, but need {}")
    return theta.like([theta.shape[0], *sizes, len(sizes)])


@lowering("pd_op.affine_grid")
def affine_grid(ctx: Context, theta: Array, *, align_corners: bool, **_: Any) -> Array:
    sizes, dtype = ctx.shape[1:-1], accumulator(theta.dtype)
    *columns, grid = jnp.unstack(jnp.expand_dims(theta, range(1, len(sizes) + 1)), axis=-1)
    for axis, (size, column) in enumerate(zip(sizes, reversed(columns))):
        count = jnp.asarray(size).astype(dtype)
        pixel = lax.broadcasted_iota(dtype, (*sizes, 1), axis)
        span = jnp.maximum(count - 1, 1) if align_corners else count
        grid += (2 * pixel + 1 - count) / span * column
    return grid.astype(theta.dtype)


@rule("deformable_conv")
def deformable_conv_rule(
    dims: Solver,
    x: TensorMeta,
    offset: TensorMeta,
    filter: TensorMeta,
    mask: TensorMeta | None,
    *,
    deformable_groups: int,
    **attrs: Any,
) -> TensorMeta:
    out = conv_rule(dims, x, filter, data_format="NCHW", padding_algorithm="EXPLICIT", **attrs)
    require_positive("deformable_groups", [deformable_groups])
    dims.divide(x.shape[1], deformable_groups, "{} channels cannot form {} deformable groups")
    taps = deformable_groups * product(filter.shape[2:])
    for name, tensor, channels in ("offset", offset, 2 * taps), ("mask", mask, taps):
        if tensor is not None:
            require_rank(tensor, name, 4)
            common_dtype(x, tensor)
            for axis, size in enumerate((out.shape[0], channels, *out.shape[2:])):
                message = f"axis {axis} of {name} has size {{}}, but must have {{}}"
                dims.equal(tensor.shape[axis], size, message)
    return out


@lowering("pd_op.deformable_conv")
def deformable_conv(
    ctx: Context,
    x: Array,
    offset: Array,
    filter: Array,
    mask: Array | None,
    *,
    deformable_groups: int,
    groups: int,
    **attrs: Any,
) -> Array:
    """`im2col_step` only sets how much memory Paddle uses."""
    (batch, channels, *sizes), (outputs, inputs, *kernel) = x.shape, filter.shape
    counts, dtype = ctx.shape[2:], accumulator(x.dtype)
    images, depth = batch * deformable_groups, channels // deformable_groups
    found = windows(ctx.dims, tuple(sizes), tuple(kernel), **attrs)
    rows, columns = (w.positions(count).T.astype(dtype) for w, count in zip(found, counts))
    # Points are indexed by the tap's row and column, and then by the output's.
    dy, dx = jnp.unstack(offset.reshape(images, *kernel, 2, *counts).astype(dtype), axis=3)
    ys, xs = rows[:, None, :, None] + dy, columns[:, None, :] + dx
    # A tap at exactly -1, as in the padding while offsets are 0, has no gradient in Paddle.
    weight = jnp.where((ys > -1) & (xs > -1), 1 if mask is None else mask.reshape(ys.shape), 0)
    taps = _sample(x.reshape(images, depth, *sizes), [ys, xs]) * weight[..., None].astype(dtype)
    taps = jnp.moveaxis(taps.astype(x.dtype), -1, 1)
    taps = taps.reshape(batch, groups, inputs, *kernel, *counts)
    grouped = filter.reshape(groups, outputs // groups, inputs, *kernel)
    out = jnp.einsum("gocij,ngcijhw->ngohw", grouped, taps, precision=ctx.precision)
    return out.reshape(ctx.shape)
