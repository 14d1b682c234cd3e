"""Non-maximum suppression over several classes. A detection is a row of label, score and box."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.geometry import count_images, overlap, require_boxes
from pirjax.compiler.ops.families.greedy_suppression import suppress
from pirjax.compiler.ops.families.numerics import upcast
from pirjax.compiler.ops.families.roi import image_numbers
from pirjax.compiler.ops.families.score_queue import ScoreQueue
from pirjax.compiler.ops.families.slots import read, write
from pirjax.compiler.ops.families.suppression import concatenation, decay_scores, limited
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta

_COLUMNS = 6


def _most_detections(
    dims: Solver,
    boxes: TensorMeta,
    scores: TensorMeta,
    rois_num: TensorMeta | None,
    *,
    nms_top_k: int,
    keep_top_k: int,
    **_: Any,
) -> tuple[Dim, TensorMeta]:
    """The bound on the rows, and the meta of their number in each image.

    The classes share boxes [images, n, 4], with scores [images, classes, n]. Or each has its own,
    [n, classes, 4], with scores [n, classes], and `rois_num` divides the n among the images.
    """
    require_boxes(dims, boxes, "bboxes", 3)
    require_rank(scores, "scores", 2, 3)
    common_dtype(boxes, scores)
    message = "bboxes and scores must agree, but one has size {} where the other has {}"
    first = dims.equal(boxes.shape[0], scores.shape[0], message)
    last = dims.equal(boxes.shape[1], scores.shape[-1], message)
    if scores.rank == 3:
        images, classes, count = first, scores.shape[1], last
    else:
        images, classes, count = count_images(rois_num, "rois_num"), last, first
    most = images * limited(dims, classes * limited(dims, count, nms_top_k), keep_top_k)
    lengths = TensorMeta((images,), dtypes.int32)
    return most if scores.rank == 3 else dims.min(most, scores.size), lengths


@rule("detections")
def detections_rule(
    dims: Solver, boxes: TensorMeta, scores: TensorMeta, rois_num: TensorMeta | None, **attrs: Any
) -> tuple[TensorMeta, ...]:
    most, lengths = _most_detections(dims, boxes, scores, rois_num, **attrs)
    rows = dims.fresh(at_most=most)
    return boxes.like([rows, _COLUMNS]), TensorMeta((rows, 1), dtypes.int32), lengths


def _nothing(ctx: Context, images: Any) -> tuple[Array, Array, Array]:
    ctx.counts = jnp.zeros(1, index_dtype())
    rows = ctx.shape[0]
    index, lengths = jnp.zeros((rows, 1), jnp.int32), jnp.zeros(images, jnp.int32)
    return jnp.zeros((rows, _COLUMNS), ctx.dtype), index, lengths


def _floors(scores: Array, threshold: float, background_label: int) -> Array:
    """What a candidate's score must exceed in each class. `scores` is [classes, n]."""
    is_object = jnp.arange(scores.shape[0]) != background_label
    return jnp.where(is_object, jnp.array(threshold, scores.dtype), jnp.inf)


def _candidates(scores: Array, floors: Array) -> Array:
    return jnp.where(scores > floors[:, None], scores, -jnp.inf)


def _rows(labels: Array, scores: Array, boxes: Array) -> Array:
    return jnp.column_stack([labels.astype(boxes.dtype), scores.astype(boxes.dtype), boxes])


def _detect(
    dims: Solver,
    boxes: Array,
    scores: Array,
    *,
    in_box_order: bool,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float,
    normalized: bool,
    nms_eta: float,
    background_label: int,
) -> tuple[Array, Array, Array]:
    """The labels, positions and number of one image's detections, by class and then by score.

    `boxes` is [n, 4] or [n, classes, 4], and `scores` is [classes, n].
    """
    classes, count = scores.shape
    scores = upcast(scores)
    floors = _floors(scores, score_threshold, background_label)
    if scores.dtype != jnp.float32:
        # Paddle ranks scores in float32 whatever their type, which decides what counts as a tie.
        scores = _candidates(scores, floors).astype(jnp.float32)
        floors = jnp.full(classes, -jnp.inf, jnp.float32)
    most = limited(dims, count, nms_top_k)
    rows = limited(dims, classes * most, keep_top_k)
    entries, counts, found = suppress(
        dims,
        upcast(boxes),
        ScoreQueue.of(scores, floors),
        partial(overlap, extra=int(not normalized)),
        threshold=nms_threshold,
        eta=nms_eta,
        candidates=most,
        limit=rows,
    )
    labels, positions, ranks = entries.T
    is_found, keys = jnp.arange(rows) < found, labels * count + positions
    if in_box_order:
        keys = lax.sort(jnp.where(is_found, keys, scores.size - 1), is_stable=False)
    else:
        places = read(jnp.cumsum(counts) - counts, labels) + ranks
        keys = write(keys, jnp.where(is_found, places, rows), keys)
    return keys // count, keys % count, found


