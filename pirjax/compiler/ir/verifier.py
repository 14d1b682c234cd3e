"""Checks that a program is well formed."""

from __future__ import annotations

from collections import Counter

from pirjax.compiler.ir.core import Block, Module, Operation, OpOperand, Value
from pirjax.compiler.ir.printer import locate
from pirjax.compiler.ir.types import are_compatible, type_of
from pirjax.errors import IRError, PirjaxError


def verify_structure(program: Module) -> None:
    """Check dominance, use lists, terminators, names and each op's own declaration."""
    _verify_block(program.global_block(), set())
    for trait in ("input", "parameter"):
        for name, count in Counter(op.label for op in program.ops_with(trait)).items():
            if count > 1:
                raise IRError(f"{count} {trait}s are named {name!r}")


def verify_types(program: Module) -> None:
    """Check the recorded types against the inferred ones."""
    for op in program.walk():
        for result in op.outputs:
            inferred = type_of(result.meta)
            # Paddle records a type for an absent optional result too.
            is_placeholder = inferred is None and not result.uses
            if not is_placeholder and not are_compatible(result.ir_type, inferred):
                raise IRError(
                    f"result {result.position} of {op.op_name} is typed {result.ir_type}, "
                    f"but its operands make it {inferred}"
                ).within(*locate(op))


def _verify_block(block: Block, visible: set[Value]) -> None:
    defined = list(block.arguments)
    visible.update(defined)
    for op in block.ops:
        try:
            _verify_op(op, visible)
        except PirjaxError as error:
            error.within(*locate(op))
            raise
        defined += op.outputs
        visible.update(op.outputs)
    visible.difference_update(defined)


def _verify_op(op: Operation, visible: set[Value]) -> None:
    for position, operand in enumerate(op.inputs):
        if operand is not None and operand not in visible:
            raise IRError(f"operand {position} of {op.op_name} is not defined before it is used")
        if operand is not None and OpOperand(op, position) not in operand.uses:
            raise IRError(f"operand {position} of {op.op_name} is missing from its use list")
    block = op.get_parent_block()
    if op.has("terminator") and (op is not block.back() or block.parent is None):
        raise IRError(f"{op.op_name} must be the last op of a region")
    for nested in op.blocks():
        _verify_block(nested, visible)
    block.program.dialects.verify(op)
