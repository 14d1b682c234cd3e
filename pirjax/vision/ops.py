"""Ops on boxes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TensorLike, as_tensor
from pirjax.errors import ArgumentError
from pirjax.nn import Layer
from pirjax.tensor import argsort, concat, gather, ones, to_tensor, where
from pirjax.tensor.arguments import repeated

__all__ = ["RoIAlign", "RoIPool", "nms", "roi_align", "roi_pool"]


def roi_align(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
    name: str | None = None,
) -> Tensor:
    """Average bilinear samples of `x` [N, C, H, W] over a grid of bins in each box.

    `boxes` is [R, 4] as x1, y1, x2, y2, which `spatial_scale` takes to the map's pixels. The first
    `boxes_num[0]` boxes belong to image 0, and so on. Each bin takes `sampling_ratio` samples along
    each axis or, if that is not positive, as many as it is wide. `aligned` puts pixel centres at
    half-integer coordinates. The result is [R, C, *output_size]; only `x` has a gradient.
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_align(
        x, boxes, boxes_num, height, width, spatial_scale, sampling_ratio, aligned
    )


def roi_pool(
    x: TensorLike,
    boxes: TensorLike,
    boxes_num: TensorLike | None,
    output_size: int | Sequence[int],
    spatial_scale: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Take the maximum of `x` over a grid of bins in each box, rounded to whole pixels.

    The arguments are those of `roi_align`. A bin outside the map gives 0.
    """
    height, width = repeated(output_size, 2, "output_size")
    return _C_ops.roi_pool(x, boxes, boxes_num, height, width, spatial_scale)


def nms(
    boxes: TensorLike,
    iou_threshold: float = 0.3,
    scores: TensorLike | None = None,
    category_idxs: TensorLike | None = None,
    categories: Sequence[int] | None = None,
    top_k: int | None = None,
) -> Tensor:
    """The positions of the boxes that no better kept box overlaps by more than `iou_threshold`.

    Boxes rank by `scores`, or else by their order, and are returned best first. With
    `category_idxs`, only boxes of one category compete, and only those in `categories` are kept.
    """
    if scores is None:
        if category_idxs is not None:
            raise ArgumentError("nms: category_idxs needs scores")
        kept = _C_ops.nms(boxes, iou_threshold)
    else:
        order = argsort(scores, descending=True)
        ranked = (
            boxes if category_idxs is None else _apart(as_tensor(boxes), as_tensor(category_idxs))
        )
        kept = order.gather(_C_ops.nms(gather(ranked, order), iou_threshold))
    if category_idxs is not None:
        if categories is None:
            raise ArgumentError("nms: category_idxs needs categories, the list of those to keep")
        found = gather(category_idxs, kept).unsqueeze(1)
        kept = kept.masked_select((found == to_tensor(categories, found.dtype)).any(1))
    return kept if top_k is None else kept[:top_k]


def _apart(boxes: Tensor, categories: Tensor) -> Any:
    """Move each category's boxes clear of the others'. In float64 that loses no precision."""
    wide = boxes.astype("float64")
    finite = where(wide.isfinite(), wide.abs(), 0).flatten()
    span = 2 * concat([finite, ones([1], "float64")]).max().ceil() + 1
    return wide + categories.astype("float64").unsqueeze(1) * span


class _RoILayer(Layer):
    def __init__(self, output_size: int | Sequence[int], spatial_scale: float = 1.0) -> None:
        super().__init__()
        self._output_size = output_size
        self._spatial_scale = spatial_scale

    def extra_repr(self) -> str:
        return f"output_size={self._output_size}, spatial_scale={self._spatial_scale}"


class RoIAlign(_RoILayer):
    """`roi_align` with adaptive sampling, as a layer."""

    def forward(
        self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike, aligned: bool = True
    ) -> Tensor:
        return roi_align(
            x, boxes, boxes_num, self._output_size, self._spatial_scale, aligned=aligned
        )


class RoIPool(_RoILayer):
    """`roi_pool` as a layer."""

    def forward(self, x: TensorLike, boxes: TensorLike, boxes_num: TensorLike) -> Tensor:
        return roi_pool(x, boxes, boxes_num, self._output_size, self._spatial_scale)
