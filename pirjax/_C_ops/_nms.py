"""Generated from opdefs/nms.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "matrix_nms",
    "multiclass_nms3",
]


def multiclass_nms3(
    bboxes: TensorLike,
    scores: TensorLike,
    rois_num: TensorLike | None,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float = 0.3,
    normalized: bool = True,
    nms_eta: float = 1.0,
    background_label: int = 0,
) -> tuple[Tensor, Tensor, Tensor]:
    """Suppress overlapping boxes within each class, and list the rest as label, score and box."""
    results = bind(
        "pd_op.multiclass_nms3",
        bboxes,
        scores,
        rois_num,
        score_threshold=score_threshold,
        nms_top_k=nms_top_k,
        keep_top_k=keep_top_k,
        nms_threshold=nms_threshold,
        normalized=normalized,
        nms_eta=nms_eta,
        background_label=background_label,
    )
    return results[0], results[1], results[2]


def matrix_nms(
    bboxes: TensorLike,
    scores: TensorLike,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    post_threshold: float = 0.0,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
) -> tuple[Tensor, Tensor, Tensor]:
    """Lower the scores of overlapping boxes within each class, and list the best detections."""
    results = bind(
        "pd_op.matrix_nms",
        bboxes,
        scores,
        score_threshold=score_threshold,
        nms_top_k=nms_top_k,
        keep_top_k=keep_top_k,
        post_threshold=post_threshold,
        use_gaussian=use_gaussian,
        gaussian_sigma=gaussian_sigma,
        background_label=background_label,
        normalized=normalized,
    )
    return results[0], results[1], results[2]
