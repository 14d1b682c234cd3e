"""The IR, for reading, inspecting and editing programs."""

from __future__ import annotations

from abc import ABC
from typing import Any

from pirjax import errors, frontend
from pirjax.compiler import formats, ir
from pirjax.compiler.formats import legacy
from pirjax.compiler.formats.legacy import LegacyOp, special_case
from pirjax.compiler.ir import Block, Operation, OpOperand, Region, erase_dead, replace_op
from pirjax.compiler.ops import Builder, Program
from pirjax.compiler.passes import (
    PassManager,
    Rewriter,
    attribute,
    extract,
    find_value,
    pattern,
    register_pass,
    with_input_shapes,
)

__all__ = [
    "Block",
    "Builder",
    "LegacyOp",
    "OpOperand",
    "Operation",
    "PassManager",
    "Program",
    "Region",
    "Rewriter",
    "Value",
    "attribute",
    "erase_dead",
    "extract",
    "find_value",
    "parse",
    "pattern",
    "register_pass",
    "replace_op",
    "special_case",
    "translate_to_pir",
    "with_input_shapes",
]


class Value(ABC):  # noqa: B024 - it is only for `isinstance`
    """A value of a program: an op's result, or the traced tensor that stands for one."""


Value.register(ir.Value)
Value.register(frontend.TracedTensor)


def parse(text: str, source: str = "<text>") -> Program:
    """Parse PIR text into a program.

    Text holds no weights: put them in `program.weights` before compiling a program that has some.

    Args:
        text: What `str(program)` or Paddle prints, in the current form or the older one.
        source: A name for the text, such as its file's, which error messages give with the line.
    """
    if not isinstance(text, str):
        message = f"parse takes a str, not {type(text).__name__}"
        raise errors.DTypeError(message, hint="use .read_text()")
    return formats.parse_text(text, source)


def translate_to_pir(desc: Any) -> Program:
    """Translate a legacy program: a ProgramDesc's bytes, or an object that can serialise to them.

    Its variables keep their names as `program.aliases`. It has no weights until you give it some.
    """
    content = desc.serialize_to_string() if hasattr(desc, "serialize_to_string") else desc
    if not isinstance(content, (bytes, bytearray, memoryview)):
        raise errors.DTypeError(
            f"translate_to_pir takes bytes, not {type(desc).__name__}", hint="use .read_bytes()"
        )
    return legacy.translate(bytes(content), "<ProgramDesc>")
