"""Generated from opdefs/priors.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "anchor_generator",
    "prior_box",
]


def prior_box(
    input: TensorLike,
    image: TensorLike,
    min_sizes: Sequence[float],
    max_sizes: Sequence[float] = (),
    aspect_ratios: Sequence[float] = (),
    variances: Sequence[float] = (),
    flip: bool = True,
    clip: bool = True,
    step_w: float = 0.0,
    step_h: float = 0.0,
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
) -> tuple[Tensor, Tensor]:
    """Lay SSD's prior boxes over each cell of a feature map, as fractions of the image."""
    results = bind(
        "pd_op.prior_box",
        input,
        image,
        min_sizes=min_sizes,
        max_sizes=max_sizes,
        aspect_ratios=aspect_ratios,
        variances=variances,
        flip=flip,
        clip=clip,
        step_w=step_w,
        step_h=step_h,
        offset=offset,
        min_max_aspect_ratios_order=min_max_aspect_ratios_order,
    )
    return results[0], results[1]


def anchor_generator(
    input: TensorLike,
    anchor_sizes: Sequence[float],
    aspect_ratios: Sequence[float],
    variances: Sequence[float],
    stride: Sequence[float] = (16.0, 16.0),
    offset: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Lay Faster R-CNN's anchors over each cell of a feature map, in pixels."""
    results = bind(
        "pd_op.anchor_generator",
        input,
        anchor_sizes=anchor_sizes,
        aspect_ratios=aspect_ratios,
        variances=variances,
        stride=stride,
        offset=offset,
    )
    return results[0], results[1]
