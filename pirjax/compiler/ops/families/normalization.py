"""Normalisation. Statistics are kept in at least float32."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.common import normalize_axis, resized, same_shape
from pirjax.compiler.ops.families.numerics import exact_divide, upcast
from pirjax.compiler.ops.families.windows import Layout, group_size, require_elements
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, product
from pirjax.errors import ArgumentError, ShapeError


class Sample(NamedTuple):
    """The elements of a padded tensor that count."""

    mask: Array
    size: Array
    """How many of them one channel has, along the axes that its statistics are taken over."""


def _moments(x: Array, axes: tuple[int, ...], sample: Sample | None) -> tuple[Array, Array]:
    """The mean and the variance, with the axes kept."""
    if sample is None:
        return x.mean(axes, keepdims=True), x.var(axes, keepdims=True)

    def average(values: Array) -> Array:
        total = jnp.where(sample.mask, values, 0).sum(axes, keepdims=True)
        return exact_divide(total, sample.size.astype(x.dtype))

    mean = average(x)
    return mean, average(jnp.square(x - mean))


def _statistics_dtype(x: TensorMeta) -> DType:
    return dtypes.float64 if x.dtype is dtypes.float64 else dtypes.float32


def _affine(x: Array, scale: Array | None, bias: Array | None, shape: Any) -> Array:
    x = x if scale is None else x * scale.reshape(shape).astype(x.dtype)
    return x if bias is None else x + bias.reshape(shape).astype(x.dtype)


@rule("batch_norm")
def batch_norm_rule(
    dims: Solver,
    x: TensorMeta,
    mean: TensorMeta,
    variance: TensorMeta,
    scale: TensorMeta | None,
    bias: TensorMeta | None,
    *,
    data_format: str,
    **_: Any,
) -> tuple[TensorMeta | None, ...]:
    require_rank(x, "x", 2, 3, 4, 5)
    require_rank(mean, "mean", 1)
    require_rank(variance, "variance", 1)
    channels = x.shape[Layout.of(data_format, x.rank).channels]
    require_elements(dims, channels, mean=mean, variance=variance, scale=scale, bias=bias)
    saved = mean.like(dtype=_statistics_dtype(x))
    return x.like(), mean.like(), variance.like(), saved, saved, None


@lowering("pd_op.batch_norm", "pd_op.sync_batch_norm_")
def batch_norm(
    x: Array,
    mean: Array,
    variance: Array,
    scale: Array | None,
    bias: Array | None,
    *,
    is_test: bool,
    momentum: float,
    epsilon: float,
    data_format: str,
    use_global_stats: bool,
    trainable_statistics: bool,
    sample: Sample | None = None,
) -> tuple[Array | None, ...]:
    wide, channel = upcast(x), Layout.of(data_format, x.ndim).channels
    uses_batch = not use_global_stats and (trainable_statistics or not is_test)
    others = tuple(axis for axis in range(x.ndim) if axis != channel)
    if uses_batch:
        centre, spread = (jnp.squeeze(each, others) for each in _moments(wide, others, sample))
    else:
        centre, spread = mean.astype(wide.dtype), variance.astype(wide.dtype)
    shape = [size if axis == channel else 1 for axis, size in enumerate(x.shape)]
    inverse_deviation = lax.rsqrt(spread + epsilon)
    normalized = (wide - centre.reshape(shape)) * inverse_deviation.reshape(shape)
    out = _affine(normalized, scale, bias, shape).astype(x.dtype)
    if uses_batch:
        # One element in a channel has no spread, so Paddle changes neither it nor the statistics.
        count = sample.size if sample else product([x.shape[axis] for axis in others])
        has_spread = jnp.asarray(count) > 1
        out = jnp.where(has_spread, out, x)
        mean, variance = (
            jnp.where(has_spread, momentum * old + (1 - momentum) * new, old).astype(old.dtype)
            for old, new in ((mean, centre), (variance, spread))
        )
    return out, mean, variance, centre, inverse_deviation, None


@rule("layer_norm")
def layer_norm_rule(
    dims: Solver,
    x: TensorMeta,
    scale: TensorMeta | None,
    bias: TensorMeta | None,
    *,
    begin_norm_axis: int,
    **_: Any,
) -> tuple[TensorMeta, ...]:
    begin = normalize_axis(begin_norm_axis, x.rank)
    require_elements(dims, product(x.shape[begin:]), scale=scale, bias=bias)
    statistics = TensorMeta(x.shape[:begin], _statistics_dtype(x))
    return x.like(), statistics, statistics


@lowering("pd_op.layer_norm")
def layer_norm(
    x: Array,
    scale: Array | None,
    bias: Array | None,
    *,
    epsilon: float,
    begin_norm_axis: int,
    sample: Sample | None = None,
) -> tuple[Array, ...]:
    wide, axes = upcast(x), tuple(range(x.ndim)[begin_norm_axis:])
    mean, variance = _moments(wide, axes, sample)
    normalized = (wide - mean) * lax.rsqrt(variance + epsilon)
    out = _affine(normalized, scale, bias, x.shape[begin_norm_axis:]).astype(x.dtype)
    return out, jnp.squeeze(mean, axes), jnp.squeeze(variance, axes)


@rule("group_norm")
def group_norm_rule(
    dims: Solver,
    x: TensorMeta,
    scale: TensorMeta | None,
    bias: TensorMeta | None,
    *,
    groups: int,
    data_format: str,
    **_: Any,
) -> tuple[TensorMeta, ...]:
    require_rank(x, "x", 2, 3, 4, 5)
    batch, channels, _sizes = Layout.of(data_format, x.rank).take_apart(x)
    group_size(dims, channels, groups)
    require_elements(dims, channels, scale=scale, bias=bias)
    statistics = TensorMeta((batch, groups), _statistics_dtype(x))
    return x.like(), statistics, statistics


@lowering("pd_op.group_norm")
def group_norm(
    x: Array,
    scale: Array | None,
    bias: Array | None,
    *,
    epsilon: float,
    groups: int,
    data_format: str,
    sample: Sample | None = None,
) -> tuple[Array, ...]:
    layout = Layout.of(data_format, x.ndim)
    wide = upcast(layout.to_channels_first(x))
    batch, channels, *sizes = wide.shape
    grouped = wide.reshape(batch, groups, channels // groups, *sizes)
    if sample:
        mask = layout.to_channels_first(sample.mask).reshape(grouped.shape)
        sample = Sample(mask, sample.size * (channels // groups))
    out, mean, variance = layer_norm(
        grouped, None, None, epsilon=epsilon, begin_norm_axis=2, sample=sample
    )
    out = _affine(out.reshape(wide.shape), scale, bias, [channels, *[1] * len(sizes)])
    return layout.from_channels_first(out).astype(x.dtype), mean, variance


@rule("instance_norm")
def instance_norm_rule(
    dims: Solver, x: TensorMeta, scale: TensorMeta | None, bias: TensorMeta | None, **_: Any
) -> tuple[TensorMeta, ...]:
    require_rank(x, "x", 2, 3, 4, 5)
    require_elements(dims, x.shape[1], scale=scale, bias=bias)
    statistics = TensorMeta((product(x.shape[:2]),), _statistics_dtype(x))
    return x.like(), statistics, statistics


@lowering("pd_op.instance_norm")
def instance_norm(
    x: Array, scale: Array | None, bias: Array | None, **attrs: Any
) -> tuple[Array, ...]:
    out, mean, variance = group_norm(x, scale, bias, groups=x.shape[1], data_format="NCHW", **attrs)
    return out, mean.ravel(), lax.rsqrt(variance + attrs["epsilon"]).ravel()


@rule("lrn")
def lrn_rule(dims: Solver, x: TensorMeta, *, n: int, **_: Any) -> tuple[TensorMeta, ...]:
    require_rank(x, "x", 4)
    if n < 1 or n % 2 == 0:
        raise ArgumentError(f"n must be positive and odd, not {n}")
    return x.like(), x.like()


@lowering("pd_op.lrn")
def lrn(
    x: Array, *, n: int, k: float, alpha: float, beta: float, data_format: str
) -> tuple[Array, ...]:
    layout, wide = Layout.of(data_format), upcast(x)
    padding = layout.arrange((0, 0), (n // 2, n // 2), [(0, 0)] * 2)
    squares = lax.reduce_window(
        wide**2, 0.0, lax.add, layout.arrange(1, n, [1, 1]), [1] * 4, padding
    )
    energy = k + alpha * squares
    return (wide * energy**-beta).astype(x.dtype), energy.astype(x.dtype)


@rule("rms_norm")
def rms_norm_rule(
    dims: Solver, x: TensorMeta, scale: TensorMeta | None, *, normalized_shape: Any, **_: Any
) -> tuple[TensorMeta, ...]:
    begin = x.rank - len(normalized_shape)
    if not 0 <= begin < x.rank:
        raise ShapeError(f"x has rank {x.rank}, so it has no last {len(normalized_shape)} axes")
    same_shape(dims, [x.shape[begin:], normalized_shape])
    require_elements(dims, product(normalized_shape), scale=scale)
    return x.like(), TensorMeta(x.shape[:begin], _statistics_dtype(x))


@lowering("pd_op.rms_norm")
def rms_norm(
    x: Array, scale: Array | None, *, normalized_shape: Sequence[int], epsilon: float
) -> tuple[Array, Array]:
    wide, axes = upcast(x), tuple(range(-len(normalized_shape), 0))
    inverse = lax.rsqrt((wide * wide).mean(axes, keepdims=True) + epsilon)
    out = _affine(wide * inverse, scale, None, normalized_shape)
    return out.astype(x.dtype), inverse.squeeze(axes)


@rule("spectral_norm")
def spectral_norm_rule(
    dims: Solver, weight: TensorMeta, u: TensorMeta, v: TensorMeta, *, dim: int, **attrs: Any
) -> TensorMeta:
    require_rank(weight, "the weight", 2, 3, 4, 5)
    if attrs["power_iters"] < 0:
        raise ArgumentError(f"power_iters must be 0 or more, not {attrs['power_iters']}")
    require_elements(dims, weight.shape[dim], u=u)
    require_elements(dims, product(resized(weight.shape, dim)), v=v)
    return weight.like()


@lowering("pd_op.spectral_norm")
def spectral_norm(
    ctx: Context, weight: Array, u: Array, v: Array, *, dim: int, power_iters: int, eps: float
) -> Array:
    matrix = upcast(jnp.moveaxis(weight, dim, 0).reshape(u.size, v.size))
    dot = partial(jnp.matmul, precision=ctx.precision)

    def unit(vector: Array) -> Array:
        return jnp.asarray(vector / (jnp.linalg.norm(vector) + eps))

    def iterate(_: Array, vectors: tuple[Array, Array]) -> tuple[Array, Array]:
        right = unit(dot(vectors[0], matrix))
        return unit(dot(matrix, right)), right

    start = u.ravel().astype(matrix.dtype), v.ravel().astype(matrix.dtype)
    left, right = lax.fori_loop(0, power_iters, iterate, start)
    return (weight / dot(left, dot(matrix, right))).astype(weight.dtype)
