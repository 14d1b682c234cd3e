"""Peephole rewrites that remove identity ops, and merge consecutive reshapes or transposes."""

from __future__ import annotations

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.passes.patterns import Rewriter, attribute, meta_of, pattern
from pirjax.compiler.passes.shapes import RESHAPES, depends_on_data, literal_shape


def permutation(op: Operation) -> tuple[int, ...]:
    """A transposition's axes, none negative."""
    perm = attribute(op, "perm")
    return tuple([axis % len(perm) for axis in perm])


@pattern("pd_op.assign", "pd_op.memcpy", "pd_op.memcpy_h2d", "pd_op.memcpy_d2h")
def copy(op: Operation, rewriter: Rewriter) -> Value | None:
    return op.inputs[0]


@pattern("pd_op.cast")
def cast_to_own_type(op: Operation, rewriter: Rewriter) -> Value | None:
    return op.inputs[0] if op.reads()[0].dtype is op.outputs[0].dtype else None


@pattern("pd_op.scale")
def scale_by_one(op: Operation, rewriter: Rewriter) -> Value | None:
    return op.inputs[0] if (attribute(op, "scale"), attribute(op, "bias")) == (1, 0) else None


@pattern("pd_op.dropout")
def dropout_at_inference(op: Operation, rewriter: Rewriter) -> Value | None:
    is_copy = attribute(op, "is_test") and attribute(op, "mode") == "upscale_in_train"
    return op.inputs[0] if is_copy else None


@pattern("builtin.split")
def split_of_combine(op: Operation, rewriter: Rewriter) -> list[Value | None] | None:
    combine = rewriter.producer(op.inputs[0], "builtin.combine")
    return combine.inputs if combine else None


@pattern("pd_op.transpose")
def merge_transposes(op: Operation, rewriter: Rewriter) -> Value | None:
    """Two transpositions in a row are one, and one that moves no axis is none."""
    x, perm = op.inputs[0], permutation(op)
    if inner := rewriter.producer(x, "pd_op.transpose"):
        x, perm = inner.inputs[0], tuple([permutation(inner)[axis] for axis in perm])
    if list(perm) == sorted(perm):
        return x
    return rewriter.one("pd_op.transpose", x, perm=perm) if inner else None


@pattern(*RESHAPES)
def merge_reshapes(op: Operation, rewriter: Rewriter) -> Value | None:
    inner = rewriter.producer(op.inputs[0], *RESHAPES)
    shape = literal_shape(meta_of(op.outputs[0]))
    if inner is None or shape is None or depends_on_data(op) or depends_on_data(inner):
        return None
    return rewriter.one("pd_op.reshape", inner.inputs[0], shape=shape)


@pattern("pd_op.reshape")
def channel_shuffle(op: Operation, rewriter: Rewriter) -> Value | None:
    """Splitting the channels, swapping the two parts and joining them is one op."""
    swap = rewriter.producer(op.inputs[0], "pd_op.transpose")
    if swap is None or permutation(swap) != (0, 2, 1, 3, 4):
        return None
    split = rewriter.producer(swap.inputs[0], "pd_op.reshape")
    if split is None:
        return None
    whole, (batch, groups, _, *space) = meta_of(split.inputs[0]), meta_of(swap.inputs[0]).shape
    is_shuffle = whole.shape == meta_of(op.outputs[0]).shape == (batch, *whole.shape[1:2], *space)
    if not is_shuffle or not isinstance(groups, int) or groups == 0:
        return None
    return rewriter.one("pd_op.channel_shuffle", split.inputs[0], groups=groups)


IDENTITIES = (copy, cast_to_own_type, scale_by_one, dropout_at_inference)
PATTERNS = (split_of_combine, merge_transposes, channel_shuffle, merge_reshapes)
