"""Layers that resize or rearrange images."""

from __future__ import annotations

from pirjax.nn import functional as F
from pirjax.nn.functional.image import PLURALS
from pirjax.nn.layers.described import Described

__all__ = [
    "ChannelShuffle",
    "Fold",
    "PixelShuffle",
    "PixelUnshuffle",
    "Unfold",
    "Upsample",
    "UpsamplingBilinear2D",
    "UpsamplingBilinear2d",
    "UpsamplingNearest2D",
    "UpsamplingNearest2d",
]


class Upsample(
    Described,
    function=F.interpolate,
    takes="size scale_factor mode align_corners align_mode data_format recompute_scale_factor name",
    shows="size? scale_factor? mode align_corners align_mode data_format name?",
): ...


class UpsamplingNearest2D(
    Upsample,
    takes="size scale_factor data_format name",
    shows="size? scale_factor? data_format name?",
    data_format="NCHW",
):
    """Resizes images by taking the nearest pixel."""


class UpsamplingBilinear2D(
    Upsample,
    takes="size scale_factor data_format name",
    shows="size? scale_factor? data_format name?",
    data_format="NCHW",
    mode="bilinear",
    align_corners=True,
):
    """Resizes images bilinearly, with their corners aligned."""


class PixelShuffle(
    Described, function=F.pixel_shuffle, shows="upscale_factor data_format? name?"
): ...


class PixelUnshuffle(
    Described, function=F.pixel_unshuffle, shows="downscale_factor data_format? name?"
): ...


class ChannelShuffle(Described, function=F.channel_shuffle, shows="groups data_format? name?"): ...


class _Patches(Described, shows="kernel_size dilation padding stride name?"): ...


class Unfold(
    _Patches,
    function=F.unfold,
    takes="kernel_sizes dilations paddings strides name",
    aliases=PLURALS,
): ...


class Fold(
    _Patches,
    function=F.fold,
    takes="output_sizes kernel_sizes dilations paddings strides name",
    aliases=PLURALS,
): ...


UpsamplingBilinear2d, UpsamplingNearest2d = UpsamplingBilinear2D, UpsamplingNearest2D
