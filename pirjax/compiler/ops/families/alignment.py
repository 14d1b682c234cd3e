"""Losses that add up the probabilities of all the alignments of a sequence with its labels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank, require_shape
from pirjax.compiler.ops.families.numerics import check_indices, scale_gradient, upcast
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import ArgumentError, OutOfRangeError

_NEVER = -1e30
"""Stands for log(0), since an infinity would make gradients NaN."""


def _require_batch(
    dims: Solver, batch: Dim, classes: Dim, blank: int, label: TensorMeta, *lengths: TensorMeta
) -> None:
    if blank < 0:
        raise ArgumentError(f"blank must not be negative, but is {blank}")
    dims.at_least(classes, blank + 1, "there are {} classes, but blank needs {} or more")
    require_rank(label, "label", 2)
    dims.equal(label.shape[0], batch, "label has {} rows for {} sequences")
    for each in lengths:
        require_shape(dims, each, "a tensor of lengths", [batch])


def _within(ctx: Context, lengths: Array, size: Any, least: int = 0) -> Array:
    """[batch, size]: whether each position comes before its sequence's end."""
    ok = (lengths >= least) & (lengths <= size)
    ctx.check(ok, lengths, OutOfRangeError, f"a length is {{}}, but must be from {least} to {size}")
    return jnp.arange(size) < lengths[:, None]


def _checked_labels(ctx: Context, label: Array, counts: Array, classes: Any, blank: int) -> Array:
    label = jnp.where(counts, label, blank)
    check_indices(ctx, "label", label, classes, wraps=False)
    return label


def _shifted(x: Array, places: int, value: Any = _NEVER) -> Array:
    """Each row moved to the right."""
    return jnp.pad(x, [(0, 0), (places, 0)], constant_values=value)[:, : x.shape[1]]


def _at_start(batch: Any, states: Any, dtype: Any) -> Array:
    first = jnp.where(jnp.arange(states) == 0, 0, _NEVER).astype(dtype)
    return jnp.broadcast_to(first, (batch, states))


def _with_gradient(losses_of: Callable[[Array], Array], x: Array) -> tuple[Array, Array]:
    """Each sequence's loss and its gradient, which Paddle's ops give as a second result."""
    losses, pull_back = jax.vjp(losses_of, upcast(x))
    return losses.astype(x.dtype), pull_back(jnp.ones_like(losses))[0].astype(x.dtype)


def _negated(likelihood: Array) -> Array:
    return jnp.where(likelihood < _NEVER / 2, jnp.inf, -likelihood)


@rule("warpctc")
def warpctc_rule(
    dims: Solver, logits: TensorMeta, *others: TensorMeta, blank: int, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(logits, "logits", 3)
    batch, classes = logits.shape[1:]
    _require_batch(dims, batch, classes, blank, *others)
    return logits.like([batch, 1]), logits.like()


@lowering("pd_op.warpctc")
def warpctc(
    ctx: Context,
    logits: Array,
    label: Array,
    lengths: Array,
    label_lengths: Array,
    *,
    blank: int,
    norm_by_times: bool,
) -> tuple[Array, Array]:
    """The states are the labels, with a blank before, between and after them."""
    steps, batch, classes = logits.shape
    is_live = _within(ctx, lengths, steps).T[..., None]
    counts = _within(ctx, label_lengths, label.shape[1])
    label = _checked_labels(ctx, label, counts, classes, blank)
    pairs = jnp.stack([jnp.full_like(label, blank), label], 2).reshape(batch, 2 * label.shape[1])
    states = jnp.pad(pairs, [(0, 0), (0, 1)], constant_values=blank)
    may_skip = states != _shifted(states, 2, blank)
    fits = label_lengths + (counts & (label == _shifted(label, 1, -1))).sum(1) <= lengths
    to_go = 2 * label_lengths[:, None] - jnp.arange(states.shape[1])

    def advance(reached: Array, step: tuple[Array, Array]) -> tuple[Array, None]:
        emission, is_live = step
        skipping = jnp.where(may_skip, _shifted(reached, 2), _NEVER)
        arriving = jnp.logaddexp(jnp.logaddexp(reached, _shifted(reached, 1)), skipping)
        return jnp.where(is_live, arriving + emission, reached), None

    def losses_of(x: Array) -> Array:
        logs = jax.nn.log_softmax(jnp.where(is_live, x, 0)).clip(_NEVER)
        emissions = jnp.take_along_axis(logs, states[None], 2, mode="clip")
        start = _at_start(batch, states.shape[1], x.dtype)
        reached, _ = lax.scan(advance, start, (emissions, is_live))
        ends = jnp.where((to_go == 0) | (to_go == 1), reached, _NEVER)
        return jnp.where(fits, _negated(jax.nn.logsumexp(ends, 1)), 0)[:, None]

    losses, gradient = _with_gradient(losses_of, logits)
    if norm_by_times:
        losses = scale_gradient(losses, 1 / jnp.maximum(lengths, 1)[:, None].astype(losses.dtype))
    return losses, gradient


@rule("warprnnt")
def warprnnt_rule(
    dims: Solver, x: TensorMeta, label: TensorMeta, *lengths: TensorMeta, blank: int, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(x, "input", 4)
    batch, steps, states, classes = x.shape
    _require_batch(dims, batch, classes, blank, label, *lengths)
    dims.at_least(steps, 1, "input has {} steps, but needs {} or more")
    dims.equal(states, label.shape[1] + 1, "input has size {} along axis 2, but must have {}")
    return x.like([batch]), x.like()


@lowering("pd_op.warprnnt")
def warprnnt(
    ctx: Context,
    x: Array,
    label: Array,
    lengths: Array,
    label_lengths: Array,
    *,
    blank: int,
    fastemit_lambda: float,
) -> tuple[Array, Array]:
    """A move emits a blank or a label, so it leads to the next diagonal of steps by labels."""
    batch, steps, states, classes = x.shape
    is_live = _within(ctx, lengths, steps, least=1)[..., None]
    counts = jnp.pad(_within(ctx, label_lengths, states - 1), [(0, 0), (0, 1)])
    label = _checked_labels(ctx, jnp.pad(label, [(0, 0), (0, 1)]), counts, classes, blank)
    step = jnp.arange(steps + states - 1)[:, None] - jnp.arange(states)

    def by_diagonals(logs: Array, allowed: Array) -> Array:
        logs = jnp.where(allowed, logs.clip(_NEVER), _NEVER)
        logs = jnp.take_along_axis(logs, step.clip(0, steps - 1)[None], 1, mode="clip")
        return jnp.where((step >= 0) & (step < steps), logs, _NEVER).swapaxes(0, 1)

    def advance(reached: Array, moves: tuple[Array, Array]) -> tuple[Array, Array]:
        reached = jnp.logaddexp(reached + moves[0], _shifted(reached + moves[1], 1))
        return reached, reached

    def losses_of(logs: Array) -> Array:
        labels = jnp.take_along_axis(logs, label[:, None, :, None], 3, mode="clip")[..., 0]
        labels = scale_gradient(labels, jnp.asarray(1 + fastemit_lambda, logs.dtype))
        moves = (
            by_diagonals(logs[..., blank], is_live),
            by_diagonals(labels, is_live & counts[:, None]),
        )
        _, reached = lax.scan(advance, _at_start(batch, states, logs.dtype), moves)
        return _negated(reached[lengths + label_lengths - 1, jnp.arange(batch), label_lengths])

    return _with_gradient(losses_of, x)
