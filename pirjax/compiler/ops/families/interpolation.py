"""Resizing signals, images and volumes, one axis at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.common import Sizes, as_shape
from pirjax.compiler.ops.families.numerics import exact_divide, rounded, upcast
from pirjax.compiler.ops.families.windows import Layout
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, format_shape
from pirjax.errors import ArgumentError

_RANKS = {"nearest": (4, 5), "linear": (3,), "bilinear": (4,), "bicubic": (4,), "trilinear": (5,)}


def scale_factors(
    count: int, size_tensor: Any, scale_tensor: Any, scale: Any
) -> Sequence[Any] | None:
    """A scale factor for each axis. They set the spacing even if `out_size` sets the size."""
    factors = scale_tensor or scale
    if size_tensor or not factors:
        return None
    is_positive = all(f > 0 for f in factors if isinstance(f, (int, float)))
    if len(factors) not in (1, count) or not is_positive:
        raise ArgumentError(
            f"scale must be 1 or {count} positive numbers, not {format_shape(factors)}"
        )
    return tuple(factors) * (count // len(factors))


def _scaled(dims: Solver, size: Dim, factor: Any, real: Any) -> Dim:
    """The whole part of `size * factor`, when they are multiplied in the type `real`."""
    if not isinstance(factor, float):
        return dims.fresh() if factor is None else size * factor
    if isinstance(size, int):
        return int(real(size) * real(factor))
    fraction = Fraction(factor).limit_denominator(10_000)
    error = Fraction(float(real(factor))) - fraction
    # A factor too far below its fraction makes some products fall short: 100 * 0.29 is 28.99...
    if not -fraction / 2 ** (np.finfo(real).nmant + 2) <= error <= fraction / 2**23:
        return dims.fresh()
    return size * fraction.numerator // fraction.denominator


@rule("interpolate")
def interpolate_rule(
    dims: Solver,
    x: TensorMeta,
    out_size: Sizes | None,
    size_tensor: Sizes | None,
    scale_tensor: Any,
    *,
    data_format: str,
    interp_method: str,
    real: Any = np.float64,
    **attrs: Any,
) -> TensorMeta:
    require_rank(x, f"the input of {interp_method} interpolation", *_RANKS[interp_method])
    layout = Layout.of(data_format, x.rank)
    batch, channels, sizes = layout.take_apart(x)
    factors = scale_factors(len(sizes), size_tensor, scale_tensor, attrs["scale"])
    if factors and not out_size:
        out = tuple(_scaled(dims, size, factor, real) for size, factor in zip(sizes, factors))
    else:
        fixed = (attrs["out_d"], attrs["out_h"], attrs["out_w"])[-len(sizes) :]
        out = as_shape(dims, size_tensor or out_size or fixed)
    if len(out) != len(sizes):
        raise ArgumentError(f"the new size must be {len(sizes)} numbers, not {format_shape(out)}")
    for size in (*sizes, *out):
        dims.at_least(size, 1, "a height or width is {}, but resizing needs {} or more")
    return x.like(layout.arrange(batch, channels, out))


rule("legacy_interpolate")(partial(interpolate_rule, real=np.float32))


@rule("interpolate_antialias")
def antialias_rule(dims: Solver, x: TensorMeta, *sizes: Any, **attrs: Any) -> TensorMeta:
    if attrs["interp_method"] not in ("bilinear", "bicubic"):
        raise ArgumentError(f"antialiasing is bilinear or bicubic, not {attrs['interp_method']}")
    return interpolate_rule(dims, x, *sizes, **attrs)


class Axis(NamedTuple):
    """An axis to resize."""

    number: int
    positions: Array
    """0, 1, 2... in the output."""
    step: Array
    """How far apart they are in the input."""


def _axes(ctx: Context, x: Array, sizes: Sequence[Any], dtype: Any, **attrs: Any) -> Iterator[Axis]:
    if x.shape == ctx.shape:
        return  # Paddle copies an image whose size stays, even if the scale is not quite 1.
    spatial = Layout.of(attrs["data_format"], x.ndim).spatial
    factors = scale_factors(len(spatial), sizes[1], sizes[2], attrs["scale"]) or [None] * len(
        spatial
    )
    for axis, factor in zip(spatial, factors):
        # XLA folds what follows from constants. The rest it would work out anew for each element.
        is_fixed = isinstance(x.shape[axis], int) and isinstance(ctx.shape[axis], int)
        xp: Any = np if is_fixed else jnp
        old, new = (xp.asarray(shape[axis]).astype(dtype) for shape in (x.shape, ctx.shape))
        step = spacing(old, new, factor, attrs["align_corners"])
        positions = jnp.asarray(xp.arange(ctx.shape[axis]).astype(dtype))
        yield Axis(axis, positions, jnp.asarray(step, dtype))


def spacing(old: Any, new: Any, factor: float | None, align_corners: bool) -> Any:
    """An axis's `step`, from its sizes as floats of NumPy or of JAX."""
    xp, divide = (jnp, exact_divide) if isinstance(old, Array) else (np, np.divide)
    if align_corners:
        return xp.where(new > 1, divide(old - 1, xp.maximum(new - 1, 1)), 0)
    return divide(old, new) if factor is None else 1 / factor


