"""PaddleSlim's simulated quantisation. A `scale` is the magnitude that gets the highest level."""

from __future__ import annotations

from pirjax.errors import UnsupportedError
from pirjax.formats.legacy.operation import LegacyOp, special_case
from pirjax.ir import Value

_TIES_TO_EVEN, _TIES_AWAY = 0, 1


def _top_level(bits: int) -> int:
    return (1 << bits - 1) - 1


def _along(op: LegacyOp, scale: Value, x: Value, axis: int) -> Value:
    """Lay scales against an axis of x. A negative axis means one scale for the whole."""
    shape = [-1] + [1] * (len(x.shape) - 1 - axis) if axis >= 0 else []
    return op.emit("reshape", scale, shape=shape)


def _quantized(op: LegacyOp, x: Value, scale: Value, top: int, round_type: int) -> Value:
    """The arithmetic is in Paddle's order, since a last bit can change the level."""
    is_tiny = op.emit("less_equal", scale, op.emit("full_like", scale, value=1e-30))
    divisor = op.emit("where", is_tiny, op.emit("scale", scale, bias=1e-6), scale)
    factor = op.emit("scale", op.emit("reciprocal", divisor), scale=top)
    if round_type == _TIES_TO_EVEN:
        levels = op.emit("round", op.emit("multiply", x, factor))
        return op.emit("clip", levels, min=-top - 1, max=top)
    x = op.emit("maximum", op.emit("minimum", x, scale), op.emit("scale", scale, scale=-1))
    levels = op.emit("multiply", x, factor)
    doubled = op.emit("trunc", op.emit("scale", levels, scale=2))
    return op.emit("subtract", doubled, op.emit("trunc", levels))


def _dequantized(op: LegacyOp, levels: Value, scale: Value, top: float) -> Value:
    if levels.dtype is not scale.dtype:
        levels = op.emit("cast", levels, dtype=scale.dtype)
    divisor = op.emit("full", shape=[], value=top, dtype=scale.dtype)
    return op.emit("divide", op.emit("multiply", levels, scale), divisor)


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
    """The scale is stored, or else measured. The gradient passes straight through a round trip."""
    x, top = op.input("X"), _top_level(op.attr("bit_length", 8))
    axis = op.attr("quant_axis", 0) if "channel_wise" in op.desc.type else -1
    detached, scale = op.emit("share_data_", x), op.optional("InScale")
    if op.desc.type == "fake_channel_wise_quantize_abs_max" and op.attr("is_test", False):
        scale = op.state.peek(op.desc.only("OutScale"))
    if scale is None:
        others = [other for other in range(len(x.shape)) if other != axis]
        scale = op.emit("abs", detached)
        scale = op.emit("max", scale, axis=others) if others else scale
        op.give("OutScale", op.emit("reshape", scale, shape=[-1]))
    scale = _along(op, op.emit("share_data_", scale), x, axis)
    out = _quantized(op, detached, scale, top, op.attr("round_type", _TIES_AWAY))
    if "dequantize" in op.desc.type:
        out = op.emit("add", _dequantized(op, out, scale, top), op.emit("subtract", x, detached))
    op.give("Out", out)


@special_case("fake_dequantize_max_abs", "dequantize_abs_max")
def dequantize(op: LegacyOp) -> None:
    x = op.input("X")
    op.give("Out", _dequantized(op, x, _along(op, op.input("Scale"), x, -1), op.attr("max_range")))


@special_case("fake_channel_wise_dequantize_max_abs")
def dequantize_channels(op: LegacyOp) -> None:
    """With two scales, X is the product of quantised weights and a quantised input."""
    x, scales = op.input("X"), op.inputs("Scales")
    own_axis, product_axis = op.attr("quant_axis", 0), op.attr("x_num_col_dims", 1)
    axes = [own_axis] if len(scales) == 1 else [product_axis, -1]
    for scale, axis, bits in zip(scales, axes, op.attr("quant_bits", [8]), strict=True):
        x = _dequantized(op, x, _along(op, scale, x, axis), _top_level(bits))
    op.give("Out", x)


@special_case("quantize_linear", "dequantize_linear")
def linear(op: LegacyOp) -> None:
    x, top = op.input("X"), op.attr("qmax", _top_level(op.attr("bit_length", 8)))
    if op.attr("qmin", -top - 1) != -top - 1:
        raise UnsupportedError("qmin and qmax must be the range of a signed integer")
    scale = _along(op, op.input("Scale"), x, op.attr("quant_axis", 0))
    round_type = op.attr("round_type", _TIES_TO_EVEN)
    if op.attr("only_observer", False):
        op.give("Y", x)
    elif op.desc.type == "quantize_linear":
        op.give("Y", _quantized(op, x, scale, top, round_type))
    else:
        op.give("Y", _dequantized(op, x, scale, top))


@special_case("moving_average_abs_max_scale")
def observe(op: LegacyOp) -> None:
    op.give("Out", op.input("X"))
