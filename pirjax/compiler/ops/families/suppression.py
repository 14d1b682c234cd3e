"""Greedy and matrix non-maximum suppression. A score of -inf marks a box that is no candidate.

Nothing here sorts all the boxes or compares all pairs: the work follows the number of boxes that
are kept, or that are candidates, and the memory is linear in the number of boxes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.geometry import overlap
from pirjax.compiler.symbolic import Dim, Solver

_TILE = 128


def limited(dims: Solver, count: Dim, limit: int) -> Any:
    """The smaller of `count` and `limit`. A negative limit means that there is none."""
    return count if limit < 0 else dims.min(count, limit)


def concatenation(ctx: Context, lengths: Array) -> tuple[Array, Array]:
    """Report the size of a result that holds `lengths[i]` entries of each image i in turn.

    Returns, for each of its rows, the image and the entry. The padding repeats the last image's.
    """
    ends, rows = jnp.cumsum(lengths), jnp.arange(ctx.shape[0], dtype=lengths.dtype)
    ctx.counts = lengths.sum(dtype=index_dtype(), keepdims=True)
    images = (rows[:, None] >= ends[:-1]).sum(1, dtype=lengths.dtype)
    return images, rows - (ends - lengths)[images]


class _Group(NamedTuple):
    """How far suppression has come in a group. Stacked, the fields describe all the groups."""

    overlaps: Array
    """For each box, its largest overlap with a kept box; NaN once it is kept itself."""
    threshold: Array
    leader: Array
    """The best box that is still in the running."""
    score: Array


_Search: TypeAlias = tuple[_Group, Array, Array]
"""One group or all; a row of group and position for each kept box; the number of those."""


def _keep_leader(group: _Group, boxes: Array, scores: Array, eta: float, extra: int) -> _Group:
    overlaps = jnp.maximum(group.overlaps, overlap(boxes, boxes[:, group.leader], extra))
    overlaps = jnp.where(jnp.arange(scores.size) == group.leader, jnp.nan, overlaps)
    threshold = jnp.where(group.threshold > 0.5, group.threshold * min(eta, 1), group.threshold)
    running = jnp.where(overlaps <= threshold, scores, -jnp.inf)
    leader = lax.argmax(running, 0, jnp.int32)
    return _Group(overlaps, threshold, leader, running[leader])


def suppress(
    boxes: Array, scores: Array, *, limit: Any, threshold: float, eta: float, extra: int
) -> tuple[Array, Array, Array]:
    """Greedy suppression within each group: `boxes` [4, groups or 1, n], `scores` [groups, n].

    Returns the groups and the positions of the best `limit` survivors, each group's best first,
    and their number. A group has its turn while it holds the best box of all, so the search can
    stop at `limit`. Among equal scores the first group wins, then the first box. With `eta` below
    1, a group's threshold shrinks by that factor for each box kept, until it is 0.5 or less.
    """

    def take_turn(search: _Search) -> _Search:
        groups, kept, before = search
        number = lax.argmax(groups.score, 0, jnp.int32)
        # Taken out ahead of the inner loop: XLA does not vectorise what it fuses with this slicing.
        own = boxes[:, 0 if boxes.shape[1] == 1 else number], scores[number]
        group = jax.tree.map(lambda field: field[number], groups)
        has_room_for_all = limit == scores.size
        to_beat = -jnp.inf if has_room_for_all else groups.score.at[number].set(-jnp.inf).max()

        def leads(turn: _Search) -> Array:
            group, _, count = turn
            return jnp.logical_and(count < limit, (count == before) | (group.score > to_beat))

        def keep(turn: _Search) -> _Search:
            group, kept, count = turn
            kept = kept.at[count].set(jnp.stack([number, group.leader]))
            return _keep_leader(group, *own, eta, extra), kept, count + 1

        group, kept, count = lax.while_loop(leads, keep, (group, kept, before))
        return jax.tree.map(lambda old, new: old.at[number].set(new), groups, group), kept, count

    def goes_on(search: _Search) -> Array:
        groups, _, count = search
        return jnp.logical_and(count < limit, (groups.score > -jnp.inf).any())

    groups = _Group(
        jnp.full(scores.shape, -jnp.inf, boxes.dtype),
        jnp.full(scores.shape[0], threshold, boxes.dtype),
        lax.argmax(scores, 1, jnp.int32),
        scores.max(1),
    )
    start = groups, jnp.zeros((limit, 2), jnp.int32), jnp.int32(0)
    _, kept, count = lax.while_loop(goes_on, take_turn, start)
    return kept[:, 0], kept[:, 1], count


def decay_scores(
    boxes: Array, scores: Array, *, limit: Any, decay: Callable[[Array, Array], Array], extra: int
) -> tuple[Array, Array]:
    """Matrix suppression of the best `limit` of `boxes` [4, n]: their new scores and positions.

    A box's crowding is its largest overlap with a better box. Its score is multiplied by the least
    `decay(overlap, crowding)` that a better box gives it. Candidates are taken a tile at a time.
    """
    count = jnp.minimum((scores > -jnp.inf).sum(), limit).astype(jnp.int32)
    tiles = (limit // _TILE + 1, _TILE)
    is_better = jnp.arange(_TILE)[:, None] < jnp.arange(_TILE)
    boxes = jnp.pad(boxes, [(0, 0), (0, _TILE)])
    scores = jnp.pad(scores, (0, _TILE), constant_values=-jnp.inf)

    def most(overlaps: Array, so_far: Array) -> Array:
        return jnp.maximum(so_far, jnp.where(overlaps > 0, overlaps, 0).max(0))

    def least(overlaps: Array, crowding: Array, so_far: Array) -> Array:
        factors = decay(overlaps, crowding[:, None])
        return jnp.minimum(so_far, jnp.where(factors < 1, factors, 1).min(0))

    def add_tile(tile: Array, state: tuple[Array, ...]) -> tuple[Array, ...]:
        remaining, decayed, positions, crowdings = state
        best, chosen = lax.top_k(remaining, _TILE)
        own = boxes[:, chosen]

        def meet(earlier: Array, found: tuple[Array, Array]) -> tuple[Array, Array]:
            overlaps = overlap(boxes[:, positions[earlier], None], own, extra)
            return most(overlaps, found[0]), least(overlaps, crowdings[earlier], found[1])

        start = jnp.zeros(_TILE, boxes.dtype), jnp.ones(_TILE, boxes.dtype)
        crowding, factor = lax.fori_loop(jnp.int32(0), tile, meet, start)
        overlaps = jnp.where(is_better, overlap(own[..., None], own, extra), jnp.nan)
        crowding = most(overlaps, crowding)
        return (
            remaining.at[chosen].set(-jnp.inf),
            decayed.at[tile].set(best * least(overlaps, crowding, factor)),
            positions.at[tile].set(chosen),
            crowdings.at[tile].set(crowding),
        )

    blank = jnp.zeros(tiles, boxes.dtype)
    start = scores, blank, jnp.zeros(tiles, jnp.int32), blank
    _, decayed, positions, _ = lax.fori_loop(jnp.int32(0), -(-count // _TILE), add_tile, start)
    is_candidate = jnp.arange(decayed.size) < count
    return jnp.where(is_candidate, decayed.ravel(), -jnp.inf), positions.ravel()