def _triangle(distance: Array) -> Array:
    return jnp.maximum(1 - jnp.abs(distance), 0)


def _cubic(distance: Array, a: float) -> Array:
    """Keys' kernel, whose slope at a distance of 1 is `a`."""
    d = jnp.abs(distance)
    near, far = ((a + 2) * d - (a + 3)) * d * d + 1, (((d - 5) * d + 8) * d - 4) * a
    return jnp.where(d < 1, near, jnp.where(d < 2, far, 0))


def _nearest(x: Array, axis: Axis, align_corners: bool) -> Array:
    source = rounded(axis.positions * axis.step) + (0.5 if align_corners else 0)
    return jnp.take(x, source.astype(jnp.int32), axis.number, mode="clip")


def _blend(x: Array, axis: Axis, is_cubic: bool, offset: float) -> Array:
    """Weigh the two or four neighbours of each position. The edge's pixels repeat beyond it."""
    # Only in images does Paddle put a lone output at the start, rather than at the centre.
    step = jnp.where((axis.positions[-1] == 0) & (x.ndim == 4), 0, axis.step)
    source = rounded((axis.positions + offset) * step) - offset
    source = source if is_cubic else jnp.maximum(source, 0)
    below = jnp.floor(source)
    past = jnp.expand_dims(source - below, range(1, x.ndim - axis.number))
    weights = (
        {tap: _cubic(past - tap, -0.75) for tap in (-1, 0, 1, 2)}
        if is_cubic
        else {0: 1 - past, 1: past}
    )
    first, *others = (
        weight * jnp.take(x, below.astype(jnp.int32) + tap, axis.number, mode="clip")
        for tap, weight in weights.items()
    )
    return sum(others, first)


@lowering(*(f"pd_op.{method}_interp" for method in _RANKS))
def interpolate(ctx: Context, x: Array, *sizes: Any, **attrs: Any) -> Array:
    real = jnp.float32 if attrs["interp_method"] == "nearest" else upcast(x).dtype
    return resample(x, _axes(ctx, x, sizes, real, **attrs), **attrs)


@lowering("pd_op.nearest_interp", platform="gpu")
def nearest_on_gpu(ctx: Context, x: Array, *sizes: Any, **attrs: Any) -> Array:
    """Repeating pixels has a sum for its gradient, where picking them has atomic additions."""
    spatial = Layout.of(attrs["data_format"], x.ndim).spatial
    factors = scale_factors(len(spatial), sizes[1], sizes[2], attrs["scale"])
    repeats = [_exact_repeats(x.shape[axis], ctx.shape[axis]) for axis in spatial]
    if attrs["align_corners"] or not all(repeats) or (factors and list(factors) != repeats):
        return interpolate(ctx, x, *sizes, **attrs)
    for axis, count in zip(spatial, repeats):
        x = jnp.repeat(x, count, axis)
    return x


def _exact_repeats(old: Any, new: Any) -> int:
    """`new / old` if it is a power of 2, so that no rounding moves a pixel. Otherwise 0."""
    count = new // old if isinstance(old, int) and isinstance(new, int) and new % old == 0 else 0
    return count if count.bit_count() == 1 else 0


def resample(x: Array, axes: Iterable[Axis], *, interp_method: str, **attrs: Any) -> Array:
    if interp_method == "nearest":
        for axis in axes:
            x = _nearest(x, axis, attrs["align_corners"])
        return x
    out, is_cubic = upcast(x), interp_method == "bicubic"
    is_half_pixel = not attrs["align_corners"] and (is_cubic or attrs["align_mode"] == 0)
    for axis in axes:
        out = _blend(out, axis, is_cubic, 0.5 if is_half_pixel else 0)
    return out.astype(x.dtype)


@lowering("legacy.interp")
def legacy_interpolate(ctx: Context, x: Array, *_: Any, scale: Any, **attrs: Any) -> Array:
    return interpolate(ctx, x, None, None, None, scale=(), **attrs)


@lowering("pd_op.interp_antialias")
def antialias(ctx: Context, x: Array, *sizes: Any, interp_method: str, **attrs: Any) -> Array:
    out = upcast(x)
    for number, positions, step in _axes(ctx, x, sizes, out.dtype, **attrs):
        pixels = jnp.arange(x.shape[number]).astype(out.dtype) + 0.5
        distance = (pixels[:, None] - (positions + 0.5) * step) / jnp.maximum(step, 1)
        weights = _cubic(distance, -0.5) if interp_method == "bicubic" else _triangle(distance)
        out = jnp.tensordot(out, weights / weights.sum(0), (number, 0), precision=ctx.precision)
        out = jnp.moveaxis(out, -1, number)
    return out.astype(x.dtype)
