"""Convolution and pooling, in the forms that XLA runs fastest on a CPU.

XLA's library convolves fast only where a pixel has many channels and they form one group. Its own
loops vectorise along the channels, so the other cases are written as sums over a window's taps.
Images are channels-last, unless a function says otherwise.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.custom_derivatives import SymbolicZero
from numpy.lib.stride_tricks import sliding_window_view

from pirjax.compiler.ops.families.windows import Layout, Window

_MOST_TAPS = 49
"""The largest window that is unrolled, since each tap is several ops for XLA to compile."""
_MOST_POOLED = _MOST_GATHERED = 9
_FEWEST_OUTPUTS = 128
_DIMENSIONS = "NHWC", "HWIO", "NHWC"
_FIRST, _LAST = Layout.of("NCHW"), Layout.of("NHWC")


def applies_to(x: Array, *filters: Array) -> bool:
    """Whether these forms apply: to filters of fixed sizes, in a type that the CPU computes in."""
    sizes = [size for filter in filters for size in filter.shape]
    is_fixed = all(isinstance(size, int) for size in sizes)
    is_native = x.dtype in (jnp.float32, jnp.float64)
    return x.ndim == 4 and is_native and is_fixed and 0 not in (*x.shape, *sizes)


def convolve(x: Array, filter: Array, found: Sequence[Window], groups: int) -> Array:
    """`filter` is [height, width, in / groups, out]. The windows' padding has any overhang."""
    found = list(found)
    for axis in 0, 1:
        filter, found[axis] = _without_idle_taps(filter, axis, found[axis], x.shape[1 + axis])
    height, width, inputs, outputs = filter.shape
    if groups == 1 and height == width == 1:
        (pixels,) = _taps(x, found, 0)
        return lax.dot_general(pixels, filter.reshape(inputs, outputs), (([3], [0]), ([], [])))
    if groups == outputs and inputs == 1 and height * width <= _MOST_TAPS:
        return _weighted_sum(_taps(x, found, 0), filter)
    if groups == 1 and inputs <= 4 and height * width * inputs <= _MOST_TAPS:
        return _of_few_channels(tuple(found), x, filter)
    if groups == 1 and outputs < 32 and inputs >= 64 and found[0][:3] == (3, 1, 1):
        return _to_few_channels(found, x, filter)
    return _in_library(found, groups, x, filter)


def convolve_channels_first(x: Array, filter: Array, found: Sequence[Window], groups: int) -> Array:
    """`convolve`, for an op that the layout pass has not met, such as an eager one.

    Two transpositions can take longer than the op, so forms that need none come first.
    """
    height, width, inputs, outputs = filter.shape
    if groups == outputs == x.shape[1] and height * width <= _MOST_TAPS:
        return _weighted_sum(_taps(x, found, 0, _FIRST), filter, _FIRST)
    if groups == 1 and height == width == 1:
        (planes,) = _taps(x, found, 0, _FIRST)
        batch, _, rows, columns = planes.shape
        # Each image gets a copy of the filter, which must not be the larger of the two.
        if isinstance(pixels := rows * columns, int) and pixels >= max(inputs, outputs):
            copies = jnp.broadcast_to(filter[0, 0].T, (batch, outputs, inputs))
            flat = planes.reshape(batch, inputs, pixels)
            out = lax.dot_general(copies, flat, (([2], [1]), ([0], [0])))
            return out.reshape(batch, outputs, rows, columns)
    if groups == 1 and _has_few_pixels(found, x, outputs):
        return _of_few_pixels(found, x, filter)
    return _FIRST.from_channels_last(convolve(_FIRST.to_channels_last(x), filter, found, groups))


def _has_few_pixels(found: Sequence[Any], x: Array, outputs: int) -> bool:
    batch, _, rows, columns = x.shape
    numbers = [batch, rows, columns, *found[0].padding, *found[1].padding]
    if not all(isinstance(number, int) and number >= 0 for number in numbers):
        return False
    pixels = batch * rows * columns // (found[0].stride * found[1].stride)
    is_small = found[0].size * found[1].size <= _MOST_GATHERED
    return bool(is_small and max(pixels, _FEWEST_OUTPUTS) <= outputs)


