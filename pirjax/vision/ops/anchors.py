"""Laying out anchor boxes, and relating predictions to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike

__all__ = ["box_coder", "prior_box", "yolo_box", "yolo_loss"]


def prior_box(
    input: TensorLike,
    image: TensorLike,
    min_sizes: float | Sequence[float],
    max_sizes: float | Sequence[float] | None = None,
    aspect_ratios: float | Sequence[float] = (1.0,),
    variance: Sequence[float] = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: Sequence[float] = (0.0, 0.0),
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Lay SSD's prior boxes over each cell of a feature map.

    Args:
        input: The feature map, [batch, channels, height, width]. Only its shape is used.
        image: The images, [batch, channels, image_height, image_width]. Only their shape is used.
        min_sizes: The sides of the square boxes, in pixels. Each also gives a box of the same area
            for every aspect ratio.
        max_sizes: One for each of `min_sizes`. It adds a square whose side is their geometric mean.
        aspect_ratios: Widths over heights. The ratio 1 is always included.
        variance: Four numbers, which are repeated for every box in the second result.
        flip: Also use the reciprocal of each ratio.
        clip: Clamp the coordinates to the range from 0 to 1.
        steps: The pixels between cells, across and then down. With 0, the image's size over the
            map's.
        offset: Where a box's centre lies within its cell, as a fraction of the step.
        min_max_aspect_ratios_order: Put the square from `max_sizes` second, not after the ratios.

    Returns:
        The boxes, as x1, y1, x2, y2 in fractions of the image, and their variances. Both are
        [height, width, priors, 4].
    """
    if len(_listed(steps)) != 2:
        raise ArgumentError(f"steps must be a width and a height, not {steps!r}")
    shapes = _listed(min_sizes), _listed(max_sizes), _listed(aspect_ratios), _listed(variance)
    options: Any = flip, clip, steps[0], steps[1], offset, min_max_aspect_ratios_order
    return _C_ops.prior_box(input, image, *shapes, *options)


def _listed(given: Any) -> list[float]:
    if given is None:
        return []
    return list(map(float, given if isinstance(given, Sequence) else [given]))


def box_coder(
    prior_box: TensorLike,
    prior_box_var: TensorLike | Sequence[float] | None,
    target_box: TensorLike,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    name: str | None = None,
) -> Tensor:
    """Turn boxes into offsets from prior boxes, or offsets back into boxes.

    Args:
        prior_box: [priors, 4], as x1, y1, x2, y2.
        prior_box_var: What encoding divides the offsets by: [priors, 4], a list of four numbers for
            every prior, or None for ones.
        target_box: To encode, boxes as [count, 4]. To decode, offsets as [count, priors, 4].
        code_type: "encode_center_size" or "decode_center_size".
        box_normalized: If False, coordinates are inclusive pixels, so a side is `x2 - x1 + 1`.
        axis: In decoding, the axis of `target_box` that shares a prior. With 1, the offsets are
            [priors, count, 4].

    Returns:
        [count, priors, 4] when encoding, and the shape of `target_box` when decoding.
    """
    options = code_type, box_normalized, axis
    if isinstance(prior_box_var, Sequence):
        return _C_ops.box_coder(prior_box, None, target_box, *options, _listed(prior_box_var))
    return _C_ops.box_coder(prior_box, prior_box_var, target_box, *options)


def yolo_box(
    x: TensorLike,
    img_size: TensorLike,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Decode a YOLO head into boxes and class scores.

    Args:
        x: The head, [batch, anchors * (5 + class_num), height, width]. Each anchor has x, y, width,
            height, objectness and the classes' logits.
        img_size: Each image's height and width, as integers, [batch, 2].
        anchors: This head's anchors, as a flat list of widths and heights in the network's input
            pixels.
        class_num: The number of classes.
        conf_thresh: A box with less confidence than this has zeros for coordinates and scores.
        downsample_ratio: The size of the network's input over the head's, such as 32.
        clip_bbox: Clamp the boxes to the image.
        scale_x_y: Stretches the range of a box's centre about the middle of its cell.
        iou_aware: The head starts with one more channel for each anchor, which predicts its IoU.
        iou_aware_factor: With this as f, the confidence is `objectness ** (1 - f) * iou ** f`.

    Returns:
        The boxes, [batch, count, 4] as x1, y1, x2, y2 in the image's pixels, and their scores,
        [batch, count, class_num].
    """
    options = downsample_ratio, clip_bbox, scale_x_y, iou_aware, iou_aware_factor
    return _C_ops.yolo_box(x, img_size, anchors, class_num, conf_thresh, *options)


def yolo_loss(
    x: TensorLike,
    gt_box: TensorLike,
    gt_label: TensorLike,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    gt_score: TensorLike | None = None,
    use_label_smooth: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
) -> Tensor:
    """YOLOv3's loss for one head, as [batch].

    Args:
        x: The head, which must be square: [batch, len(anchor_mask) * (5 + class_num), side, side].
        gt_box: The true boxes, [batch, boxes, 4], as centre x, centre y, width and height in
            fractions of the image. A box without area is padding.
        gt_label: Each true box's class, [batch, boxes].
        anchors: The anchors of all heads, as a flat list of widths and heights in pixels.
        anchor_mask: The indices of the anchors that this head predicts.
        class_num: The number of classes.
        ignore_thresh: A prediction whose IoU with a true box exceeds this is not counted as
            background.
        downsample_ratio: The size of the network's input over the head's, such as 32.
        gt_score: A weight for each true box, as from mixup, [batch, boxes]. None means ones.
        use_label_smooth: Move the classes' targets in from 0 and 1 by `min(1 / class_num, 1 / 40)`.
        scale_x_y: Stretches the range of a box's centre about the middle of its cell.
    """
    options = class_num, ignore_thresh, downsample_ratio, use_label_smooth, scale_x_y
    return _C_ops.yolo_loss(x, gt_box, gt_label, gt_score, anchors, anchor_mask, *options)
