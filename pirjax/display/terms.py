"""How the views name ops, values and types."""

from __future__ import annotations

import linecache
import os
from contextlib import suppress

from pirjax.compiler.ir import Location, Operation, Value
from pirjax.compiler.ir.layers import STRUCT_NAME
from pirjax.compiler.ir.printer import Printer, format_attribute
from pirjax.compiler.ops import OpDef, Program, without_data
from pirjax.compiler.passes.shapes import LITERALS
from pirjax.compiler.symbolic import Constraints, Meta, TensorMeta, VectorMeta, format_shape
from pirjax.errors import PirjaxError
from pirjax.frontend.calls.compiled import require_program

_BOOKKEEPING = frozenset(
    ["stop_gradient", "persistable", "trainable", "place", STRUCT_NAME, "dims", "col", "shape"]
)
_LONGEST = 48


class Terms:
    """Names values as `str(program)` does, and gives their shapes, or types if inference fails."""

    def __init__(self, program: Program) -> None:
        require_program(program)
        self.names = {v: name for name, v in Printer(program.global_block()).numbered().items()}
        self.facts: Constraints | None = None
        with suppress(PirjaxError):
            self.facts = program.constraints

    def type_of(self, value: Value) -> str:
        if self.facts is None or value.meta is None:
            return str(value.ir_type or "none")
        meta, op = value.meta.map_dims(self.facts.simplify), value.get_defining_op()
        is_literal = op and op.op_name in LITERALS  # Its attributes show its elements.
        return _described(without_data(meta) if is_literal else meta) or str(value.ir_type)


def _described(meta: Meta | None) -> str | None:
    if isinstance(meta, VectorMeta):
        return f"({', '.join(str(_described(item)) for item in meta)})"
    if not isinstance(meta, TensorMeta):
        return None
    elements = ["?" if item is None else item for item in meta.data or ()]
    known = f" = {shortened(format_shape(elements))}" if elements else ""
    return f"{meta.dtype.label}{format_shape(meta.shape)}{known}"


def short_name(op: Operation) -> str:
    return op.op_name.removeprefix("pd_op.").removeprefix("builtin.")


def region_name(op: Operation, position: int) -> str:
    return ("then", "else")[position % 2] if op.has("branch") else "body"


def source_of(location: Location | None) -> tuple[str, str] | None:
    """The file and line number of the Python that made an op, and that line's text."""
    if not (location and location.line and location.function):
        return None
    where = f"{os.path.basename(location.title)}:{location.line}"
    return where, linecache.getline(location.file, location.line).strip()


def notable_attributes(op: Operation) -> list[str]:
    """The attributes that differ from their defaults, unless the result's type shows them."""
    defaults = {a.name: a.default for a in op.info.attrs} if isinstance(op.info, OpDef) else {}
    kinds = op.info.attribute_kinds if op.info else {}
    hidden = (_BOOKKEEPING | {"dtype"}) if op.info else {"stop_gradient"}
    return [
        f"{name}={shortened(format_attribute(value, kinds.get(name)))}"
        for name, value in op.attributes.items()
        if name not in hidden and (name not in defaults or defaults[name] != value)
    ]


def shortened(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
