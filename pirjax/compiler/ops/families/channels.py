"""Ops that weigh, compare or move the channels of images."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.families.checks import require_positive
from pirjax.compiler.ops.families.common import common_dtype, resized
from pirjax.compiler.ops.families.windows import Layout, group_size, require_elements
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, product
from pirjax.errors import ArgumentError, ShapeError


def _channels(x: TensorMeta, data_format: str) -> Dim:
    if x.rank < 2:
        raise ShapeError(f"x must have a batch and channels, but has rank {x.rank}")
    return x.shape[Layout.of(data_format, x.rank).channels]


def _affine_format(data_layout: str) -> str:
    """Unlike Paddle's other ops, affine_channel reads AnyLayout as NHWC."""
    return "NCHW" if data_layout == "NCHW" else "NHWC"


@rule("affine_channel")
def affine_channel_rule(
    dims: Solver, x: TensorMeta, scale: TensorMeta, bias: TensorMeta, *, data_layout: str
) -> TensorMeta:
    require_elements(dims, _channels(x, _affine_format(data_layout)), scale=scale, bias=bias)
    return x.like(dtype=common_dtype(x, scale, bias))


@lowering("pd_op.affine_channel")
def affine_channel(x: Array, scale: Array, bias: Array, *, data_layout: str) -> Array:
    layout = Layout.of(_affine_format(data_layout), x.ndim)
    return x * layout.per_channel(scale) + layout.per_channel(bias)


@rule("prelu")
def prelu_rule(
    dims: Solver, x: TensorMeta, alpha: TensorMeta, *, data_format: str, mode: str
) -> TensorMeta:
    if mode == "channel":
        require_elements(dims, _channels(x, data_format), alpha=alpha)
    else:
        require_elements(dims, product(x.shape[1:]) if mode == "element" else 1, alpha=alpha)
    return x.like(dtype=common_dtype(x, alpha))


@lowering("pd_op.prelu")
def prelu(x: Array, alpha: Array, *, data_format: str, mode: str) -> Array:
    if mode == "channel":
        alpha = Layout.of(data_format, x.ndim).per_channel(alpha)
    else:
        alpha = alpha.reshape(x.shape[1:] if mode == "element" else ())
    return jnp.where(x > 0, x, alpha * x)


@rule("maxout")
def maxout_rule(dims: Solver, x: TensorMeta, *, groups: int, axis: int) -> TensorMeta:
    layout = Layout.of("NCHW" if axis == 1 else "NHWC")
    batch, channels, sizes = layout.take_apart(x)
    return x.like(layout.arrange(batch, group_size(dims, channels, groups), sizes))


@lowering("pd_op.maxout")
def maxout(x: Array, *, groups: int, axis: int) -> Array:
    axis %= x.ndim
    runs = x.reshape(resized(x.shape, axis, x.shape[axis] // groups, groups))
    first = runs.argmax(axis + 1, keepdims=True)  # It gets the whole gradient of a tie.
    return jnp.take_along_axis(runs, first, axis + 1).squeeze(axis + 1)


@rule("channel_shuffle")
def channel_shuffle_rule(
    dims: Solver, x: TensorMeta, *, groups: int, data_format: str
) -> TensorMeta:
    group_size(dims, Layout.of(data_format).take_apart(x)[1], groups)
    return x.like()


@lowering("pd_op.channel_shuffle")
def channel_shuffle(x: Array, *, groups: int, data_format: str) -> Array:
    axis = Layout.of(data_format).channels
    grouped = x.reshape(resized(x.shape, axis, groups, x.shape[axis] // groups))
    return grouped.swapaxes(axis, axis + 1).reshape(x.shape)


@rule("shuffle_channel")
def shuffle_channel_rule(dims: Solver, x: TensorMeta, *, group: int) -> TensorMeta:
    return channel_shuffle_rule(dims, x, groups=group, data_format="NCHW")


@lowering("pd_op.shuffle_channel")
def shuffle_channel(x: Array, *, group: int) -> Array:
    return channel_shuffle(x, groups=group, data_format="NCHW")


@rule("pixel_shuffle")
def pixel_shuffle_rule(
    dims: Solver, x: TensorMeta, *, upscale_factor: int, data_format: str
) -> TensorMeta:
    require_positive("upscale_factor", [upscale_factor])
    layout = Layout.of(data_format)
    batch, channels, sizes = layout.take_apart(x)
    channels = dims.divide(
        channels, upscale_factor**2, "{} channels do not fill blocks of {} pixels"
    )
    return x.like(layout.arrange(batch, channels, [size * upscale_factor for size in sizes]))


@lowering("pd_op.pixel_shuffle")
def pixel_shuffle(x: Array, *, upscale_factor: int, data_format: str) -> Array:
    layout, side = Layout.of(data_format), upscale_factor
    x = layout.to_channels_first(x)
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, channels // side**2, side, side, height, width)
    shape = (batch, channels // side**2, height * side, width * side)
    return layout.from_channels_first(blocks.transpose(0, 1, 4, 2, 5, 3).reshape(shape))


@rule("pixel_unshuffle")
def pixel_unshuffle_rule(
    dims: Solver, x: TensorMeta, *, downscale_factor: int, data_format: str
) -> TensorMeta:
    require_positive("downscale_factor", [downscale_factor])
    layout, message = Layout.of(data_format), "a height or width of {} is not a multiple of {}"
    batch, channels, sizes = layout.take_apart(x)
    blocks = [dims.divide(size, downscale_factor, message) for size in sizes]
    return x.like(layout.arrange(batch, channels * downscale_factor**2, blocks))


@lowering("pd_op.pixel_unshuffle")
def pixel_unshuffle(x: Array, *, downscale_factor: int, data_format: str) -> Array:
    layout, side = Layout.of(data_format), downscale_factor
    x = layout.to_channels_first(x)
    batch, channels, height, width = x.shape
    blocks = x.reshape(batch, channels, height // side, side, width // side, side)
    shape = (batch, channels * side**2, height // side, width // side)
    return layout.from_channels_first(blocks.transpose(0, 1, 3, 5, 2, 4).reshape(shape))


@rule("temporal_shift")
def temporal_shift_rule(
    dims: Solver, x: TensorMeta, *, seg_num: int, shift_ratio: float, data_format: str
) -> TensorMeta:
    require_positive("seg_num", [seg_num])
    if not 0 < shift_ratio < 0.5:
        raise ArgumentError(f"shift_ratio must lie between 0 and 0.5, not {shift_ratio}")
    frames = Layout.of(data_format).take_apart(x)[0]
    dims.divide(frames, seg_num, "{} frames do not fill clips of {}")
    return x.like()


@lowering("pd_op.temporal_shift")
def temporal_shift(x: Array, *, seg_num: int, shift_ratio: float, data_format: str) -> Array:
    layout = Layout.of(data_format)
    clips = x.reshape(x.shape[0] // seg_num, seg_num, *x.shape[1:])
    padded = jnp.pad(clips, [(0, 0), (1, 1), *[(0, 0)] * 3])
    channels = x.shape[layout.channels]
    share = jnp.asarray(channels).astype(jnp.float32) * shift_ratio
    ordinal = layout.per_channel(jnp.arange(channels, dtype=jnp.float32) + 1)
    shifted = jnp.where(ordinal <= share, padded[:, :-2], padded[:, 2:])
    return jnp.where(ordinal <= 2 * share, shifted, clips).reshape(x.shape)
