"""Max, average and Lp pooling over sliding windows or adaptive bins, and unpooling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families import cpu_windows
from pirjax.compiler.ops.families.checks import require_length, require_positive
from pirjax.compiler.ops.families.common import Sizes, as_shape, resized, same_shape
from pirjax.compiler.ops.families.numerics import check_indices, exact_divide, upcast
from pirjax.compiler.ops.families.windows import Layout, Window, require_space, windows
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Shape, Solver, TensorMeta, format_shape, product
from pirjax.errors import ArgumentError, UnsupportedError

_REDUCTIONS: dict[str, Callable[..., Array]] = {
    "max": partial(jnp.max, initial=-jnp.inf),
    "avg": jnp.mean,
    "sum": jnp.sum,
}


@rule("pool")
def pool_rule(
    dims: Solver,
    x: TensorMeta,
    *,
    kernel_size: Sizes,
    data_format: str = "NCHW",
    rank: int = 4,
    **attrs: Any,
) -> TensorMeta:
    layout = Layout.of(data_format, rank)
    batch, channels, sizes = layout.take_apart(x)
    require_length("kernel_size", kernel_size, len(sizes))
    if attrs["global_pooling"]:
        # Paddle makes the kernel the input's size, and an adaptive kernel is the output's size.
        kernel_size = sizes if attrs["adaptive"] else (1,) * len(sizes)
    kernel = as_shape(dims, kernel_size)
    if _is_binned(attrs):
        require_space(dims, (*sizes, *kernel))
        return x.like(layout.arrange(batch, channels, kernel))
    if not all(isinstance(size, int) for size in kernel):
        raise UnsupportedError(
            f"the window's size must be fixed, but it is {format_shape(kernel)}",
            hint="adaptive pooling takes the output's size instead",
        )
    require_positive("kernel_size", kernel, len(sizes))  # type: ignore[arg-type]
    found = windows(dims, sizes, kernel, **attrs)
    counts = [window.places(dims, size, attrs["ceil_mode"]) for size, window in zip(sizes, found)]
    return x.like(layout.arrange(batch, channels, counts))


rule("pool3d")(partial(pool_rule, rank=5))


@rule("lp_pool")
def lp_pool_rule(dims: Solver, x: TensorMeta, *, norm_type: float, **attrs: Any) -> TensorMeta:
    if norm_type == 0:
        raise ArgumentError("norm_type must not be 0")
    return pool_rule(dims, x, **attrs)


def _is_binned(attrs: Any) -> bool:
    """Whether the output's size divides the input into bins, so that no window slides."""
    return bool(attrs["global_pooling"] or attrs["adaptive"])


def _padded_windows(ctx: Context, sizes: Shape, counts: Shape, **attrs: Any) -> list[Window]:
    """The windows, each with the padding that its last place needs."""
    found = windows(ctx.dims, sizes, attrs["kernel_size"], **attrs)
    return [w.reaching(ctx.dims, size, count) for w, size, count in zip(found, sizes, counts)]


@lowering("pd_op.pool2d", "pd_op.pool3d")
def pool(ctx: Context, x: Array, *, data_format: str, pooling_type: str, **attrs: Any) -> Array:
    """Besides the ops' `max` and `avg`, `pooling_type` can be `sum`."""
    layout, is_max = Layout.of(data_format, x.ndim), pooling_type == "max"
    wide = x if is_max else upcast(x)
    if _is_binned(attrs):
        for axis in reversed(layout.spatial):
            wide = _adaptive(wide, axis, ctx.shape[axis], _REDUCTIONS[pooling_type])
        return wide.astype(x.dtype)
    sizes, counts = layout.sizes(x.shape), layout.sizes(ctx.shape)
    found = _padded_windows(ctx, sizes, counts, **attrs)
    pooled: Array = lax.reduce_window(
        wide,
        -jnp.inf if is_max else 0.0,
        lax.max if is_max else lax.add,
        layout.arrange(1, 1, [window.size for window in found]),
        layout.arrange(1, 1, [window.stride for window in found]),
        layout.arrange((0, 0), (0, 0), [window.padding for window in found]),
    )
    if is_max:
        return jnp.maximum(pooled, jnp.finfo(x.dtype).min) if attrs["ceil_mode"] else pooled
    if pooling_type == "avg":
        counted = (covered(*axis, attrs["exclusive"]) for axis in zip(found, sizes, counts))
        divisor = reduce(jnp.outer, counted).reshape(layout.arrange(1, 1, counts))
        pooled /= jnp.maximum(divisor, 1).astype(wide.dtype)
    return pooled.astype(x.dtype)


