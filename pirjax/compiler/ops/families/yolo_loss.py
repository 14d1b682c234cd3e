"""The loss of YOLOv3. Its boxes are a centre and sides, as fractions of the image."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import geometry
from pirjax.compiler.ops.families.checks import require_positive, require_rank, require_shape
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError, OutOfRangeError


@rule("yolo_loss")
def yolo_loss_rule(
    dims: Solver,
    x: TensorMeta,
    boxes: TensorMeta,
    labels: TensorMeta,
    scores: TensorMeta | None,
    *,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    **_: Any,
) -> tuple[TensorMeta, ...]:
    require_rank(x, "x", 4)
    require_rank(boxes, "gt_box", 3)
    require_positive("class_num", [class_num])
    is_mask_valid = anchor_mask and all(0 <= 2 * n < len(anchors) for n in anchor_mask)
    if len(anchors) % 2 or not is_mask_valid:
        raise ArgumentError("anchors must be widths and heights, and anchor_mask must number some")
    batch, side, truths = x.shape[0], x.shape[2], boxes.shape[1]
    require_shape(dims, x, "x", [batch, len(anchor_mask) * (5 + class_num), side, side])
    require_shape(dims, boxes, "gt_box", [batch, truths, 4])
    require_shape(dims, labels, "gt_label", [batch, truths])
    require_shape(dims, scores, "gt_score", [batch, truths])
    common_dtype(x, boxes, scores)
    return x.like([batch]), x.like([batch, len(anchor_mask), side, side]), x.like([batch, truths])


@lowering("pd_op.yolo_loss")
def yolo_loss(
    ctx: Context, x: Array, boxes: Array, labels: Array, scores: Array | None, **attrs: Any
) -> tuple[Array, ...]:
    is_inside = ((boxes[..., :2] >= 0) & (boxes[..., :2] < 1)).all(-1) | ~_is_box(boxes)
    message = "the centre of true box {} lies outside the image"
    ctx.check(is_inside, jnp.arange(boxes.shape[1]), OutOfRangeError, message)
    scores = jnp.ones(labels.shape, x.dtype) if scores is None else scores
    of_image: Callable[..., tuple[Array, ...]] = _image_loss
    return jax.vmap(partial(of_image, **attrs))(x, boxes, labels, scores)


def _is_box(boxes: Array) -> Array:
    """Whether each row is a true box, and not padding in its image's list."""
    return (boxes[..., 2:] >= 1e-6).all(-1)


def _overlaps(centres: Any, sides: Array, true_centres: Any, true_sides: Array) -> Array:
    """The intersection over union of any array of boxes with each true box, on a new last axis."""
    ours, true = geometry.corners(centres, sides), geometry.corners(true_centres, true_sides)
    return geometry.overlap(jnp.moveaxis(ours, -1, 0)[..., None], true.T, 0)


def _cross_entropy(logits: Array, targets: Any) -> Array:
    return jnp.asarray(jax.nn.softplus(logits) - logits * targets)


def _image_loss(
    x: Array,
    boxes: Array,
    labels: Array,
    scores: Array,
    *,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    use_label_smooth: bool,
    scale_x_y: float,
) -> tuple[Array, ...]:
    side, is_box, mask = x.shape[-1], _is_box(boxes), np.array(anchor_mask)
    head = jnp.moveaxis(x.reshape(len(mask), 5 + class_num, side, side), 1, -1)
    shapes = jnp.array(anchors, x.dtype).reshape(-1, 2) / (downsample_ratio * side)
    centres, sides = boxes[:, :2], jnp.where(is_box[:, None], boxes[:, 2:], 1)

    # A true box falls to the cell under its centre, if this head has the anchor most like it.
    is_best = _overlaps(0, shapes, 0, sides).argmax(0)[:, None] == mask
    anchor, is_matched = is_best.argmax(1), is_best.any(1) & is_box
    corner = jnp.floor(centres * side)
    cell = anchor, corner[:, 1].astype(jnp.int32), corner[:, 0].astype(jnp.int32)
    chosen, smoothing = head[cell], min(1 / class_num, 1 / 40) * use_label_smooth
    placement = _cross_entropy(chosen[:, :2], centres * side - corner) + jnp.abs(
        chosen[:, 2:4] - jnp.log(sides / shapes[mask][anchor])
    )
    is_label = labels[:, None] == jnp.arange(class_num)
    targets = jnp.where(is_label, 1 - smoothing, smoothing).astype(x.dtype)
    losses = placement.sum(1) * (2 - sides.prod(1)) + _cross_entropy(chosen[:, 5:], targets).sum(1)

    # A cell's target is its last true box's score; else -1, no loss, if it predicts one well.
    shifts = jax.nn.sigmoid(head[..., :2]) * scale_x_y - (scale_x_y - 1) / 2
    predicted = (
        (geometry.cells(side, side, x.dtype) + shifts) / side,
        jnp.exp(head[..., 2:4]) * shapes[mask][:, None, None],
    )
    is_ignored = ((_overlaps(*predicted, centres, sides) > ignore_thresh) & is_box).any(-1)
    numbers = jnp.where(is_matched, jnp.arange(boxes.shape[0]) + 1, 0)
    last = jnp.zeros(is_ignored.shape, numbers.dtype).at[cell].max(numbers)
    wanted = lax.stop_gradient(jnp.where(last > 0, jnp.pad(scores, (1, 0))[last], -1 * is_ignored))
    is_object = wanted > 1e-5
    presence = _cross_entropy(head[..., 4], is_object) * jnp.where(is_object, wanted, wanted > -0.5)
    loss = jnp.where(is_matched, losses * scores, 0).sum() + presence.sum()
    return loss, wanted, jnp.where(is_matched, anchor, -1).astype(x.dtype)
