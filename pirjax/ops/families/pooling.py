"""Pooling."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.ops.context import Context
from pirjax.ops.families.common import Sizes, accumulator, as_shape, ceil_divide, require_positive
from pirjax.ops.families.windows import Layout, Window, windows
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Dim, Solver, TensorMeta, format_shape


@rule("pool")
def pool_rule(
    dims: Solver, x: TensorMeta, *, kernel_size: Sizes, data_format: str, **attrs: Any
) -> TensorMeta:
    layout = Layout.of(data_format)
    batch, channels, sizes = layout.take_apart(x)
    if len(kernel_size) != 2:
        raise ArgumentError(f"kernel_size must be 2 sizes, not {format_shape(kernel_size)}")
    kernel = (1, 1) if attrs["global_pooling"] else as_shape(dims, kernel_size)
    if attrs["global_pooling"] or attrs["adaptive"]:
        for size in (*sizes, *kernel):
            dims.at_least(size, 1, "a height or width is {}, but pooling needs {} or more")
        return x.like(layout.arrange(batch, channels, kernel))
    if not all(isinstance(size, int) for size in kernel):
        raise UnsupportedError(
            f"the window's size must be fixed, but it is {format_shape(kernel)}",
            hint="adaptive pooling takes the output's size instead",
        )
    require_positive("kernel_size", kernel, 2)  # type: ignore[arg-type]
    found = windows(dims, sizes, kernel, **attrs)
    counts = [_count(dims, size, window, attrs["ceil_mode"]) for size, window in zip(sizes, found)]
    return x.like(layout.arrange(batch, channels, counts))


def _count(dims: Solver, size: Dim, window: Window, ceil_mode: bool) -> Dim:
    slack = window.slack(size)
    if isinstance(slack, int) and -window.stride < slack < 0 and size != 0:
        return 1  # Paddle rounds toward zero, so a window may be larger than a small input.
    window.require_fit(dims, size)
    return (ceil_divide(slack, window.stride) if ceil_mode else slack // window.stride) + 1


@lowering("pd_op.pool2d")
def pool(ctx: Context, x: Array, *, data_format: str, pooling_type: str, **attrs: Any) -> Array:
    layout, is_max = Layout.of(data_format), pooling_type == "max"
    wide = x if is_max else x.astype(accumulator(x.dtype))
    if attrs["global_pooling"] or attrs["adaptive"]:
        for axis in reversed(layout.spatial):
            wide = _adaptive(wide, axis, ctx.shape[axis], is_max)
        return wide.astype(x.dtype)
    sizes, counts = layout.sizes(x.shape), layout.sizes(ctx.shape)
    found = windows(ctx.dims, sizes, attrs["kernel_size"], **attrs)
    padding = [
        (w.padding[0], w.padding[1] + ctx.dims.max((count - 1) * w.stride - w.slack(size), 0))
        for w, size, count in zip(found, sizes, counts)
    ]
    pooled: Array = lax.reduce_window(
        wide,
        -jnp.inf if is_max else 0.0,
        lax.max if is_max else lax.add,
        layout.arrange(1, 1, [window.size for window in found]),
        layout.arrange(1, 1, [window.stride for window in found]),
        layout.arrange((0, 0), (0, 0), padding),
    )
    if is_max:
        return jnp.maximum(pooled, jnp.finfo(x.dtype).min) if attrs["ceil_mode"] else pooled
    rows, columns = (_covered(*axis, attrs["exclusive"]) for axis in zip(found, sizes, counts))
    divisor = jnp.outer(rows, columns).reshape(layout.arrange(1, 1, counts))
    return (pooled / jnp.maximum(divisor, 1).astype(wide.dtype)).astype(x.dtype)


def _covered(window: Window, size: Any, count: Any, exclusive: bool) -> Array:
    """How many elements each window averages: never an overhang, and padding only on request."""
    before, after = (0, 0) if exclusive else window.padding
    starts = jnp.arange(count) * window.stride - window.padding[0]
    return jnp.minimum(starts + window.size, size + after) - jnp.maximum(starts, -before)


def _adaptive(x: Array, axis: int, count: Any, is_max: bool) -> Array:
    """Pool one axis into bins, of which bin i spans floor(i * size/count) to ceil((i+1) * ...)."""
    size, reduce = x.shape[axis], jnp.max if is_max else jnp.mean
    if size % count == 0:
        binned = x.reshape(*x.shape[:axis], count, size // count, *x.shape[axis + 1 :])
        return reduce(binned, axis + 1)
    bins = jnp.arange(count)[:, None]
    positions = bins * size // count + jnp.arange(size // count + 2)
    is_inside = positions * count < (bins + 1) * size
    is_inside = is_inside.reshape(is_inside.shape + (1,) * (x.ndim - axis - 1))
    binned = jnp.take(x, positions, axis, mode="clip")
    if is_max:
        return jnp.max(binned, axis + 1, where=is_inside, initial=-jnp.inf)
    return jnp.mean(binned, axis + 1, where=is_inside)
