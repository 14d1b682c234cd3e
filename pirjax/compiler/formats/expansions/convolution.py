"""Convolutions with a bias, a residual, an activation or integer operands fused into them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.formats.expansions import onednn
from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.registry import Emitter, expands, refuse
from pirjax.compiler.ir import Value
from pirjax.errors import FormatError, UnsupportedError

_WINDOW = "strides paddings padding_algorithm dilations groups"


def _channel_axis(x: Value, data_format: str) -> int:
    return len(x.shape) - 1 if data_format in ("NHWC", "NDHWC") else 1


def _with_bias(emit: Emitter, x: Value, bias: Value | None, data_format: str) -> Value:
    shape = [-1] + [1] * (len(x.shape) - 1 - _channel_axis(x, data_format))
    return emit.plus(x, bias and emit("reshape", bias, shape=shape))


@expands(
    *("conv2d", "conv3d", "depthwise_conv2d", "fused_conv2d", "fused_conv3d"),
    *("depthwise_conv2d_bias", "depthwise_conv3d_bias"),
    results="output",
    ignores="Bias_scales Output_shift_scale",  # They follow from the other scales.
)
def convolution(
    emit: Emitter,
    input: Value,
    filter: Value,
    bias: Value | None = None,
    residual_data: Value | None = None,
    *,
    strides: Sequence[int] = (),
    paddings: Sequence[int] = (),
    padding_algorithm: str = "EXPLICIT",
    dilations: Sequence[int] = (),
    groups: int = 1,
    data_format: str = "AnyLayout",
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    fuse_relu: bool = False,
    fuse_brelu: bool = False,
    fuse_brelu_threshold: float = 6,
    fuse_relu_before_depthwise_conv: bool = False,
    fuse_residual_connection: bool = False,
    force_fp32_output: bool = False,
    scale_in: float = 1,
    scale_in_eltwise: float = 1,
    scale_weights: Sequence[float] = (1,),
    scale_out: float = 1,
) -> Value:
    """The scales apply only to an input of integers."""
    if fuse_residual_connection and not residual_data:
        raise FormatError("fuse_residual_connection is set, but there is no residual")
    residual = residual_data if fuse_residual_connection else None
    if not fuse_activation and (fuse_relu or fuse_brelu):
        fuse_activation = "relu" if fuse_relu else "relu6"
        fuse_alpha, fuse_beta = 0, fuse_brelu_threshold
    x, rank = onednn.widened(emit, input), len(input.shape) - 2
    is_quantized = onednn.is_quantized(input)
    if rank == 3:
        data_format = "NDHWC" if data_format in ("NHWC", "NDHWC") else "NCDHW"
    out = emit(
        "conv3d" if rank == 3 else "conv2d",
        emit("relu", x) if fuse_relu_before_depthwise_conv else x,
        onednn.rounded_weights(emit, filter, input, scale_weights, 0),
        strides=strides or [1] * rank,
        paddings=paddings or [0] * rank,
        padding_algorithm=padding_algorithm,
        dilations=dilations or [1] * rank,
        groups=groups,
        data_format=data_format,
    )
    if is_quantized:
        out = onednn.unscaled(emit, out, scale_in, scale_weights, _channel_axis(out, data_format))
    out = _with_bias(emit, out, bias, data_format)
    if residual:
        factor = 1 / scale_in_eltwise if is_quantized else 1
        out = emit.plus(out, emit.times(onednn.widened(emit, residual), factor))
    out = activate(emit, out, fuse_activation, fuse_alpha, fuse_beta)
    if is_quantized and not force_fp32_output:
        out = emit.times(out, scale_out)
    is_unsigned = fuse_activation in ("relu", "relu6")
    dtype = onednn.result_dtype(input, is_unsigned=is_unsigned, force_fp32_output=force_fp32_output)
    if not residual or not onednn.is_narrow(input) or force_fp32_output:
        return onednn.stored(emit, out, dtype)
    out = onednn.stored(emit, out, residual.dtype)  # oneDNN writes over the residual.
    return emit.cast(out, dtype) if (out.dtype, dtype) == (dtypes.int8, dtypes.uint8) else out


@expands("conv2d_transpose", results="output", forwards=f"{_WINDOW} output_padding")
@expands(
    "conv2d_transpose_bias",
    results="output",
    order="x filter bias output_size",
    forwards=f"{_WINDOW} output_padding",
)
def transposed(
    emit: Emitter,
    x: Value,
    filter: Value,
    output_size: Value | Sequence[int] = (),
    bias: Value | None = None,
    *,
    data_format: str = "NCHW",
    fuse_activation: str = "",
    fuse_alpha: float = 0,
    fuse_beta: float = 0,
    fuse_relu: bool = False,
    force_fp32_output: bool = False,
    **window: Any,
) -> Value:
    if onednn.is_quantized(x):
        raise UnsupportedError("a transposed convolution of integers is not supported")
    operands = onednn.widened(emit, x), onednn.rounded_weights(emit, filter, x, (), 1)
    out = emit(
        "conv2d_transpose", *operands, output_size=output_size, data_format=data_format, **window
    )
    name = fuse_activation or ("relu" if fuse_relu else "")
    out = activate(emit, _with_bias(emit, out, bias, data_format), name, fuse_alpha, fuse_beta)
    dtype = onednn.result_dtype(x, is_unsigned=False, force_fp32_output=force_fp32_output)
    return emit.cast(out, dtype)


@expands("fused_conv2d_add_act", results="output", forwards=_WINDOW)
def with_bias_and_activation(
    emit: Emitter,
    input: Value,
    filter: Value,
    bias: Value | None = None,
    residual_data: Value | None = None,
    *,
    data_format: str = "NCHW",
    activation: str = "relu",
    split_channels: Sequence[int] = (),
    fuse_alpha: float = 0,
    **window: Any,
) -> Value:
    """Unlike that of `conv2d`, its filter has its channels last if the input does."""
    refuse(split_channels=split_channels)
    filter = emit("transpose", filter, perm=[0, 3, 1, 2]) if data_format == "NHWC" else filter
    out = emit("conv2d", input, filter, data_format=data_format, **window)
    out = emit.plus(_with_bias(emit, out, bias, data_format), residual_data)
    alpha = {"leaky_relu": fuse_alpha, "swish": 1}.get(activation, 0)
    return activate(emit, out, activation, alpha)


@expands("max_pool2d_v2", forwards="strides paddings data_format global_pooling adaptive")
def max_pool(emit: Emitter, x: Value, *, kernel_size: Sequence[int], **attrs: Any) -> Value:
    return emit("pool2d", x, kernel_size=kernel_size, pooling_type="max", **attrs)
