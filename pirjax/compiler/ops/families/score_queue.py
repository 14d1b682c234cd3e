"""A priority queue of scores in groups, which gives up the best a batch at a time.

Sorting all the scores would cost far more than the few batches that a search usually needs. So the
scores lie in blocks, and the best k of them are in the k blocks with the largest maxima. Making the
queue reads the scores once, and never copies them.
"""

from __future__ import annotations

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from pirjax.compiler.ops.families.slots import read, write, write_row
from pirjax.compiler.symbolic import Solver

_BLOCK = 32
"""The bits in a mask, and the most elements over which XLA fuses a reduction."""
_BITS = np.uint32(1) << np.arange(_BLOCK, dtype=np.uint32)


def top_k_or_fewer(dims: Solver, x: Array, k: int) -> tuple[Array, Array]:
    """`top_k` of a vector. If it is too short, -inf follows, at places beyond its end."""
    if not dims.proves_at_least(x.size, k):
        x = jnp.pad(x, (0, k), constant_values=-jnp.inf)
    best, places = lax.top_k(x, k)
    return best, places


def _above(scores: Array, floors: Array) -> Array:
    """`scores` with -inf for any not above its floor, and 0 for -0, which `top_k` ranks lower."""
    return jnp.where(scores > floors, jnp.where(scores == 0, 0, scores), -jnp.inf)


def _flip_negatives(bits: Array) -> Array:
    return jnp.where(bits < 0, bits ^ jnp.iinfo(bits.dtype).max, bits)


def _keys(scores: Array) -> Array:
    """Integers in the order of `scores`, with NaN the least."""
    integer = jnp.iinfo(f"int{8 * scores.dtype.itemsize}")
    bits = lax.bitcast_convert_type(scores, integer.dtype)
    return jnp.where(jnp.isnan(scores), integer.min, _flip_negatives(bits))


def _largest_keys(blocks: Array) -> Array:
    """XLA fuses a maximum of integers with the masking of NaN, but would make a copy for floats."""
    keys = _keys(blocks)
    return keys.max(-1, initial=jnp.iinfo(keys.dtype).min)


def _summaries(blocks: Array) -> tuple[Array, Array]:
    """The masks and the maxima of `blocks`."""
    masks = jnp.where(blocks > -jnp.inf, _BITS, 0).sum(1, dtype=jnp.uint32)
    return masks, _largest_keys(blocks)


class ScoreQueue(NamedTuple):
    """Among equal scores the first group wins, then the first position."""

    scores: Array
    """[groups, n]."""
    floors: Array
    """Only the scores above their group's floor were ever in the queue."""
    masks: Array
    """For each block, a bit for each score, which is cleared when the score leaves."""
    maxima: Array
    """For each block, the key of the best score that is left: [groups, blocks in a group]."""

    @classmethod
    def of(cls, scores: Array, floors: Array) -> ScoreQueue:
        """The last block of a group is short, and may be empty."""
        groups, whole = scores.shape[0], scores.shape[1] // _BLOCK
        head = scores[:, : whole * _BLOCK].reshape(groups, whole, _BLOCK)
        tail = scores[:, None, whole * _BLOCK :]
        maxima = jnp.concatenate([_largest_keys(head), _largest_keys(tail)], 1)
        return cls(scores, floors, jnp.full(maxima.shape, _BITS.sum(), jnp.uint32), maxima)

    def pop(
        self, dims: Solver, size: int, is_open: Array
    ) -> tuple[ScoreQueue, Array, Array, Array]:
        """Take the best `size` scores of the groups that are open, best first.

        Returns the remaining queue, their groups and positions, and which of them exist.
        """
        maxima = lax.bitcast_convert_type(_flip_negatives(self.maxima), self.scores.dtype)
        maxima = _above(maxima, jnp.where(is_open, self.floors, jnp.inf)[:, None])
        largest, chosen = top_k_or_fewer(dims, maxima.ravel(), size)
        chosen = lax.sort(jnp.where(largest > -jnp.inf, chosen, maxima.size), is_stable=False)
        count, per_group = self.scores.shape[1], jnp.array(maxima.shape[1], jnp.int32)
        groups = lax.div(chosen, per_group)[:, None]
        positions = lax.rem(chosen, per_group)[:, None] * _BLOCK + np.arange(_BLOCK, dtype=np.int32)
        is_left = (read(self.masks.ravel(), chosen)[:, None] & _BITS) != 0
        is_left &= (chosen[:, None] < maxima.size) & (positions < count)
        scores = read(self.scores.ravel(), groups * count + positions)
        scores = jnp.where(is_left, _above(scores, read(self.floors, groups)), -jnp.inf).ravel()

        # No score below the least of these maxima can win, and `top_k` is faster without them.
        # To take that one by slicing would make XLA turn the `top_k` above into a full sort.
        best, places = lax.top_k(jnp.where(scores >= largest.min(), scores, -jnp.inf), size)
        masks, maxima = _summaries(write(scores, places, -jnp.inf).reshape(size, _BLOCK))
        rest = self._replace(
            masks=write(self.masks.ravel(), chosen, masks).reshape(self.masks.shape),
            maxima=write(self.maxima.ravel(), chosen, maxima).reshape(self.maxima.shape),
        )
        block, exists = read(chosen, places // _BLOCK), best > -jnp.inf
        position = lax.rem(block, per_group) * _BLOCK + places % _BLOCK
        return rest, lax.div(block, per_group), position, exists

    def row(self, group: Array) -> Array:
        """One group's scores, with -inf for those that are not in the queue."""
        is_left = (read(self.masks, group)[:, None] & _BITS) != 0
        scores = _above(read(self.scores, group), read(self.floors, group))
        return jnp.where(is_left.ravel()[: scores.size], scores, -jnp.inf)

    def with_row(self, group: Array, scores: Array) -> ScoreQueue:
        """Drop the scores of `group` for which `scores`, its `row`, now has -inf."""
        blocks = self.maxima.shape[1]
        scores = jnp.pad(scores, (0, _BLOCK), constant_values=-jnp.inf)[: blocks * _BLOCK]
        masks, maxima = _summaries(scores.reshape(blocks, _BLOCK))
        return self._replace(
            masks=write_row(self.masks, group, masks), maxima=write_row(self.maxima, group, maxima)
        )
