"""Batch and layer normalisation. Statistics are kept in at least float32."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax import dtypes
from pirjax.dtypes import DType
from pirjax.ops.families.common import accumulator, normalize_axis, require_rank
from pirjax.ops.families.windows import require_elements
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta, product


def _statistics_dtype(x: TensorMeta) -> DType:
    return dtypes.float64 if x.dtype is dtypes.float64 else dtypes.float32


def _affine(x: Array, scale: Array | None, bias: Array | None, shape: Any) -> Array:
    x = x if scale is None else x * scale.reshape(shape).astype(x.dtype)
    return x if bias is None else x + bias.reshape(shape).astype(x.dtype)


def _channel_axis(rank: int, data_format: str) -> int:
    return rank - 1 if data_format == "NHWC" else 1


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
    channels = x.shape[_channel_axis(x.rank, data_format)]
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
    wide, channel = x.astype(accumulator(x.dtype)), _channel_axis(x.ndim, data_format)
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
