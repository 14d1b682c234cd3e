"""Sliding windows, which convolutions and pooling share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy.lib.stride_tricks import as_strided

from pirjax.runtime.numpy_eval.layout import Ints, pad
from pirjax.runtime.numpy_eval.rules import Array


def windows_of(
    x: Array,
    fill: Any,
    sizes: Ints,
    strides: Ints,
    padding: Sequence[Ints],
    base_dilation: Ints,
    window_dilation: Ints,
) -> Array:
    """A view with the axes [*others, *places, *taps]. The windows slide along x's last axes."""
    others = x.ndim - len(sizes)
    config = [(*edges, gap - 1) for edges, gap in zip(padding, base_dilation)]
    x = pad(x, fill, padding_config=[(0, 0, 0)] * others + config)
    places = [
        max((length - (size - 1) * gap - 1) // stride + 1, 0)
        for length, size, gap, stride in zip(x.shape[others:], sizes, window_dilation, strides)
    ]
    steps = [step * n for step, n in zip(x.strides[others:] * 2, (*strides, *window_dilation))]
    return as_strided(x, (*x.shape[:others], *places, *sizes), (*x.strides[:others], *steps))
