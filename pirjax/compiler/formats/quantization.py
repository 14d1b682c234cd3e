"""Simulated quantisation in plain ops. A `scale` is the magnitude that gets the highest level."""

from __future__ import annotations

from collections.abc import Callable

from pirjax.compiler.ir import Value

Emit = Callable[..., Value]
"""Adds an op of the dialect `pd_op`, and gives its first result."""
TIES_TO_EVEN, TIES_AWAY = 0, 1


def top_level(bits: int) -> int:
    return (1 << bits - 1) - 1


def along(emit: Emit, scale: Value, x: Value, axis: int) -> Value:
    """Lay scales against an axis of x. A negative axis means one scale for the whole."""
    shape = [-1] + [1] * (len(x.shape) - 1 - axis) if axis >= 0 else []
    return emit("reshape", scale, shape=shape)


def measured(emit: Emit, x: Value, axis: int) -> Value:
    """The scales at which nothing is clipped."""
    others = [other for other in range(len(x.shape)) if other != axis]
    scale = emit("abs", emit("share_data_", x))
    return emit("reshape", emit("max", scale, axis=others) if others else scale, shape=[-1])


def quantized(emit: Emit, x: Value, scale: Value, top: int, round_type: int) -> Value:
    """The arithmetic is in Paddle's order, since a last bit can change the level."""
    is_tiny = emit("less_equal", scale, emit("full_like", scale, value=1e-30))
    divisor = emit("where", is_tiny, emit("scale", scale, bias=1e-6), scale)
    factor = emit("scale", emit("reciprocal", divisor), scale=top)
    if round_type == TIES_TO_EVEN:
        levels = emit("round", emit("multiply", x, factor))
        return emit("clip", levels, min=-top - 1, max=top)
    x = emit("maximum", emit("minimum", x, scale), emit("scale", scale, scale=-1))
    levels = emit("multiply", x, factor)
    doubled = emit("trunc", emit("scale", levels, scale=2))
    return emit("subtract", doubled, emit("trunc", levels))


def dequantized(emit: Emit, levels: Value, scale: Value, top: float) -> Value:
    if levels.dtype is not scale.dtype:
        levels = emit("cast", levels, dtype=scale.dtype)
    divisor = emit("full", shape=[], value=top, dtype=scale.dtype)
    return emit("divide", emit("multiply", levels, scale), divisor)


def round_trip(emit: Emit, x: Value, scale: Value, top: int, round_type: int) -> Value:
    """The gradient passes straight through."""
    detached = emit("share_data_", x)
    out = dequantized(emit, quantized(emit, detached, scale, top, round_type), scale, top)
    return emit("add", out, emit("subtract", x, detached))
