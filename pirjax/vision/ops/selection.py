"""Non-maximum suppression of boxes, and region proposals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, TensorLike
from pirjax.tensor import argsort, cast, concat, gather, ones, to_tensor, where

__all__ = ["distribute_fpn_proposals", "generate_proposals", "matrix_nms", "nms"]


def nms(
    boxes: TensorLike,
    iou_threshold: float = 0.3,
    scores: TensorLike | None = None,
    category_idxs: TensorLike | None = None,
    categories: Sequence[int] | None = None,
    top_k: int | None = None,
) -> Tensor:
    """Non-maximum suppression: drop each box that a better, kept box overlaps too much.

    Args:
        boxes: [count, 4], as x1, y1, x2, y2.
        iou_threshold: The greatest intersection over union that two kept boxes may have.
        scores: Ranks the boxes, [count]. With None, earlier boxes are better.
        category_idxs: Each box's category, [count]. Only boxes of one category compete. It needs
            `scores` and `categories`.
        categories: The categories whose boxes may be kept.
        top_k: The most boxes to return. None sets no limit.

    Returns:
        The indices of the kept boxes, best first.
    """
    if top_k is not None and top_k < 0:
        raise ArgumentError(f"nms: top_k must not be negative, not {top_k}")
    if scores is None:
        if category_idxs is not None:
            raise ArgumentError("nms: category_idxs needs scores")
        kept = _C_ops.nms(boxes, iou_threshold)
    else:
        order = argsort(scores, descending=True)
        ranked = boxes if category_idxs is None else _separate_categories(boxes, category_idxs)
        kept = order.gather(_C_ops.nms(gather(ranked, order), iou_threshold))
    if category_idxs is not None:
        if categories is None:
            raise ArgumentError("nms: category_idxs needs categories, the list of those to keep")
        found = gather(category_idxs, kept).unsqueeze(1)
        kept = kept.masked_select((found == to_tensor(categories, found.dtype)).any(1))
    return kept if top_k is None else kept[:top_k]


def _separate_categories(boxes: TensorLike, categories: TensorLike) -> Any:
    """Move each category's boxes clear of the others'. In float64 that loses no precision."""
    wide = cast(boxes, "float64")
    finite = where(wide.isfinite(), wide.abs(), 0).flatten()
    span = 2 * concat([finite, ones([1], "float64")]).max().ceil() + 1
    return wide + cast(categories, "float64").unsqueeze(1) * span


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
    """Lower the scores of overlapping boxes within each class, and list the best detections.

    Args:
        bboxes: [batch, boxes, 4], as x1, y1, x2, y2.
        scores: [batch, classes, boxes].
        score_threshold: Only scores above this are considered.
        post_threshold: Only scores that are still above this after the decay are kept.
        nms_top_k: The most boxes of a class to consider. With -1, all.
        keep_top_k: The most detections to keep for an image. With -1, all.
        use_gaussian: Decay scores by a Gaussian of the overlap, not linearly.
        gaussian_sigma: Multiplies the Gaussian's exponent, so a larger one suppresses more.
        background_label: A class to leave out, or -1 for none.
        normalized: If False, coordinates are inclusive pixels, so a side is `x2 - x1 + 1`.
        return_index: Give the third result.
        return_rois_num: Give the second result.

    Returns:
        The detections, [count, 6] as class, score and box; how many each image has, [batch]; and
        their indices among all images' boxes, [count, 1]. One not asked for is None.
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
    """Decode a region proposal network's anchors, and keep the best that do not overlap.

    Args:
        scores: Each anchor's objectness, [batch, anchors, height, width].
        bbox_deltas: Each anchor's predicted offsets, [batch, anchors * 4, height, width].
        img_size: Each image's height and width, [batch, 2]. Boxes are clipped to it.
        anchors: [height, width, anchors, 4], as x1, y1, x2, y2 in pixels.
        variances: Factors on the offsets, in the anchors' shape.
        pre_nms_top_n: The most boxes of an image to consider, by score.
        post_nms_top_n: The most boxes of an image to keep.
        nms_thresh: The greatest intersection over union that two kept boxes may have.
        min_size: Boxes with a shorter side than this, or than 1, are dropped.
        eta: If below 1, it multiplies the threshold after each kept box, while that exceeds 0.5.
        pixel_offset: Coordinates are inclusive pixels, so a side is `x2 - x1 + 1`.
        return_rois_num: Give the third result, which is otherwise None.

    Returns:
        The boxes, [count, 4]; their scores, [count, 1]; and how many each image has, [batch].
    """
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
    """Send each box to the level of a feature pyramid that suits its size.

    Args:
        fpn_rois: [count, 4], as x1, y1, x2, y2 in pixels, ordered by image.
        min_level: The level for the smallest boxes, at least 1.
        max_level: The level for the largest boxes, above `min_level`.
        refer_level: The level of a square whose side is `refer_scale`. Each doubling goes one up.
        refer_scale: That square's side in pixels, such as 224.
        pixel_offset: Coordinates are inclusive pixels, so a side is `x2 - x1 + 1`.
        rois_num: How many of the boxes belong to each image, [batch].

    Returns:
        Each level's boxes; each box's index in their concatenation, [count, 1]; and each level's
        `rois_num`, or None if that was not given.
    """
    if not 0 < min_level < max_level:
        raise ArgumentError(f"levels must rise from 1 or more, not from {min_level} to {max_level}")
    boxes, counts, positions = _C_ops.distribute_fpn_proposals(
        fpn_rois, rois_num, min_level, max_level, refer_level, refer_scale, pixel_offset
    )
    return boxes, positions, None if rois_num is None else counts
