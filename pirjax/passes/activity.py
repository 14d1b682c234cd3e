"""Which values gradients can flow back from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pirjax.ir import Operation, Program, Value, VectorType
from pirjax.ops import OpDef

NO_GRAD = "no_grad"
"""The attribute that marks an op traced under `no_grad`."""


def differentiable_values(program: Program, sources: Iterable[Value]) -> set[Value]:
    """The top-level values that depend differentiably on any of `sources`."""
    return active_values(program.global_block(), sources)


def active_values(ops: Iterable[Operation], sources: Iterable[Value]) -> set[Value]:
    """`sources`, and the results of `ops` that depend differentiably on them."""
    active = set(sources)
    for op in ops:
        if not op.has_attr(NO_GRAD) and not active.isdisjoint(
            _carriers(op, op.reads(), "operands")
        ):
            active.update(v for v in _carriers(op, op.results(), "results") if v and _is_inexact(v))
    return active


def _carriers(op: Operation, everything: list[Value], side: str) -> Iterator[Value | None]:
    """Those operands, or results, of `op` that its declaration gives a gradient."""
    if not isinstance(op.info, OpDef) or op.has("variadic"):
        return iter(everything)
    values = op.inputs if side == "operands" else op.outputs
    return (value for slot, value in zip(getattr(op.info, side), values) if slot.has_gradient)


def _is_inexact(value: Value) -> bool:
    if value.ir_type is None:
        return False
    return isinstance(value.ir_type, VectorType) or value.dtype.is_inexact
