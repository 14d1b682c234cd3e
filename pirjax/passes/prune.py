"""Removing the parts of a program that a caller does not need."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.ir import Builder, Value, erase_dead
from pirjax.ops import Program


def remove_dead_code(program: Program) -> None:
    """Erase the ops that no output and no write depends on. Inputs stay."""
    erase_dead(program.walk())


def prune(program: Program, outputs: Sequence[Value]) -> Program:
    """A copy that computes `outputs` and makes the program's writes, from the inputs these need."""
    pruned, values = program.clone_with_map()
    pruned.structure = None
    old_outputs = pruned.ops_with("output")
    builder = Builder(pruned.global_block())
    for position, value in enumerate(outputs):
        builder.create(
            "builtin.shadow_output", [values[value]], {"output_name": f"output_{position}"}
        )
    for op in old_outputs:
        op.replace_all_uses_with(op.reads()[: len(op.outputs)])
        op.erase()
    remove_dead_code(pruned)
    for op in pruned.ops_with("input"):
        if op.result(0).use_empty():
            op.erase()
    return pruned


def for_test(program: Program) -> Program:
    """A copy in which dropout and batch norm behave as at inference, and no weight is written."""
    twin = program.clone()
    for op in list(twin.walk()):
        if op.has_attr("is_test"):
            op.set_attr("is_test", True)
        if op.op_name == "builtin.set_parameter":
            op.erase()
    return twin