@lowering("pd_op.pool2d", platform="cpu")
def pool_on_cpu(ctx: Context, x: Array, **attrs: Any) -> Array:
    if attrs["pooling_type"] != "max" or _is_binned(attrs) or not cpu_windows.applies_to(x):
        return pool(ctx, x, **attrs)
    layout = Layout.of(attrs["data_format"], x.ndim)
    sizes, counts = layout.sizes(x.shape), layout.sizes(ctx.shape)
    found = _padded_windows(ctx, sizes, counts, **attrs)
    if not cpu_windows.can_pool(found):
        return pool(ctx, x, **attrs)
    images = x if layout.channels == 3 else x.reshape(-1, *sizes, 1)
    pooled = cpu_windows.max_pool(tuple(found), images).reshape(ctx.shape)
    return jnp.maximum(pooled, jnp.finfo(x.dtype).min) if attrs["ceil_mode"] else pooled


@lowering("pd_op.lp_pool2d")
def lp_pool(ctx: Context, x: Array, *, pooling_type: str, norm_type: float, **attrs: Any) -> Array:
    """As in Paddle, the elements keep their signs."""
    if norm_type == jnp.inf:
        return pool(ctx, x, pooling_type="max", **attrs)
    total = pool(ctx, upcast(x) ** norm_type, pooling_type="sum", **attrs)
    is_flat = (total == 0) & (norm_type > 0)  # The root's slope there is infinite.
    return jnp.where(is_flat, 0, jnp.where(is_flat, 1, total) ** (1 / norm_type)).astype(x.dtype)


def covered(window: Window, size: Any, count: Any, exclusive: bool) -> Array:
    """How many elements each window averages: never an overhang, and padding only on request.

    Of uneven padding, Paddle counts the leading amount at both ends.
    """
    margin = 0 if exclusive else window.padding[0]
    starts = jnp.arange(count) * window.stride - window.padding[0]
    return jnp.minimum(starts + window.size, size + margin) - jnp.maximum(starts, -margin)


def _bins(size: Any, count: Any) -> tuple[Array, Array]:
    """A row of positions for each bin, and which of them are inside it.

    Bin i spans floor(i * size / count) to ceil((i + 1) * size / count).
    """
    bins = jnp.arange(count)[:, None]
    positions = bins * size // count + jnp.arange(size // count + 2)
    return positions, positions * count < (bins + 1) * size


