"""The dataflow graph, laid out by Graphviz."""

from __future__ import annotations

import shutil
import subprocess
from typing import Any

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import find_value
from pirjax.compiler.passes.shapes import LITERALS
from pirjax.display.terms import Terms, short_name, shortened
from pirjax.display.view import Html, View, printable, tag
from pirjax.errors import ArgumentError, UnsupportedError

MOST_NODES = 1000
_SECONDS = 60
_STYLE = """bgcolor=transparent; ranksep=0.25; nodesep=0.3
node [shape=box, style=rounded, fontname=Helvetica, fontsize=11, height=0.3, margin="0.12,0.04"]
edge [fontname=Helvetica, fontsize=9, arrowsize=0.6]"""


def graph(program: Program, around: Any = None, *, radius: int = 3) -> View:
    """`dot` as a picture. It needs Graphviz's program `dot`.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        around: A value, or its name such as "%12". With None, the whole program is drawn.
        radius: How many steps from the op of `around` the drawing reaches, in both directions.
    """
    source = dot(program, around, radius=radius)
    if (command := shutil.which("dot")) is None:
        raise UnsupportedError(
            "drawing a graph needs Graphviz, whose program `dot` is not on the PATH",
            hint="install Graphviz, or take display.dot(program) to another viewer",
        )
    try:
        done = subprocess.run(
            [command, "-Tsvg"],
            input=source.encode(),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise UnsupportedError(f"Graphviz could not lay the graph out: {error}") from None
    svg = done.stdout.decode()
    return View("Dataflow", tag("div.scroll", Html(svg[svg.index("<svg") :])), source)


def dot(program: Program, around: Any = None, *, radius: int = 3) -> str:
    """The top-level ops as DOT text, without weights and literals. An op with regions is one node.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        around: A value, or its name such as "%12". With None, the whole program is drawn.
        radius: How many steps from the op of `around` the drawing reaches, in both directions.
    """
    terms = Terms(program)
    centre = None if around is None else find_value(program, around).get_defining_op()
    ops = [op for op in program.global_block().ops if op is centre or not _is_constant(op)]
    if centre is not None:
        ops = _near(centre, ops, radius)
    if len(ops) > MOST_NODES:
        raise ArgumentError(
            f"a graph can have {MOST_NODES} ops, but this one would have {len(ops)}",
            hint='draw a part, with around="%12"',
        )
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


def _is_constant(op: Operation) -> bool:
    return op.has("parameter") or op.op_name in LITERALS


def _near(centre: Operation, ops: list[Operation], radius: int) -> list[Operation]:
    neighbours: dict[Any, list[Any]] = {op: [] for op in ops}
    for user in ops:
        for maker in (value.owner for value in user.reads() if value.owner in neighbours):
            neighbours[user].append(maker)
            neighbours[maker].append(user)
    seen = edge = {centre}
    for _ in range(min(radius, len(ops))):
        edge = {other for op in edge for other in neighbours[op]} - seen
        seen = seen | edge
    return [op for op in ops if op in seen]


def _quoted(text: str) -> str:
    """In a label, Graphviz reads backslashes and character entities."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in text.split("\n")) + '"'
