"""Ops that go by the order of elements. NaN is the largest, and the first of equals comes first."""

from __future__ import annotations

from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax import dtypes
from pirjax.errors import ShapeError
from pirjax.ops.context import Context, index_dtype
from pirjax.ops.families.common import as_size, normalize_axis, require_positive, same_shape
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Dim, Solver, TensorMeta


@rule("topk")
def topk_rule(
    dims: Solver, x: TensorMeta, *, k: Dim | None, axis: int, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    axis = normalize_axis(axis, x.rank)
    size = x.shape[axis] if x.rank else 1
    count = dims.fresh(at_most=size) if k is None else as_size(dims, k)
    dims.at_least(size, count, "the axis has {} elements, but k is {}")
    out = x.like(count if i == axis else n for i, n in enumerate(x.shape))
    return out, out.like(dtype=dtypes.int64)


def _sort_key(x: Array, largest: bool) -> Array:
    """What `lax.top_k` must rank. It takes the sign of a NaN or of a zero into account."""
    if not jnp.issubdtype(x.dtype, jnp.floating):
        return x if largest else ~x
    key = jnp.where(jnp.isnan(x), jnp.nan, jnp.where(x == 0, 0, x))
    return key if largest else -key


@lowering("pd_op.topk")
def topk(x: Array, *, k: int, axis: int, largest: bool, **_: Any) -> tuple[Array, Array]:
    if x.ndim == 0:
        return x, jnp.zeros((), index_dtype())
    rows = jnp.moveaxis(lax.stop_gradient(x), axis, -1)
    order = jnp.moveaxis(lax.top_k(_sort_key(rows, largest), k)[1], -1, axis)
    return jnp.take_along_axis(x, order, axis), order.astype(index_dtype())


@rule("kthvalue")
def kthvalue_rule(
    dims: Solver, x: TensorMeta, *, k: int, axis: int, keepdim: bool
) -> tuple[TensorMeta, TensorMeta]:
    require_positive("k", [k])
    topk_rule(dims, x, k=k, axis=axis)
    axis = normalize_axis(axis, x.rank)
    out = x.like(1 if i == axis else n for i, n in enumerate(x.shape) if keepdim or i != axis)
    return out, out.like(dtype=dtypes.int64)


@lowering("pd_op.kthvalue")
def kthvalue(ctx: Context, x: Array, *, k: int, axis: int, **_: Any) -> list[Array]:
    smallest = topk(jnp.atleast_1d(x), k=k, axis=axis, largest=False)
    return [jnp.take(found, k - 1, axis).reshape(ctx.shape) for found in smallest]


@rule("searchsorted")
def searchsorted_rule(
    dims: Solver, sorted_sequence: TensorMeta, values: TensorMeta, *, out_int32: bool, **_: Any
) -> TensorMeta:
    if sorted_sequence.rank == 0:
        raise ShapeError("sorted_sequence must have rank 1 or more")
    if sorted_sequence.rank > 1:
        same_shape(dims, [sorted_sequence.shape[:-1], values.shape[:-1]])
    return values.like(dtype=dtypes.int32 if out_int32 else dtypes.int64)


@lowering("pd_op.searchsorted")
def searchsorted(
    ctx: Context, sorted_sequence: Array, values: Array, *, right: bool, **_: Any
) -> Array:
    search: Any = partial(jnp.searchsorted, side="right" if right else "left")
    if sorted_sequence.ndim > 1:
        search = jnp.vectorize(search, signature="(n),(m)->(m)")
    return jnp.astype(search(sorted_sequence, values), ctx.dtype)
