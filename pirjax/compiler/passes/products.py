"""Rewrites of convolutions and matrix products for a CPU or for bfloat16.

They are applied only to the copy of a program that is compiled, and never saved.
"""

from __future__ import annotations

from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import opdef_of
from pirjax.compiler.passes.patterns import Rewriter, attribute, meta_of, pattern, plain_name
from pirjax.compiler.passes.weights import is_from_weights

_CONVOLUTIONS = [
    f"pd_op.{name}{suffix}"
    for name in ("conv2d", "depthwise_conv2d", "conv3d")
    for suffix in ("", "_transpose")
]
_PRODUCTS = [
    f"{name}{suffix}"
    for name in ("pd_op.matmul", "pd_op.bmm", "pd_op.linear_v2", *_CONVOLUTIONS)
    for suffix in ("", "_grad")
]


@pattern("pd_op.conv2d", "pd_op.depthwise_conv2d")
def pack_filter(op: Operation, rewriter: Rewriter) -> Value | None:
    """Transpose a filter for the CPU in an op of its own, which is then computed only once."""
    x, filter = op.inputs
    if attribute(op, "data_format") != "NHWC" or not is_from_weights(filter):
        return None
    attrs = opdef_of(op).convert_attrs(op.attributes)
    del attrs["data_format"]
    packed = rewriter.one("pd_op.transpose", filter, perm=[2, 3, 1, 0])
    return rewriter.one("cpu.conv2d", x, packed, **attrs)


@pattern("pd_op.matmul")
def pack_matrix(op: Operation, rewriter: Rewriter) -> Value | None:
    """With few rows, a CPU multiplies by a transposed weight at a third of its speed."""
    x, weight = op.inputs
    if not attribute(op, "transpose_y") or meta_of(weight).rank != 2 or not is_from_weights(weight):
        return None
    packed = rewriter.one("pd_op.transpose", weight, perm=[1, 0])
    return rewriter.again(op, x, packed, transpose_y=False)[0]  # type: ignore[no-any-return]


@pattern("pd_op.matmul")
def fuse_attention(op: Operation, rewriter: Rewriter) -> Value | None:
    weights, values = op.inputs
    softmax, meta = rewriter.producer(weights, "pd_op.softmax"), meta_of(weights)
    if softmax is None or not softmax.outputs[0].has_one_use() or meta.dtype is not dtypes.float32:
        return None
    is_plain = not (attribute(op, "transpose_x") or attribute(op, "transpose_y"))
    if not is_plain or min(meta.rank, meta_of(values).rank) < 2:
        return None
    if attribute(softmax, "axis") % meta.rank != meta.rank - 1:
        return None
    return rewriter.one("cpu.softmax_matmul", softmax.inputs[0], values)


FOR_CPU = (pack_filter, pack_matrix, fuse_attention)


@pattern(*_PRODUCTS)
def in_bfloat16(op: Operation, rewriter: Rewriter) -> list[Any] | None:
    """Round a float32 product's operands and results to bfloat16."""
    if meta_of(op.inputs[0]).dtype is not dtypes.float32:
        return None

    def cast(values: list[Any], dtype: dtypes.DType) -> list[Any]:
        return [value and rewriter.one("pd_op.cast", value, dtype=dtype) for value in values]

    narrow = cast(op.inputs[: len(opdef_of(op).tensors)], dtypes.bfloat16)
    return cast(rewriter.again(op, *narrow), dtypes.float32)


@pattern("pd_op.relu", "pd_op.relu6", "pd_op.pool2d", "pd_op.pool3d")
def round_early(op: Operation, rewriter: Rewriter) -> Value | None:
    """Round an image that is bound for a bfloat16 convolution before the ops that only select.

    The convolution gets the same elements. Other users, such as a residual connection, now read
    the rounded image too, so it is stored once, and in half the room.
    """
    if meta_of(op.inputs[0]).dtype is not dtypes.float32 or not _selects_for_convolution(op):
        return None
    narrow = rewriter.one("pd_op.cast", op.inputs[0], dtype=dtypes.bfloat16)
    return rewriter.one("pd_op.cast", rewriter.again(op, narrow)[0], dtype=dtypes.float32)


def _selects_for_convolution(op: Operation) -> bool:
    name = plain_name(op)
    is_max = name in ("pd_op.pool2d", "pd_op.pool3d") and attribute(op, "pooling_type") == "max"
    return (is_max or name in ("pd_op.relu", "pd_op.relu6")) and any(
        _rounds_for_convolution(user) or _selects_for_convolution(user)
        for user in op.outputs[0].all_used_ops()
    )


def _rounds_for_convolution(op: Operation) -> bool:
    is_rounding = plain_name(op) == "pd_op.cast" and op.outputs[0].dtype is dtypes.bfloat16
    return is_rounding and any(
        plain_name(user) in _CONVOLUTIONS and position == 0 for user, position in op.outputs[0].uses
    )
