"""Resizing images, one axis at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.errors import ArgumentError
from pirjax.ops.context import Context
from pirjax.ops.families.common import Sizes, accumulator, as_shape, exact_divide, rounded
from pirjax.ops.families.windows import Layout
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Dim, Solver, TensorMeta, format_shape


def _factors(
    out_size: Any, size_tensor: Any, scale_tensor: Any, scale: Sequence[float]
) -> Sequence[Any] | None:
    """The scale factors, unless an explicit size takes precedence."""
    factors = scale_tensor or scale
    if out_size or size_tensor or not factors:
        return None
    if len(factors) > 2 or any(isinstance(f, (int, float)) and not f > 0 for f in factors):
        raise ArgumentError(f"scale must be 1 or 2 positive numbers, not {format_shape(factors)}")
    return (*factors, *factors)[:2]


def _scaled(dims: Solver, size: Dim, factor: Any) -> Dim:
    if not isinstance(factor, float):
        return dims.fresh() if factor is None else size * factor
    if isinstance(size, int):
        return int(size * factor)
    fraction = Fraction(factor).limit_denominator(10_000)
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
    out_h: int,
    out_w: int,
    scale: Sequence[float],
    **_: Any,
) -> TensorMeta:
    layout = Layout.of(data_format)
    batch, channels, sizes = layout.take_apart(x)
    if factors := _factors(out_size, size_tensor, scale_tensor, scale):
        out = tuple(_scaled(dims, size, factor) for size, factor in zip(sizes, factors))
    else:
        out = as_shape(dims, size_tensor or out_size or (out_h, out_w))
    if len(out) != 2:
        raise ArgumentError(f"the new size must be a height and a width, not {format_shape(out)}")
    for size in (*sizes, *out):
        dims.at_least(size, 1, "a height or width is {}, but resizing needs {} or more")
    return x.like(layout.arrange(batch, channels, out))


def _axes(
    ctx: Context, x: Array, sizes: Sequence[Any], dtype: Any, **attrs: Any
) -> Iterator[tuple[int, Array, Array]]:
    """Yield each axis to resize, its output positions, and their spacing in input pixels."""
    factors = _factors(*sizes, attrs["scale"]) or (None, None)  # type: ignore[call-arg]
    for axis, factor in zip(Layout.of(attrs["data_format"]).spatial, factors):
        old, new = (jnp.asarray(shape[axis]).astype(dtype) for shape in (x.shape, ctx.shape))
        if attrs["align_corners"]:
            step = exact_divide(old - 1, jnp.maximum(new - 1, 1))
        else:
            step = exact_divide(old, new) if factor is None else jnp.asarray(1 / factor, dtype)
        yield axis, jnp.arange(ctx.shape[axis]).astype(dtype), jnp.where(new > 1, step, 0)


def _is_unchanged(ctx: Context, x: Array) -> bool:
    """Paddle copies an image whose size stays, even if the scale factor is not quite 1."""
    return x.shape == ctx.shape


@lowering("pd_op.nearest_interp")
def nearest(ctx: Context, x: Array, *sizes: Any, **attrs: Any) -> Array:
    if _is_unchanged(ctx, x):
        return x
    for axis, positions, step in _axes(ctx, x, sizes, jnp.float32, **attrs):
        source = rounded(positions * step) + (0.5 if attrs["align_corners"] else 0)
        x = jnp.take(x, source.astype(jnp.int32), axis, mode="clip")
    return x


@lowering("pd_op.bilinear_interp")
def bilinear(ctx: Context, x: Array, *sizes: Any, **attrs: Any) -> Array:
    if _is_unchanged(ctx, x):
        return x
    out = x.astype(accumulator(x.dtype))
    offset = 0.5 if attrs["align_mode"] == 0 and not attrs["align_corners"] else 0
    for axis, positions, step in _axes(ctx, x, sizes, out.dtype, **attrs):
        source = jnp.maximum((positions + offset) * step - offset, 0)
        below = source.astype(jnp.int32)
        weight = (source - below.astype(out.dtype)).reshape(-1, *[1] * (3 - axis))
        low, high = (jnp.take(out, index, axis, mode="clip") for index in (below, below + 1))
        out = low * (1 - weight) + high * weight
    return out.astype(x.dtype)
