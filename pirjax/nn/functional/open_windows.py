"""Padding and pooling by amounts that are only known when a traced program runs.

Paddle's ops hold most of these amounts as fixed attributes. So each axis is instead gathered at
positions that the program computes, which every file format and an export can express.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.compiler.dtypes import finfo
from pirjax.frontend import SymbolicSize, Tensor, TracedTensor, as_tensor
from pirjax.tensor import arange, maximum, where
from pirjax.tensor.arguments import sizes


def any_open(amounts: Iterable[Any]) -> bool:
    """Whether any of these is an open size, or a tensor whose elements a trace does not know."""
    return any(
        isinstance(n, SymbolicSize) or (isinstance(n, TracedTensor) and not _is_constant(n))
        for n in amounts
    )


def padded(x: Tensor, amounts: Sequence[Any], value: float | Tensor) -> Tensor:
    """The op `pad`, whose `amounts` start with the first axis's pair."""
    if not any_open(amounts):
        return _C_ops.pad(x, amounts, value)
    for axis, pair in enumerate(zip(amounts[::2], amounts[1::2])):
        if any_open(pair) or any(pair):
            size, before, after = map(_number, (sizes(x)[axis], *pair))
            x = _read(x, axis, arange(size + before + after) - before, value)
    return x


def pooled(x: Tensor, axes: Sequence[int], **attrs: Any) -> Tensor:
    """The result of a pooling op with these attributes."""
    power = attrs.get("norm_type")
    if power == math.inf or attrs.get("pooling_type") == "max":
        return maxima(x, axes, None, **attrs)[0]
    x = x if power is None else x**power
    for axis, size, before, positions in _windows(x, axes, **attrs):
        x = _read(x, axis, positions, 0).sum(axis + 1)
        if power is None:
            margin = 0 if attrs["exclusive"] else before
            counts = ((positions >= -margin) & (positions < size + margin)).sum(1).clip(1)
            x = x / counts.astype(x.dtype).reshape([-1] + [1] * (x.ndim - axis - 1))
    if power is None:
        return x
    is_flat = (x == 0) & (power > 0)  # The root's slope there is infinite.
    root: Tensor = where(is_flat, 0, where(is_flat, 1, x) ** (1 / power))
    return root


def maxima(x: Tensor, axes: Sequence[int], index: Tensor | None, **attrs: Any) -> list[Tensor]:
    """Each window's first maximum and, if there is an `index`, its element at the same place."""
    found = [x] if index is None else [x, index.expand(sizes(x))]
    for axis, _, _, positions in _windows(x, axes, **attrs):
        found = [_read(t, axis, positions, n) for t, n in zip(found, (finfo(x.dtype).min, -1))]
        best = found[0].argmax(axis + 1, keepdim=True)
        found = [_C_ops.take_along_axis(t, best, axis + 1).squeeze(axis + 1) for t in found]
    return found


def _windows(
    x: Tensor, axes: Sequence[int], **attrs: Any
) -> Iterator[tuple[int, Tensor, Tensor, Tensor]]:
    """Each axis, its size, the padding in front, and a row of positions for each window.

    The last axis comes first, so that the first of equal maxima is that in row-major order.
    """
    paddings, zero = attrs["paddings"], _number(0)
    ends = (paddings, paddings) if len(paddings) == len(axes) else (paddings[::2], paddings[1::2])
    for axis, *amounts in reversed([*zip(axes, attrs["kernel_size"], attrs["strides"], *ends)]):
        size, kernel, stride, before, after = map(_number, (sizes(x)[axis], *amounts))
        if attrs["padding_algorithm"] == "SAME":
            total = maximum((size - 1) // stride * stride + kernel - size, zero)
            before, after = total // 2, total - total // 2
        slack = size + before + after - kernel + (stride - 1 if attrs["ceil_mode"] else 0)
        starts = arange(maximum(slack, zero) // stride + 1) * stride - before
        yield axis, size, before, starts.unsqueeze(1) + arange(kernel)


def _read(x: Tensor, axis: int, positions: Tensor, fill: float | Tensor) -> Tensor:
    """x with the axes of `positions` in place of `axis`. Outside of x, the elements are `fill`."""
    shape = sizes(x)
    is_inside = (positions >= 0) & (positions < shape[axis])
    x = _C_ops.pad(x, [int(i == 2 * axis) for i in range(2 * x.ndim)], fill)
    found = x.gather(((positions + 1) * is_inside.astype("int64")).flatten(), axis)
    shape[axis : axis + 1] = sizes(positions)
    return found.reshape(shape) if positions.ndim > 1 else found


def _number(amount: Any) -> Tensor:
    tensor = amount.as_tensor() if isinstance(amount, SymbolicSize) else as_tensor(amount)
    return (tensor.reshape([]) if tensor.ndim else tensor).astype("int64")


def _is_constant(x: TracedTensor) -> bool:
    return all(isinstance(item, int) for item in x.meta.data or [None])
