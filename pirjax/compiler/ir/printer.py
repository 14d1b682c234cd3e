"""Prints programs as PIR text, in Paddle 3.3's form."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

import numpy as np

from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir.attributes import Attribute, AttrKind
from pirjax.compiler.ir.core import Block, Operation, Value
from pirjax.compiler.ir.location import at

NULL_VALUE = "<<NULL VALUE>>"
NULL_TYPE = "<<NULL TYPE>>"
BARE_NAME = re.compile(r"[A-Za-z_@][\w@.]*", re.ASCII)
_INDENT = "    "


class Printer:
    """Numbers the values of a top-level block and prints it, or single ops of it."""

    def __init__(self, block: Block, symbolic_shapes: bool = False) -> None:
        self._block = block
        self._symbolic_shapes = symbolic_shapes
        ops = list(block.walk())
        results = (result for op in ops for result in op.outputs)
        arguments = (a for op in ops if op.regions for b in op.blocks() for a in b.arguments)
        self._names = {value: f"%{number}" for number, value in enumerate(results)}
        self._names |= {value: f"%arg_{number}" for number, value in enumerate(arguments)}

    def numbered(self) -> dict[str, Value]:
        """The values, by the names that the text gives them."""
        return {name: value for value, name in self._names.items()}

    def program(self) -> str:
        return "\n".join(["{", *self._body(self._block), "}", ""])

    def operation(self, op: Operation) -> str:
        return "\n".join(self._lines(op))

    def _body(self, block: Block) -> Iterator[str]:
        return (_INDENT + line for op in block.ops for line in self._lines(op))

    def _lines(self, op: Operation) -> Iterator[str]:
        head = f"({self._values(op.outputs)}) = {_quoted(op.op_name)}"
        operands, attributes = self._values(op.inputs), self._attributes(op)
        if _fits_branch_syntax(op):
            yield f"{head} ({operands}) {attributes} -> {_types(op.outputs)} {{"
            yield from self._body(op.blocks()[0])
            yield "} else {"
            yield from self._body(op.blocks()[1])
            yield "}"
        elif _fits_loop_syntax(op):
            (body,) = op.blocks()
            start = f"cond={self._values(op.inputs[:1])}, inputs={self._values(op.inputs[1:])}"
            yield f"{head} ({start}) {'' if attributes == '{}' else attributes + ' '}{{"
            yield "^" + ", ".join(map(self._loop_argument, body.arguments, op.inputs[1:]))
            yield from self._body(body)
            yield "}"
        else:
            signature = f"({_types(op.inputs)}) -> {_types(op.outputs)}"
            yield f"{head} ({operands}) {attributes} : {signature}"
            for region in op.regions:
                yield "{"
                for block in region.blocks:
                    yield "^" + ", ".join(map(self._typed_argument, block.arguments))
                    yield from self._body(block)
                yield "}"

    def _values(self, values: Iterable[Value | None]) -> str:
        return ", ".join([self._names.get(v, "%?") if v else NULL_VALUE for v in values])

    def _typed_argument(self, argument: Value) -> str:
        return f"{self._names[argument]}: {_types([argument])}"

    def _loop_argument(self, argument: Value, start: Value | None) -> str:
        """Paddle omits the type, which is that of the start value unless the loop changes it."""
        is_implied = start is not None and start.ir_type == argument.ir_type
        return self._names[argument] if is_implied else self._typed_argument(argument)

    def _attributes(self, op: Operation) -> str:
        kinds = op.info.attribute_kinds if op.info else {}
        items = {
            name: format_attribute(value, kinds.get(name)) for name, value in op.attributes.items()
        }
        if self._symbolic_shapes and op.outputs:
            shapes = (
                str(v.symbolic_shape) if v.meta is not None else "[]_[null]" for v in op.outputs
            )
            items["symbolic_shape"] = "(shape_data)" + "|".join(shapes)
        pairs = (
            f"{name if BARE_NAME.fullmatch(name) else _quoted(name)}:{text}"
            for name, text in sorted(items.items())
        )
        return "{" + ",".join(pairs) + "}"


def locate(op: Operation) -> list[str]:
    """Lines for an error message: where `op` came from, and its text."""
    return [at(op.location), "  " + str(op).partition("\n")[0]]


def _fits_branch_syntax(op: Operation) -> bool:
    is_plain = (len(r.blocks) == 1 and not r.blocks[0].arguments for r in op.regions)
    return len(op.regions) == 2 and op.has("branch") and all(is_plain)


def _fits_loop_syntax(op: Operation) -> bool:
    if not (len(op.regions) == 1 and op.has("loop") and len(op.blocks()) == 1):
        return False
    carried = [argument.ir_type for argument in op.blocks()[0].arguments]
    return len(op.inputs) == len(carried) + 1 and carried == op.result_types


def _types(values: Iterable[Value | None]) -> str:
    return ", ".join([str(v.ir_type) if v and v.ir_type else NULL_TYPE for v in values])


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def format_attribute(value: Attribute, kind: AttrKind | None) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case str():
            return _quoted(value)
        case tuple():
            return "[" + ",".join([format_attribute(item, kind) for item in value]) + "]"
        case float():
            return _float(value, kind.element if kind else None)
        case complex():
            return f"(Complex)[{value.real!r},{value.imag!r}]"
        case DType():
            return value.label
        case None:
            return "Undefined"
    return str(value)


def _float(value: float, declared: str | None) -> str:
    """Paddle writes 2.0 as `2`. That loses nothing where the op's declaration says float."""
    text = str(np.float32(value)) if declared == "float32" else repr(value)
    if not text.endswith(".0"):
        return text
    is_implied = declared in ("float", "float32") and text != "-0.0"
    return ("" if is_implied else "(Double)") + text.removesuffix(".0")