@lowering("pd_op.multiclass_nms3")
def multiclass_nms3(
    ctx: Context, boxes: Array, scores: Array, rois_num: Array | None, **attrs: Any
) -> tuple[Array, Array, Array]:
    shares_boxes = scores.ndim == 3
    images = scores.shape[0] if shares_boxes else 1 if rois_num is None else rois_num.shape[0]
    owners = None if shares_boxes else image_numbers(ctx, "rois_num", rois_num, scores.shape[0])
    if 0 in (images, scores.size, attrs["nms_top_k"], attrs["keep_top_k"]):
        return _nothing(ctx, images)

    def in_image(image: Array) -> tuple[Array, Array, Array]:
        if shares_boxes:
            own = boxes[image], scores[image]
        else:
            own = boxes, jnp.where(owners == image, scores.T, -jnp.inf)
        return _detect(ctx.dims, *own, in_box_order=not shares_boxes, **attrs)

    labels, positions, lengths = lax.map(in_image, jnp.arange(images, dtype=jnp.int32))
    image, entry = concatenation(ctx, lengths)
    label, position = labels[image, entry], positions[image, entry]
    if shares_boxes:
        score, (outer, inner) = scores[image, label, position], (image, position)
    else:
        score, (outer, inner) = scores[position, label], (position, label)
    index = (outer * boxes.shape[1] + inner).astype(jnp.int32)
    return _rows(label, score, boxes[outer, inner]), index[:, None], lengths


@rule("legacy_multiclass_nms")
def legacy_multiclass_nms_rule(
    dims: Solver, boxes: TensorMeta, scores: TensorMeta, rois_num: TensorMeta | None, **attrs: Any
) -> tuple[TensorMeta, TensorMeta]:
    most, lengths = _most_detections(dims, boxes, scores, rois_num, **attrs)
    shape = dims.fresh(at_most=dims.max(most, 1)), dims.fresh(at_most=_COLUMNS)
    return boxes.like(shape), lengths


@lowering("legacy.multiclass_nms")
def legacy_multiclass_nms(
    ctx: Context, boxes: Array, scores: Array, rois_num: Array | None, **attrs: Any
) -> tuple[Array, Array]:
    """The row that stands for no detections counts as the first image's."""
    out, _, lengths = multiclass_nms3(ctx, boxes, scores, rois_num, **attrs)
    total = lengths.sum(dtype=index_dtype())
    ctx.counts = jnp.stack([jnp.maximum(total, 1), jnp.where(total == 0, 1, _COLUMNS)])
    return jnp.where(total == 0, -1, out), lengths.at[:1].add((total == 0).astype(lengths.dtype))


@rule("matrix_nms")
def matrix_nms_rule(
    dims: Solver, boxes: TensorMeta, scores: TensorMeta, **attrs: Any
) -> tuple[TensorMeta, ...]:
    require_rank(scores, "scores", 3)
    return detections_rule(dims, boxes, scores, None, **attrs)


@lowering("pd_op.matrix_nms")
def matrix_nms(
    ctx: Context,
    boxes: Array,
    scores: Array,
    *,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    post_threshold: float,
    use_gaussian: bool,
    gaussian_sigma: float,
    background_label: int,
    normalized: bool,
) -> tuple[Array, Array, Array]:
    """Each image's detections are in the order of their new scores."""
    images, classes, count = scores.shape
    if ctx.shape[0] == 0:
        return _nothing(ctx, images)
    limit, extra = limited(ctx.dims, count, nms_top_k), int(not normalized)

    def decay(overlaps: Array, crowding: Array) -> Array:
        if use_gaussian:
            return jnp.exp((crowding**2 - overlaps**2) * gaussian_sigma)
        return (1 - overlaps) / (1 - crowding)

    def in_image(image: Array) -> tuple[Array, ...]:
        own, raw = upcast(boxes[image].T), upcast(scores[image])
        decayed, positions = lax.map(
            lambda row: decay_scores(own, row, limit=limit, decay=decay, extra=extra),
            _candidates(raw, _floors(raw, score_threshold, background_label)),
        )
        decayed = jnp.where(decayed > post_threshold, decayed, -jnp.inf)
        best, chosen = lax.top_k(decayed.ravel(), limited(ctx.dims, classes * limit, keep_top_k))
        found = (best > -jnp.inf).sum(dtype=jnp.int32)
        return chosen // decayed.shape[1], best, positions.ravel()[chosen], found

    *found, lengths = lax.map(in_image, jnp.arange(images, dtype=jnp.int32))
    image, entry = concatenation(ctx, lengths)
    label, score, position = (values[image, entry] for values in found)
    index = (image * count + position).astype(jnp.int32)
    return _rows(label, score, boxes[image, position]), index[:, None], lengths
