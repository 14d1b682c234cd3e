"""Which values gradients can flow back from."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from pirjax.compiler.ir import Operation, Program, Value
from pirjax.compiler.ops import OpDef

NO_GRAD = "no_grad"
"""The attribute that marks an op traced under `no_grad`."""


def differentiable_values(program: Program, sources: Iterable[Value]) -> set[Value]:
    """The top-level values that depend differentiably on any of `sources`."""
    return active_values(program.global_block(), sources)


def influential_values(
    program: Program, sources: Iterable[Value], targets: Iterable[Value]
) -> set[Value]:
    """The top-level values that a gradient passes on its way from `targets` back to `sources`."""
    active = differentiable_values(program, sources)
    reached = active.intersection(targets)
    for op in reversed(program.global_block().ops):
        if not reached.isdisjoint(op.outputs):
            reached |= active_operands(op, active)
    return reached


def active_values(
    ops: Iterable[Operation], sources: Iterable[Value], blocked: Collection[Value] = ()
) -> set[Value]:
    """`sources`, and the results of `ops` that depend differentiably on them."""
    active = set(sources)
    for op in ops:
        if active_operands(op, active):
            results = _differentiable(op, _carriers(op, op.results(), "results"))
            active.update(value for value in results if value not in blocked)
    return active


def active_operands(op: Operation, active: set[Value]) -> set[Value]:
    """Those of the `active` values that `op` passes a gradient back to."""
    if op.has_attr(NO_GRAD):
        return set()
    return set(_differentiable(op, active.intersection(_carriers(op, op.reads(), "operands"))))


def _differentiable(op: Operation, values: Iterable[Value | None]) -> Iterator[Value]:
    selected = (
        (op.inputs[0], op.result(0)) if isinstance(op.info, OpDef) and op.info.selects else ()
    )
    return (value for value in values if value and (value.can_carry_gradient or value in selected))


def _carriers(op: Operation, everything: list[Value], side: str) -> Iterator[Value | None]:
    """Those operands, or results, of `op` that its declaration gives a gradient."""
    if not isinstance(op.info, OpDef) or op.has("variadic"):
        return iter(everything)
    values = op.inputs if side == "operands" else op.outputs
    return (value for slot, value in zip(getattr(op.info, side), values) if slot.has_gradient)
