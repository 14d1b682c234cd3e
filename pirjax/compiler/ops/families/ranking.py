"""Top-k, modes, medians and binary search. NaN is the largest value, and ties keep their order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_least_rank, require_positive
from pirjax.compiler.ops.families.common import as_size, normalize_axis, same_shape
from pirjax.compiler.ops.families.reduction import extremum_rule, reduce_rule, reduced_axes
from pirjax.compiler.ops.families.subnormals import compare, sort_key
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, product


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
    out = reduce_rule(dims, x, axis=[axis], keepdim=keepdim)
    return out, out.like(dtype=dtypes.int64)


@lowering("pd_op.kthvalue")
def kthvalue(ctx: Context, x: Array, *, k: int, axis: int, **_: Any) -> list[Array]:
    smallest = topk(jnp.atleast_1d(x), k=k, axis=axis, largest=False)
    return [jnp.take(found, k - 1, axis).reshape(ctx.shape) for found in smallest]


@rule("mode")
def mode_rule(
    dims: Solver, x: TensorMeta, *, axis: int, keepdim: bool
) -> tuple[TensorMeta, TensorMeta]:
    out = extremum_rule(dims, x, axis=[axis], keepdim=keepdim)
    return out, out.like(dtype=dtypes.int64)


def _sorted_rows(x: Array, axis: Sequence[int]) -> tuple[Array, Array]:
    """x with those axes merged into its last, and the order that sorts each such row."""
    axes = sorted(reduced_axes(x.ndim, axis))
    others = [i for i in range(x.ndim) if i not in axes]
    shape = [*(x.shape[i] for i in others), product(x.shape[i] for i in axes)]
    rows = x.transpose(others + axes).reshape(shape)
    return rows, jnp.argsort(sort_key(lax.stop_gradient(rows)), stable=True).astype(index_dtype())


@lowering("pd_op.mode")
def mode(ctx: Context, x: Array, *, axis: int, **_: Any) -> list[Array]:
    rows, order = _sorted_rows(x, [axis])
    ordered, last = jnp.take_along_axis(rows, order, -1), rows.ndim - 1
    places = lax.broadcasted_iota(order.dtype, order.shape, last)
    is_new = compare(jnp.not_equal, ordered, jnp.roll(ordered, 1, -1))
    run_starts = lax.cummax(jnp.where(is_new, places, 0), last)
    end = jnp.argmax(places - run_starts, -1, keepdims=True)
    return [jnp.take_along_axis(found, end, -1).reshape(ctx.shape) for found in (ordered, order)]


@rule("median")
def median_rule(
    dims: Solver, x: TensorMeta, *, mode: str, **attrs: Any
) -> tuple[TensorMeta, TensorMeta]:
    out = reduce_rule(dims, x, **attrs)
    return out, out.like(out.shape + (2,) * (mode == "avg"), dtypes.int64)


def _shared(rows: Array, chosen: Array) -> Array:
    """`chosen`, with a gradient that the elements of its row that equal it share evenly."""
    equals = jnp.where(rows[..., None, :] == chosen[..., None], rows[..., None, :], -jnp.inf)
    nans = rows.mean(-1, keepdims=True, where=jnp.isnan(rows))
    return jnp.where(jnp.isnan(chosen), nans, equals.max(-1))


def _median(
    skips_nan: bool, ctx: Context, x: Array, *, axis: Sequence[int], mode: str, **_: Any
) -> tuple[Array, Array]:
    is_float = jnp.issubdtype(x.dtype, jnp.floating)
    places_shape = ctx.shape + (2,) * (mode == "avg")
    if x.size == 0:
        nothing = jnp.full(ctx.shape, jnp.nan if is_float else 0, x.dtype)
        return nothing, jnp.zeros(places_shape, index_dtype())
    rows, order = _sorted_rows(x, axis)
    count = (rows == rows).sum(-1, keepdims=True)
    ranks = jnp.maximum(count - jnp.array([1, 0] if mode == "avg" else [1]), 0) // 2
    if not skips_nan:
        ranks = jnp.where(count < rows.shape[-1], count, ranks)
    places = jnp.take_along_axis(order, ranks, -1)
    middle = jnp.take_along_axis(rows, places, -1)
    if is_float and (mode == "avg" or len(axis) != 1):
        middle = _shared(rows, middle)
    low, high = middle[..., 0], middle[..., -1]
    average = low / 2 + high / 2 if is_float else lax.div(low + high, jnp.asarray(2, x.dtype))
    return jnp.where(low == high, low, average).reshape(ctx.shape), places.reshape(places_shape)


lowering("pd_op.median")(partial(_median, False))
lowering("pd_op.nanmedian")(partial(_median, True))


@rule("searchsorted")
def searchsorted_rule(
    dims: Solver, sorted_sequence: TensorMeta, values: TensorMeta, *, out_int32: bool, **_: Any
) -> TensorMeta:
    require_least_rank(sorted_sequence, "sorted_sequence", 1)
    if sorted_sequence.rank > 1:
        same_shape(dims, [sorted_sequence.shape[:-1], values.shape[:-1]])
    return values.like(dtype=dtypes.int32 if out_int32 else dtypes.int64)


def _bisect(sequence: Array, values: Array, side: str) -> Array:
    """`jnp.searchsorted` for a symbolic length, from which JAX cannot tell the number of steps."""
    length = jnp.asarray(sequence.size, index_dtype())
    count = jnp.zeros(values.shape, index_dtype())
    sequence, values = (
        sort_key(x.astype(jnp.result_type(sequence, values))) for x in (sequence, values)
    )

    def advance(state: tuple[Array, Array]) -> tuple[Array, Array]:
        count, step = state
        last = jnp.take(sequence, count + step - 1, mode="clip")
        is_before = (count + step <= length) & (
            last <= values if side == "right" else last < values
        )
        return count + step * is_before, step // 2

    largest_step = jnp.where(length > 0, 1 << (8 * length.itemsize - 1 - lax.clz(length)), 0)
    return lax.while_loop(lambda state: state[1] > 0, advance, (count, largest_step))[0]


@lowering("pd_op.searchsorted")
def searchsorted(
    ctx: Context, sorted_sequence: Array, values: Array, *, right: bool, **_: Any
) -> Array:
    is_fixed = isinstance(sorted_sequence.shape[-1], int)
    search: Any = partial(
        jnp.searchsorted if is_fixed else _bisect, side="right" if right else "left"
    )
    if sorted_sequence.ndim > 1:
        search = jnp.vectorize(search, signature="(n),(m)->(m)")
    return jnp.astype(search(sorted_sequence, values), ctx.dtype)
