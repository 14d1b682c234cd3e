"""Generating region proposals, and moving them to and from the levels of a feature pyramid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families import geometry
from pirjax.compiler.ops.families.checks import require_positive, require_rank
from pirjax.compiler.ops.families.common import common_dtype, same_shape
from pirjax.compiler.ops.families.geometry import count_images, require_boxes, require_per_image
from pirjax.compiler.ops.families.greedy_suppression import suppress, suppress_in_order
from pirjax.compiler.ops.families.numerics import accumulator, exact_divide
from pirjax.compiler.ops.families.roi import image_numbers, of_boxes
from pirjax.compiler.ops.families.score_queue import ScoreQueue
from pirjax.compiler.ops.families.suppression import concatenation, limited
from pirjax.compiler.ops.infer import require_listable
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import ArgumentError

_MOST_GROWTH = math.log(1000 / 16)
"""The logarithm of the factor by which a side of an anchor can grow."""


def _limits(
    dims: Solver,
    count: Dim,
    *,
    pre_nms_top_n: int,
    post_nms_top_n: int,
    nms_thresh: float,
    **_: Any,
) -> tuple[Any, Any]:
    """How many of an image's anchors are decoded, and how many of those can be proposed."""
    decoded = limited(dims, count, pre_nms_top_n or -1)
    return decoded, limited(dims, decoded, post_nms_top_n or -1) if nms_thresh > 0 else decoded


