"""Converts between Paddle's `stop_gradient` flags and the ops that stop gradients in pirjax.

Paddle flags every value that has no gradient, even one whose operands merely happen to have none.
So in pirjax the flag alone has no effect: a gradient is cut only by an op with the attribute
`no_grad`, or by a `share_data_` op.
"""

from __future__ import annotations

from pirjax.compiler.ir import Block, Operation, TensorType, Value
from pirjax.compiler.ir.rewriter import insert_after
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.activity import NO_GRAD, active_values


def cut_where_flagged(program: Program) -> None:
    """Cut the gradient wherever a flagged result is computed from an unflagged operand."""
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
                insert_after(op, value, "pd_op.share_data_")


def stops_gradients(op: Operation) -> bool:
    """Whether `cut_where_flagged` would cut all of this op, judging by its operands' own flags."""
    reached = _reached(op, {value for value in op.reads() if not value.stop_gradient})
    return bool(reached) and all(map(_is_flagged, reached))


def _reached(op: Operation, active: set[Value]) -> list[Value]:
    found = active_values([op], active.intersection(op.reads()))
    return [value for value in op.outputs if value in found]


def _is_flagged(value: Value) -> bool:
    """Whether the file says that a tensor has no gradient. A list's flag is too vague to use."""
    is_stated = isinstance(value.owner, Operation) and value.owner.has_attr("stop_gradient")
    return is_stated and isinstance(value.ir_type, TensorType) and value.stop_gradient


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
