"""Padding rules for convolution, pooling and resizing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import jax.numpy as jnp

from pirjax.compiler.ops.families import interpolation, pooling
from pirjax.compiler.ops.families.numerics import exact_divide, lowest, upcast
from pirjax.compiler.ops.families.windows import Layout, Window, windows
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _layout(call: Ragged) -> Layout:
    """Only the batch and the space may be padded."""
    layout = Layout.of(call.attr("data_format", "NHWC"), call.meta(0).rank)
    call.require_unpadded(0, [layout.channels])
    return layout


def _windows(call: Ragged, layout: Layout, kernel: Sequence[Any]) -> list[Window]:
    """With SAME, where a window with a stride starts depends on the true size."""
    attrs = call.attrs
    if attrs["padding_algorithm"] == "SAME":
        strided = [axis for axis, step in zip(layout.spatial, attrs["strides"]) if step > 1]
        call.require_unpadded(0, strided)
    sizes = layout.sizes(call.operands[0].array.shape)
    return windows(call.padding.state.dims, sizes, tuple(kernel), **attrs)


def _overhung(call: Ragged, layout: Layout, found: list[Window]) -> list[int]:
    """The axes along which a window can reach past the end."""
    ceil_mode = call.attr("ceil_mode")
    return [a for a, window in zip(layout.spatial, found) if ceil_mode or window.padding[1] != 0]


def _conv(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    layout, shape = _layout(call), call.operands[1].array.shape
    found = _windows(call, layout, shape[:2] if call.op.op_name == "cpu.conv2d" else shape[2:])
    return call.mixing(zero, _overhung(call, layout, found))


def _conv_transpose(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    layout = _layout(call)
    if call.attr("output_size") or call.attr("padding_algorithm") == "SAME":
        return call.apart(layout.spatial)
    return call.mixing(zero, layout.spatial)


def _pool(call: Ragged) -> list[RuntimeValue]:
    layout, is_max = _layout(call), call.attr("pooling_type") == "max"
    if call.padded_axes(call.meta(0)).isdisjoint(layout.spatial):
        call.require(call.padded_axes(call.result).isdisjoint(layout.spatial))
        return call.apart()
    if call.attr("global_pooling") or call.attr("adaptive"):
        return _pool_bins(call, layout, is_max)
    found = _windows(call, layout, call.attr("kernel_size"))
    axes = _overhung(call, layout, found)
    ((meta, pooled),) = call.mixing(lowest if is_max else zero, axes)
    for axis, window in zip(layout.spatial, found):
        dim = call.meta(0).shape[axis]
        if not is_max and axis in axes and call.padding.is_padded(dim):
            # The windows at the true end have been divided as if the image went on.
            divisor = partial(
                pooling.covered, window, count=pooled.shape[axis], exclusive=call.attr("exclusive")
            )
            sizes = call.operands[0].array.shape[axis], call.padding.length(dim)
            used, due = (
                jnp.maximum(divisor(size), 1).astype(upcast(pooled).dtype) for size in sizes
            )
            factor = jnp.expand_dims(exact_divide(used, due), range(1, pooled.ndim - axis))
            pooled = (pooled * factor).astype(pooled.dtype)
    return [RuntimeValue(meta, pooled)]


def _pool_bins(call: Ragged, layout: Layout, is_max: bool) -> list[RuntimeValue]:
    """Each bin looks at the whole axis, and keeps what lies between its edges."""
    call.require(call.padded_axes(call.result).isdisjoint(layout.spatial))
    x = call.masked(zero)[0].array
    wide = x if is_max else upcast(x)
    for axis in reversed(layout.spatial):
        size = call.padding.length(call.meta(0).shape[axis])
        count = call.padding.capacity(call.result.shape[axis])
        bins, places = jnp.arange(count)[:, None], jnp.arange(x.shape[axis])
        is_inside = (places >= bins * size // count) & (places * count < (bins + 1) * size)
        is_inside = jnp.expand_dims(is_inside, range(2, x.ndim - axis + 1))
        kept = jnp.where(is_inside, jnp.expand_dims(wide, axis), -jnp.inf if is_max else 0)
        if is_max:
            wide = kept.max(axis + 1)
        else:
            wide = kept.sum(axis + 1) / is_inside.sum(1).astype(wide.dtype)
    return [RuntimeValue(call.result.like(wide.shape), wide.astype(x.dtype))]


def _resize(call: Ragged) -> list[RuntimeValue]:
    layout, padding = _layout(call), call.padding
    if call.padded_axes(call.meta(0), call.result).isdisjoint(layout.spatial):
        return call.apart()
    attrs = call.attrs
    given = (call.attr("size_tensor"), call.attr("scale_tensor"), attrs["scale"])
    factors = interpolation.scale_factors(len(layout.spatial), *given)
    call.require(all(isinstance(factor, float) for factor in factors or ()))
    is_repetition = attrs["interp_method"] == "nearest" and not attrs["align_corners"]
    if (
        is_repetition
        and factors
        and all(map(float.is_integer, factors))
        and not call.attr("out_size")
    ):
        call.uses_positions(*layout.sizes(call.meta(0).shape))
        return call.apart()
    x = call.masked(zero)[0].array
    old, new = (
        list(map(padding.length, layout.sizes(m.shape))) for m in (call.meta(0), call.result)
    )
    is_copy = reduce(jnp.logical_and, map(jnp.equal, old, new))
    real = jnp.float32 if attrs["interp_method"] == "nearest" else upcast(x).dtype
    if call.op.op_name == "legacy.interp":
        factors = None
    axes = []
    for axis, before, after, factor in zip(layout.spatial, old, new, factors or [None] * len(old)):
        if padding.is_padded(call.meta(0).shape[axis]):  # The edge's pixels repeat beyond it.
            x = jnp.take(x, jnp.minimum(jnp.arange(x.shape[axis]), before - 1), axis)
        places = jnp.arange(padding.capacity(call.result.shape[axis]))
        step = interpolation.spacing(
            before.astype(real), after.astype(real), factor, attrs["align_corners"]
        )
        step = jnp.where(is_copy, 1, step).astype(real)
        axes.append(interpolation.Axis(axis, jnp.minimum(places, after - 1).astype(real), step))
    resized = interpolation.resample(x, axes, **attrs)
    return [RuntimeValue(call.result.like(resized.shape), resized)]


_METHODS = "nearest", "linear", "bilinear", "bicubic", "trilinear"
RULES: dict[str, Rule] = {
    **dict.fromkeys(["conv2d", "depthwise_conv2d", "conv3d", "cpu.conv2d"], _conv),
    **dict.fromkeys(
        ["conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose"], _conv_transpose
    ),
    **dict.fromkeys(["pool2d", "pool3d"], _pool),
    **dict.fromkeys(["legacy.interp", *(f"{method}_interp" for method in _METHODS)], _resize),
}
