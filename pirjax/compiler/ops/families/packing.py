"""Sequences of different lengths, packed end to end along the first axis.

This is what Paddle calls LoD. The number of rows is part of the shape, while `lengths`, which
divides them up, stays on the device, so one compiled kernel serves every division.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_least_rank, require_rank
from pirjax.compiler.symbolic import Dim, TensorMeta
from pirjax.errors import ArgumentError


class Packing(NamedTuple):
    """Where the sequences lie among the rows."""

    lengths: Array
    starts: Array
    """For each sequence, its first row."""
    sequence: Array
    """For each row, the sequence that it belongs to."""

    @staticmethod
    def of(lengths: Array, rows: Any) -> Packing:
        """Any rows beyond the sum of the lengths belong to no sequence."""
        lengths = lengths.astype(jnp.int32)
        ends = jnp.cumsum(lengths, dtype=jnp.int32)
        boundaries = jnp.zeros(rows, jnp.int32).at[ends].add(1, mode="drop")
        return Packing(lengths, ends - lengths, jnp.cumsum(boundaries, dtype=jnp.int32))

    @staticmethod
    def checked(ctx: Context, lengths: Array, rows: Any) -> Packing:
        total = lengths.sum()
        ctx.check(lengths >= 0, lengths, ArgumentError, "a sequence has the negative length {}")
        message = f"the sequences' lengths add up to {{}}, but there are {rows} rows"
        ctx.check(total == rows, total, ArgumentError, message)
        return Packing.of(lengths, rows)

    @property
    def row(self) -> Array:
        return jnp.arange(self.sequence.shape[0], dtype=jnp.int32)

    @property
    def before(self) -> Array:
        """For each row, how many come before it in its sequence."""
        return self.row - self.spread(self.starts)

    @property
    def after(self) -> Array:
        return self.spread(self.lengths) - 1 - self.before

    def spread(self, values: Array) -> Array:
        """Give each row its sequence's value."""
        return rows_at(values, self.sequence)

    def sum(self, x: Array) -> Array:
        return jax.ops.segment_sum(x, self.sequence, self.lengths.shape[0], True)

    def max(self, x: Array) -> Array:
        return jax.ops.segment_max(x, self.sequence, self.lengths.shape[0], True)


def sequence_count(x: TensorMeta, lengths: TensorMeta) -> Dim:
    require_least_rank(x, "packed sequences", 1)
    require_rank(lengths, "lengths", 1)
    return lengths.shape[0]


def within_lengths(ctx: Context, lengths: Array, steps: Any) -> Array:
    """For a padded batch: the mask [batch, steps] of the steps that count."""
    lengths = lengths.ravel()
    message = f"a sequence's length is {{}}, but must be from 0 to {steps}"
    ctx.check((lengths >= 0) & (lengths <= steps), lengths, ArgumentError, message)
    return jnp.arange(steps) < lengths[:, None]


def rows_at(x: Array, index: Array) -> Array:
    """An index out of range gives some row, which the caller must mask."""
    if x.shape[0] == 0:
        return jnp.zeros((*index.shape, *x.shape[1:]), x.dtype)
    return jnp.take(x, index, axis=0, mode="clip")


def leading(values: Array, x: Array) -> Array:
    """`values`, shaped to broadcast along the first axes of `x`."""
    return values.reshape(*values.shape, *[1] * (x.ndim - values.ndim))
