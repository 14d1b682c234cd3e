"""Moving batch norm and other per-channel arithmetic into the weights of the op before it.

The result is ordinary ops on the weights, such as `conv(x, filter * scale) + shift`. So no weight
is frozen, and gradients stay right. The backend computes those ops once for each new weight.
"""

from __future__ import annotations

from typing import Any

from pirjax import dtypes
from pirjax.ir import Operation, Value
from pirjax.ops.families.windows import Layout
from pirjax.passes.patterns import Rewriter, attribute, meta_of, pattern, plain_name
from pirjax.passes.weights import is_from_weights

_CONVOLUTIONS = ("pd_op.conv2d", "pd_op.depthwise_conv2d", "pd_op.conv3d")
_TRANSPOSED = ("pd_op.conv2d_transpose", "pd_op.conv3d_transpose")
_PRODUCTS = (*_CONVOLUTIONS, *_TRANSPOSED, "pd_op.matmul")
_WIDE = dtypes.float32, dtypes.float64
"""In narrower types, rounding the scaled weights would show in the results."""


@pattern("pd_op.batch_norm")
def batch_norm_at_inference(op: Operation, rewriter: Rewriter) -> list[Value | None] | None:
    x, mean, variance, scale, bias = op.inputs
    is_fixed = attribute(op, "is_test") and not attribute(op, "trainable_statistics")
    if not (is_fixed or attribute(op, "use_global_stats")) or not _are_foldable(x, op.inputs[1:]):
        return None
    one, epsilon = rewriter.one, attribute(op, "epsilon")
    factor = one("pd_op.rsqrt", one("pd_op.scale", variance, scale=1, bias=epsilon))
    # The statistics have no gradient.
    factor, centre = one("pd_op.share_data_", factor), one("pd_op.share_data_", mean)
    factor = one("pd_op.multiply", factor, scale) if scale else factor
    shift = one("pd_op.multiply", centre, factor)
    shift = one("pd_op.subtract", bias, shift) if bias else one("pd_op.scale", shift, scale=-1)
    return [_affine(rewriter, x, factor, shift, attribute(op, "data_format")), mean, variance]


@pattern("pd_op.affine_channel")
def affine_channel(op: Operation, rewriter: Rewriter) -> Value | None:
    x, factor, shift = op.inputs
    if not _are_foldable(x, [factor, shift]):
        return None
    return _affine(rewriter, x, factor, shift, attribute(op, "data_layout"))


@pattern("pd_op.scale")
def scale_after_product(op: Operation, rewriter: Rewriter) -> Value | None:
    x, factor, bias = op.inputs[0], attribute(op, "scale"), attribute(op, "bias")
    product, offset = _biased_product(rewriter, x)
    if product is None or not isinstance(factor, (int, float)) or (bias and not offset):
        return None
    weight = rewriter.one("pd_op.scale", product.inputs[1], scale=factor)
    out: Value = rewriter.again(product, product.inputs[0], weight)[0]
    return rewriter.one("pd_op.add", out, rewriter.again(op, offset)[0]) if offset else out


@pattern("pd_op.multiply")
def factor_after_product(op: Operation, rewriter: Rewriter) -> Value | None:
    """`(conv(x, w) + b) * s` is `conv(x, w * s) + b * s`."""
    x, factor = _data_and_weight(op)
    product, offset = _biased_product(rewriter, x)
    if product is None or factor is None:
        return None
    channels, filters = _channel_axes(product)
    if not _varies_only_along(factor, channels, product.outputs[0]):
        return None
    weight = product.reads()[1]
    shape = [-1 if axis == filters else 1 for axis in range(len(weight.shape))]
    weight = rewriter.one("pd_op.multiply", weight, _reshaped(rewriter, factor, shape))
    out: Value = rewriter.again(product, product.inputs[0], weight)[0]
    if offset is None:
        return out
    return rewriter.one("pd_op.add", out, rewriter.one("pd_op.multiply", offset, factor))


@pattern("pd_op.add")
def offset_after_offset(op: Operation, rewriter: Rewriter) -> Value | None:
    """`(conv(x, w) + a) + b` is `conv(x, w) + (a + b)`."""
    x, second = _data_and_weight(op)
    product, first = _biased_product(rewriter, x)
    if product is None or first is None or second is None:
        return None
    return rewriter.one("pd_op.add", product.outputs[0], rewriter.one("pd_op.add", first, second))


def _are_foldable(x: Value | None, weights: list[Value | None]) -> bool:
    dtype = meta_of(x).dtype
    return dtype in _WIDE and all(w.dtype is dtype and is_from_weights(w) for w in weights if w)


def _affine(rewriter: Rewriter, x: Any, factor: Any, shift: Any, data_format: str) -> Value:
    rank = meta_of(x).rank
    shape = [-1 if axis == Layout.of(data_format, rank).channels else 1 for axis in range(rank)]
    scaled = rewriter.one("pd_op.multiply", x, _reshaped(rewriter, factor, shape))
    return rewriter.one("pd_op.add", scaled, _reshaped(rewriter, shift, shape))


def _reshaped(rewriter: Rewriter, x: Value, shape: list[int]) -> Value:
    return rewriter.one("pd_op.reshape", x, shape=shape)


def _data_and_weight(op: Operation) -> tuple[Value | None, Value | None]:
    """The operands of a commutative op, if just one of them comes from the weights."""
    a, b = op.inputs
    is_first, is_second = is_from_weights(a), is_from_weights(b)
    return (None, None) if is_first == is_second else (b, a) if is_first else (a, b)


def _biased_product(rewriter: Rewriter, x: Value | None) -> tuple[Operation | None, Value | None]:
    """The product with a weight, and the bias if any, of which only `x`'s user needs the sum."""
    offset = None
    if x and x.has_one_use() and (add := rewriter.producer(x, "pd_op.add")):
        x, offset = _data_and_weight(add)
    product = rewriter.producer(x, *_PRODUCTS)
    if product is None or not product.outputs[0].has_one_use():
        return None, None
    data, weight = product.inputs[:2]
    name = plain_name(product)
    is_plain = (
        meta_of(data).rank > 1 and meta_of(weight).rank == 2
        if name == "pd_op.matmul"
        else name in _CONVOLUTIONS or attribute(product, "groups") == 1
    )
    is_foldable = is_plain and data is not weight and _are_foldable(data, [weight])
    return (product, offset) if is_foldable else (None, None)


def _channel_axes(product: Operation) -> tuple[int, int]:
    """The axis of the result's channels, and the axis of the weight that goes with it."""
    name, rank = plain_name(product), meta_of(product.outputs[0]).rank
    if name == "pd_op.matmul":
        return rank - 1, 0 if attribute(product, "transpose_y") else 1
    return Layout.of(attribute(product, "data_format"), rank).channels, int(name in _TRANSPOSED)


def _varies_only_along(factor: Value, axis: int, out: Value) -> bool:
    shape, sizes = meta_of(out).shape, meta_of(factor).shape
    start = len(shape) - len(sizes)
    return start >= 0 and all(
        size == 1 or (position == axis and size == shape[axis])
        for position, size in enumerate(sizes, start)
    )


PATTERNS = (
    batch_norm_at_inference,
    affine_channel,
    scale_after_product,
    factor_after_product,
    offset_after_offset,
)
