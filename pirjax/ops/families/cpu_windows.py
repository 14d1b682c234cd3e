"""Convolution and pooling of channels-last images, in the forms that XLA runs fastest on a CPU.

XLA's library convolves fast only where a pixel has many channels and they form one group. Its own
loops vectorise along the channels, so the other cases are written as sums over a window's taps.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.custom_derivatives import SymbolicZero

from pirjax.ops.families.windows import Window

_MOST_TAPS = 49
"""Each is several ops for XLA to compile."""
_DIMENSIONS = "NHWC", "HWIO", "NHWC"


def is_tuned(platform: str, x: Array, *others: Array) -> bool:
    """Whether these forms apply: to images of fixed sizes, in a type that the CPU computes in."""
    sizes = (size for array in (x, *others) for size in array.shape)
    is_native = x.dtype in (jnp.float32, jnp.float64)
    return (
        platform == "cpu"
        and x.ndim == 4
        and is_native
        and all(isinstance(size, int) and size > 0 for size in sizes)
    )


def convolve(x: Array, filter: Array, found: Sequence[Window], groups: int) -> Array:
    """`filter` is [height, width, in / groups, out]. The windows' padding has any overhang."""
    height, width, inputs, outputs = filter.shape
    if groups == 1 and height == width == 1:
        (pixels,) = _taps(x, found, 0)
        return lax.dot_general(pixels, filter.reshape(inputs, outputs), (([3], [0]), ([], [])))
    if groups == outputs and inputs == 1 and height * width <= _MOST_TAPS:
        return _weighted_sum(_taps(x, found, 0), filter)
    if groups == 1 and inputs <= 4 and height * width * inputs <= _MOST_TAPS:
        return _of_few_channels(tuple(found), x, filter)
    return _in_library(found, groups, x, filter)


def _in_library(found: Sequence[Window], groups: int, x: Array, filter: Array) -> Array:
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


def spread(x: Array, filter: Array) -> Array:
    """A transposed convolution whose windows tile the result. `filter` is [in, out, h, w]."""
    (batch, height, width, inputs), (_, outputs, rows, columns) = x.shape, filter.shape
    matrix = filter.transpose(0, 2, 3, 1).reshape(inputs, -1)
    blocks = lax.dot_general(x, matrix, (([3], [0]), ([], [])))
    blocks = blocks.reshape(batch, height, width, rows, columns * outputs).swapaxes(2, 3)
    return blocks.reshape(batch, height * rows, width * columns, outputs)


def _weighted_sum(taps: Iterator[Array], filter: Array) -> Array:
    rows = filter.reshape(-1, 1, 1, filter.shape[3])
    products = (lax.mul(tap, lax.slice_in_dim(rows, i, i + 1)) for i, tap in enumerate(taps))
    return reduce(lax.add, products)


def _taps(x: Array, found: Sequence[Window], fill: float) -> Iterator[Array]:
    """For each place in the window, the pixels that it has under it as the window slides."""
    padding = [(0, 0, 0), *((*window.padding, 0) for window in found), (0, 0, 0)]
    if any(map(any, padding)):
        x = lax.pad(x, jnp.asarray(fill, x.dtype), padding)
    if any(window.size != 1 for window in found):
        x = lax.optimization_barrier(x)  # Or each tap would compute its operand anew.
    sizes: list[Any] = [(w.size, w.dilation, n - w.extent) for w, n in zip(found, x.shape[1:])]
    strides = 1, *(window.stride for window in found), 1
    for top, left in itertools.product(*(range(0, n * gap, gap) for n, gap, _ in sizes)):
        ends = x.shape[0], top + sizes[0][2] + 1, left + sizes[1][2] + 1, x.shape[3]
        yield lax.slice(x, (0, top, left, 0), ends, strides)
