"""Expansions of the ops of simulated ("fake") quantisation, as they behave at inference.

A `scale` is the magnitude that maps to the highest integer level.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pirjax.compiler.formats.expansions.registry import Emitter, expands
from pirjax.compiler.ir import Value
from pirjax.errors import UnsupportedError

TIES_TO_EVEN, TIES_AWAY = 0, 1


def _top_level(bits: int) -> int:
    return (1 << bits - 1) - 1


def _along_axis(emit: Emitter, scale: Value, x: Value, axis: int) -> Value:
    """Reshape scales to broadcast along an axis of x. A negative axis means one scale for all."""
    shape = [-1] + [1] * (len(x.shape) - 1 - axis) if axis >= 0 else []
    return emit("reshape", scale, shape=shape)


def measure_scale(emit: Emitter, x: Value, axis: int) -> Value:
    """The scales at which nothing is clipped."""
    others = [other for other in range(len(x.shape)) if other != axis]
    scale = emit("abs", emit("share_data_", x))
    return emit("reshape", emit("max", scale, axis=others) if others else scale, shape=[-1])


def _quantized(emit: Emitter, x: Value, scale: Value, top: int, round_type: int) -> Value:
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


def _dequantized(emit: Emitter, levels: Value, scale: Value, top: float) -> Value:
    levels = emit.cast(levels, scale.dtype)
    divisor = emit("full", shape=[], value=top, dtype=scale.dtype)
    return emit("divide", emit("multiply", levels, scale), divisor)


def _require_fixed_scale(is_test: bool) -> None:
    if not is_test:
        raise UnsupportedError("is_test is False, so it would still update its scale")


def fake_quantize(
    emit: Emitter, x: Value, scale: Value, axis: int, bits: int, round_type: int, restores: bool
) -> Value:
    """Round `x` to levels. With `restores`, scale them back, and pass the gradient straight on."""
    scale, top = _along_axis(emit, emit("share_data_", scale), x, axis), _top_level(bits)
    detached = emit("share_data_", x)
    levels = _quantized(emit, detached, scale, top, round_type)
    if not restores:
        return levels
    return emit("add", _dequantized(emit, levels, scale, top), emit("subtract", x, detached))


def _with_measured_scale(
    restores: bool,
    emit: Emitter,
    x: Value,
    *,
    quant_axis: int = -1,
    bit_length: int = 8,
    round_type: int = TIES_AWAY,
    is_test: bool = False,
) -> list[Value]:
    if is_test and not restores:
        raise UnsupportedError("its scale is kept in its result, where PIR has no value for it")
    scale = measure_scale(emit, x, quant_axis)
    return [fake_quantize(emit, x, scale, quant_axis, bit_length, round_type, restores), scale]


def _with_stored_scale(
    restores: bool,
    emit: Emitter,
    x: Value,
    in_scale: Value,
    in_accum: Value | None = None,
    in_state: Value | None = None,
    *,
    bit_length: int = 8,
    round_type: int = TIES_AWAY,
    is_test: bool = False,
) -> list[Value]:
    _require_fixed_scale(is_test)
    return [fake_quantize(emit, x, in_scale, -1, bit_length, round_type, restores), in_scale]


for _kind, _restores in (("quantize", False), ("quantize_dequantize", True)):
    expands(f"fake_{_kind}_abs_max", f"fake_channel_wise_{_kind}_abs_max", results="out out_scale")(
        partial(_with_measured_scale, _restores)
    )
    expands(f"fake_{_kind}_moving_average_abs_max", results="out out_scale", ignores="moving_rate")(
        partial(_with_stored_scale, _restores)
    )
expands("fake_quantize_range_abs_max", results="out out_scale", ignores="window_size")(
    partial(_with_stored_scale, False)
)


@expands("fake_dequantize_max_abs", "dequantize_abs_max")
def dequantize(emit: Emitter, x: Value, scale: Value, *, max_range: float) -> Value:
    return _dequantized(emit, x, _along_axis(emit, scale, x, -1), max_range)


@expands("fake_channel_wise_dequantize_max_abs", lists="scales")
def dequantize_channels(
    emit: Emitter,
    x: Value,
    scales: Sequence[Value],
    *,
    quant_bits: Sequence[int] = (8,),
    quant_axis: int = 0,
    x_num_col_dims: int = 1,
) -> Value:
    """With two scales, x is the product of quantised weights and a quantised input."""
    axes = [quant_axis] if len(scales) == 1 else [x_num_col_dims, -1]
    for scale, axis, bits in zip(scales, axes, quant_bits, strict=True):
        x = _dequantized(emit, x, _along_axis(emit, scale, x, axis), _top_level(bits))
    return x


@expands("moving_average_abs_max_scale", ignores="moving_rate")
def observe(
    emit: Emitter,
    x: Value,
    in_accum: Value | None = None,
    in_state: Value | None = None,
    *,
    is_test: bool = False,
) -> Value:
    _require_fixed_scale(is_test)
    return x


def linear(
    is_forward: bool,
    emit: Emitter,
    x: Value,
    scale: Value,
    zero_point: Value | None = None,  # Paddle never reads it.
    in_accum: Value | None = None,
    in_state: Value | None = None,
    *,
    quant_axis: int = 0,
    bit_length: int = 8,
    qmin: int | None = None,
    qmax: int | None = None,
    round_type: int = TIES_TO_EVEN,
    is_test: bool = True,
    only_observer: bool = False,
) -> Value:
    """Where a file has `qmax`, `bit_length` does not count."""
    qmax = qmax or _top_level(bit_length)
    if qmin not in (None, -qmax - 1):
        raise UnsupportedError("qmin and qmax must be the range of a signed integer")
    _require_fixed_scale(is_test or not is_forward)
    if only_observer:
        return x
    scale = _along_axis(emit, scale, x, quant_axis)
    if is_forward:
        return _quantized(emit, x, scale, qmax, round_type)
    return _dequantized(emit, x, scale, qmax)


expands("quantize_linear", results="y")(partial(linear, True))
expands("dequantize_linear", results="y")(partial(linear, False))
