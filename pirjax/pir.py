"""The IR, for reading, inspecting and editing programs."""

from __future__ import annotations

from pirjax.ir import Block, Operation, OpOperand, Region, Value, erase_dead, parse_into, replace_op
from pirjax.ops import Builder, Program
from pirjax.ops.ssa import rebind_updates
from pirjax.ops.upgrade import upgrade

__all__ = [
    "Block",
    "Builder",
    "OpOperand",
    "Operation",
    "Program",
    "Region",
    "Value",
    "erase_dead",
    "parse",
    "replace_op",
]


def parse(text: str, source: str = "<text>") -> Program:
    """Read what `str(program)` or Paddle prints. `source` names the text in errors.

    Text holds no weights: put them in `program.weights` before compiling a program that has some.
    """
    program = Program()
    parse_into(program, text, source)
    upgrade(program)
    rebind_updates(program, lambda op: op.has("array"))
    return program
