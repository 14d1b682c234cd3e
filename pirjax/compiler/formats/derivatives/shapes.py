"""Builds the shapes that derivatives need, whether their sizes are fixed or open."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.formats.expansions import Emitter
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import tensors_in
from pirjax.compiler.symbolic import Shape


def _dims(x: Value) -> Shape:
    return next(tensors_in(x.symbolic_shape)).shape


def size_of(emit: Emitter, x: Value, axis: int) -> Any:
    """An int if the size is fixed, and otherwise a value that holds it."""
    if x.shape[axis] >= 0:
        return x.shape[axis]
    axis %= len(x.shape)
    shape = emit("shape64", x)
    return emit("slice", shape, axes=[0], starts=[axis], ends=[axis + 1], decrease_axis=[0])


def shape_of(emit: Emitter, x: Value) -> Any:
    return x.shape if min(x.shape, default=0) >= 0 else emit("shape64", x)


def constant(emit: Emitter, number: Any, like: Value) -> Value:
    return emit("full", shape=[], value=number, dtype=like.dtype)


def expanded_like(emit: Emitter, x: Value, like: Value) -> Value:
    is_alike = _dims(x) == _dims(like)
    return x if is_alike else emit("expand", x, shape=shape_of(emit, like))


def unsqueezed(emit: Emitter, x: Value, axes: Sequence[int]) -> Value:
    return emit("unsqueeze", x, axis=sorted(axes)) if axes else x


def summed_like(emit: Emitter, x: Value, like: Value) -> Value:
    """Undo broadcasting: add up `x` along the axes that `like` was stretched along."""
    if extra := len(x.shape) - len(like.shape):
        x = emit("sum", x, axis=list(range(extra)))
    pairs = list(zip(_dims(x), _dims(like)))
    if any(size not in (1, whole) for whole, size in pairs):  # An open size may turn out to be 1.
        return emit("reduce_as", x, like)
    axes = [axis for axis, (whole, size) in enumerate(pairs) if size != whole]
    return emit("sum", x, axis=axes, keepdim=True) if axes else x
