"""Normalisation. Statistics are kept in at least float32."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax import dtypes
from pirjax.dtypes import DType
from pirjax.errors import ArgumentError
from pirjax.ops.families.common import accumulator, normalize_axis, require_positive, require_rank
from pirjax.ops.families.windows import Layout, require_elements
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta, product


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
) -> tuple[Array | None, ...]:
    wide, channel = x.astype(accumulator(x.dtype)), Layout.of(data_format, x.ndim).channels
    if use_global_stats or (is_test and not trainable_statistics):
        centre, spread = mean.astype(wide.dtype), variance.astype(wide.dtype)
    else:
        others = tuple(axis for axis in range(x.ndim) if axis != channel)
        centre, spread = wide.mean(others), wide.var(others)
        mean = (momentum * mean + (1 - momentum) * centre).astype(mean.dtype)
        variance = (momentum * variance + (1 - momentum) * spread).astype(variance.dtype)
    shape = [size if axis == channel else 1 for axis, size in enumerate(x.shape)]
    inverse_deviation = lax.rsqrt(spread + epsilon)
    normalized = (wide - centre.reshape(shape)) * inverse_deviation.reshape(shape)
    out = _affine(normalized, scale, bias, shape).astype(x.dtype)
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
    x: Array, scale: Array | None, bias: Array | None, *, epsilon: float, begin_norm_axis: int
) -> tuple[Array, ...]:
    wide, axes = x.astype(accumulator(x.dtype)), tuple(range(x.ndim)[begin_norm_axis:])
    mean, variance = wide.mean(axes, keepdims=True), wide.var(axes, keepdims=True)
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
    require_positive("groups", [groups])
    batch, channels, _sizes = Layout.of(data_format, x.rank).take_apart(x)
    dims.divide(channels, groups, "{} channels cannot form {} equal groups")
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
) -> tuple[Array, ...]:
    layout = Layout.of(data_format, x.ndim)
    wide = layout.to_channels_first(x).astype(accumulator(x.dtype))
    batch, channels, *sizes = wide.shape
    grouped = wide.reshape(batch, groups, channels // groups, *sizes)
    out, mean, variance = layer_norm(grouped, None, None, epsilon=epsilon, begin_norm_axis=2)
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
    x: Array, scale: Array | None, bias: Array | None, *, epsilon: float
) -> tuple[Array, ...]:
    out, mean, variance = group_norm(
        x, scale, bias, epsilon=epsilon, groups=x.shape[1], data_format="NCHW"
    )
    return out, mean.ravel(), lax.rsqrt(variance + epsilon).ravel()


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
    layout, wide = Layout.of(data_format), x.astype(accumulator(x.dtype))
    padding = layout.arrange((0, 0), (n // 2, n // 2), [(0, 0)] * 2)
    squares = lax.reduce_window(
        wide**2, 0.0, lax.add, layout.arrange(1, n, [1, 1]), [1] * 4, padding
    )
    energy = k + alpha * squares
    return (wide * energy**-beta).astype(x.dtype), energy.astype(x.dtype)
