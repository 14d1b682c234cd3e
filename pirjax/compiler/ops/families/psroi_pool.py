"""Position-sensitive RoI pooling. All bins are summed together, a few pixels of each at a time."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families import roi
from pirjax.compiler.ops.families.checks import require_positive
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide, rounded
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta

_SHORTEST_SIDE = 0.1
_PIXELS_PER_GPU_STEP = 16
"""After each step of the loop, a GPU waits for the host."""


@rule("psroi_pool")
def psroi_pool_rule(
    dims: Solver, x: TensorMeta, *boxes: Any, output_channels: int, **attrs: Any
) -> TensorMeta:
    count, channels, height, width = (meta := roi.pooled_meta(dims, x, *boxes, **attrs)).shape
    require_positive("output_channels", [output_channels])
    message = "x has {} channels, but needs {}: output_channels for each bin"
    dims.equal(channels, output_channels * height * width, message)
    return meta.like([count, output_channels, height, width])


class _Bins(NamedTuple):
    """Rectangles in a table of pixels. The fields broadcast to [boxes, bins down, bins across]."""

    first_rows: Array
    heights: Array
    widths: Array


# Reverse mode cannot cross a loop whose length depends on data. Since the map is linear, each
# direction is the other's gradient, to any order.
@partial(jax.custom_vjp, nondiff_argnums=(0, 1, 2, 3))
def _sums(pixels: Any, pitch: Any, per_step: int, transposed: bool, x: Array, bins: _Bins) -> Array:
    """From a table with `pitch` rows for each line of the map to the bins' sums, or back."""
    widest = bins.widths.max()

    def add(step: Array, total: Array) -> Array:
        if per_step > 1:
            step = step * per_step + jnp.arange(per_step, dtype=step.dtype).reshape(-1, 1, 1, 1)
        down, across = jnp.divmod(step, widest)
        is_inside = ((down < bins.heights) & (across < bins.widths))[..., None]
        rows = bins.first_rows + down * pitch + across
        if transposed:
            return total.at[rows].add(jnp.where(is_inside, x, 0), mode="drop")
        found = jnp.where(is_inside, jnp.take(x, rows, 0, mode="clip"), 0)
        return total + (found.sum(0) if per_step > 1 else found)

    start = jnp.zeros((*((pixels,) if transposed else bins.first_rows.shape), x.shape[-1]), x.dtype)
    largest = bins.heights.max() * widest
    steps = -(-largest // per_step) if per_step > 1 else largest
    total: Array = lax.fori_loop(jnp.zeros_like(widest), steps, add, start)
    return total


_sums.defvjp(
    lambda *args: (_sums(*args), args[-1]),
    lambda pixels, pitch, per_step, transposed, bins, g: (
        _sums(pixels, pitch, per_step, not transposed, g, bins),
        None,
    ),
)


def _spans(low: Array, high: Array, bins: int, size: Any) -> tuple[Array, Array]:
    """Along one axis, each bin's first pixel and its number of pixels: [boxes, bins]."""
    side = exact_divide(jnp.maximum(high - low, _SHORTEST_SIDE), bins)
    edges = rounded(jnp.arange(bins + 1, dtype=low.dtype) * side[:, None]) + low[:, None]
    first, end = (
        jnp.nan_to_num(edge).clip(0, jnp.asarray(size)).astype(index_dtype())
        for edge in (jnp.floor(edges[:, :-1]), jnp.ceil(edges[:, 1:]))
    )
    return first, end - first


@lowering("pd_op.psroi_pool")
def psroi_pool(
    ctx: Context,
    x: Array,
    boxes: Array,
    boxes_num: Array | None,
    *,
    spatial_scale: float,
    pixels_per_step: int = 1,
    **_: Any,
) -> Array:
    (images, _channels, height, width), (count, channels, down, across) = x.shape, ctx.shape
    owners = roi.image_numbers(ctx, "boxes_num", boxes_num, count)
    if 0 in (*x.shape, count):
        return jnp.zeros(ctx.shape, x.dtype)
    wide, planes = accumulator(x.dtype), down * across
    ends = lax.round(roi.with_a_spare(boxes).astype(wide)) + jnp.array([0, 0, 1, 1], wide)
    x1, y1, x2, y2 = rounded(ends * spatial_scale).T
    (tops, heights), (lefts, widths) = _spans(y1, y2, down, height), _spans(x1, x2, across, width)
    plane = roi.with_a_spare(owners)[:, None, None] * planes + jnp.arange(planes).reshape(down, -1)
    first_rows = (plane * height + tops[:, :, None]) * width + lefts[:, None]
    bins = _Bins(first_rows, heights[:, :, None], widths[:, None])
    table = roi.to_table(x.astype(wide).reshape(images, channels, planes * height, width))
    sums = _sums(table.shape[0], width, pixels_per_step, False, table, bins)
    means = exact_divide(sums, jnp.maximum(bins.heights * bins.widths, 1)[..., None].astype(wide))
    return jnp.moveaxis(means[:count], -1, 1).astype(x.dtype)


lowering("pd_op.psroi_pool", platform="gpu")(
    partial(psroi_pool, pixels_per_step=_PIXELS_PER_GPU_STEP)
)
