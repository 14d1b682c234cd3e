"""Choosing among boxes: suppression and proposals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor import argsort, concat, gather, ones, to_tensor, where

__all__ = ["distribute_fpn_proposals", "generate_proposals", "matrix_nms", "nms"]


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
    if top_k is not None and top_k < 0:
        raise ArgumentError(f"nms: top_k must not be negative, not {top_k}")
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


def matrix_nms(
    bboxes: TensorLike,
    scores: TensorLike,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Lower the scores of overlapping boxes, and list the best as label, score and box.

    The other results are the number in each image and their positions, or None unless asked for.
    """
    limits = score_threshold, nms_top_k, keep_top_k, post_threshold
    out, index, counts = _C_ops.matrix_nms(
        bboxes, scores, *limits, use_gaussian, gaussian_sigma, background_label, normalized
    )
    return out, counts if return_rois_num else None, index if return_index else None


def generate_proposals(
    scores: TensorLike,
    bbox_deltas: TensorLike,
    img_size: TensorLike,
    anchors: TensorLike,
    variances: TensorLike,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """The best decoded anchors, their scores and, if asked for, the number in each image."""
    limits = pre_nms_top_n, post_nms_top_n, nms_thresh, min_size, eta
    boxes, kept_scores, counts = _C_ops.generate_proposals(
        scores, bbox_deltas, img_size, anchors, variances, *limits, pixel_offset
    )
    return boxes, kept_scores, counts if return_rois_num else None


def distribute_fpn_proposals(
    fpn_rois: TensorLike,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: TensorLike | None = None,
    name: str | None = None,
) -> tuple[list[Tensor], Tensor, list[Tensor] | None]:
    """Send each box to the pyramid level that suits its size.

    Gives each level's boxes, where each box went among them, and each level's `rois_num`.
    """
    if not 0 < min_level < max_level:
        raise ArgumentError(f"levels must rise from 1 or more, not from {min_level} to {max_level}")
    boxes, counts, positions = _C_ops.distribute_fpn_proposals(
        fpn_rois, rois_num, min_level, max_level, refer_level, refer_scale, pixel_offset
    )
    return boxes, positions, None if rois_num is None else counts
