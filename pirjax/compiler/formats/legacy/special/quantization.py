"""PaddleSlim's simulated quantisation."""

from __future__ import annotations

from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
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
from pirjax.errors import UnsupportedError


@special_case(
    "fake_quantize_abs_max",
    "fake_quantize_range_abs_max",
    "fake_quantize_moving_average_abs_max",
    "fake_channel_wise_quantize_abs_max",
    "fake_quantize_dequantize_abs_max",
    "fake_quantize_dequantize_moving_average_abs_max",
    "fake_channel_wise_quantize_dequantize_abs_max",
)
def fake_quantize(op: LegacyOp) -> None:
    """The scale is stored, or else measured."""
    x, top = op.input("X"), top_level(op.attr("bit_length", 8))
    axis = op.attr("quant_axis", 0) if "channel_wise" in op.desc.type else -1
    scale = op.optional("InScale")
    if op.desc.type == "fake_channel_wise_quantize_abs_max" and op.attr("is_test", False):
        scale = op.state.peek(op.desc.only("OutScale"))
    if scale is None:
        op.give("OutScale", scale := measured(op.emit, x, axis))
    scale = along(op.emit, op.emit("share_data_", scale), x, axis)
    round_type = op.attr("round_type", TIES_AWAY)
    if "dequantize" in op.desc.type:
        op.give("Out", round_trip(op.emit, x, scale, top, round_type))
    else:
        op.give("Out", quantized(op.emit, op.emit("share_data_", x), scale, top, round_type))


@special_case("quantize_linear", "dequantize_linear")
def linear(op: LegacyOp) -> None:
    x, top = op.input("X"), op.attr("qmax", top_level(op.attr("bit_length", 8)))
    if op.attr("qmin", -top - 1) != -top - 1:
        raise UnsupportedError("qmin and qmax must be the range of a signed integer")
    scale = along(op.emit, op.input("Scale"), x, op.attr("quant_axis", 0))
    round_type = op.attr("round_type", TIES_TO_EVEN)
    if op.attr("only_observer", False):
        op.give("Y", x)
    elif op.desc.type == "quantize_linear":
        op.give("Y", quantized(op.emit, x, scale, top, round_type))
    else:
        op.give("Y", dequantized(op.emit, x, scale, top))


@special_case("moving_average_abs_max_scale")
def observe(op: LegacyOp) -> None:
    op.give("Out", op.input("X"))
