"""Special cases for the legacy ops of PaddleSlim's simulated quantisation."""

from __future__ import annotations

from pirjax.compiler.formats.expansions import quantizers
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case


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
    x, bits = op.input("X"), op.attr("bit_length", 8)
    axis = op.attr("quant_axis", 0) if "channel_wise" in op.desc.type else -1
    scale = op.optional("InScale")
    if op.desc.type == "fake_channel_wise_quantize_abs_max" and op.attr("is_test", False):
        scale = op.state.peek(op.desc.only("OutScale"))
    if scale is None:
        op.give("OutScale", scale := quantizers.measure_scale(op.emit, x, axis))
    rounding, restores = op.attr("round_type", quantizers.TIES_AWAY), "dequantize" in op.desc.type
    op.give("Out", quantizers.fake_quantize(op.emit, x, scale, axis, bits, rounding, restores))


@special_case("quantize_linear", "dequantize_linear")
def linear(op: LegacyOp) -> None:
    names = ("quant_axis", "bit_length", "qmin", "qmax", "round_type", "only_observer")
    attrs = {name: value for name in names if (value := op.attr(name, None)) is not None}
    is_forward, x, scale = op.desc.type == "quantize_linear", op.input("X"), op.input("Scale")
    op.give("Y", quantizers.linear(is_forward, op.emit, x, scale, **attrs))


@special_case("moving_average_abs_max_scale")
def observe(op: LegacyOp) -> None:
    op.give("Out", op.input("X"))
