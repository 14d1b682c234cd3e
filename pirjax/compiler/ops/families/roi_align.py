"""RoI Align: the mean of bilinear samples in each bin of each box.

Bilinear sampling is separable: along each axis, a bin reads a few pixels with a weight each, its
*taps*. A bin's value is the sum over all pairs of a row tap and a column tap. Taps are taken a tile
at a time, in a loop that runs as long as the boxes at hand need, so there is no cap on samples.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import roi
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide, rounded
from pirjax.compiler.ops.registry import lowering, rule

T = TypeVar("T")

_PIXELS_PER_TILE = 3
_SAMPLES_NEAR_A_PIXEL = 6
"""Adaptive samples lie over half a pixel apart, so at most 4 touch one pixel; 2 more are margin."""

rule("roi_align")(roi.pooled_meta)


class _Axis(NamedTuple):
    """The bins of some boxes along one axis. Arrays are [box, bin, tap] or broadcast to that."""

    start: Array
    bin_size: Array
    samples: Array
    bins: Array
    size: Array

    def position(self, sample: Array) -> Array:
        """Computed in Paddle's order, since rounding decides whether a sample is in the map."""
        within_bin = exact_divide(*jnp.broadcast_arrays(sample + 0.5, jnp.maximum(self.samples, 1)))
        return self.start + rounded(self.bin_size * (self.bins + within_bin))

    def clamp(self, position: Array) -> Array:
        return jnp.where(position > 0, jnp.minimum(position, self.size - 1), 0)

    def weight(self, sample: Array, pixel: Array) -> Array:
        """The share of `pixel` that `sample` adds to its bin."""
        position = self.position(sample)
        counts = (sample < self.samples) & (position >= -1) & (position <= self.size)
        nearness = jnp.maximum(1 - jnp.abs(self.clamp(position) - pixel), 0)
        return jnp.where(counts, nearness / self.samples, 0)


class _Taps(NamedTuple):
    tiles: Any
    tile: Callable[[Any], tuple[Array, Array]]
    """Gives the pixels and the weights in one tile."""


