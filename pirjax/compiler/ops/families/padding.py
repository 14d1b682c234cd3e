"""Padding. A negative amount crops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_length
from pirjax.compiler.ops.families.common import Sizes, as_size
from pirjax.compiler.ops.families.windows import Layout
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta


def _pairs(paddings: Sequence[Any], axes: int) -> list[tuple[Any, Any]]:
    require_length("paddings", paddings, 2 * axes)
    return list(zip(paddings[::2], paddings[1::2]))


def _padded(dims: Solver, size: Dim, pair: tuple[Any, Any]) -> Dim:
    return as_size(dims, None if any(amount is None for amount in pair) else size + sum(pair))


def _fill(x: Array, pairs: Sequence[tuple[Any, Any]], value: Any) -> Array:
    return lax.pad(x, jnp.asarray(value).astype(x.dtype), [(*pair, 0) for pair in pairs])


@rule("pad")
def pad_rule(dims: Solver, x: TensorMeta, *, paddings: Sequence[int], **_: Any) -> TensorMeta:
    return x.like([_padded(dims, *axis) for axis in zip(x.shape, _pairs(paddings, x.rank))])


@lowering("pd_op.pad")
def pad(x: Array, *, paddings: Sequence[int], pad_value: Array) -> Array:
    return _fill(x, _pairs(paddings, x.ndim), pad_value)


@rule("pad3d")
def pad3d_rule(
    dims: Solver, x: TensorMeta, *, paddings: Sizes, mode: str, data_format: str, **_: Any
) -> TensorMeta:
    layout = Layout.of(data_format, 5)
    batch, channels, sizes = layout.take_apart(x)
    axes = list(zip(sizes, reversed(_pairs(paddings, 3))))
    for size, pair in axes:
        for amount in (amount for amount in pair if amount is not None and amount != 0):
            if mode == "reflect":
                dims.at_least(size - 1, amount, "an axis can reflect {} elements at most, not {}")
            elif mode != "constant":
                dims.at_least(size, 1, f"an axis has size {{}}, but {mode} padding needs {{}}")
    return x.like(layout.arrange(batch, channels, [_padded(dims, *axis) for axis in axes]))


@lowering("pd_op.pad3d")
def pad3d(
    ctx: Context, x: Array, *, paddings: Sizes, mode: str, pad_value: float, data_format: str
) -> Array:
    layout, pairs = Layout.of(data_format, 5), _pairs(paddings, 3)[::-1]
    if mode == "constant":
        return _fill(x, layout.arrange((0, 0), (0, 0), pairs), pad_value)
    for axis, pair in zip(layout.spatial, pairs):
        if pair != (0, 0):
            source, last = jnp.arange(ctx.shape[axis]) - pair[0], x.shape[axis] - 1
            if mode == "reflect":
                source = last - jnp.abs(last - jnp.abs(source))
            elif mode == "circular":
                source %= last + 1
            x = jnp.take(x, source, axis, mode="clip")  # Clipping replicates the edge.
    return x