def _adaptive(x: Array, axis: int, count: Any, reduction: Callable[..., Array]) -> Array:
    size = x.shape[axis]
    if size % count == 0:
        return reduction(x.reshape(resized(x.shape, axis, count, size // count)), axis + 1)
    positions, is_inside = _bins(size, count)
    is_inside = jnp.expand_dims(is_inside, range(2, x.ndim - axis + 1))
    return reduction(jnp.take(x, positions, axis, mode="clip"), axis + 1, where=is_inside)


@rule("pool_with_index")
def pool_with_index_rule(dims: Solver, x: TensorMeta, **attrs: Any) -> tuple[TensorMeta, ...]:
    out = pool_rule(dims, x, **attrs)
    require_space(dims, x.shape[2:])
    return out, out.like(dtype=dtypes.int32)


rule("pool3d_with_index")(partial(pool_with_index_rule, rank=5))


@lowering("pd_op.max_pool2d_with_index", "pd_op.max_pool3d_with_index")
def pool_with_index(ctx: Context, x: Array, **attrs: Any) -> tuple[Array, Array]:
    sizes, counts = x.shape[2:], ctx.shape[2:]
    if _is_binned(attrs):
        taps = list(map(_bins, sizes, counts))
    else:
        found = windows(ctx.dims, sizes, attrs["kernel_size"], **attrs)
        reads = map(Window.positions, found, counts)
        taps = [(at, (at >= 0) & (at < size)) for at, size in zip(reads, sizes)]
    return _maxima(x, taps)


def _maxima(x: Array, taps: Sequence[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Pooling the last axis first finds the first of equal maxima in row-major order."""
    sizes, lowest = x.shape[2:], jnp.finfo(x.dtype).min
    flat = jnp.arange(product(sizes), dtype=jnp.int32)
    index = jnp.broadcast_to(flat.reshape(sizes), x.shape)
    for axis, (positions, is_inside) in reversed(list(enumerate(taps, 2))):
        is_inside = jnp.expand_dims(is_inside, range(2, x.ndim - axis + 1))
        x, index = (jnp.take(each, positions, axis, mode="clip") for each in (x, index))
        x = jnp.where(is_inside & (x > lowest), x, lowest)
        best = x.argmax(axis + 1, keepdims=True)
        x, index = (
            jnp.take_along_axis(each, best, axis + 1).squeeze(axis + 1) for each in (x, index)
        )
    return x, jnp.where(x > lowest, index, -1)


@rule("fractional_pool")
def fractional_pool_rule(
    dims: Solver, x: TensorMeta, *, output_size: Any, kernel_size: Any, rank: int = 4, **_: Any
) -> tuple[TensorMeta, ...]:
    batch, channels, sizes = Layout.of("NCHW", rank).take_apart(x)
    require_positive("output_size", output_size, len(sizes))
    require_length("kernel_size", kernel_size, len(sizes))
    if min(kernel_size) < 0:
        raise ArgumentError(f"kernel_size must not be negative, not {format_shape(kernel_size)}")
    for size, count, kernel in zip(sizes, output_size, kernel_size):
        needed = count + max(kernel - 1, 0)
        dims.at_least(size, needed, "the input has size {}, but the bins need {}")
    out = x.like([batch, channels, *output_size])
    return out, out.like(dtype=dtypes.int32)


rule("fractional_pool3d")(partial(fractional_pool_rule, rank=5))


@lowering("pd_op.fractional_max_pool2d", "pd_op.fractional_max_pool3d")
def fractional_pool(
    ctx: Context, x: Array, *, output_size: Any, kernel_size: Any, random_u: float, **_: Any
) -> tuple[Array, Array]:
    shift = jnp.float32(random_u) if random_u else jax.random.uniform(ctx.key(), (), jnp.float32)
    axes = zip(x.shape[2:], output_size, kernel_size)
    return _maxima(x, [_fractional_bins(*axis, shift) for axis in axes])


def _fractional_bins(size: Any, count: int, kernel: int, shift: Array) -> tuple[Array, Array]:
    """Like `_bins`, for Graham's pseudorandom edges. Without a kernel, the bins do not overlap."""
    length = jnp.asarray(size).astype(jnp.float32)
    step = exact_divide(length - kernel, max(count - 1, 1) if kernel else count)
    if not kernel:  # Keep the first and the last bin as wide as others can be.
        least = jnp.asarray(size // count).astype(jnp.float32)
        shift *= jnp.minimum((least + 2) / step - 1, (length + 1 - least) / step - (count - 1))
    edges = ((jnp.arange(count + 1, dtype=jnp.float32) + shift) * step).astype(jnp.int32)[:, None]
    edges -= edges[0]
    positions = edges[:-1] + jnp.arange(kernel or size // count + 2)
    return positions, positions < (size if kernel else jnp.minimum(edges[1:], size))


@lowering("pd_op.fractional_max_pool2d_grad", "pd_op.fractional_max_pool3d_grad")
def fractional_pool_grad(x: Array, mask: Array, out_grad: Array) -> Array:
    planes, count = product(x.shape[:2]), product(mask.shape[2:])
    targets = jnp.arange(planes)[:, None], mask.reshape(planes, count)
    zeros = jnp.zeros((planes, product(x.shape[2:])), x.dtype).at[targets]
    return zeros.add(out_grad.reshape(planes, count), wrap_negative_indices=False).reshape(x.shape)


@rule("unpool")
def unpool_rule(
    dims: Solver, x: TensorMeta, indices: TensorMeta, *, output_size: Sizes, rank: int = 4, **_: Any
) -> TensorMeta:
    batch, channels, sizes = Layout.of("NCHW", rank).take_apart(x)
    same_shape(dims, [x.shape, indices.shape])
    require_length("output_size", output_size, len(sizes))
    return x.like([batch, channels, *as_shape(dims, output_size)])


rule("unpool3d")(partial(unpool_rule, rank=5))


@lowering("pd_op.unpool", "pd_op.unpool3d")
def unpool(ctx: Context, x: Array, indices: Array, **_: Any) -> Array:
    """Of the elements that have one index, the last wins."""
    planes, count, size = product(x.shape[:2]), product(x.shape[2:]), product(ctx.shape[2:])
    check_indices(ctx, "index", indices, size, wraps=False)
    targets = jnp.arange(planes)[:, None], indices.reshape(planes, count)
    winners = (
        jnp.zeros((planes, size), jnp.int32).at[targets].max(jnp.arange(count, dtype=jnp.int32) + 1)
    )
    after_zero = jnp.pad(x.reshape(planes, count), [(0, 0), (1, 0)])
    return jnp.take_along_axis(after_zero, winners, 1).reshape(ctx.shape)
