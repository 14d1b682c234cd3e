"""Decomposes batch norm at inference into per-channel arithmetic, which XLA can fuse.

The part that depends only on the weights becomes separate ops, which the runtime computes once for
each new weight. The rest keeps batch norm's order of operations. It is not folded into the
preceding convolution's filter: that would lose a feature to cancellation if its mean is large
compared with its standard deviation, and could overflow where batch norm does not.
"""

from __future__ import annotations

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops.families.windows import Layout
from pirjax.compiler.passes.patterns import Rewriter, attribute, meta_of, pattern
from pirjax.compiler.passes.weights import is_from_weights

_WIDE = dtypes.float32, dtypes.float64
"""Narrower types are normalised in float32, and rounded only once."""


@pattern("pd_op.batch_norm")
def batch_norm_at_inference(op: Operation, rewriter: Rewriter) -> list[Value | None] | None:
    x, mean, variance, scale, bias = op.inputs
    is_fixed = attribute(op, "is_test") and not attribute(op, "trainable_statistics")
    if not (is_fixed or attribute(op, "use_global_stats")) or not _has_plain_weights(op):
        return None
    one, epsilon = rewriter.one, attribute(op, "epsilon")
    inverse = one("pd_op.rsqrt", one("pd_op.scale", variance, scale=1, bias=epsilon))
    # The statistics have no gradient.
    centre, inverse = one("pd_op.share_data_", mean), one("pd_op.share_data_", inverse)
    steps = ("subtract", centre), ("multiply", inverse), ("multiply", scale), ("add", bias)
    rank = meta_of(x).rank
    channels = Layout.of(attribute(op, "data_format"), rank).channels
    shape = [-1 if axis == channels else 1 for axis in range(rank)]
    for name, weight in steps:
        if weight:
            x = one(f"pd_op.{name}", x, one("pd_op.reshape", weight, shape=shape))
    return [x, mean, variance]


def _has_plain_weights(op: Operation) -> bool:
    x, *weights = op.reads()
    return x.dtype in _WIDE and all(w.dtype is x.dtype and is_from_weights(w) for w in weights)


PATTERNS = (batch_norm_at_inference,)
