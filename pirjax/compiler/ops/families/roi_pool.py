"""RoI Pool: the maximum in each bin of each box, and the position that gets its gradient."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families import roi
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta

_COLUMNS_PER_STEP, _COLUMNS_PER_GPU_STEP = 3, 8
_CHANNELS_PER_BLOCK = 32


@rule("roi_pool")
def roi_pool_rule(dims: Solver, *operands: Any, **attrs: Any) -> tuple[TensorMeta, TensorMeta]:
    out = roi.pooled_meta(dims, *operands, **attrs)
    return out, out.like(dtype=dtypes.int64)


def _bin_edges(start: Array, end: Array, bins: int, size: Any) -> tuple[Array, Array]:
    """The first pixel of each bin and the one after its last, as [box, bin]."""
    # Paddle divides in float32 whatever the data's type, and the rounding moves edges.
    bin_size = exact_divide(jnp.maximum(end - start + 1, 1).astype(jnp.float32), bins)[:, None]
    numbers = jnp.arange(bins, dtype=jnp.float32)
    edges = jnp.floor(numbers * bin_size), jnp.ceil((numbers + 1) * bin_size)
    shifted = (start[:, None] + edge.astype(start.dtype) for edge in edges)
    low, high = (jnp.where(e > 0, jnp.minimum(e, size), 0).astype(jnp.int32) for e in shifted)
    return low, high


def _search(
    table: Array, shape: Any, bins: Any, columns: int, corners: Array, first_rows: Array
) -> tuple[Array, Array]:
    """Scan some boxes' bins in row-major order, all at once, keeping the first maximum."""
    _, channels, height, width = shape
    top, bottom = (e[:, :, None] for e in _bin_edges(corners[:, 1], corners[:, 3], bins[0], height))
    left, right = (e[:, None, :] for e in _bin_edges(corners[:, 0], corners[:, 2], bins[1], width))
    is_empty = (bottom <= top) | (right <= left)
    steps_down = jnp.where(is_empty, 0, bottom - top).max()
    steps_across = -(-jnp.where(is_empty, 0, right - left).max() // columns)

    def visit(number: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        best, where = state
        # A bin that is finished reads its last row or column again, which changes nothing.
        y = jnp.maximum(jnp.minimum(top + number // steps_across, bottom - 1), 0)
        for column in range(columns):
            x = left + number % steps_across * columns + column
            pixel = (y * width + jnp.maximum(jnp.minimum(x, right - 1), 0)).astype(jnp.int32)
            value = roi.take_rows(table, first_rows[:, None, None] + pixel)
            is_better = value > best
            best = jnp.where(is_better, value, best)
            where = jnp.where(is_better, pixel[..., None], where)
        return best, where

    pooled = (*is_empty.shape, channels)
    start = jnp.full(pooled, jnp.finfo(table.dtype).min), jnp.full(pooled, -1, jnp.int32)
    best, where = lax.fori_loop(jnp.int32(0), steps_down * steps_across, visit, start)
    is_empty = is_empty[..., None]
    found = jnp.where(is_empty, 0, best), jnp.where(is_empty, -1, where)
    return found[0].transpose(0, 3, 1, 2), found[1].transpose(0, 3, 1, 2)


@dataclass(frozen=True)
class _Pooler:
    map_shape: tuple[int, ...]
    bins: tuple[int, ...]
    step: int | None = roi.BOXES_PER_STEP
    columns: int = _COLUMNS_PER_STEP

    def gather(self, x: Array, corners: Array, first_rows: Array) -> Any:
        table = roi.to_table(x)

        def search(numbers: Array) -> tuple[Array, Array]:
            chosen = roi.of_boxes(corners, numbers), roi.of_boxes(first_rows, numbers)
            return _search(table, self.map_shape, self.bins, self.columns, *chosen)

        return roi.map_boxes(search, corners.shape[0], self.step)

    def scatter(self, first_rows: Array, where: Array, values: Array) -> Array:
        """Add each of `values` to the element at which its bin's maximum lies."""
        images, channels, height, width = self.map_shape
        pixels = images * height * width

        def one_channel(channel: tuple[Array, Array]) -> Array:
            pixel, shares = channel
            target = jnp.where(pixel >= 0, first_rows[:, None, None] + pixel, -1)
            plane = jnp.zeros(pixels, values.dtype).at[target]
            return plane.add(shares, mode="drop", wrap_negative_indices=False)

        planes = self.map_channels(one_channel, where, values)
        return planes.reshape(channels, images, height, width).swapaxes(0, 1)

    def map_channels(self, function: Callable[..., Array], *arrays: Array) -> Array:
        return jax.vmap(function, 1)(arrays)


@dataclass(frozen=True)
class _CpuPooler(_Pooler):
    step: int | None = roi.BOXES_PER_CPU_STEP

    def map_channels(self, function: Callable[..., Array], *arrays: Array) -> Any:
        """One plane at a time stays in the cache, and a block of them is transposed at once."""
        channels = self.map_shape[1]
        block = math.gcd(channels, _CHANNELS_PER_BLOCK) if isinstance(channels, int) else 1

        def one_block(start: Array) -> Any:
            parts = [lax.dynamic_slice_in_dim(x, start, block, 1) for x in arrays]
            return lax.map(function, tuple(part.swapaxes(0, 1) for part in parts))

        return lax.map(one_block, jnp.arange(channels // block) * block)


# Reverse mode cannot cross the search, whose length depends on the boxes.
@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _pool(pooler: _Pooler, x: Array, corners: Array, first_rows: Array) -> Any:
    return pooler.gather(x, corners, first_rows)


def _pool_forward(pooler: _Pooler, x: Array, corners: Array, first_rows: Array) -> Any:
    out, where = _pool(pooler, x, corners, first_rows)
    return (out, where), (first_rows, where)


def _pool_backward(pooler: _Pooler, saved: tuple[Array, Array], cotangents: Any) -> Any:
    return pooler.scatter(*saved, cotangents[0]), None, None


_pool.defvjp(_pool_forward, _pool_backward)


@lowering("pd_op.roi_pool")
def roi_pool(
    ctx: Context,
    x: Array,
    boxes: Array,
    boxes_num: Array | None,
    *,
    pooler: Callable[..., _Pooler] = _Pooler,
    **attrs: Any,
) -> tuple[Array, Array]:
    first_rows = roi.first_rows(ctx, x, boxes, boxes_num)
    if 0 in (*x.shape, boxes.shape[0]):
        return jnp.zeros(ctx.shape, x.dtype), jnp.full(ctx.shape, -1, index_dtype())
    scaled = boxes.astype(accumulator(x.dtype)) * attrs["spatial_scale"]
    corners = lax.round(scaled, lax.RoundingMethod.AWAY_FROM_ZERO)
    out, where = _pool(pooler(x.shape, ctx.shape[2:]), x, corners, first_rows)
    return out, where.astype(index_dtype())


@lowering("pd_op.roi_pool_grad")
def roi_pool_grad(
    ctx: Context,
    x: Array,
    boxes: Array,
    boxes_num: Array | None,
    arg_max: Array,
    out_grad: Array,
    pooler: type[_Pooler] = _Pooler,
    **_: Any,
) -> Array:
    if 0 in (*x.shape, boxes.shape[0]):
        return jnp.zeros_like(x)
    first_rows = roi.first_rows(ctx, x, boxes, boxes_num)
    # Narrowed here, so that XLA never has to store the wide form between the two ops.
    where = arg_max.astype(first_rows.dtype)
    return pooler(x.shape, where.shape[2:]).scatter(first_rows, where, out_grad)


lowering("pd_op.roi_pool", platform="cpu")(partial(roi_pool, pooler=_CpuPooler))
lowering("pd_op.roi_pool_grad", platform="cpu")(partial(roi_pool_grad, pooler=_CpuPooler))


@lowering("pd_op.roi_pool", platform="gpu")
def roi_pool_on_gpu(ctx: Context, *operands: Any, **attrs: Any) -> tuple[Array, Array]:
    pooler = partial(_Pooler, step=roi.gpu_step(ctx.shape), columns=_COLUMNS_PER_GPU_STEP)
    return roi_pool(ctx, *operands, pooler=pooler, **attrs)
