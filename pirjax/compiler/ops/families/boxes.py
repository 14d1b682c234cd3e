"""Encoding, decoding, clipping and comparing boxes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import geometry
from pirjax.compiler.ops.families.checks import require_positive, require_rank
from pirjax.compiler.ops.families.common import common_dtype, same_shape
from pirjax.compiler.ops.families.geometry import count_images, require_boxes, require_per_image
from pirjax.compiler.ops.families.numerics import exact_divide
from pirjax.compiler.ops.families.roi import image_numbers
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta
from pirjax.errors import ArgumentError


@rule("box_coder")
def box_coder_rule(
    dims: Solver,
    priors: TensorMeta,
    prior_variances: TensorMeta | None,
    targets: TensorMeta,
    *,
    code_type: str,
    axis: int,
    variance: Sequence[float],
    **_: Any,
) -> TensorMeta:
    require_boxes(dims, priors, "prior_box", 2)
    common_dtype(priors, targets, prior_variances)
    if prior_variances is not None:
        same_shape(dims, [priors.shape, prior_variances.shape])
        if variance:
            raise ArgumentError("give prior_box_var or variance, not both")
    if len(variance) not in (0, 4):
        raise ArgumentError(f"variance must be empty or 4 numbers, not {len(variance)}")
    if code_type == "encode_center_size":
        require_boxes(dims, targets, "target_box", 2)
        return targets.like([targets.shape[0], priors.shape[0], 4])
    require_boxes(dims, targets, "target_box", 3)
    message = f"axis {1 - axis} of target_box has size {{}}, but there are {{}} prior boxes"
    dims.equal(targets.shape[1 - axis], priors.shape[0], message)
    return targets.like()


@lowering("pd_op.box_coder")
def box_coder(
    priors: Array,
    variances: Array | None,
    targets: Array,
    *,
    code_type: str,
    box_normalized: bool,
    axis: int,
    variance: Sequence[float],
) -> Array:
    extra = int(not box_normalized)
    if variances is None:
        variances = jnp.array([variance or [1] * 4], targets.dtype)
    if code_type == "decode_center_size":
        offsets = jnp.expand_dims(variances, axis) * targets
        return geometry.decode(jnp.expand_dims(priors, axis), offsets, extra)
    centres, sides = geometry.centres_and_sides(priors, extra)
    # Paddle leaves `extra` out of a target's centre, though not out of a prior's.
    low, high = targets[:, None, :2], targets[:, None, 2:]
    shift, growth = ((low + high) / 2 - centres) / sides, (high - low + extra) / sides
    return jnp.concatenate([shift, jnp.log(jnp.abs(growth))], -1) / variances


@rule("box_clip")
def box_clip_rule(
    dims: Solver, boxes: TensorMeta, im_info: TensorMeta, lengths: TensorMeta | None = None
) -> TensorMeta:
    require_boxes(dims, boxes, "input")
    require_per_image(dims, im_info, "im_info", count_images(lengths, "lengths"), 3)
    return boxes.like(dtype=common_dtype(boxes, im_info))


@lowering("pd_op.box_clip", "legacy.box_clip")
def box_clip(ctx: Context, boxes: Array, im_info: Array, lengths: Array | None = None) -> Array:
    images = image_numbers(ctx, "lengths", lengths, boxes.shape[0])
    if im_info.shape[0] == 0:
        return boxes
    sizes = lax.round(exact_divide(im_info[:, :2], im_info[:, 2:]))[images]
    return geometry.clip(boxes, jnp.expand_dims(sizes, range(1, boxes.ndim - 1)), extra=1)


@rule("iou_similarity")
def iou_similarity_rule(dims: Solver, x: TensorMeta, y: TensorMeta, **_: Any) -> TensorMeta:
    require_boxes(dims, x, "x", 2)
    require_boxes(dims, y, "y", 2)
    return TensorMeta((x.shape[0], y.shape[0]), common_dtype(x, y))


@lowering("legacy.iou_similarity")
def iou_similarity(x: Array, y: Array, *, box_normalized: bool) -> Array:
    """Unlike `geometry.overlap`, this is continuous where boxes part, and finite for empty ones."""
    x, extra = x[:, None], int(not box_normalized)
    low, high = jnp.maximum(x[..., :2], y[:, :2]), jnp.minimum(x[..., 2:], y[:, 2:])
    shared = jnp.maximum(high - low + extra, 0).prod(-1)
    x_area, y_area = (geometry.centres_and_sides(boxes, extra)[1].prod(-1) for boxes in (x, y))
    return shared / (x_area + y_area - shared + 1e-10)


@rule("yolo_box")
def yolo_box_rule(
    dims: Solver,
    x: TensorMeta,
    img_size: TensorMeta,
    *,
    anchors: Sequence[int],
    class_num: int,
    downsample_ratio: int,
    iou_aware: bool,
    iou_aware_factor: float,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(x, "x", 4)
    images, channels, height, width = x.shape
    require_per_image(dims, img_size, "img_size", images, 2)
    require_positive("class_num", [class_num])
    require_positive("downsample_ratio", [downsample_ratio])
    if not anchors or len(anchors) % 2:
        raise ArgumentError(f"anchors must be pairs of width and height, not {list(anchors)}")
    if iou_aware and not 0 <= iou_aware_factor <= 1:
        raise ArgumentError(f"iou_aware_factor must be from 0 to 1, not {iou_aware_factor}")
    per_cell = len(anchors) // 2
    message = "x has {} channels, but its anchors and classes need {}"
    dims.equal(channels, per_cell * (5 + class_num + iou_aware), message)
    count = per_cell * height * width
    return x.like([images, count, 4]), x.like([images, count, class_num])


@lowering("pd_op.yolo_box")
def yolo_box(
    ctx: Context,
    x: Array,
    img_size: Array,
    *,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool,
    scale_x_y: float,
    iou_aware: bool,
    iou_aware_factor: float,
) -> tuple[Array, Array]:
    """The channels: each anchor's IoU if `iou_aware`, then each one's box, objectness, classes."""
    (images, _, height, width), per_cell = x.shape, len(anchors) // 2
    heads = x[:, per_cell * iou_aware :].reshape(images, per_cell, 5 + class_num, height, width)
    heads = jnp.moveaxis(heads, 2, -1)
    confidence = jax.nn.sigmoid(heads[..., 4:5])
    if iou_aware:
        iou = jax.nn.sigmoid(x[:, :per_cell, ..., None])
        confidence = confidence ** (1 - iou_aware_factor) * iou**iou_aware_factor

    image = img_size[:, None, None, None, ::-1].astype(x.dtype)
    cell = image / jnp.array([width, height]).astype(x.dtype)
    within = jax.nn.sigmoid(heads[..., :2]) * scale_x_y - (scale_x_y - 1) / 2
    priors = jnp.array(anchors, x.dtype).reshape(per_cell, 1, 1, 2) / downsample_ratio
    centres = (geometry.cells(height, width, x.dtype) + within) * cell
    boxes = geometry.corners(centres, jnp.exp(heads[..., 2:4]) * priors * cell)
    if clip_bbox:
        low, high = jnp.fmax(boxes[..., :2], 0), jnp.fmin(boxes[..., 2:], image - 1)
        boxes = jnp.concatenate([low, high], -1)

    def listed(values: Array) -> Array:
        values = jnp.where(confidence < conf_thresh, 0, values)
        return values.reshape(*ctx.shape[:2], values.shape[-1])

    return listed(boxes), listed(confidence * jax.nn.sigmoid(heads[..., 5:]))
