"""Generated from opdefs/channels.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "affine_channel",
    "affine_channel_",
    "channel_shuffle",
    "maxout",
    "pixel_shuffle",
    "pixel_unshuffle",
    "prelu",
    "shuffle_channel",
    "temporal_shift",
]


def affine_channel(
    x: TensorLike,
    scale: TensorLike,
    bias: TensorLike,
    data_layout: str = "AnyLayout",
) -> Tensor:
    """Scale and shift each channel; AnyLayout means that the channels come last."""
    result: Tensor = bind("pd_op.affine_channel", x, scale, bias, data_layout=data_layout)[0]
    return result


def affine_channel_(
    x: TensorLike,
    scale: TensorLike,
    bias: TensorLike,
    data_layout: str = "AnyLayout",
) -> Tensor:
    """`affine_channel`, updating x in place."""
    result: Tensor = bind("pd_op.affine_channel_", x, scale, bias, data_layout=data_layout)[0]
    return result


def prelu(x: TensorLike, alpha: TensorLike, data_format: str = "NCHW", mode: str = "all") -> Tensor:
    """Scale negative elements by one alpha, or by one for each channel or each element."""
    result: Tensor = bind("pd_op.prelu", x, alpha, data_format=data_format, mode=mode)[0]
    return result


def maxout(x: TensorLike, groups: int, axis: int = 1) -> Tensor:
    """Take the maximum of every run of `groups` channels.

    Args:
        x: Images, [batch, channels, height, width] or with the channels last.
        groups: How many neighbouring channels give one. It must divide the number of channels.
        axis: The channel axis, which is 1, or 3 or -1 for the last.

    Returns:
        The shape of x, with channels / groups channels.
    """
    result: Tensor = bind("pd_op.maxout", x, groups=groups, axis=axis)[0]
    return result


def channel_shuffle(x: TensorLike, groups: int, data_format: str = "NCHW") -> Tensor:
    """Interleave the channels of equal groups.

    Args:
        x: Images of rank 4.
        groups: How many equal groups the channels form. It must divide their number.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.
    """
    result: Tensor = bind("pd_op.channel_shuffle", x, groups=groups, data_format=data_format)[0]
    return result


def shuffle_channel(x: TensorLike, group: int = 1) -> Tensor:
    """Interleave the channels of equal groups; the older form of channel_shuffle."""
    result: Tensor = bind("pd_op.shuffle_channel", x, group=group)[0]
    return result


def pixel_shuffle(x: TensorLike, upscale_factor: int = 1, data_format: str = "NCHW") -> Tensor:
    """Spread runs of channels out into square blocks of pixels.

    Args:
        x: Images of rank 4, whose number of channels is a multiple of the factor squared.
        upscale_factor: How many times larger the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.

    Returns:
        For "NCHW", [batch, channels / factor**2, height * factor, width * factor].
    """
    result: Tensor = bind(
        "pd_op.pixel_shuffle",
        x,
        upscale_factor=upscale_factor,
        data_format=data_format,
    )[0]
    return result


def pixel_unshuffle(x: TensorLike, downscale_factor: int = 1, data_format: str = "NCHW") -> Tensor:
    """Gather square blocks of pixels into runs of channels.

    Args:
        x: Images of rank 4, whose height and width are multiples of the factor.
        downscale_factor: How many times smaller the height and the width become.
        data_format: Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
            last.

    Returns:
        For "NCHW", [batch, channels * factor**2, height / factor, width / factor].
    """
    result: Tensor = bind(
        "pd_op.pixel_unshuffle",
        x,
        downscale_factor=downscale_factor,
        data_format=data_format,
    )[0]
    return result


def temporal_shift(
    x: TensorLike,
    seg_num: int,
    shift_ratio: float = 0.25,
    data_format: str = "NCHW",
) -> Tensor:
    """In clips of seg_num frames, delay some channels by a frame and advance as many."""
    result: Tensor = bind(
        "pd_op.temporal_shift",
        x,
        seg_num=seg_num,
        shift_ratio=shift_ratio,
        data_format=data_format,
    )[0]
    return result
