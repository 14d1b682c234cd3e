"""Convolutions and transposed convolutions of images and volumes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import cpu_windows
from pirjax.compiler.ops.families.checks import require_length, require_positive, require_rank
from pirjax.compiler.ops.families.common import Sizes, as_size, ceil_divide, common_dtype
from pirjax.compiler.ops.families.windows import Layout, Window, group_size, require_space, windows
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta

_UNPACKING = 3, 2, 0, 1
_TRANSPOSED = "pd_op.conv2d_transpose", "pd_op.depthwise_conv2d_transpose", "pd_op.conv3d_transpose"


def _convolve(
    ctx: Context,
    x: Array,
    filter: Array,
    found: Sequence[Window],
    groups: int,
    data_format: str,
    is_transposed: bool,
) -> Array:
    """The windows' strides step over the input or, if transposed, spread it out."""
    layout = Layout.of(data_format, x.ndim)
    strides, ones = [window.stride for window in found], [1] * len(found)
    padding = [window.padding for window in found]
    steps, spread = (ones, strides) if is_transposed else (strides, ones)
    if not all(isinstance(size, int) for pair in padding for size in pair):
        # A convolution's own padding cannot be symbolic.
        spatial = [(*pair, gap - 1) for pair, gap in zip(padding, spread)]
        x = lax.pad(x, jnp.zeros((), x.dtype), layout.arrange((0, 0, 0), (0, 0, 0), spatial))
        padding, spread = [(0, 0)] * len(found), ones
    axes = (0, layout.channels, *layout.spatial)
    return lax.conv_general_dilated(
        x,
        filter,
        window_strides=steps,
        padding=padding,
        lhs_dilation=spread,
        rhs_dilation=[window.dilation for window in found],
        dimension_numbers=lax.ConvDimensionNumbers(axes, tuple(range(x.ndim)), axes),
        feature_group_count=groups,
        precision=ctx.precision,
    )


@rule("conv")
def conv_rule(
    dims: Solver,
    x: TensorMeta,
    filter: TensorMeta,
    *,
    groups: int,
    data_format: str,
    rank: int = 4,
    **attrs: Any,
) -> TensorMeta:
    layout = Layout.of(data_format, rank)
    batch, channels, sizes = layout.take_apart(x)
    require_rank(filter, "the filter", rank)
    require_positive("groups", [groups])
    dims.equal(
        channels, filter.shape[1] * groups, "the input has {} channels, but the filter takes {}"
    )
    dims.divide(filter.shape[0], groups, "{} filters cannot form {} equal groups")
    out: list[Dim] = []
    for size, window in zip(sizes, windows(dims, sizes, filter.shape[2:], **attrs)):
        if attrs["padding_algorithm"] == "SAME":
            out.append(ceil_divide(size, window.stride))
        else:
            out.append(window.places(dims, size))
    return TensorMeta(layout.arrange(batch, filter.shape[0], out), common_dtype(x, filter))


def _conv_windows(
    ctx: Context, x: Array, filter: Array, layout: Layout, **attrs: Any
) -> list[Window]:
    """The windows, each with the padding that its last place needs."""
    sizes, counts = layout.sizes(x.shape), layout.sizes(ctx.shape)
    found = windows(ctx.dims, sizes, filter.shape[2:], **attrs)
    return [
        window.reaching(ctx.dims, size, count) if isinstance(size, int) else window
        for window, size, count in zip(found, sizes, counts)
    ]


@lowering("pd_op.conv2d", "pd_op.depthwise_conv2d", "pd_op.conv3d")
def conv(
    ctx: Context, x: Array, filter: Array, *, groups: int, data_format: str, **attrs: Any
) -> Array:
    found = _conv_windows(ctx, x, filter, Layout.of(data_format, x.ndim), **attrs)
    return _convolve(ctx, x, filter, found, groups, data_format, is_transposed=False)


@lowering("pd_op.conv2d", "pd_op.depthwise_conv2d", platform="cpu")
def conv_on_cpu(ctx: Context, x: Array, filter: Array, **attrs: Any) -> Array:
    if not cpu_windows.applies_to(x, filter):
        return conv(ctx, x, filter, **attrs)
    layout = Layout.of(attrs["data_format"], x.ndim)
    found = _conv_windows(ctx, x, filter, layout, **attrs)
    convolve = cpu_windows.convolve_channels_first if layout.channels == 1 else cpu_windows.convolve
    return convolve(x, lax.transpose(filter, (2, 3, 1, 0)), found, attrs["groups"])


@rule("packed_conv")
def packed_conv_rule(dims: Solver, x: TensorMeta, filter: TensorMeta, **attrs: Any) -> TensorMeta:
    require_rank(filter, "the filter", 4)
    unpacked = filter.like(filter.shape[axis] for axis in _UNPACKING)
    return conv_rule(dims, x, unpacked, data_format="NHWC", **attrs)


