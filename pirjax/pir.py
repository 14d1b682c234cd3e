"""The IR, for reading, inspecting and editing programs."""

from __future__ import annotations

from abc import ABC

from pirjax import ir
from pirjax.dispatch import TracedTensor
from pirjax.errors import DTypeError
from pirjax.ir import Block, Operation, OpOperand, Region, erase_dead, parse_into, replace_op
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


class Value(ABC):  # noqa: B024 - it is only for `isinstance`
    """A value of a program: an op's result, or the traced tensor that stands for one."""


Value.register(ir.Value)
Value.register(TracedTensor)


def parse(text: str, source: str = "<text>") -> Program:
    """Read what `str(program)` or Paddle prints. `source` names the text in errors.

    Text holds no weights: put them in `program.weights` before compiling a program that has some.
    """
    if not isinstance(text, str):
        raise DTypeError(f"parse takes a str, not {type(text).__name__}", hint="use .read_text()")
    program = Program()
    parse_into(program, text, source)
    upgrade(program)
    rebind_updates(program, lambda op: op.has("array"))
    return program
