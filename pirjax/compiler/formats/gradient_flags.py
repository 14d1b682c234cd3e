"""Translating between Paddle's `stop_gradient` flags and the ops that cut gradients here.

Paddle flags every value that has no gradient, also one whose operands just happen to have none.
Here a flag is only a note, and a cut is an op marked `no_grad`, or a `share_data_`.
"""

from __future__ import annotations

from pirjax.compiler.ir import Block, Builder, Operation, TensorType, Value
from pirjax.compiler.ops import OpDef, Program
from pirjax.compiler.passes.activity import NO_GRAD, active_values


def cut_where_flagged(program: Program) -> None:
    """Cut gradients at each flagged result of an operand that is not flagged."""
    unflagged: set[Value] = set()
    for op in list(program.walk()):
        reached = _reached(op, unflagged)
        flagged = [] if op.regions else list(filter(_is_flagged, reached))
        unflagged.update(value for value in reached if value not in flagged)
        unflagged.update(value for value in op.outputs if not value.stop_gradient)
        if flagged and flagged == reached:
            op.attributes[NO_GRAD] = True
        else:
            for value in filter(lambda value: value.uses, flagged):
                _cut(op, value)


def _reached(op: Operation, active: set[Value]) -> list[Value]:
    found = active_values([op], active.intersection(op.reads()))
    return [value for value in op.outputs if value in found]


def _is_flagged(value: Value) -> bool:
    """A list's flag does not say which of its items it is about."""
    op = value.owner
    is_known = isinstance(op, Operation) and isinstance(op.info, OpDef)
    is_stated = is_known and "stop_gradient" in op.attributes  # type: ignore[union-attr]
    return is_stated and isinstance(value.ir_type, TensorType) and value.stop_gradient


def _cut(op: Operation, value: Value) -> None:
    uses, builder = list(value.uses), Builder(op.get_parent_block(), before=op)
    cut = builder.create("pd_op.share_data_", [value], {}, [value.ir_type])
    op.move_before(cut)
    for use in uses:
        use.op.set_operand(use.position, cut.result(0))


def flag_results(program: Program) -> None:
    """Flag the values that no gradient reaches from the weights and inputs that want one."""
    for value in program.all_parameters():
        weight = program.weights.get(value.name)
        value.stop_gradient = getattr(weight, "stop_gradient", value.stop_gradient)
    leaves = [*program.inputs, *program.all_parameters()]
    _flag(program.global_block(), {value for value in leaves if not value.stop_gradient})


def _flag(block: Block, active: set[Value]) -> None:
    for op in block.ops:
        if op.has("input") or op.has("parameter"):
            continue
        reached = _reached(op, active)
        if op.has("output") and not active.isdisjoint(op.inputs):
            reached = list(op.outputs)
        active.update(reached)
        op.attributes["stop_gradient"] = tuple([value not in active for value in op.outputs])
        for nested in op.blocks():
            carried = zip(nested.arguments, op.outputs)
            active.update(argument for argument, result in carried if result in active)
            _flag(nested, active if reached else set())