def _of_few_pixels(found: Sequence[Any], x: Array, filter: Array) -> Array:
    """Channels-first. The patches are smaller than the filter, which so keeps Paddle's layout."""
    batch, inputs, *sizes = x.shape
    numbers = np.arange(batch * math.prod(sizes), dtype=np.int32).reshape(batch, *sizes)
    numbers = np.pad(numbers, [(0, 0), *(w.padding for w in found)], constant_values=numbers.size)
    windows = sliding_window_view(numbers, [window.extent for window in found], (1, 2))
    steps = [
        slice(None, None, n) for n in (1, *(w.stride for w in found), *(w.dilation for w in found))
    ]
    windows = windows[tuple(steps)]
    pixels = jnp.pad(x.transpose(1, 0, 2, 3).reshape(inputs, -1), [(0, 0), (0, 1)])
    taps = np.moveaxis(windows, (3, 4), (0, 1)).ravel()
    patches = pixels.at[:, taps].get(mode="promise_in_bounds")
    matrix = filter.transpose(3, 2, 0, 1).reshape(filter.shape[3], -1)
    out = lax.dot_general(matrix, patches.reshape(matrix.shape[1], -1), (([1], [0]), ([], [])))
    return out.reshape(-1, *windows.shape[:3]).transpose(1, 0, 2, 3)


def _to_few_channels(found: Sequence[Window], x: Array, filter: Array) -> Array:
    """The filter's rows go side by side, so the library copies less and has more to multiply."""
    height, width, inputs, outputs = filter.shape
    side_by_side = filter.transpose(1, 2, 0, 3).reshape(1, width, inputs, height * outputs)
    parts = _in_library([found[0]._replace(size=1), found[1]], 1, x, side_by_side)
    rows = parts.shape[1] - height + 1
    shifted = (parts[:, i : i + rows, :, i * outputs : (i + 1) * outputs] for i in range(height))
    return reduce(lax.add, shifted)


def _in_library(found: Sequence[Window], groups: int, x: Array, filter: Array) -> Array:
    if not all(isinstance(amount, int) for window in found for amount in window.padding):
        x = jnp.pad(x, [(0, 0), *(window.padding for window in found), (0, 0)])
        found = [window._replace(padding=(0, 0)) for window in found]
    return lax.conv_general_dilated(
        x,
        filter,
        window_strides=[window.stride for window in found],
        padding=[window.padding for window in found],
        rhs_dilation=[window.dilation for window in found],
        dimension_numbers=_DIMENSIONS,
        feature_group_count=groups,
    )


# Autodiff would pass over the result's gradient once for each tap.
@partial(jax.custom_jvp, nondiff_argnums=[0])
def _of_few_channels(found: Sequence[Window], x: Array, filter: Array) -> Array:
    planes = (
        lax.slice_in_dim(tap, channel, channel + 1, axis=3)
        for tap in _taps(x, found, 0)
        for channel in range(x.shape[3])
    )
    return _weighted_sum(planes, filter)


def _few_channels_jvp(found: Sequence[Window], primals: Any, tangents: Any) -> tuple[Array, Array]:
    (x, filter), linear = primals, partial(_in_library, found, 1)
    terms = [
        linear(*operands)
        for operands in ((tangents[0], filter), (x, tangents[1]))
        if not any(isinstance(operand, SymbolicZero) for operand in operands)
    ]
    return _of_few_channels(found, x, filter), reduce(lax.add, terms)


_of_few_channels.defjvp(_few_channels_jvp, symbolic_zeros=True)


