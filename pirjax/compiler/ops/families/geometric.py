"""Message passing on graphs, and reductions over segments."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_least_rank, require_rank
from pirjax.compiler.ops.families.common import Sizes, as_size, broadcast_shapes, common_dtype
from pirjax.compiler.ops.families.numerics import check_indices
from pirjax.compiler.ops.families.packing import leading, rows_at
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import OutOfRangeError, ShapeError

_MESSAGES = {"ADD": jnp.add, "MUL": jnp.multiply}


def length_of(dims: Solver, index: TensorMeta, name: str) -> Dim:
    """The length of a vector, which may come as a column."""
    require_rank(index, name, 1, 2)
    message = f"{name} has {{}} elements in {{}} rows, not one each"
    return dims.equal(index.size, index.shape[0], message)


def _edges(dims: Solver, src: TensorMeta, dst: TensorMeta) -> Dim:
    lengths = length_of(dims, src, "src_index"), length_of(dims, dst, "dst_index")
    return dims.equal(*lengths, "src_index has {} edges, but dst_index has {}")


def _combined(dims: Solver, x: TensorMeta, y: TensorMeta, rows: Dim) -> TensorMeta:
    if x.rank == 0 or y.rank == 0:
        raise ShapeError("x and y must have rank 1 or more")
    return TensorMeta((rows, *broadcast_shapes(dims, x.shape[1:], y.shape[1:])), common_dtype(x, y))


def _rows(ctx: Context, x: Array, index: Array, name: str) -> Array:
    """The rows of `x` at `index`, with as many axes as the result."""
    check_indices(ctx, name, index, x.shape[0], wraps=False)
    return _widened(ctx, rows_at(x, index.ravel()))


def _widened(ctx: Context, x: Array) -> Array:
    return jnp.expand_dims(x, range(1, 1 + len(ctx.shape) - x.ndim))


@rule("send_u_recv")
def send_u_recv_rule(
    dims: Solver,
    x: TensorMeta,
    src: TensorMeta,
    dst: TensorMeta,
    *,
    reduce_op: str,
    out_size: Sizes,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta | None]:
    if x.rank == 0 or len(out_size) != 1:
        raise ShapeError("x must have rank 1 or more, and out_size must be one number")
    _edges(dims, src, dst)
    (size,) = out_size
    # A size of 0 or less stands for x's own row count.
    rows = dims.fresh() if size is None else dims.max(size, 0)
    if size is not None:
        rows += x.shape[0] * (1 - dims.min(rows, 1))
    counts = TensorMeta((rows,), dtypes.int32) if reduce_op == "MEAN" else None
    return x.like([rows, *x.shape[1:]]), counts


@lowering("pd_op.send_u_recv")
def send_u_recv(
    ctx: Context, x: Array, src: Array, dst: Array, *, reduce_op: str, **_: Any
) -> tuple[Array, Array | None]:
    return _receive(ctx, _rows(ctx, x, src, "src_index"), dst, reduce_op)


def _receive(
    ctx: Context, messages: Array, dst: Array, reduce_op: str, name: str = "dst_index"
) -> tuple[Array, Array | None]:
    """Reduce the messages for each row of the result. A mean also gives their numbers."""
    dst, rows, dtype = dst.ravel(), ctx.shape[0], messages.dtype
    check_indices(ctx, name, dst, rows, wraps=False)
    if reduce_op == "SUM":
        return jax.ops.segment_sum(messages, dst, rows), None
    counts = jax.ops.segment_sum(jnp.ones_like(dst, jnp.int32), dst, rows)
    per_row = leading(counts, messages)
    if reduce_op == "MEAN":
        total = jax.ops.segment_sum(messages, dst, rows)
        divisor = jnp.broadcast_to(jnp.maximum(per_row, 1), total.shape).astype(dtype)
        return lax.div(total, divisor), counts
    extreme = jax.ops.segment_max if reduce_op == "MAX" else jax.ops.segment_min
    best = jnp.where(per_row > 0, extreme(lax.stop_gradient(messages), dst, rows), 0)
    if not jnp.issubdtype(dtype, jnp.floating) or rows == 0:
        return best, None
    # Paddle gives the whole gradient to every tied edge, where JAX would share it out. So each
    # winner adds a zero that carries its gradient.
    wins = (messages == best[dst]) & jnp.isfinite(messages)
    zeros = jnp.where(wins, messages - lax.stop_gradient(messages), 0)
    return best + jax.ops.segment_sum(zeros, dst, rows), None


@rule("send_ue_recv")
def send_ue_recv_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, src: TensorMeta, dst: TensorMeta, **attrs: Any
) -> tuple[TensorMeta, TensorMeta | None]:
    out, counts = send_u_recv_rule(dims, x, src, dst, **attrs)
    out = _combined(dims, x, y, out.shape[0])
    dims.equal(y.shape[0], src.shape[0], "y has {} rows, but there are {} edges")
    return out, counts


@lowering("pd_op.send_ue_recv")
def send_ue_recv(
    ctx: Context,
    x: Array,
    y: Array,
    src: Array,
    dst: Array,
    *,
    message_op: str,
    reduce_op: str,
    **_: Any,
) -> tuple[Array, Array | None]:
    messages = _MESSAGES[message_op](_rows(ctx, x, src, "src_index"), _widened(ctx, y))
    return _receive(ctx, messages, dst, reduce_op)


@rule("send_uv")
def send_uv_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, src: TensorMeta, dst: TensorMeta, **_: Any
) -> TensorMeta:
    return _combined(dims, x, y, _edges(dims, src, dst))


@lowering("pd_op.send_uv")
def send_uv(ctx: Context, x: Array, y: Array, src: Array, dst: Array, *, message_op: str) -> Array:
    return _MESSAGES[message_op](_rows(ctx, x, src, "src_index"), _rows(ctx, y, dst, "dst_index"))


@rule("segment_pool")
def segment_pool_rule(
    dims: Solver, x: TensorMeta, ids: TensorMeta, *, pooltype: str
) -> tuple[TensorMeta, TensorMeta | None]:
    require_least_rank(x, "x", 1)
    dims.equal(x.shape[0], length_of(dims, ids, "segment_ids"), "x has {} rows, but {} ids")
    known: Any = ids.data
    rows = as_size(dims, (known[-1] + 1 if known else 0) if ids.is_known else None)
    return x.like([rows, *x.shape[1:]]), x.like([rows, 1]) if pooltype == "MEAN" else None


@lowering("pd_op.segment_pool")
def segment_pool(
    ctx: Context, x: Array, ids: Array, *, pooltype: str
) -> tuple[Array, Array | None]:
    ids = ids.ravel()
    ctx.check(ids >= lax.cummax(ids), ids, OutOfRangeError, "segment id {} follows a larger one")
    out, counts = _receive(ctx, x, ids, pooltype, "segment id")
    return out, None if counts is None else counts[:, None].astype(x.dtype)
