"""Sorting, and the ops whose result's size depends on the data.

A `sized` op's lowering fills its results up to the bound that the rule gave, and tells the context
how many entries count.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ops.context import Context, index_dtype, jax_dtype
from pirjax.compiler.ops.families.checks import require_rank
from pirjax.compiler.ops.families.common import broadcast_shapes, normalize_axis, resized
from pirjax.compiler.ops.families.greedy_suppression import suppress_in_order
from pirjax.compiler.ops.families.numerics import rounded, upcast
from pirjax.compiler.ops.families.packing import rows_at
from pirjax.compiler.ops.families.subnormals import compare, is_nonzero, sort_key
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, product
from pirjax.errors import ArgumentError


@rule("argsort")
def argsort_rule(dims: Solver, x: TensorMeta, *, axis: int, **_: Any) -> tuple[TensorMeta, ...]:
    normalize_axis(axis, x.rank)
    return x.like(), x.like(dtype=dtypes.int64)


@lowering("pd_op.argsort")
def argsort(x: Array, *, axis: int, descending: bool, **_: Any) -> tuple[Array, Array]:
    if x.ndim == 0 or x.size == 0:
        return x, jnp.zeros(x.shape, index_dtype())
    order = jnp.argsort(sort_key(lax.stop_gradient(x)), axis, stable=True, descending=descending)
    return jnp.take_along_axis(x, order, axis), order.astype(index_dtype())


def _positions(ctx: Context, mask: Array) -> Array:
    """Where a flat mask holds, followed by zeros."""
    ctx.counts = mask.sum(dtype=index_dtype(), keepdims=True)
    everywhere = jnp.arange(mask.size, dtype=index_dtype())
    target = jnp.where(mask, jnp.cumsum(mask, dtype=index_dtype()) - 1, mask.size)
    return jnp.zeros_like(everywhere).at[target].set(everywhere, mode="drop")


@rule("nonzero")
def nonzero_rule(dims: Solver, condition: TensorMeta) -> TensorMeta:
    return TensorMeta((dims.fresh(at_most=condition.size), condition.rank), dtypes.int64)


@lowering("pd_op.nonzero")
def nonzero(ctx: Context, condition: Array) -> Array:
    positions = _positions(ctx, is_nonzero(condition.ravel()))
    if condition.ndim == 0 or condition.size == 0:
        return jnp.zeros(ctx.shape, ctx.dtype)
    strides: Any = [product(condition.shape[axis + 1 :]) for axis in range(condition.ndim)]
    return jnp.stack([positions // step % size for step, size in zip(strides, condition.shape)], 1)


@rule("masked_select")
def masked_select_rule(dims: Solver, x: TensorMeta, mask: TensorMeta) -> TensorMeta:
    return x.like([dims.fresh(at_most=product(broadcast_shapes(dims, x.shape, mask.shape)))])


@lowering("pd_op.masked_select")
def masked_select(ctx: Context, x: Array, mask: Array) -> Array:
    x, mask = jnp.broadcast_arrays(x, mask)
    return rows_at(x.ravel(), _positions(ctx, mask.ravel()))


@rule("unique")
def unique_rule(
    dims: Solver, x: TensorMeta, *, axis: Sequence[int], dtype: DType, **flags: bool
) -> tuple[TensorMeta | None, ...]:
    if len(axis) > 1:
        raise ArgumentError(f"axis must be empty or one axis, not {list(axis)}")
    shape = x.shape if axis and x.rank else (x.size,)
    along = normalize_axis(axis[0], x.rank) if axis else 0
    count = dims.fresh(at_most=shape[along])
    extras = {"return_index": count, "return_inverse": shape[along], "return_counts": count}
    out = x.like(resized(shape, along, count))
    return out, *(
        TensorMeta((n,), dtype) if flags.get(name) else None for name, n in extras.items()
    )


@rule("unique_consecutive")
def unique_consecutive_rule(
    dims: Solver, x: TensorMeta, **attrs: Any
) -> tuple[TensorMeta | None, ...]:
    out, _, inverse, counts = unique_rule(dims, x, **attrs)
    return out, inverse, counts


def _distinct(
    ctx: Context, x: Array, *, sorts: bool, axis: Sequence[int], dtype: DType, **flags: bool
) -> tuple[Array | None, ...]:
    along = axis[0] if axis and x.ndim else 0
    items = jnp.moveaxis(x, along, 0) if axis and x.ndim else x.ravel()
    total = items.shape[0]
    rows: Any = items.reshape(total, product(items.shape[1:]))
    order = jnp.lexsort(sort_key(rows).T[::-1]) if sorts and rows.size != 0 else jnp.arange(total)
    rows = rows_at(rows, order)
    is_first = compare(jnp.not_equal, rows, jnp.roll(rows, 1, 0)).any(1) | (jnp.arange(total) == 0)
    run = jnp.cumsum(is_first) - 1
    first = rows_at(order, _positions(ctx, is_first))
    extras = {
        "return_index": first,
        "return_inverse": jnp.zeros_like(run).at[order].set(run),
        "return_counts": jnp.zeros_like(run).at[run].add(1),
    }
    out = jnp.moveaxis(rows_at(items, first), 0, along)
    return out, *(
        v.astype(jax_dtype(dtype)) if flags.get(name) else None for name, v in extras.items()
    )


@lowering("pd_op.unique")
def unique(ctx: Context, x: Array, **attrs: Any) -> tuple[Array | None, ...]:
    return _distinct(ctx, x, sorts=True, **attrs)


@lowering("pd_op.unique_consecutive")
def unique_consecutive(ctx: Context, x: Array, **attrs: Any) -> tuple[Array | None, ...]:
    out, _, inverse, counts = _distinct(ctx, x, sorts=False, **attrs)
    return out, inverse, counts


@rule("nms")
def nms_rule(dims: Solver, x: TensorMeta, **_: Any) -> TensorMeta:
    require_rank(x, "boxes", 2)
    dims.equal(x.shape[1], 4, "a box has {} coordinates, but must have {}: x1, y1, x2, y2")
    return TensorMeta((dims.fresh(at_most=x.shape[0]),), dtypes.int64)


@lowering("pd_op.nms")
def nms(ctx: Context, x: Array, *, threshold: float) -> Array:
    if x.shape[0] == 0:
        return _positions(ctx, jnp.zeros(0, bool))

    def suppresses(a: Array, b: Array) -> Array:
        # The areas carry any NaN, so these need not, which makes each a single instruction.
        starts = (jnp.where(a[i] > b[i], a[i], b[i]) for i in (0, 1))
        ends = (jnp.where(a[i] < b[i], a[i], b[i]) for i in (2, 3))
        width, height = (jnp.where(end > start, end - start, 0) for start, end in zip(starts, ends))
        shared = rounded(width * height)
        return (shared / (a[4] + b[4] - shared)).astype(jnp.float32) > threshold

    x1, y1, x2, y2 = upcast(lax.stop_gradient(x)).T
    boxes = jnp.stack([x1, y1, x2, y2, rounded((x2 - x1) * (y2 - y1))])
    kept = suppress_in_order(ctx.dims, boxes, jnp.ones(x.shape[0], bool), suppresses)
    return _positions(ctx, kept)
