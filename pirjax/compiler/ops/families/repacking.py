"""Moving the rows of packed sequences, and going to and from other layouts.

Where a result's size depends on the lengths and has no bound that is linear in the rows, it is an
operand, which is read on the host.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_least_rank, require_positive, require_shape
from pirjax.compiler.ops.families.common import Sizes, as_size, common_dtype, same_shape
from pirjax.compiler.ops.families.packing import (
    Packing,
    leading,
    rows_at,
    sequence_count,
    within_lengths,
)
from pirjax.compiler.ops.families.patches import patch_windows, unfold_rule
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta, VectorMeta, product
from pirjax.errors import ArgumentError


@rule("sequence_reverse")
def sequence_reverse_rule(dims: Solver, x: TensorMeta, lengths: TensorMeta) -> TensorMeta:
    sequence_count(x, lengths)
    return x.like()


@lowering("legacy.sequence_reverse")
def sequence_reverse(ctx: Context, x: Array, lengths: Array) -> Array:
    packing = Packing.checked(ctx, lengths, x.shape[0])
    return rows_at(x, packing.spread(packing.starts) + packing.after)


@rule("sequence_expand_as")
def sequence_expand_as_rule(
    dims: Solver, x: TensorMeta, y: TensorMeta, y_lengths: TensorMeta
) -> TensorMeta:
    sequence_count(x, y_lengths)
    dims.equal(x.shape[0], sequence_count(y, y_lengths), "x has {} rows, but y has {} sequences")
    return x.like([y.shape[0], *x.shape[1:]])


@lowering("legacy.sequence_expand_as")
def sequence_expand_as(ctx: Context, x: Array, y: Array, y_lengths: Array) -> Array:
    return Packing.checked(ctx, y_lengths, y.shape[0]).spread(x)


@rule("sequence_expand")
def sequence_expand_rule(
    dims: Solver,
    x: TensorMeta,
    x_lengths: TensorMeta | None,
    y: TensorMeta,
    y_lengths: TensorMeta,
    out_rows: Sizes | None,
) -> tuple[TensorMeta, TensorMeta | None]:
    if len(out_rows or ()) != (x_lengths is not None):
        raise ArgumentError("out_rows goes with x_lengths, and is the sum of x_lengths * y_lengths")
    if x_lengths is None or out_rows is None:
        return sequence_expand_as_rule(dims, x, y, y_lengths), None
    counts = sequence_count(x, x_lengths), sequence_count(y, y_lengths)
    dims.equal(*counts, "x has {} sequences, but y has {}")
    return x.like([as_size(dims, out_rows[0]), *x.shape[1:]]), TensorMeta(y.shape[:1], dtypes.int32)


@lowering("legacy.sequence_expand")
def sequence_expand(
    ctx: Context, x: Array, x_lengths: Array | None, y: Array, y_lengths: Array, _: Sizes | None
) -> tuple[Array, Array | None]:
    copies = Packing.checked(ctx, y_lengths, y.shape[0])
    if x_lengths is None:
        return copies.spread(x), None
    source = Packing.checked(ctx, x_lengths, x.shape[0])
    out = Packing.checked(ctx, copies.spread(source.lengths), ctx.shape[0])
    return rows_at(x, out.spread(copies.spread(source.starts)) + out.before), out.lengths


@rule("sequence_concat")
def sequence_concat_rule(
    dims: Solver, x: VectorMeta, lengths: VectorMeta
) -> tuple[TensorMeta, TensorMeta]:
    if len(x) != len(lengths):
        raise ArgumentError(f"there are {len(x)} tensors, but {len(lengths)} lists of lengths")
    batch = same_shape(dims, [(sequence_count(*pair),) for pair in zip(x, lengths)])
    shape = (sum(item.shape[0] for item in x), *same_shape(dims, [item.shape[1:] for item in x]))
    return TensorMeta(shape, common_dtype(*x)), TensorMeta(batch, dtypes.int32)


@lowering("legacy.sequence_concat")
def sequence_concat(ctx: Context, x: list[Array], lengths: list[Array]) -> tuple[Array, Array]:
    parts = [Packing.checked(ctx, each, item.shape[0]) for item, each in zip(x, lengths)]
    order = jnp.argsort(jnp.concatenate([part.sequence for part in parts]), stable=True)
    totals = jnp.stack([part.lengths for part in parts]).sum(0, dtype=jnp.int32)
    return rows_at(jnp.concatenate(x), order), totals


@rule("sequence_pad")
def sequence_pad_rule(
    dims: Solver,
    x: TensorMeta,
    lengths: TensorMeta,
    pad_value: TensorMeta,
    *,
    padded_length: Dim | None,
) -> tuple[TensorMeta, TensorMeta]:
    batch = sequence_count(x, lengths)
    if pad_value.size != 1:
        require_shape(dims, pad_value, "pad_value", x.shape[1:])
    shape = (batch, as_size(dims, padded_length), *x.shape[1:])
    return TensorMeta(shape, common_dtype(x, pad_value)), TensorMeta((batch,), dtypes.int64)


@lowering("legacy.sequence_pad")
def sequence_pad(
    ctx: Context, x: Array, lengths: Array, pad_value: Array, **_: Any
) -> tuple[Array, Array]:
    packing, steps = Packing.checked(ctx, lengths, x.shape[0]), ctx.shape[1]
    rows = rows_at(x, packing.starts[:, None] + jnp.arange(steps))
    filler = pad_value.reshape(()) if pad_value.size == 1 else pad_value
    counts = leading(within_lengths(ctx, lengths, steps), rows)
    return jnp.where(counts, rows, filler), lengths.astype(index_dtype())


@rule("sequence_unpad")
def sequence_unpad_rule(
    dims: Solver, x: TensorMeta, length: TensorMeta
) -> tuple[TensorMeta, TensorMeta]:
    require_least_rank(x, "x", 2)
    dims.equal(length.size, x.shape[0], "length has {} entries, but x has {} sequences")
    rows = dims.fresh(at_most=x.shape[0] * x.shape[1])
    return x.like([rows, *(x.shape[2:] or [1])]), TensorMeta(x.shape[:1], dtypes.int32)


@lowering("legacy.sequence_unpad")
def sequence_unpad(ctx: Context, x: Array, length: Array) -> tuple[Array, Array]:
    ctx.counts = within_lengths(ctx, length, x.shape[1]).sum(dtype=index_dtype())[None]
    packing = Packing.of(length.ravel(), ctx.shape[0])
    sources = packing.sequence * x.shape[1] + packing.before
    return rows_at(x.reshape(ctx.shape), sources), packing.lengths


@rule("im2sequence")
def im2sequence_rule(
    dims: Solver, x: TensorMeta, *, kernels: Sequence[int], **attrs: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_positive("kernels", kernels, 2)
    batch, width, count = unfold_rule(dims, x, kernel_sizes=kernels, **attrs).shape
    return x.like([batch * count, width]), TensorMeta((batch,), dtypes.int32)


@lowering("legacy.im2sequence")
def im2sequence(
    ctx: Context, x: Array, *, kernels: Sequence[int], **attrs: Any
) -> tuple[Array, Array]:
    """Transposing the result of `unfold` would give the same rows, more slowly."""
    found, counts = patch_windows(ctx.dims, x.shape[2:], kernel_sizes=kernels, **attrs)
    lengths = jnp.full(x.shape[0], jnp.asarray(product(counts)), jnp.int32)
    if 0 in x.shape:
        return jnp.zeros(ctx.shape, x.dtype), lengths
    for axis, window, count in reversed(list(zip((2, 3), found, counts))):
        positions = window.positions(count)
        # A negative position would wrap round; one past the end reads as 0.
        positions = jnp.where(positions < 0, x.shape[axis], positions)
        x = jnp.take(x, positions, axis, mode="fill", fill_value=0)
    return x.transpose(0, 2, 4, 1, 3, 5).reshape(ctx.shape), lengths