def spread(x: Array, filter: Array, found: Sequence[Window], sizes: Sequence[int]) -> Array:
    """A transposed convolution without dilation or groups. `filter` is [in, out, height, width].

    The results at each offset within a stride are an ordinary convolution, by every stride-th tap.
    So no zero is multiplied, as it would be if the input were spread out.
    """
    (down, across), (inputs, outputs, height, width) = (w.stride for w in found), filter.shape
    rows, columns = -(-height // down), -(-width // across)
    whole = jnp.pad(filter, [(0, 0), (0, 0), (0, -height % down), (0, -width % across)])
    phases = whole.reshape(inputs, outputs, rows, down, columns, across)[:, :, ::-1, :, ::-1]
    packed = phases.transpose(2, 4, 0, 3, 5, 1)

    def convolved(vertical: _Phases, horizontal: _Phases) -> Array:
        own = packed[vertical.taps, horizontal.taps, :, vertical.offsets, horizontal.offsets]
        shape = x.shape[0], x.shape[1] + rows - 1, x.shape[2] + columns - 1, *own.shape[3:]
        if not own.size:
            return jnp.zeros(shape, x.dtype)
        windows = [Window(n, 1, 1, (n - 1, m - 1)) for n, m in zip(own.shape, (rows, columns))]
        return convolve(x, own.reshape(*own.shape[:3], -1), windows, 1).reshape(shape)

    blocks = jnp.concatenate(
        [
            jnp.concatenate([convolved(vertical, each) for each in _phases(width, across)], 4)
            for vertical in _phases(height, down)
        ],
        3,
    )
    batch, high, wide = blocks.shape[:3]
    blocks = blocks.reshape(batch, high, wide, down, across * outputs).swapaxes(2, 3)
    full = blocks.reshape(batch, high * down, wide * across, outputs)
    edges = [
        (-w.padding[0], size + w.padding[0] - have, 0)
        for w, size, have in zip(found, sizes, full.shape[1:])
    ]
    return lax.pad(full, jnp.zeros((), x.dtype), [(0, 0, 0), *edges, (0, 0, 0)])


class _Phases(NamedTuple):
    offsets: slice
    taps: slice


def _phases(size: int, stride: int) -> list[_Phases]:
    """The later offsets may have a tap fewer. A zero in its place would make NaN of an infinity."""
    if not (longer := size % stride):
        return [_Phases(slice(None), slice(None))]
    return [_Phases(slice(longer), slice(None)), _Phases(slice(longer, None), slice(1, None))]


def can_pool(found: Sequence[Any]) -> bool:
    return bool(found[0].size * found[1].size <= _MOST_POOLED)


# XLA's own derivative, select-and-scatter, visits one element at a time.
@partial(jax.custom_jvp, nondiff_argnums=[0])
def max_pool(found: Sequence[Window], x: Array) -> Array:
    return reduce(lax.max, _taps(x, found, -jnp.inf))


@max_pool.defjvp
def _max_pool_jvp(found: Sequence[Window], primals: Any, tangents: Any) -> tuple[Array, Array]:
    """Of equal maxima, the first has the derivative."""
    (x,), (tangent,) = primals, tangents
    out, taps = max_pool(found, x), list(_taps(lax.stop_gradient(x), found, -jnp.inf))
    winner = jnp.zeros(out.shape, jnp.int32)
    for number, tap in reversed(list(enumerate(taps))):
        winner = jnp.where((tap == out) | jnp.isnan(tap), number, winner)
    winner = lax.optimization_barrier(winner)
    (batch, rows, columns, channels), sizes = out.shape, [window.size for window in found]
    if all(w.size == w.stride and w.padding == (0, 0) for w in found):  # They are tiles.
        tiles = tangent[:, : rows * sizes[0], : columns * sizes[1]]
        tiles = tiles.reshape(batch, rows, sizes[0], columns, sizes[1], channels)
        numbers = jnp.arange(len(taps), dtype=jnp.int32).reshape(sizes[0], 1, sizes[1], 1)
        return out, jnp.where(winner[:, :, None, :, None] == numbers, tiles, 0).sum((2, 4))
    chosen = (jnp.where(winner == i, tap, 0) for i, tap in enumerate(_taps(tangent, found, 0)))
    return out, reduce(lax.add, chosen)


def _without_idle_taps(filter: Array, axis: int, window: Any, size: int) -> tuple[Array, Window]:
    """On an image that is lower or narrower than the filter, some taps only ever meet padding."""
    if not isinstance(size, int):
        return filter, window
    before, after = window.padding
    travel = window.slack(size) // window.stride * window.stride
    first = max(before - travel, 0) // window.dilation
    last = min((before + size - 1) // window.dilation, window.size - 1)
    cut = first * window.dilation, (window.size - 1 - last) * window.dilation
    if first > last or cut[1] > after or not any(cut):
        return filter, window
    smaller = window._replace(size=last + 1 - first, padding=(before - cut[0], after - cut[1]))
    return lax.slice_in_dim(filter, first, last + 1, axis=axis), smaller


def _weighted_sum(taps: Iterator[Array], filter: Array, layout: Layout = _LAST) -> Array:
    rows = filter.reshape(layout.arrange(-1, filter.shape[3], (1, 1)))
    products = (lax.mul(tap, lax.slice_in_dim(rows, i, i + 1)) for i, tap in enumerate(taps))
    return reduce(lax.add, products)


def _taps(
    x: Array, found: Sequence[Window], fill: float, layout: Layout = _LAST
) -> Iterator[Array]:
    """For each place in the window, the pixels that it has under it as the window slides."""
    padding = layout.arrange((0, 0, 0), (0, 0, 0), [(*window.padding, 0) for window in found])
    if any(amount != 0 for amounts in padding for amount in amounts):
        x = lax.pad(x, jnp.asarray(fill, x.dtype), padding)
    if any(window.size != 1 for window in found):
        x = lax.optimization_barrier(x)  # Or each tap would compute its operand anew.
    spans = [size - window.extent + 1 for window, size in zip(found, layout.sizes(x.shape))]
    strides = layout.arrange(1, 1, [window.stride for window in found])
    taps: list[Any] = [(window.size, window.dilation) for window in found]
    for corner in itertools.product(*(range(0, count * gap, gap) for count, gap in taps)):
        ends = [start + span for start, span in zip(corner, spans)]
        limits = layout.arrange(x.shape[0], x.shape[layout.channels], ends)
        yield lax.slice(x, layout.arrange(0, 0, corner), limits, strides)