def _proposal_metas(
    dims: Solver,
    scores: TensorMeta,
    deltas: TensorMeta,
    sizes: TensorMeta,
    anchors: TensorMeta,
    variances: TensorMeta,
    **attrs: Any,
) -> tuple[TensorMeta, ...]:
    require_rank(scores, "scores", 4)
    require_rank(deltas, "bbox_deltas", 4)
    common_dtype(scores, deltas, sizes, anchors, variances)
    images, per_cell, height, width = scores.shape
    for size, wanted in zip(deltas.shape, (images, 4 * per_cell, height, width)):
        dims.equal(size, wanted, "bbox_deltas has size {} where the scores need {}")
    count = per_cell * height * width
    dims.at_least(count, 1, "there are {} anchors, but there must be {} or more")
    for name, meta in ("anchors", anchors), ("variances", variances):
        require_boxes(dims, meta, name)
        dims.equal(meta.size // 4, count, f"there are {{}} {name}, but an image has {{}} scores")
    rows = dims.fresh(at_most=images * _limits(dims, count, **attrs)[1])
    return scores.like([rows, 4]), scores.like([rows, 1]), TensorMeta((images,), dtypes.int32)


@rule("generate_proposals")
def generate_proposals_rule(
    dims: Solver,
    scores: TensorMeta,
    deltas: TensorMeta,
    im_shape: TensorMeta,
    *rest: Any,
    **attrs: Any,
) -> tuple[TensorMeta, ...]:
    """As in Paddle, `im_shape` may have more columns after the height and the width."""
    metas = _proposal_metas(dims, scores, deltas, im_shape, *rest, **attrs)
    require_rank(im_shape, "im_shape", 2)
    dims.equal(im_shape.shape[0], scores.shape[0], "im_shape has {} rows, but there are {} images")
    dims.at_least(im_shape.shape[1], 2, "im_shape has {} columns, but must have {} or more")
    return metas


@rule("legacy_generate_proposals")
def legacy_generate_proposals_rule(
    dims: Solver,
    scores: TensorMeta,
    deltas: TensorMeta,
    im_info: TensorMeta,
    *rest: Any,
    **attrs: Any,
) -> tuple[TensorMeta, ...]:
    metas = _proposal_metas(dims, scores, deltas, im_info, *rest, **attrs)
    require_per_image(dims, im_info, "im_info", scores.shape[0], 3)
    return metas


def _survivors(
    dims: Solver,
    boxes: Array,
    scores: Array,
    *,
    limit: Any,
    threshold: float,
    eta: float,
    extra: int,
) -> tuple[Array, Array]:
    """The positions of the best `limit` boxes that survive suppression, and their number."""
    overlap = partial(geometry.overlap, extra=extra)
    if eta < 1 and threshold > 0.5:
        queue = ScoreQueue.of(scores[None], jnp.full(1, -jnp.inf, scores.dtype))
        entries, _, found = suppress(
            dims,
            boxes,
            queue,
            overlap,
            threshold=threshold,
            eta=eta,
            candidates=scores.size,
            limit=limit,
        )
        return entries[:, 1], found
    best, order = lax.top_k(jnp.where(scores == 0, 0, scores), scores.size)
    is_kept = suppress_in_order(
        dims, boxes[order].T, best > -jnp.inf, lambda a, b: ~(overlap(a, b) <= threshold), limit
    )
    flags, places = lax.top_k(is_kept.astype(jnp.float32), limit)
    return order[places], (flags > 0).sum(dtype=jnp.int32)


@lowering("legacy.generate_proposals")
def propose(
    ctx: Context,
    scores: Array,
    deltas: Array,
    im_info: Array,
    anchors: Array,
    variances: Array,
    *,
    min_size: float,
    eta: float,
    pixel_offset: bool = True,
    **attrs: Any,
) -> tuple[Array, Array, Array]:
    """An image with no box that is large enough proposes one of zeros."""
    count, extra, threshold = anchors.size // 4, int(pixel_offset), attrs["nms_thresh"]
    decoded, limit = _limits(ctx.dims, count, **attrs)
    anchors, variances = anchors.reshape(count, 4), variances.reshape(count, 4)
    wide = accumulator(scores.dtype)

    def in_image(image: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        scores, deltas, info = (x.astype(wide) for x in image)
        best, chosen = lax.top_k(scores.transpose(1, 2, 0).ravel(), decoded)
        offsets = deltas.transpose(1, 2, 0).reshape(count, 4)[chosen] * variances[chosen]
        offsets = offsets.at[:, 2:].min(_MOST_GROWTH)
        boxes = geometry.decode(anchors[chosen].astype(wide), offsets, extra)
        boxes = geometry.clip(boxes, info[:2], extra)
        sides = exact_divide(boxes[:, 2:] - boxes[:, :2], info[2]) + extra
        is_large = (sides >= max(min_size, 1)).all(1)
        if threshold > 0:
            # Backwards, because Paddle keeps the last of equal scores.
            running = jnp.where(is_large & ~jnp.isnan(best), best, -jnp.inf)[::-1]
            kept, found = _survivors(
                ctx.dims,
                boxes[::-1],
                running,
                limit=limit,
                threshold=threshold,
                eta=eta,
                extra=extra,
            )
            kept = decoded - 1 - kept
        else:
            kept, found = jnp.argsort(~is_large, stable=True), is_large.sum(dtype=jnp.int32)
        rows = jnp.column_stack([boxes, best])[kept].astype(ctx.dtype)
        return jnp.where(found > 0, rows, 0), jnp.maximum(found, 1)

    rows, lengths = lax.map(in_image, (scores, deltas, im_info))
    rows = rows[concatenation(ctx, lengths)]
    return rows[:, :4], rows[:, 4:], lengths


@lowering("pd_op.generate_proposals")
def generate_proposals(
    ctx: Context, scores: Array, deltas: Array, im_shape: Array, *rest: Array, **attrs: Any
) -> tuple[Array, Array, Array]:
    unscaled = jnp.pad(im_shape[:, :2], [(0, 0), (0, 1)], constant_values=1)
    return propose(ctx, scores, deltas, unscaled, *rest, **attrs)


@rule("collect_fpn_proposals")
def collect_fpn_proposals_rule(
    dims: Solver,
    rois: Sequence[TensorMeta],
    scores: Sequence[TensorMeta],
    lengths: Sequence[TensorMeta] | None,
    *,
    post_nms_topn: int,
) -> tuple[TensorMeta, TensorMeta]:
    if not rois or len(rois) != len(scores) or len(rois) != len(lengths or rois):
        raise ArgumentError("each list must have one tensor for each of one or more levels")
    if post_nms_topn < 0:
        raise ArgumentError(f"post_nms_topn must be 0 or more, not {post_nms_topn}")
    for boxes, values in zip(rois, scores):
        require_boxes(dims, boxes, "multi_level_rois", 2)
        dims.equal(values.size, boxes.shape[0], "a level has {} scores, but {} boxes")
    counts = [(count_images(each, "multi_level_rois_num"),) for each in lengths or ()]
    images = same_shape(dims, counts or [(1,)])
    rows = dims.min(sum(boxes.shape[0] for boxes in rois), post_nms_topn)
    return TensorMeta((rows, 4), common_dtype(*rois, *scores)), TensorMeta(images, dtypes.int32)


@lowering("pd_op.collect_fpn_proposals")
def collect_fpn_proposals(
    ctx: Context,
    rois: Sequence[Array],
    scores: Sequence[Array],
    lengths: Sequence[Array] | None,
    **_: Any,
) -> tuple[Array, Array]:
    owners = [
        image_numbers(ctx, "multi_level_rois_num", lengths[level] if lengths else None, x.shape[0])
        for level, x in enumerate(rois)
    ]
    # Backwards, because Paddle puts the last of equal scores first.
    boxes, values, images = (
        jnp.concatenate(parts)[::-1] for parts in (rois, [x.ravel() for x in scores], owners)
    )
    chosen = lax.top_k(values, ctx.shape[0])[1]
    images, chosen = lax.sort((of_boxes(images, chosen), chosen), num_keys=1)
    counts = jnp.zeros(lengths[0].shape if lengths else 1, jnp.int32).at[images].add(1)
    return of_boxes(boxes, chosen), counts


@rule("distribute_fpn_proposals")
def distribute_fpn_proposals_rule(
    dims: Solver,
    rois: TensorMeta,
    rois_num: TensorMeta | None,
    *,
    min_level: int,
    max_level: int,
    refer_scale: int,
    **_: Any,
) -> tuple[list[TensorMeta], list[TensorMeta], TensorMeta]:
    require_boxes(dims, rois, "fpn_rois", 2)
    require_positive("refer_scale", [refer_scale])
    if max_level < min_level:
        raise ArgumentError(f"max_level, {max_level}, is below min_level, {min_level}")
    count, levels = rois.shape[0], range(require_listable(max_level - min_level + 1, "the result"))
    return (
        [rois.like([dims.fresh(at_most=count), 4]) for _ in levels],
        [TensorMeta((count_images(rois_num, "rois_num"),), dtypes.int32) for _ in levels],
        TensorMeta((count, 1), dtypes.int32),
    )


@lowering("pd_op.distribute_fpn_proposals")
def distribute_fpn_proposals(
    ctx: Context,
    rois: Array,
    rois_num: Array | None,
    *,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool,
) -> tuple[list[Array], list[Array], Array]:
    """A square of side `refer_scale` goes to `refer_level`, and one level up for each doubling."""
    wide, rows = accumulator(rois.dtype), jnp.arange(rois.shape[0], dtype=jnp.int32)
    side = jnp.sqrt(geometry.area(rois.T.astype(wide), int(pixel_offset)))
    floors = [2.0 ** (level - refer_level) for level in range(min_level + 1, max_level + 1)]
    # The margin is Paddle's. Comparing is exact at a power of two, where XLA's logarithm is not.
    levels = (exact_divide(side, refer_scale)[:, None] + 1e-6 >= jnp.array(floors, wide)).sum(1)
    images = image_numbers(ctx, "rois_num", rois_num, rois.shape[0])
    lengths = jnp.zeros((len(floors) + 1, 1 if rois_num is None else rois_num.shape[0]), jnp.int32)
    lengths = lengths.at[levels, images].add(1)
    ctx.counts = counts = lengths.sum(1, dtype=index_dtype())
    order = jnp.argsort(levels, stable=True)
    in_order = of_boxes(rois, order)
    parts = [of_boxes(in_order, start + rows) for start in jnp.cumsum(counts) - counts]
    return parts, list(lengths), jnp.zeros_like(rows).at[order].set(rows)[:, None]
