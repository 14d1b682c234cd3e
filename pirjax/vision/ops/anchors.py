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
    """SSD's boxes for each cell of the map `input`, and their variances. `steps` is x, then y."""
    if len(_listed(steps)) != 2:
        raise ArgumentError(f"steps must be a width and a height, not {steps!r}")
    smallest, largest, ratios, variances = map(
        _listed, (min_sizes, max_sizes, aspect_ratios, variance)
    )
    return _C_ops.prior_box(
        input,
        image,
        smallest,
        largest,
        ratios,
        variances,
        flip,
        clip,
        steps[0],
        steps[1],
        offset,
        min_max_aspect_ratios_order,
    )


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
    """Turn boxes into offsets from prior boxes, or back. Four variances apply to every prior."""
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
    """Decode a YOLO head into boxes and class scores."""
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
    """YOLOv3's loss for each image. A true box is a centre and sides, as fractions of the image."""
    options = class_num, ignore_thresh, downsample_ratio, use_label_smooth, scale_x_y
    return _C_ops.yolo_loss(x, gt_box, gt_label, gt_score, anchors, anchor_mask, *options)
