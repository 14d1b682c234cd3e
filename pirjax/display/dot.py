"""The dataflow as text for Graphviz and other viewers."""

from __future__ import annotations

from typing import Any

from pirjax._printable import printable
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import find_value
from pirjax.display.layers import constant_ops
from pirjax.display.terms import Terms, short_name, shortened

_STYLE = """bgcolor=transparent; ranksep=0.25; nodesep=0.3
node [shape=box, style=rounded, fontname=Helvetica, fontsize=11, height=0.3, margin="0.12,0.04"]
edge [fontname=Helvetica, fontsize=9, arrowsize=0.6]"""


def dot(program: Program, around: Any = None, *, radius: int = 3) -> str:
    """The top-level ops as DOT text, without weights and literals. An op with regions is one node.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        around: A value, or its name such as "%12". With None, the whole program is drawn.
        radius: How many steps from the op of `around` the drawing reaches, in both directions.
    """
    terms = Terms(program)
    if around is None:
        centre, constants = None, constant_ops(program)
        ops = [op for op in program.global_block().ops if op not in constants]
    else:
        value = find_value(program, around)
        centre, ops = value.get_defining_op(), ops_around(program, value, radius)
    numbers = {op: number for number, op in enumerate(ops)}
    lines = ["digraph program {", _STYLE]
    for op, number in numbers.items():
        label = " ".join([*(terms.names[v] for v in op.outputs[:1]), short_name(op)])
        label += f"\n{shortened(op.label)}" if op.label else ""
        kind = "centre" if op is centre else "boundary" if op.label else "plain"
        lines.append(f"n{number} [label={_quoted(label)}, class={kind}]")
        for value in op.reads():
            if (maker := numbers.get(value.owner)) is not None:  # type: ignore[arg-type]
                shape = _quoted(" " + shortened(terms.type_of(value)))
                lines.append(f"n{maker} -> n{number} [label={shape}]")
    return "\n".join([*lines, "}", ""])


def ops_around(program: Program, value: Value, radius: int) -> list[Operation]:
    """The ops of the value's block, other than constants, within `radius` steps of its op."""
    centre, constants = value.get_defining_op(), constant_ops(program)
    ops = [op for op in value.block.ops if op is centre or op not in constants]
    neighbours: dict[Any, list[Any]] = {op: [] for op in ops}
    for user in ops:
        for maker in (value.owner for value in user.reads() if value.owner in neighbours):
            neighbours[user].append(maker)
            neighbours[maker].append(user)
    seen = edge = {centre} if centre else neighbours.keys() & value.all_used_ops()
    for _ in range(min(radius, len(ops))):
        edge = {other for op in edge for other in neighbours[op]} - seen
        seen = seen | edge
    return [op for op in ops if op in seen]


def _quoted(text: str) -> str:
    """In a label, Graphviz reads backslashes and character entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in text.split("\n")) + '"'
