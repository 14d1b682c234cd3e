"""The primitives that rearrange elements by positions known ahead."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import methodcaller
from typing import Any

import numpy as np

from pirjax.runtime.numpy_eval.rules import ANY, NUMBERS, Array, Staged, per_element, primitive

Ints = Sequence[int]
_VIEW = per_element(0, 600)
_COPY = per_element(1, 600)
_MOST_COPIED = 2048
"""Up to this size, NumPy makes a broadcast copy sooner than a broadcast view."""


@primitive("iota", NUMBERS)
def iota(*, dtype: np.dtype[Any], shape: Ints, dimension: int) -> Array:
    steps = np.arange(shape[dimension]).astype(dtype)
    return broadcast(steps, shape=shape, broadcast_dimensions=[dimension])


def broadcast(x: Array, *, shape: Ints, broadcast_dimensions: Ints) -> Array:
    spread: Array = _broadcasting(x, shape=shape, broadcast_dimensions=broadcast_dimensions)(x)
    return spread


@primitive("broadcast_in_dim", ANY, staged=True, cost=_COPY)
def _broadcasting(x: Any, *, shape: Ints, broadcast_dimensions: Ints) -> Staged:
    sizes = [1] * len(shape)
    for axis, size in zip(broadcast_dimensions, x.shape):
        sizes[axis] = size
    order = sorted(range(x.ndim), key=broadcast_dimensions.__getitem__)
    aligned = _reshaping(x, new_sizes=sizes, dimensions=None if order == sorted(order) else order)
    if sizes == list(shape):
        return aligned
    if math.prod(shape) > _MOST_COPIED:
        return lambda x: np.broadcast_to(aligned(x), shape)

    def copied(x: Array) -> Array:
        copies = np.empty(shape, x.dtype)
        copies[...] = aligned(x)
        return copies

    return copied


@primitive("reshape", ANY, staged=True, cost=_VIEW)
def _reshaping(x: Any, *, new_sizes: Ints, dimensions: Ints | None) -> Staged:
    if dimensions is None:
        return methodcaller("reshape", tuple(new_sizes))
    return lambda x: x.transpose(dimensions).reshape(new_sizes)


@primitive("squeeze", ANY, staged=True, cost=_VIEW)
def _squeezing(x: Any, *, dimensions: Ints) -> Staged:
    return methodcaller("squeeze", tuple(dimensions))


@primitive("transpose", ANY, staged=True, cost=per_element(2, 600))
def _transposing(x: Any, *, permutation: Ints) -> Staged:
    return methodcaller("transpose", permutation)


@primitive("rev", ANY)
def reverse(x: Array, *, dimensions: Ints) -> Array:
    return np.flip(x, tuple(dimensions))


@primitive("slice", ANY, cost=_VIEW)
def static_slice(
    x: Array, *, start_indices: Ints, limit_indices: Ints, strides: Ints | None
) -> Array:
    return x[tuple(map(slice, start_indices, limit_indices, strides or [1] * x.ndim))]


@primitive("concatenate", ANY)
def concatenate(*parts: Array, dimension: int) -> Array:
    return np.concatenate(parts, dimension)


@primitive("stack", ANY)
def stack(*parts: Array, axis: int) -> Array:
    expanded = (slice(None),) * axis + (None,)
    return np.concatenate([part[expanded] for part in parts], axis)


@primitive("split", ANY)
def split(x: Array, *, sizes: Ints, axis: int) -> Sequence[Array]:
    return np.split(x, np.cumsum(sizes)[:-1], axis)


@primitive("unstack", ANY)
def unstack(x: Array, *, axis: int) -> Sequence[Array]:
    return list(np.moveaxis(x, axis, 0))


@primitive("tile", ANY)
def tile(x: Array, *, reps: Ints) -> Array:
    return np.tile(x, reps)


@primitive("pad", ANY, cost=per_element(1, 8000))
def pad(x: Array, fill: Any, *, padding_config: Sequence[Ints]) -> Array:
    """Each axis has its padding before, after and between the elements. A negative one cuts."""
    if not any(map(any, padding_config)):
        return x
    shape, sources, targets = [], [], []
    for size, (before, after, between) in zip(x.shape, padding_config):
        step = between + 1
        shape.append(before + size + max(size - 1, 0) * between + after)
        first, cut = max(-(before // step), 0), max(-(after // step), 0)
        count = max(size - cut - first, 0)
        start = before + first * step
        sources.append(slice(first, first + count))
        targets.append(slice(start, start + count * step, step))
    padded = np.full(shape, fill, x.dtype)
    padded[tuple(targets)] = x[tuple(sources)]
    return padded
