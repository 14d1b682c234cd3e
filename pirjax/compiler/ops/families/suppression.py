"""Matrix non-maximum suppression, and what the ops that suppress share.

A score of -inf marks a box that is no candidate. Nothing here sorts all the boxes or compares all
pairs: the work follows the number of candidates, and the memory is linear in the number of boxes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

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