def _taps_by_sample(axis: _Axis, ratio: int) -> _Taps:
    """With a fixed number of samples, each has two taps: the pixels on either side of it."""
    per_tile = 1 if ratio % 2 else 2
    samples = jnp.repeat(jnp.arange(per_tile), 2).astype(axis.start.dtype)
    sides = jnp.tile(jnp.arange(2), per_tile).astype(axis.start.dtype)

    def tile(number: Any) -> tuple[Array, Array]:
        sample = samples + number * per_tile
        pixel = jnp.floor(axis.clamp(axis.position(sample))) + sides
        return jnp.minimum(pixel, axis.size - 1), axis.weight(sample, pixel)

    return _Taps(ratio // per_tile, tile)


def _taps_by_pixel(axis: _Axis) -> _Taps:
    """With adaptive sampling, the taps are the pixels under the bin.

    However large the box, they are no more than the map has, and fewer than its samples' taps.
    """
    lowest, highest = axis.position(jnp.zeros_like(axis.samples)), axis.position(axis.samples - 1)
    first, last = jnp.floor(axis.clamp(lowest)), jnp.ceil(axis.clamp(highest))
    touches_map = (axis.samples > 0) & (highest >= -1) & (lowest <= axis.size)
    widest = jnp.where(touches_map, last - first + 1, 0).max().astype(jnp.int32)
    spacing = jnp.maximum(axis.bin_size / jnp.maximum(axis.samples, 1), 0.5)

    def tile(number: Any) -> tuple[Array, Array]:
        offsets = number * _PIXELS_PER_TILE + jnp.arange(_PIXELS_PER_TILE)
        pixel = first + offsets.astype(first.dtype)
        earliest = jnp.maximum(jnp.floor((pixel - 1 - lowest) / spacing), 0)
        nearby = jnp.arange(_SAMPLES_NEAR_A_PIXEL, dtype=first.dtype).reshape(-1, 1, 1, 1)
        weight = axis.weight(earliest + nearby, pixel).sum(0)
        return jnp.minimum(pixel, last), jnp.where(touches_map, weight, 0)

    return _Taps((widest + _PIXELS_PER_TILE - 1) // _PIXELS_PER_TILE, tile)


@dataclass(frozen=True)
class _Sampler:
    """The linear map from a table of pixels to the boxes' bins, and its transpose."""

    map_shape: tuple[int, ...]
    bins: tuple[int, int]
    ratio: int
    aligned: bool
    step: int | None
    precision: lax.Precision

    def _taps(self, boxes: Array, axis: int) -> _Taps:
        start, end = (boxes[:, column, None, None] for column in (1 - axis, 3 - axis))
        side = end - start if self.aligned else jnp.maximum(end - start, 1)
        bin_size = exact_divide(side, self.bins[axis])
        samples = jnp.full_like(side, self.ratio) if self.ratio > 0 else jnp.ceil(bin_size)
        bins = jnp.arange(self.bins[axis], dtype=boxes.dtype)[:, None]
        size = jnp.asarray(self.map_shape[2 + axis]).astype(boxes.dtype)
        found = _Axis(start, bin_size, samples, bins, size)
        return _taps_by_sample(found, self.ratio) if self.ratio > 0 else _taps_by_pixel(found)

    def _stored(self, x: Array) -> Array:
        """Marks an array whose last axis, the channels, should be contiguous in memory."""
        return x

    def _weighted_sum(self, weights: Array, pixels: Array) -> Array:
        return jnp.einsum("bhwt,bhwtc->bhwc", weights, pixels, precision=self.precision)

    def _fold_tiles(
        self, visit: Callable[[Array, Array, T], T], boxes: Array, first_rows: Array, state: T
    ) -> T:
        """Call `visit` with each tile's table rows and weights, as [box, bin, bin, tap]."""
        down, across = self._taps(boxes, 0), self._taps(boxes, 1)

        def body(number: Any, state: T) -> T:
            y, y_weight = (t[:, :, None, :, None] for t in down.tile(number // across.tiles))
            x, x_weight = (t[:, None, :, None, :] for t in across.tile(number % across.tiles))
            y, x = y.astype(first_rows.dtype), x.astype(first_rows.dtype)
            rows = first_rows.reshape(-1, 1, 1, 1, 1) + y * self.map_shape[3] + x
            shape = (*rows.shape[:3], rows.shape[3] * rows.shape[4])
            return visit(rows.reshape(shape), (y_weight * x_weight).reshape(shape), state)

        tiles = down.tiles * across.tiles
        is_single = isinstance(tiles, int) and tiles == 1
        return body(0, state) if is_single else lax.fori_loop(0, tiles, body, state)

    def gather(self, x: Array, boxes: Array, first_rows: Array) -> Array:
        table = self._stored(roi.to_table(x))

        def add(rows: Array, weights: Array, total: Array) -> Array:
            return total + self._weighted_sum(weights, roi.take_rows(table, rows))

        def pool(numbers: Array) -> Array:
            zeros = jnp.zeros((*numbers.shape, *self.bins, x.shape[1]), x.dtype)
            chosen = roi.of_boxes(boxes, numbers), roi.of_boxes(first_rows, numbers)
            return self._fold_tiles(add, *chosen, zeros).transpose(0, 3, 1, 2)

        pooled: Array = roi.map_boxes(pool, boxes.shape[0], self.step)
        return pooled

    def scatter(self, pooled: Array, boxes: Array, first_rows: Array) -> Array:
        images, channels, height, width = self.map_shape
        pooled = roi.with_a_spare(pooled)

        def spread(numbers: Array, table: Array) -> Array:
            values = jnp.take(pooled, numbers, axis=0, mode="fill", fill_value=0)
            values = self._stored(values.transpose(0, 2, 3, 1))

            def add(rows: Array, weights: Array, table: Array) -> Array:
                shares = weights[..., None] * values[:, :, :, None]
                return table.at[rows].add(
                    shares, mode="promise_in_bounds", wrap_negative_indices=False
                )

            chosen = roi.of_boxes(boxes, numbers), roi.of_boxes(first_rows, numbers)
            return self._fold_tiles(add, *chosen, table)

        table = jnp.zeros((images * height * width, channels), pooled.dtype)
        table = roi.fold_boxes(spread, boxes.shape[0], self.step, table)
        return roi.from_table(self._stored(table), self.map_shape)


class _GpuSampler(_Sampler):
    def _stored(self, x: Array) -> Array:
        """Or XLA would fold the transposition away, and neighbouring threads touch far planes."""
        stored: Array = lax.optimization_barrier(x.ravel())
        return stored.reshape(x.shape)

    def _weighted_sum(self, weights: Array, pixels: Array) -> Array:
        """XLA fuses a short sum with the reading of the pixels. For a product, it stores them."""
        return (weights[..., None] * pixels).sum(3)


# Reverse mode cannot cross a loop whose length depends on data. Since the map is linear, each
# direction is the other's gradient, to any order.
@partial(jax.custom_vjp, nondiff_argnums=(0, 1))
def _apply(sampler: _Sampler, transposed: bool, x: Array, boxes: Array, first_rows: Array) -> Array:
    return (sampler.scatter if transposed else sampler.gather)(x, boxes, first_rows)


_apply.defvjp(
    lambda sampler, transposed, x, *where: (_apply(sampler, transposed, x, *where), where),
    lambda sampler, transposed, where, g: (_apply(sampler, not transposed, g, *where), None, None),
)


@lowering("pd_op.roi_align")
def roi_align(
    ctx: Context,
    x: Array,
    boxes: Array,
    boxes_num: Array | None,
    *,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
    step: int | None = roi.BOXES_PER_STEP,
    sampler_class: type[_Sampler] = _Sampler,
    **_: Any,
) -> Array:
    first_rows = roi.first_rows(ctx, x, boxes, boxes_num)
    if 0 in (*x.shape, boxes.shape[0]):
        return jnp.zeros(ctx.shape, x.dtype)
    wide = accumulator(x.dtype)
    corners = rounded(boxes.astype(wide) * spatial_scale) - (0.5 if aligned else 0)
    sampler = sampler_class(x.shape, ctx.shape[2:], sampling_ratio, aligned, step, ctx.precision)
    return _apply(sampler, False, x.astype(wide), corners, first_rows).astype(x.dtype)


lowering("pd_op.roi_align", platform="cpu")(partial(roi_align, step=roi.BOXES_PER_CPU_STEP))


@lowering("pd_op.roi_align", platform="gpu")
def roi_align_on_gpu(ctx: Context, *operands: Any, **attrs: Any) -> Array:
    step = roi.gpu_step(ctx.shape)
    return roi_align(ctx, *operands, step=step, sampler_class=_GpuSampler, **attrs)
