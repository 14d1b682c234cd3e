"""Greedy non-maximum suppression, a tile of candidates at a time, in memory linear in the boxes.

Within a tile, all pairs are compared at once. A box's fate depends only on the better boxes, so the
survivors are the one fixed point of applying those comparisons to a guess.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.ops.families.score_queue import ScoreQueue, top_k_or_fewer
from pirjax.compiler.ops.families.slots import add, read, write, write_row
from pirjax.compiler.symbolic import Solver

Comparison: TypeAlias = Callable[[Array, Array], Array]
"""A function of two arrays of boxes that broadcast, with a box's numbers on the first axis."""

_TILE = 128
_SWEEPING_TILE = 32
"""The tile that meets all the boxes at once. XLA fuses a reduction over no more than this many."""
_CHUNK = 64
"""The number of its group's kept boxes that a candidate meets at once."""
_CANDIDATE_COST = 2048
"""A candidate's way through the queue and a tile takes about as long as this many overlaps."""
_ROW_COST = 8
"""Taking a group's scores from the queue and back takes about as long as this many sweeps."""
_BEYOND = np.iinfo(np.int32).max
"""More than any index or count."""


def _fixed_point(step: Callable[[Array], Array], start: Array) -> Array:
    """Apply `step` until the mask stays as it is. An empty `start` is taken to be settled."""
    return lax.while_loop(
        lambda pair: (pair[0] != pair[1]).any(),
        lambda pair: (pair[1], step(pair[1])),
        (jnp.zeros_like(start), start),
    )[1]


def suppress_in_order(
    dims: Solver, boxes: Array, is_candidate: Array, suppresses: Comparison, limit: Any = None
) -> Array:
    """Which of `boxes`, [numbers in a box, n] and best first, no kept box `suppresses`.

    With one group and one threshold, each tile's survivors can be swept over all the boxes at once,
    which takes far less code than `suppress`. The search ends with the tile that reaches `limit`.
    """
    is_better = np.tri(_SWEEPING_TILE, k=-1, dtype=bool)

    def take_tile(state: tuple[Array, Array]) -> tuple[Array, Array]:
        undecided, kept = state
        flags, positions = top_k_or_fewer(dims, undecided.astype(jnp.float32), _SWEEPING_TILE)
        own, exists = read(boxes, np.s_[:, positions]), flags > 0
        loses = suppresses(own[:, None], own[..., None]) & is_better
        survives = _fixed_point(lambda guess: exists & ~(loses & guess).any(1), exists)
        is_hit = (suppresses(own[..., None], boxes[:, None]) & survives[:, None]).any(0)
        winners = jnp.where(survives, positions, kept.size)
        return write(undecided & ~is_hit, positions, False), write(kept, winners, True)

    def goes_on(state: tuple[Array, Array]) -> Array:
        undecided, kept = state
        return undecided.any() if limit is None else undecided.any() & (kept.sum() < limit)

    return lax.while_loop(goes_on, take_tile, (is_candidate, jnp.zeros_like(is_candidate)))[1]


class Kept(NamedTuple):
    """The boxes that survive."""

    entries: Array
    """A row for each, best first: its group, its position, and its rank among the group's."""
    counts: Array
    """How many there are in each group."""
    total: Array


class _State(NamedTuple):
    queue: ScoreQueue
    room: Array
    """How many more candidates each group may put forward."""
    kept: Kept
    chunks: Array
    """The kept boxes in the order of their ranks: [groups, chunks, 4, boxes in a chunk]."""
    swept: Array
    """How many of each group's kept boxes have been swept over the queue."""
    has_more: Array


def _count(pairs: Array | np.ndarray, mask: Array) -> Array:
    """For each row of `pairs`, in how many places both hold. A product needs no compiled kernel."""
    factors = pairs.astype(jnp.float32), mask.astype(jnp.float32)
    return jnp.dot(*factors, precision=lax.Precision.HIGHEST).astype(jnp.int32)


