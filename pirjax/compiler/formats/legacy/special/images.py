"""Special cases for legacy convolution, pooling, normalisation and resizing ops."""

from __future__ import annotations

from pirjax.compiler.formats.expansions.onednn import is_narrow, is_quantized, stored, widened
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.ir import UNKNOWN
from pirjax.errors import UnsupportedError

_METHODS = ("nearest", "linear", "bilinear", "bicubic", "trilinear")


def _needs_expansion(op: LegacyOp) -> bool:
    """Before there was `fused_conv2d`, a convolution itself took a bias, and what followed it."""
    x = op.input("Input")
    is_narrowed = is_quantized(x) or (op.is_for_onednn() and is_narrow(x))
    return op.is_fused() or is_narrowed or bool(op.overriding("Bias", "ResidualData"))


@special_case("conv2d", "depthwise_conv2d", "conv3d")
def convolve(op: LegacyOp) -> None:
    op.by_table("pd_op.fused_conv2d" if _needs_expansion(op) else None)


@special_case("conv2d_transpose", "depthwise_conv2d_transpose", "conv2d_transpose_bias")
def convolve_transposed(op: LegacyOp) -> None:
    if _needs_expansion(op):
        op.expand("conv2d_transpose", output_size=op.attr("output_size", []))
    else:
        op.by_table()


@special_case("pool2d")
def pool(op: LegacyOp) -> None:
    """oneDNN also pools integers, and rounds their means."""
    x = op.input("X")
    if is_quantized(x):
        op.give("Out", stored(op.emit, op.by_table(x=widened(op.emit, x)), x.dtype))
    else:
        op.by_table()


@special_case("prior_box")
def prior_box(op: LegacyOp) -> None:
    """In a model converted to int8, the feature map that it measures holds integers."""
    op.by_table(input=widened(op.emit, op.input("Input")))


@special_case("batch_norm", "sync_batch_norm")
def batch_norm(op: LegacyOp) -> None:
    is_test = op.attr("is_test", False) and not op.attr("trainable_statistics", False)
    is_frozen = is_test or op.attr("use_global_stats", False)
    momentum = op.optional("MomentumTensor")
    if momentum:  # Ours is an attribute. With 0, it gives the batch's own statistics.
        op.ignore("momentum")
        op.by_table("pd_op.batch_norm", momentum=0)
    else:
        op.by_table()
    if op.attr("fuse_with_relu", False):
        op.give("Y", op.emit("relu", *op.given["Y"]))
    for slot, out in (("Mean", "MeanOut"), ("Variance", "VarianceOut")):
        if is_frozen:  # So that no weight is written.
            op.give(out, op.input(slot))
        elif momentum:
            op.give(out, op.emit("lerp", *op.given[out], op.input(slot), momentum))


@special_case("space_to_depth")
def space_to_depth(op: LegacyOp) -> None:
    """As Darknet's `reorg`, it moves depth to space, and then reads that as the opposite shape."""
    x, block = op.input("X"), op.attr("blocksize")
    moved = op.by_table(x=op.emit("channel_shuffle", x, groups=block**2), upscale_factor=block)
    sizes = op.emit("shape64", op.emit("pixel_unshuffle", x, downscale_factor=block))
    op.give("Out", op.emit("reshape", moved, shape=sizes))


@special_case("unpool", "unpool3d")
def unpool(op: LegacyOp) -> None:
    """Without `output_size`, the result is just large enough for the windows."""
    size = op.attr("output_size", [])
    if isinstance(size, list) and not any(size):
        inner = op.input("X").shape[2:]
        if UNKNOWN in inner:
            raise UnsupportedError("output_size is needed, since the input's size is not fixed")
        windows = zip(inner, *map(op.attr, ("ksize", "strides", "paddings")), strict=True)
        size = [(count - 1) * stride + width - 2 * pad for count, width, stride, pad in windows]
    op.by_table(output_size=size)


@special_case(*(f"{method}_interp" for method in _METHODS))
def interpolate(op: LegacyOp) -> None:
    """The first versions have one scale, which sets the size but not the spacing of the samples."""
    scale, factors = op.attr("scale", 0), op.optional("Scale")
    if op.overriding("SizeTensor", "OutSize"):
        op.by_table(scale=[], scale_tensor=None)
    elif factors or scale % 1:
        op.by_table("legacy.interp", scale=[scale] if scale > 0 else [])
    else:
        op.by_table(scale=[scale] * (len(op.input("X").shape) - 2) if scale > 0 else [])


@special_case("rms_norm")
def rms_norm(op: LegacyOp) -> None:
    """In Paddle 2 this name meant the op that also adds a residual."""
    if op.optional("norm_weight"):
        op.ignore("normalized_shape")  # Paddle 3 adds its default on loading.
        op.expand("fused_rms_norm_quant")
    else:
        op.by_table()
