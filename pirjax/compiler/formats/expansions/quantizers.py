"""The ops of simulated quantisation in PIR, as at inference."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pirjax.compiler.formats.expansions.registry import Emitter, expands
from pirjax.compiler.formats.quantization import (
    TIES_AWAY,
    TIES_TO_EVEN,
    along,
    dequantized,
    measured,
    quantized,
    round_trip,
    top_level,
)
from pirjax.compiler.ir import Value
from pirjax.errors import UnsupportedError


def _require_fixed_scale(is_test: bool) -> None:
    if not is_test:
        raise UnsupportedError("is_test is False, so it would still update its scale")


def _quantize(
    emit: Emitter, x: Value, scale: Value, axis: int, bits: int, round_type: int, restores: bool
) -> list[Value]:
    laid = along(emit, emit("share_data_", scale), x, axis)
    if restores:
        return [round_trip(emit, x, laid, top_level(bits), round_type), scale]
    return [quantized(emit, emit("share_data_", x), laid, top_level(bits), round_type), scale]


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
    scale = measured(emit, x, quant_axis)
    return _quantize(emit, x, scale, quant_axis, bit_length, round_type, restores)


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
    return _quantize(emit, x, in_scale, -1, bit_length, round_type, restores)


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
    return dequantized(emit, x, along(emit, scale, x, -1), max_range)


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
        x = dequantized(emit, x, along(emit, scale, x, axis), top_level(bits))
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


def _linear(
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
    qmax = qmax or top_level(bit_length)
    if qmin not in (None, -qmax - 1):
        raise UnsupportedError("qmin and qmax must be the range of a signed integer")
    _require_fixed_scale(is_test or not is_forward)
    if only_observer:
        return x
    scale = along(emit, scale, x, quant_axis)
    if is_forward:
        return quantized(emit, x, scale, qmax, round_type)
    return dequantized(emit, x, scale, qmax)


expands("quantize_linear", results="y")(partial(_linear, True))
expands("dequantize_linear", results="y")(partial(_linear, False))
