"""Generated from opdefs/boxes.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "box_clip",
    "box_coder",
    "psroi_pool",
    "yolo_box",
    "yolo_loss",
]


def box_coder(
    prior_box: TensorLike,
    prior_box_var: TensorLike | None,
    target_box: TensorLike,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    variance: Sequence[float] = (),
) -> Tensor:
    """Turn boxes into offsets from prior boxes, or offsets back into boxes."""
    result: Tensor = bind(
        "pd_op.box_coder",
        prior_box,
        prior_box_var,
        target_box,
        code_type=code_type,
        box_normalized=box_normalized,
        axis=axis,
        variance=variance,
    )[0]
    return result


def box_clip(input: TensorLike, im_info: TensorLike) -> Tensor:
    """Clip one image's boxes to the size that it had before it was scaled."""
    result: Tensor = bind("pd_op.box_clip", input, im_info)[0]
    return result


def yolo_box(
    x: TensorLike,
    img_size: TensorLike,
    anchors: Sequence[int] = (),
    class_num: int = 1,
    conf_thresh: float = 0.01,
    downsample_ratio: int = 32,
    clip_bbox: bool = True,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Decode a YOLO head into boxes and class scores."""
    results = bind(
        "pd_op.yolo_box",
        x,
        img_size,
        anchors=anchors,
        class_num=class_num,
        conf_thresh=conf_thresh,
        downsample_ratio=downsample_ratio,
        clip_bbox=clip_bbox,
        scale_x_y=scale_x_y,
        iou_aware=iou_aware,
        iou_aware_factor=iou_aware_factor,
    )
    return results[0], results[1]


def yolo_loss(
    x: TensorLike,
    gt_box: TensorLike,
    gt_label: TensorLike,
    gt_score: TensorLike | None,
    anchors: Sequence[int] = (),
    anchor_mask: Sequence[int] = (),
    class_num: int = 1,
    ignore_thresh: float = 0.7,
    downsample_ratio: int = 32,
    use_label_smooth: bool = True,
    scale_x_y: float = 1.0,
) -> Tensor:
    """Give YOLOv3's loss for each image, with each cell's target and each true box's anchor."""
    result: Tensor = bind(
        "pd_op.yolo_loss",
        x,
        gt_box,
        gt_label,
        gt_score,
        anchors=anchors,
        anchor_mask=anchor_mask,
        class_num=class_num,
        ignore_thresh=ignore_thresh,
        downsample_ratio=downsample_ratio,
        use_label_smooth=use_label_smooth,
        scale_x_y=scale_x_y,
    )[0]
    return result


def psroi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    output_channels: int = 1,
    spatial_scale: float = 1.0,
) -> Tensor:
    """Average over a grid of bins in each box, each bin reading channels of its own."""
    result: Tensor = bind(
        "pd_op.psroi_pool",
        x,
        boxes,
        boxes_num,
        pooled_height=pooled_height,
        pooled_width=pooled_width,
        output_channels=output_channels,
        spatial_scale=spatial_scale,
    )[0]
    return result
