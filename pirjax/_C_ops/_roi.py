"""Generated from opdefs/roi.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "roi_align",
    "roi_pool",
    "roi_pool_grad",
]


def roi_align(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    """Average bilinear samples over a grid of bins in each box."""
    result: Tensor = bind(
        "pd_op.roi_align",
        x,
        boxes,
        boxes_num,
        pooled_height=pooled_height,
        pooled_width=pooled_width,
        spatial_scale=spatial_scale,
        sampling_ratio=sampling_ratio,
        aligned=aligned,
    )[0]
    return result


def roi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
) -> Tensor:
    """Take the maximum over a grid of bins in each box, and note where it lies."""
    result: Tensor = bind(
        "pd_op.roi_pool",
        x,
        boxes,
        boxes_num,
        pooled_height=pooled_height,
        pooled_width=pooled_width,
        spatial_scale=spatial_scale,
    )[0]
    return result


def roi_pool_grad(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    arg_max: TensorLike,
    out_grad: TensorLike,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
) -> Tensor:
    """Send each bin's gradient to the element where roi_pool found its maximum."""
    result: Tensor = bind(
        "pd_op.roi_pool_grad",
        x,
        boxes,
        boxes_num,
        arg_max,
        out_grad,
        pooled_height=pooled_height,
        pooled_width=pooled_width,
        spatial_scale=spatial_scale,
    )[0]
    return result