def _thresholds(first: Array, eta: float, length: Any) -> Callable[[Array], Array]:
    """The threshold as a function of how many boxes a group has kept, up to `length`."""
    if eta >= 1:
        return lambda _: first

    def shrink(threshold: Array, _: Array) -> tuple[Array, Array]:
        return jnp.where(threshold > 0.5, threshold * eta, threshold), threshold

    table = lax.scan(shrink, first, jnp.arange(length))[1]
    return lambda count: read(table, count)


@dataclass(frozen=True)
class _Search:
    """What stays the same while `suppress` runs."""

    dims: Solver
    boxes: Array
    overlap: Comparison
    threshold_after: Callable[[Array], Array]
    candidates: Any
    limit: Any

    @property
    def may_run_out_of_room(self) -> bool:
        return not self.dims.proves_equal(self.candidates, self.boxes.shape[0])

    def boxes_at(self, positions: Array | slice, groups: Array) -> Array:
        return read(self.boxes, positions if self.boxes.ndim == 2 else (positions, groups)).T

    def overlaps_where(self, mask: Array, a: Array, b: Array) -> Array:
        """NaN becomes inf, since XLA's maximum can lose it."""
        overlaps = self.overlap(a, b)
        return jnp.where(mask, jnp.where(jnp.isnan(overlaps), jnp.inf, overlaps), -jnp.inf)

    def meet_kept(self, chunks: Array, boxes: Array, groups: Array, counts: Array) -> Array:
        """The largest overlap of each of `boxes` with the `counts` that its group has kept."""

        def meet(chunk: Array, largest: Array) -> Array:
            is_filled = chunk * _CHUNK + np.arange(_CHUNK, dtype=np.int32) < counts[:, None]
            kept = read(chunks, (groups, chunk)).swapaxes(0, 1)
            overlaps = self.overlaps_where(is_filled, kept, boxes[..., None])
            return jnp.maximum(largest, overlaps.max(1))

        nothing = jnp.full(_TILE, -jnp.inf, boxes.dtype)
        largest: Array = lax.fori_loop(jnp.int32(0), -(-counts.max() // _CHUNK), meet, nothing)
        return largest

    def take_tile(self, state: _State) -> _State:
        """The best candidates that are left meet what their groups have kept, then each other."""
        queue, groups, positions, exists = state.queue.pop(self.dims, _TILE, state.room > 0)
        boxes = self.boxes_at(positions, groups)
        is_better = np.tri(_TILE, k=-1, dtype=bool)
        is_rival = (groups[:, None] == groups) & is_better
        counts = jnp.where(exists, read(state.kept.counts, groups), 0)
        before = self.meet_kept(state.chunks, boxes, groups, counts)
        is_running, room = exists & (before <= self.threshold_after(counts)), state.room
        if self.may_run_out_of_room:
            is_running &= _count(is_rival, exists) < read(room, groups)
            room = add(room, groups, -exists.astype(jnp.int32))
        overlaps = self.overlaps_where(is_rival, boxes[:, None], boxes[..., None])

        def survivors(guess: Array) -> Array:
            largest = jnp.maximum(before, jnp.where(guess, overlaps, -jnp.inf).max(1))
            return is_running & (largest <= self.threshold_after(counts + _count(is_rival, guess)))

        survives = _fixed_point(survivors, is_running)
        ranks = counts + _count(is_rival, survives)
        places = state.kept.total + _count(is_better, survives)
        is_kept = survives & (places < self.limit)
        entries = jnp.stack([groups, positions, ranks], 1)
        kept = Kept(
            write(state.kept.entries, jnp.where(is_kept, places, _BEYOND), entries),
            add(state.kept.counts, groups, is_kept.astype(jnp.int32)),
            jnp.minimum(places[-1] + survives[-1], self.limit),
        )
        slots = np.s_[jnp.where(is_kept, groups, _BEYOND), ranks // _CHUNK, :, ranks % _CHUNK]
        chunks = write(state.chunks, slots, boxes.T)
        has_more = exists.all() & (kept.total < self.limit)
        after = _State(queue, room, kept, chunks, state.swept, has_more)
        if self.dims.proves_at_least(8 * _TILE, queue.scores.size):
            return after
        return self.sweep(after, _TILE - (kept.total - state.kept.total))

    def sweep(self, state: _State, rejected: Array) -> _State:
        """Drop from the queue what kept boxes suppress, if a tile has `rejected` most of its own.

        This changes no result, but where boxes crowd it spares most of them their turn. It goes on
        for about as long as the rejected candidates took, so at worst it doubles the time.
        """
        counts, count = state.kept.counts, self.boxes.shape[0]

        def sweep_group(carry: tuple[_State, Array]) -> tuple[_State, Array]:
            state, budget = carry
            group = lax.argmax(counts - state.swept, 0, jnp.int32)
            scores, room = state.queue.row(group), state.room
            if self.may_run_out_of_room:
                # Suppressed candidates use up room too, so those without room have to go first.
                own = read(room, group)
                scores = lax.cond(own < count, self.trim, lambda scores, _: scores, scores, own)
                room = write_row(room, group, np.int32(_BEYOND))
            boxes = self.boxes_at(slice(None), group)
            start, kept = read(state.swept, group), read(counts, group)
            end, threshold = jnp.minimum(start + budget, kept), self.threshold_after(kept)

            def sweep_box(rank: Array, scores: Array) -> Array:
                box = read(state.chunks, np.s_[group, rank // _CHUNK, :, rank % _CHUNK])
                return jnp.where(self.overlap(boxes, box) <= threshold, scores, -jnp.inf)

            queue = state.queue.with_row(group, lax.fori_loop(start, end, sweep_box, scores))
            state = state._replace(queue=queue, room=room, swept=write_row(state.swept, group, end))
            return state, budget - (end - start) - _ROW_COST

        def goes_on(carry: tuple[_State, Array]) -> Array:
            return (carry[1] > 0) & (carry[0].swept < counts).any()

        sweeps = rejected * _CANDIDATE_COST // (count + _CANDIDATE_COST)
        budget = jnp.where(state.has_more & (rejected > _TILE // 2), sweeps, 0)
        return lax.while_loop(goes_on, sweep_group, (state, budget))[0]

    def trim(self, scores: Array, room: Array) -> Array:
        """`scores` with -inf for all but the best `room`."""
        best, places = lax.top_k(scores, self.candidates)
        best = jnp.where(jnp.arange(self.candidates, dtype=jnp.int32) < room, best, -jnp.inf)
        return write(jnp.full_like(scores, -jnp.inf), places, best)


def suppress(
    dims: Solver,
    boxes: Array,
    queue: ScoreQueue,
    overlap: Comparison,
    *,
    threshold: float,
    eta: float,
    candidates: Any,
    limit: Any,
) -> Kept:
    """Suppress within each group of the `queue`. `boxes` is [n, 4], or [n, groups, 4].

    Only the best `candidates` of each group take part. They come best first over all the groups, so
    the search stops at `limit` survivors. A box survives unless a kept box overlaps it by more than
    the threshold, or by NaN. With `eta` below 1, a group's threshold shrinks by that factor for
    each box that it keeps, until it is 0.5 or less.
    """
    groups, capacity = queue.scores.shape[0], dims.min(candidates, limit)
    # A finite threshold lies above the -inf of no overlap at all, and below the inf of NaN.
    first = jnp.nan_to_num(jnp.array(threshold, boxes.dtype), nan=jnp.finfo(boxes.dtype).min)
    search = _Search(dims, boxes, overlap, _thresholds(first, eta, capacity), candidates, limit)
    none = jnp.zeros(groups, jnp.int32)
    start = _State(
        queue=queue,
        room=jnp.full(groups, candidates, jnp.int32),
        kept=Kept(jnp.zeros((limit, 3), jnp.int32), none, jnp.int32(0)),
        chunks=jnp.zeros((groups, capacity // _CHUNK + 1, 4, _CHUNK), boxes.dtype),
        swept=none,
        has_more=jnp.array(True),
    )
    return lax.while_loop(lambda state: state.has_more, search.take_tile, start).kept