@lowering("cpu.conv2d")
def packed_conv(ctx: Context, x: Array, filter: Array, **attrs: Any) -> Array:
    return conv_on_cpu(ctx, x, lax.transpose(filter, _UNPACKING), data_format="NHWC", **attrs)


@rule("conv_transpose")
def conv_transpose_rule(
    dims: Solver,
    x: TensorMeta,
    filter: TensorMeta,
    *,
    output_padding: Sequence[int],
    output_size: Sizes,
    groups: int,
    data_format: str,
    rank: int = 4,
    **attrs: Any,
) -> TensorMeta:
    layout = Layout.of(data_format, rank)
    batch, channels, sizes = layout.take_apart(x)
    require_rank(filter, "the filter", rank)
    dims.equal(channels, filter.shape[0], "the input has {} channels, but the filter takes {}")
    group_size(dims, channels, groups)
    require_space(dims, sizes)
    require_length("output_padding", output_padding, 0, len(sizes))
    require_length("output_size", output_size, 0, len(sizes))
    out = []
    for axis, window in enumerate(windows(dims, sizes, filter.shape[2:], **attrs)):
        least = (sizes[axis] - 1) * window.stride + window.extent - sum(window.padding)
        if output_size:
            size, spare = as_size(dims, output_size[axis]), window.stride
        else:
            size = least + (output_padding[axis] if output_padding else 0)
            spare = max(window.stride, window.dilation)
        dims.at_least(size, dims.max(least, 1), "the output's size is {}, but must be at least {}")
        dims.at_least(least + spare - 1, size, "the output's size can be at most {}, not {}")
        out.append(size)
    return TensorMeta(layout.arrange(batch, filter.shape[1] * groups, out), common_dtype(x, filter))


def _mirrored(filter: Array) -> Array:
    return jnp.flip(filter, range(2, filter.ndim))


def _transposed(filter: Array, groups: int) -> Array:
    """With each group's inputs and outputs swapped."""
    inputs, outputs, *kernel = filter.shape
    grouped = filter.reshape(groups, inputs // groups, outputs, *kernel)
    return grouped.swapaxes(1, 2).reshape(groups * outputs, inputs // groups, *kernel)


@lowering(*_TRANSPOSED)
def conv_transpose(ctx: Context, x: Array, filter: Array, **attrs: Any) -> Array:
    return _convolve_spread(ctx, x, _transposed(_mirrored(filter), attrs["groups"]), **attrs)


@lowering(*_TRANSPOSED, platform="gpu")
def conv_transpose_on_gpu(ctx: Context, x: Array, filter: Array, **attrs: Any) -> Array:
    """Only if the mirroring comes last does XLA call the kernel of cuDNN that skips the gaps."""
    return _convolve_spread(ctx, x, _mirrored(_transposed(filter, attrs["groups"])), **attrs)


def _convolve_spread(
    ctx: Context, x: Array, mirrored: Array, *, groups: int, data_format: str, **attrs: Any
) -> Array:
    """Convolve the input, spread out by the strides, with the mirrored and transposed filters."""
    layout = Layout.of(data_format, x.ndim)
    sizes = layout.sizes(x.shape)
    found = windows(ctx.dims, sizes, mirrored.shape[2:], **attrs)
    padding = [
        (w.extent - 1 - w.padding[0], out - (size - 1) * w.stride - 1 + w.padding[0])
        for w, size, out in zip(found, sizes, layout.sizes(ctx.shape))
    ]
    found = [window._replace(padding=pair) for window, pair in zip(found, padding)]
    return _convolve(ctx, x, mirrored, found, groups, data_format, is_transposed=True)


@lowering("pd_op.conv2d_transpose", "pd_op.depthwise_conv2d_transpose", platform="cpu")
def conv_transpose_on_cpu(ctx: Context, x: Array, filter: Array, **attrs: Any) -> Array:
    layout = Layout.of(attrs["data_format"], x.ndim)
    found = windows(ctx.dims, layout.sizes(x.shape), filter.shape[2:], **attrs)
    is_plain = attrs["groups"] == 1 and all(window.dilation == 1 for window in found)
    if not (is_plain and cpu_windows.applies_to(x, filter)):
        return conv_transpose(ctx, x, filter, **attrs)
    out = cpu_windows.spread(layout.to_channels_last(x), filter, found, layout.sizes(ctx.shape))
    return layout.from_channels_last(out)


rule("conv3d")(partial(conv_rule, rank=5))
rule("conv3d_transpose")(partial(conv_transpose_rule, rank=5))
