"""Prior boxes and anchors for each cell of a feature map. They depend on its shape alone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_positive, require_rank
from pirjax.compiler.ops.families.geometry import cells, corners
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError

Floats = Sequence[float]
_SAME_RATIO = 1e-6


def _metas(x: TensorMeta, per_cell: int, variances: Floats) -> tuple[TensorMeta, TensorMeta]:
    require_rank(x, "input", 4)
    if len(variances) != 4:
        raise ArgumentError(f"variances must be 4 numbers, not {len(variances)}")
    meta = x.like([*x.shape[2:], per_cell, 4])
    return meta, meta


def _require_above_zero(**lists: Floats) -> None:
    for name, values in lists.items():
        if not values or not all(value > 0 for value in values):
            raise ArgumentError(f"{name} must be positive numbers, not {list(values)}")


def _results(ctx: Context, boxes: Array, variances: Floats) -> tuple[Array, Array]:
    repeated = jnp.broadcast_to(jnp.array(variances, ctx.dtype), ctx.shape)
    return boxes.reshape(ctx.shape).astype(ctx.dtype), repeated


def _grid(
    x: Array,
    image: Array,
    *,
    step_w: float,
    step_h: float,
    offset: float,
    extents: Sequence[Sequence[Any]] = (),
    **_: Any,
) -> tuple[Array, Array, Array]:
    """In pixels, x before y: the centres of the cells, their size, and the image's size twice.

    If x and the image are padded, `extents` has the true height and width of each.
    """
    dtype, extents = accumulator(x.dtype), extents or (x.shape[2:], image.shape[2:])
    counts, pixels = (jnp.array([width, height]).astype(dtype) for height, width in extents)
    step = jnp.array([step_w, step_h], dtype) if step_w and step_h else exact_divide(pixels, counts)
    centres = (cells(x.shape[2], x.shape[3], dtype) + offset) * step
    return centres[:, :, None], step, jnp.tile(pixels, 2)


def _stretched(size: float, ratio: float) -> tuple[float, float]:
    return size * math.sqrt(ratio), size / math.sqrt(ratio)


def _prior_sides(
    *,
    min_sizes: Floats,
    max_sizes: Floats,
    aspect_ratios: Floats,
    flip: bool,
    min_max_aspect_ratios_order: bool,
    **_: Any,
) -> list[tuple[float, float]]:
    ratios = [1.0]
    for ratio in aspect_ratios:
        if all(abs(ratio - known) >= _SAME_RATIO for known in ratios):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sides = []
    for position, size in enumerate(min_sizes):
        group = [_stretched(size, ratio) for ratio in ratios]
        if max_sizes:
            larger = _stretched(math.sqrt(size * max_sizes[position]), 1)
            group.insert(1 if min_max_aspect_ratios_order else len(group), larger)
        sides += group
    return sides


@rule("prior_box")
def prior_box_rule(
    dims: Solver, x: TensorMeta, image: TensorMeta, **attrs: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(image, "image", 4)
    small, large = attrs["min_sizes"], attrs["max_sizes"]
    _require_above_zero(min_sizes=small, aspect_ratios=attrs["aspect_ratios"] or [1])
    if large and (len(large) != len(small) or any(a >= b for a, b in zip(small, large))):
        raise ArgumentError(
            f"max_sizes must be empty or above each of min_sizes, {list(small)}, not {list(large)}"
        )
    return _metas(x, len(_prior_sides(**attrs)), attrs["variances"])


@lowering("pd_op.prior_box")
def prior_box(
    ctx: Context, x: Array, image: Array, *, variances: Floats, clip: bool, **attrs: Any
) -> tuple[Array, Array]:
    centres, _, pixels = _grid(x, image, **attrs)
    boxes = exact_divide(corners(centres, jnp.array(_prior_sides(**attrs), centres.dtype)), pixels)
    return _results(ctx, boxes.clip(0, 1) if clip else boxes, variances)


@rule("density_prior_box")
def density_prior_box_rule(
    dims: Solver,
    x: TensorMeta,
    image: TensorMeta,
    *,
    variances: Floats,
    flatten_to_2d: bool,
    fixed_sizes: Floats,
    fixed_ratios: Floats,
    densities: Sequence[int],
    **_: Any,
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(image, "image", 4)
    _require_above_zero(fixed_sizes=fixed_sizes, fixed_ratios=fixed_ratios)
    require_positive("densities", densities, len(fixed_sizes))
    meta = _metas(x, len(fixed_ratios) * sum(n * n for n in densities), variances)[0]
    meta = meta.like([meta.size // 4, 4]) if flatten_to_2d else meta
    return meta, meta


@lowering("legacy.density_prior_box")
def density_prior_box(
    ctx: Context,
    x: Array,
    image: Array,
    *,
    variances: Floats,
    clip: bool,
    fixed_sizes: Floats,
    fixed_ratios: Floats,
    densities: Sequence[int],
    **attrs: Any,
) -> tuple[Array, Array]:
    """The boxes of a cell are a whole number of pixels apart."""
    centres, step, pixels = _grid(x, image, **attrs)
    layout = [
        (column, row, density, *_stretched(size, ratio))
        for size, density in zip(fixed_sizes, densities)
        for ratio, row, column in product(fixed_ratios, range(density), range(density))
    ]
    places, counts, sides = jnp.split(jnp.array(layout, centres.dtype), [2, 3], 1)
    span = jnp.floor(step.sum() / 2)
    boxes = corners(centres - span / 2 + (places + 0.5) * (span // counts), sides)
    boxes = exact_divide(boxes, pixels)
    boxes = jnp.concatenate([boxes[..., :2].clip(min=0), boxes[..., 2:].clip(max=1)], -1)
    return _results(ctx, boxes.clip(0, 1) if clip else boxes, variances)


@rule("anchor_generator")
def anchor_generator_rule(
    dims: Solver,
    x: TensorMeta,
    *,
    anchor_sizes: Floats,
    aspect_ratios: Floats,
    variances: Floats,
    stride: Floats,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta]:
    _require_above_zero(anchor_sizes=anchor_sizes, aspect_ratios=aspect_ratios, stride=stride)
    if len(stride) != 2:
        raise ArgumentError(f"stride must be a width and a height, not {list(stride)}")
    return _metas(x, len(anchor_sizes) * len(aspect_ratios), variances)


@lowering("pd_op.anchor_generator")
def anchor_generator(
    ctx: Context,
    x: Array,
    *,
    anchor_sizes: Floats,
    aspect_ratios: Floats,
    variances: Floats,
    stride: Floats,
    offset: float,
) -> tuple[Array, Array]:
    """A ratio, height over width, gives a box of whole pixels and about a cell's area to scale."""
    dtype = accumulator(x.dtype)
    sizes, ratios, step = (jnp.array(v, dtype) for v in (anchor_sizes, aspect_ratios, stride))
    widths = lax.round(jnp.sqrt(step.prod() / ratios))
    bases = jnp.stack([widths, lax.round(widths * ratios)], -1)
    sides = (bases[:, None] * (sizes[:, None] / step)).reshape(-1, 2)
    centres = cells(x.shape[2], x.shape[3], dtype) * step + offset * (step - 1)
    return _results(ctx, corners(centres[:, :, None], sides - 1), variances)
