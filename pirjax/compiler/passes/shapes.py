"""Simplifications that use the results of shape inference, such as folding a computed shape."""

from __future__ import annotations

from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.passes.patterns import Rewriter, attribute, meta_of, pattern, plain_name
from pirjax.compiler.symbolic import TensorMeta, symbols_of

LITERALS = frozenset(["pd_op.full", "pd_op.full_int_array", "pd_op.assign_value"])
RESHAPES = ("pd_op.reshape", "pd_op.flatten", "pd_op.squeeze", "pd_op.unsqueeze")


def literal(rewriter: Rewriter, meta: TensorMeta, elements: Any) -> Value:
    """The plainest op that gives these elements."""
    if meta.rank == 1 and meta.dtype is dtypes.int64:
        return rewriter.one("pd_op.full_int_array", value=elements)
    if len(elements) == 1:
        return rewriter.one("pd_op.full", shape=meta.shape, value=elements[0], dtype=meta.dtype)
    return rewriter.one("pd_op.assign_value", shape=meta.shape, dtype=meta.dtype, values=elements)


@pattern("pure")
def known_integers(op: Operation, rewriter: Rewriter) -> Value | None:
    """An integer tensor whose elements do not depend on the inputs is a literal."""
    meta = meta_of(op.outputs[0]) if len(op.outputs) == 1 else None
    if not isinstance(meta, TensorMeta) or not meta.data or meta.dtype.is_inexact:
        return None
    if op.op_name in LITERALS or op.regions or not _can_trust_sizes(rewriter):
        return None
    is_fixed = all(isinstance(item, int) for item in meta.data)
    return literal(rewriter, meta, meta.data) if is_fixed else None


@pattern(*RESHAPES, "pd_op.expand", "pd_op.slice", "pd_op.tile")
def unchanged_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    """These ops do nothing if their result has their operand's shape."""
    is_same = meta_of(op.inputs[0]).shape == meta_of(op.outputs[0]).shape
    return op.inputs[0] if is_same and _can_trust_sizes(rewriter) else None


@pattern("pd_op.reshape")
def fixed_target(op: Operation, rewriter: Rewriter) -> Value | None:
    """A computed shape with only one open size is a literal, with -1 in its place."""
    target = op.reads()[1].get_defining_op()
    if (target and plain_name(target) in LITERALS) or None in attribute(op, "shape"):
        return None
    shape = literal_shape(meta_of(op.outputs[0]))
    if shape is None or depends_on_data(op) or not _can_trust_sizes(rewriter):
        return None
    return rewriter.one("pd_op.reshape", op.inputs[0], shape=shape)


def literal_shape(meta: TensorMeta) -> list[int] | None:
    """How to ask `reshape` for this shape, whatever the operand's is."""
    shape = [size if isinstance(size, int) else -1 for size in meta.shape]
    return None if 0 in shape or shape.count(-1) > 1 else shape


def depends_on_data(op: Operation) -> bool:
    """Such a reshape checks its sizes only when it runs, so it has to stay."""
    ceilings = op.get_parent_block().program.constraints.ceilings
    metas = meta_of(op.inputs[0]), meta_of(op.outputs[0])
    return any(not symbols_of(*meta.shape).isdisjoint(ceilings) for meta in metas)


def _can_trust_sizes(rewriter: Rewriter) -> bool:
    """What ops demand of a size that depends on data is checked only as long as they stay."""
    facts = rewriter.program.constraints
    return facts.solved.keys().isdisjoint(facts.ceilings)


PATTERNS = (known_integers, unchanged_shape, fixed_target)
