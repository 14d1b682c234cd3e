"""Computing the values of a checkpointed part of a program again, for its grad ops to read."""

from __future__ import annotations

from collections.abc import Iterable

from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.ops import Builder, draws, opdef_of

CHECKPOINT = "fwd_recompute_id"
"""The attribute, named as in Paddle, that has one number for all the ops of a checkpointed call."""


def rematerialize(builder: Builder, ops: Iterable[Operation], after: Value) -> dict[Value, Value]:
    """Add copies of the ops that cannot run before `after`. Returns each copied value's copy.

    The result of an op that cannot be repeated is kept from the first pass.
    """
    copies: dict[Value, Value] = {}
    repeated = dict.fromkeys(filter(_is_repeatable, ops))
    for op in repeated:
        for value in op.reads():
            if value not in copies and value.owner not in repeated and _is_activation(value):
                copies[value] = builder.one("builtin.barrier", value, after)
        if copies.keys().isdisjoint(op.reads()):
            continue
        if draws([op]):
            copies[op.result(0)] = _with_same_mask(builder, op, copies)
        else:
            del builder.copy_inferred(op, copies).attributes[CHECKPOINT]
    return copies


def _is_repeatable(op: Operation) -> bool:
    is_plain = op.has("pure") and not (op.regions or op.has("array") or op.has("sized"))
    return is_plain and (op.op_name == "pd_op.dropout" or not draws([op]))


def _is_activation(value: Value) -> bool:
    source = value.get_defining_op()
    is_float = isinstance(value.ir_type, TensorType) and value.dtype.is_inexact
    return is_float and not (source and source.has("parameter"))


def _with_same_mask(builder: Builder, dropout: Operation, copies: dict[Value, Value]) -> Value:
    """Dropout is linear, so its grad op applies a known mask as it did."""
    x, _, p = dropout.inputs
    attrs = {"p": p, "mode": opdef_of(dropout).convert_attrs(dropout.attributes)["mode"]}
    return builder.one("pd_op.dropout_grad", dropout.result(1), x and copies.get(x, x), **attrs)
