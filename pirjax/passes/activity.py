"""Which values gradients can flow back from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from pirjax.dtypes import Kind
from pirjax.ir import Operation, Program, Value, VectorType
from pirjax.ops import OpDef

NO_GRAD = "no_grad"
"""The attribute that marks an op traced under `no_grad`."""


def differentiable_values(program: Program, sources: Iterable[Value]) -> set[Value]:
    """The top-level values that depend differentiably on any of `sources`."""
    return active_values(program.global_block(), sources)


def active_values(
    ops: Iterable[Operation], sources: Iterable[Value], blocked: Collection[Value] = ()
) -> set[Value]:
    """`sources`, and the results of `ops` that depend differentiably on them.

    Integers have gradients only where they come from a source that is an integer.
    """
    active = set(sources)
    for op in ops:
        if operands := active_operands(op, active):
            lowest = min(Kind.FLOAT, *map(_kind, operands))
            results = filter(None, _carriers(op, op.results(), "results"))
            active.update(v for v in results if _kind(v) >= lowest and v not in blocked)
    return active


def active_operands(op: Operation, active: set[Value]) -> set[Value]:
    """Those of the `active` values that `op` passes a gradient back to."""
    if op.has_attr(NO_GRAD):
        return set()
    return active.intersection(_carriers(op, op.reads(), "operands"))


def _carriers(op: Operation, everything: list[Value], side: str) -> Iterator[Value | None]:
    """Those operands, or results, of `op` that its declaration gives a gradient."""
    if not isinstance(op.info, OpDef) or op.has("variadic"):
        return iter(everything)
    values = op.inputs if side == "operands" else op.outputs
    return (value for slot, value in zip(getattr(op.info, side), values) if slot.has_gradient)


def _kind(value: Value) -> Kind:
    """An absent value counts as bool, which has no gradient either."""
    if isinstance(value.ir_type, VectorType):
        return max((item.dtype.kind for item in value.ir_type.elements), default=Kind.BOOL)
    return Kind.BOOL if value.ir_type is None else value.dtype.kind
