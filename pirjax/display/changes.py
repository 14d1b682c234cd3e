"""What each pass changed."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from typing import Any

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import PassManager, PassRecord
from pirjax.compiler.passes.manager import STANDARD
from pirjax.display.listing import Lines
from pirjax.display.terms import notable_attributes
from pirjax.display.view import Html, View, folded, joined, tag

_CONTEXT = 1
_MOST_OPEN = 40


def changes(program: Program, passes: Iterable[Any] = STANDARD) -> View:
    """Run passes on a copy of the program, and show the ops that each removed and added.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        passes: Names, functions or patterns, as for `PassManager`. By default, every built-in pass.
    """
    manager = PassManager(passes, keep_ir=True)
    manager.run(program.clone())
    return View("Passes", joined(map(_section, manager.records)), manager.report())


def _section(record: PassRecord) -> Html:
    assert record.before is not None
    assert record.after is not None
    lines = list(_diff(record.before, record.after))
    counts = f"{record.ops_before} → {record.ops_after} ops" if lines else "no change"
    title = joined([tag("b", record.name), f": {counts}, {record.seconds * 1e3:.1f} ms"])
    if not lines:
        return tag("p.faint", title)
    return folded(title, tag("div.code", *lines), is_open=len(lines) <= _MOST_OPEN)


def _diff(before: Program, after: Program) -> Iterator[Html]:
    """Ops are matched by what they are, not by their text, since any edit renumbers the values."""
    old, new = list(before.walk()), list(after.walk())
    old_lines, new_lines = Lines(before, namespace="old"), Lines(after)
    matcher = difflib.SequenceMatcher(None, _keys(old), _keys(new), autojunk=len(new) > 2000)
    for number, group in enumerate(matcher.get_grouped_opcodes(_CONTEXT)):
        yield from [tag("div.faint", "⋮")] * bool(number)
        for kind, old_start, old_end, new_start, new_end in group:
            if kind != "equal":
                for op in old[old_start:old_end]:
                    yield tag("div.line removed", "- ", old_lines.head(op))
            style, sign = ("div.line", "  ") if kind == "equal" else ("div.line added", "+ ")
            yield from (tag(style, sign, new_lines.head(op)) for op in new[new_start:new_end])


def _keys(ops: list[Operation]) -> list[tuple[Any, ...]]:
    return [
        (op.op_name, *notable_attributes(op), *(value.ir_type for value in op.outputs))
        for op in ops
    ]
