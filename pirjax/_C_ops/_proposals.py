"""Generated from opdefs/proposals.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "collect_fpn_proposals",
    "distribute_fpn_proposals",
    "generate_proposals",
]


def generate_proposals(
    scores: TensorLike,
    bbox_deltas: TensorLike,
    im_shape: TensorLike,
    anchors: TensorLike,
    variances: TensorLike,
    pre_nms_top_n: int,
    post_nms_top_n: int,
    nms_thresh: float,
    min_size: float,
    eta: float,
    pixel_offset: bool = True,
) -> tuple[Tensor, Tensor, Tensor]:
    """Decode the best anchors of each image, and drop the small and the overlapping boxes."""
    results = bind(
        "pd_op.generate_proposals",
        scores,
        bbox_deltas,
        im_shape,
        anchors,
        variances,
        pre_nms_top_n=pre_nms_top_n,
        post_nms_top_n=post_nms_top_n,
        nms_thresh=nms_thresh,
        min_size=min_size,
        eta=eta,
        pixel_offset=pixel_offset,
    )
    return results[0], results[1], results[2]


def collect_fpn_proposals(
    multi_level_rois: Sequence[TensorLike],
    multi_level_scores: Sequence[TensorLike],
    multi_level_rois_num: Sequence[TensorLike] | None,
    post_nms_topn: int,
) -> tuple[Tensor, Tensor]:
    """Keep the best boxes of all levels and images together, and group them by image."""
    results = bind(
        "pd_op.collect_fpn_proposals",
        multi_level_rois,
        multi_level_scores,
        multi_level_rois_num,
        post_nms_topn=post_nms_topn,
    )
    return results[0], results[1]


def distribute_fpn_proposals(
    fpn_rois: TensorLike,
    rois_num: TensorLike | None,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool,
) -> tuple[list[Tensor], list[Tensor], Tensor]:
    """Send each box to the pyramid level that suits its size, and say where it went."""
    results = bind(
        "pd_op.distribute_fpn_proposals",
        fpn_rois,
        rois_num,
        min_level=min_level,
        max_level=max_level,
        refer_level=refer_level,
        refer_scale=refer_scale,
        pixel_offset=pixel_offset,
    )
    return results[0], results[1], results[2]
