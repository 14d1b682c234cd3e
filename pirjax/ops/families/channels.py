"""Ops that weigh, compare or move the channels of images."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.errors import ShapeError
from pirjax.ops.families.common import common_dtype
from pirjax.ops.families.windows import Layout, require_elements
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Dim, Solver, TensorMeta, product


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
