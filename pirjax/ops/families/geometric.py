"""Message passing on graphs."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax import dtypes
from pirjax.errors import ShapeError
from pirjax.ops.context import Context
from pirjax.ops.families.common import Sizes, check_indices, require_rank
from pirjax.ops.registry import lowering, rule
from pirjax.symbolic import Solver, TensorMeta


@rule("send_u_recv")
def send_u_recv_rule(
    dims: Solver,
    x: TensorMeta,
    src: TensorMeta,
    dst: TensorMeta,
    *,
    reduce_op: str,
    out_size: Sizes,
) -> tuple[TensorMeta, TensorMeta | None]:
    if x.rank == 0 or len(out_size) != 1:
        raise ShapeError("x must have rank 1 or more, and out_size must be one number")
    for name, index in (("src_index", src), ("dst_index", dst)):
        require_rank(index, name, 1, 2)
        dims.equal(
            index.size, index.shape[0], f"{name} has {{}} elements in {{}} rows, not one each"
        )
    dims.equal(src.shape[0], dst.shape[0], "src_index has {} edges, but dst_index has {}")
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
    src, dst, rows = src.ravel(), dst.ravel(), ctx.shape[0]
    check_indices(ctx, "src_index", src, x.shape[0], wraps=False)
    check_indices(ctx, "dst_index", dst, rows, wraps=False)
    messages = x[src] if x.shape[0] != 0 else jnp.zeros((*src.shape, *x.shape[1:]), x.dtype)
    if reduce_op == "SUM":
        return jax.ops.segment_sum(messages, dst, rows), None
    counts = jax.ops.segment_sum(jnp.ones_like(dst, jnp.int32), dst, rows)
    per_row = counts.reshape(rows, *[1] * (x.ndim - 1))
    if reduce_op == "MEAN":
        total = jax.ops.segment_sum(messages, dst, rows)
        divisor = jnp.broadcast_to(jnp.maximum(per_row, 1), total.shape).astype(x.dtype)
        return lax.div(total, divisor), counts
    reduce = jax.ops.segment_max if reduce_op == "MAX" else jax.ops.segment_min
    best = jnp.where(per_row > 0, reduce(lax.stop_gradient(messages), dst, rows), 0)
    if not jnp.issubdtype(x.dtype, jnp.floating) or rows == 0:
        return best, None
    # Paddle gives the whole gradient to every tied edge, where JAX would share it out. So each
    # winner adds a zero that carries its gradient.
    wins = (messages == best[dst]) & jnp.isfinite(messages)
    zeros = jnp.where(wins, messages - lax.stop_gradient(messages), 0)
    return best + jax.ops.segment_sum(zeros, dst, rows), None
