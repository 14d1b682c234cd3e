"""The primitives that read and write at positions given by data."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from jax import lax
from numpy.lib.stride_tricks import as_strided

from pirjax.runtime.numpy_eval.layout import Ints, broadcast, iota
from pirjax.runtime.numpy_eval.rules import (
    ANY,
    KEY,
    NUMBERS,
    ORDERED,
    Array,
    Staged,
    Types,
    Unsupported,
    per_element,
    primitive,
    size_of,
)

Mode = lax.GatherScatterMode
_INT64 = np.dtype(np.int64)


@primitive("dynamic_slice", ANY, staged=True, cost=per_element(1, 2000))
def _slicing(x: Any, *starts: Any, slice_sizes: Ints) -> Staged:
    every = enumerate(zip(x.shape, slice_sizes))
    cut = [(axis, size, whole - size) for axis, (whole, size) in every if size < whole]

    def dynamic_slice(x: Array, *starts: Array) -> Array:
        index = [slice(None)] * x.ndim
        for axis, size, last in cut:
            first = min(max(starts[axis].item(), 0), last)
            index[axis] = slice(first, first + size)
        return x[tuple(index)]

    return dynamic_slice


@primitive("dynamic_update_slice", ANY)
def dynamic_update_slice(x: Array, update: Array, *starts: Array) -> Array:
    updated = np.array(x)
    updated[_block(x, starts, update.shape)] = update
    return updated


def _block(x: Array, starts: Sequence[Array], sizes: Ints) -> tuple[slice, ...]:
    """A block that would stick out of `x` is moved back inside."""
    firsts = (min(max(int(i), 0), n - size) for i, n, size in zip(starts, x.shape, sizes))
    return tuple([slice(first, first + size) for first, size in zip(firsts, sizes)])


def _window_starts(
    x: Array, indices: Array, sizes: Ints, indexed_axes: Ints, numbers: Any, index_batch_axes: Ints
) -> tuple[list[Array], Array | None]:
    """For each axis of `x`, the start of each window, moved back inside where it would stick out.

    The second result tells which windows were moved. It is None if none was.
    """
    batch = indices.shape[:-1]
    starts, were_moved = [np.zeros(batch, _INT64)] * x.ndim, None
    for axis, batch_axis in zip(numbers.operand_batching_dims, index_batch_axes):
        starts[axis] = iota(dtype=_INT64, shape=batch, dimension=batch_axis)
    for column, axis in enumerate(indexed_axes):
        given, last = indices[..., column], x.shape[axis] - sizes[axis]
        starts[axis] = given.astype(_INT64)
        if last > np.iinfo(given.dtype).max:
            raise Unsupported("the indices' type cannot hold the axis's size")
        if np.count_nonzero(is_outside := (given < 0) | (given > last)):
            if given.min() < -(2**31) or given.max() >= 2**31:
                raise Unsupported("JAX may cut these indices to 32 bits")
            starts[axis] = starts[axis].clip(0, last)
            were_moved = is_outside if were_moved is None else were_moved | is_outside
    return starts, were_moved


def _takes_rows(x: Any, numbers: lax.GatherDimensionNumbers, sizes: Ints) -> bool:
    """Whether a gather is `x[i, j, ...]`, with arrays for the leading axes."""
    count = len(numbers.start_index_map)
    is_leading = numbers.start_index_map == numbers.collapsed_slice_dims == tuple(range(count))
    is_whole = tuple(sizes[count:]) == x.shape[count:]
    return bool(count and is_leading and is_whole and not numbers.operand_batching_dims)


def _gather_cost(eqn: Any) -> float:
    (x, indices), params = eqn.invars, eqn.params
    is_plain = _takes_rows(x.aval, params["dimension_numbers"], params["slice_sizes"])
    return (6000 if is_plain else 30_000) + 5 * size_of(indices) + size_of(eqn.outvars[0])


@primitive("gather", ANY - KEY, staged=True, cost=_gather_cost)
def _gathering(
    x: Any,
    indices: Any,
    *,
    dimension_numbers: lax.GatherDimensionNumbers,
    slice_sizes: Ints,
    mode: Mode,
    fill_value: Any,
    unique_indices: bool,
) -> Staged:
    if mode not in (Mode.CLIP, Mode.FILL_OR_DROP, Mode.PROMISE_IN_BOUNDS) or not x.ndim:
        raise Unsupported("this kind of gather is not handled")
    numbers, first = dimension_numbers, indices.ndim - 1
    in_general = partial(_gather, numbers, slice_sizes, mode, fill_value)
    offsets_last = tuple(range(first, first + len(numbers.offset_dims))) == numbers.offset_dims
    if not (_takes_rows(x, numbers, slice_sizes) and offsets_last):
        return in_general
    columns = [(..., column) for column in range(indices.shape[-1])]
    sizes = np.array(x.shape[: len(columns)], np.uint64)
    if sizes.max() > np.iinfo(indices.dtype).max:
        return in_general

    def take_rows(x: Array, indices: Array) -> Any:
        if np.count_nonzero(indices.astype(np.uint64) >= sizes):  # So is any negative index.
            return in_general(x, indices)
        return x[tuple(map(indices.__getitem__, columns))]

    return take_rows


def _gather(
    numbers: Any, slice_sizes: Ints, mode: Mode, fill_value: Any, x: Array, indices: Array
) -> Array:
    batch, batch_axes = indices.shape[:-1], numbers.start_indices_batching_dims
    starts, were_moved = _window_starts(
        x, indices, slice_sizes, numbers.start_index_map, numbers, batch_axes
    )
    places = [size - extent + 1 for size, extent in zip(x.shape, slice_sizes)]
    windows = as_strided(x.view(f"V{x.itemsize}"), (*places, *slice_sizes), x.strides * 2)
    taken = np.array(windows[tuple(starts)], copy=None if batch else True).view(x.dtype)
    if mode == Mode.FILL_OR_DROP and were_moved is not None:
        taken[were_moved] = np.asarray(fill_value).astype(x.dtype)
    dropped = *numbers.collapsed_slice_dims, *numbers.operand_batching_dims
    taken = taken.squeeze(tuple([len(batch) + axis for axis in dropped]))
    return np.moveaxis(taken, range(len(batch), taken.ndim), numbers.offset_dims)


def _scatter_cost(eqn: Any) -> float:
    x, indices, updates = map(size_of, eqn.invars)
    return 40_000 + x / 4 + 5 * indices + 3 * updates


def _scatter_rule(name: str, types: Types, combine: Callable[[Array, Any, Any], None]) -> None:
    """`combine` takes a flat array, positions in it and values, and writes them in order."""

    @primitive(name, types, rounds=name in ("scatter-add", "scatter-mul"), cost=_scatter_cost)
    def scatter(
        x: Array,
        indices: Array,
        updates: Array,
        *,
        dimension_numbers: lax.ScatterDimensionNumbers,
        mode: Mode,
        update_jaxpr: Any,
        update_consts: Any,
        unique_indices: bool,
    ) -> Array:
        if mode == Mode.ONE_HOT or (name == "scatter" and update_jaxpr is not None):
            raise Unsupported("this kind of scatter is not handled")
        if not (x.size and updates.size):
            return x
        positions, values = _flat_writes(x, indices, updates, dimension_numbers, mode)
        flat = x.flatten()
        combine(flat, positions.ravel(), values.ravel())
        return flat.reshape(x.shape)


def _flat_writes(
    x: Array, indices: Array, updates: Array, numbers: lax.ScatterDimensionNumbers, mode: Mode
) -> tuple[Array, Array]:
    """Each update, with its position in the flattened `x`. Both have a row for each window."""
    window_axes, batch = numbers.update_window_dims, indices.shape[:-1]
    values = np.moveaxis(updates, window_axes, range(len(batch), updates.ndim))
    dropped = *numbers.inserted_window_dims, *numbers.operand_batching_dims
    extents = iter(values.shape[len(batch) :])
    sizes = [1 if axis in dropped else next(extents) for axis in range(x.ndim)]
    indexed, batch_axes = (
        numbers.scatter_dims_to_operand_dims,
        numbers.scatter_indices_batching_dims,
    )
    starts, were_moved = _window_starts(x, indices, sizes, indexed, numbers, batch_axes)
    corners, offsets = np.zeros(batch, _INT64), np.zeros(sizes, _INT64)
    for axis, (start, size) in enumerate(zip(starts, sizes)):
        stride = math.prod(x.shape[axis + 1 :])
        corners += start * stride
        offsets += broadcast(np.arange(size) * stride, shape=sizes, broadcast_dimensions=[axis])
    positions, values = corners.reshape(-1, 1) + offsets.ravel(), values.reshape(-1, offsets.size)
    if were_moved is None or mode == Mode.CLIP:
        return positions, values
    return positions[~were_moved.ravel()], values[~were_moved.ravel()]


def _extreme_at(ufunc: np.ufunc, winning_zero: float) -> Callable[[Array, Any, Any], None]:
    """`ufunc.at` for a maximum or a minimum in which the two zeros are ordered."""

    def combine(flat: Array, positions: Any, values: Any) -> None:
        def wins(x: Array) -> Any:
            return (x == 0) & (np.signbit(x) == np.signbit(winning_zero))

        has_winner = wins(flat)
        has_winner[positions[wins(values)]] = True
        ufunc.at(flat, positions, values)
        flat[has_winner & (flat == 0)] = winning_zero

    return combine


_scatter_rule("scatter", ANY - KEY, np.ndarray.__setitem__)
_scatter_rule("scatter-add", NUMBERS, np.add.at)
_scatter_rule("scatter-mul", NUMBERS, np.multiply.at)
_scatter_rule("scatter-max", ORDERED, _extreme_at(np.maximum, 0.0))
_scatter_rule("scatter-min", ORDERED, _extreme_at(np.minimum, -0.0))
