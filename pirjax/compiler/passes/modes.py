"""Switches ops such as dropout and batch norm between inference mode and training mode."""

from __future__ import annotations

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.ssa import rebind_updates

FOLLOWS_MODE = "follows_mode"
"""The attribute of an op that is set for inference only while its program is."""


def has_mode(op: Operation) -> bool:
    """The `is_test` of `eigvalsh` only lets Paddle leave out what its gradient would need."""
    return "is_test" in op.attributes and op.op_name != "pd_op.eigvalsh"


def for_test(program: Program) -> Program:
    """A copy that runs as at inference, and so leaves the running statistics alone."""
    clone = program.clone()
    switched = {op for op in clone.walk() if has_mode(op) and not op.attributes["is_test"]}
    for op in switched:
        op.set_attr("is_test", True)
        op.set_attr(FOLLOWS_MODE, True)
    for write in clone.ops_with("write"):
        if write.reads()[0].owner in switched:
            write.erase()
    return clone


def let_statistics_follow_mode(program: Program) -> None:
    """Let `for_training` switch every batch norm, but not dropout or other random ops."""
    for op in filter(has_mode, program.walk()):
        if op.attributes["is_test"] and not op.has("random"):
            op.attributes[FOLLOWS_MODE] = True


def for_training(program: Program) -> Program:
    """A copy that undoes `for_test`. An op that was set for inference before that stays so."""
    clone = program.clone()
    switched = {op for op in clone.walk() if op.attributes.pop(FOLLOWS_MODE, False)}
    for op in switched:
        op.set_attr("is_test", False)
    rebind_updates(clone, switched.__contains__)
    return clone
