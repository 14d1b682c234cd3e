"""What each pass changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import PassManager, PassRecord
from pirjax.compiler.passes.manager import STANDARD
from pirjax.display.listing import Lines
from pirjax.display.view import Html, View, folded, joined, tag
from pirjax.frontend.calls.compiled import require_program

_MOST_OPEN = 40
_MOST_LINES = 2000


class Step(NamedTuple):
    """What one pass did. An op that it edited in place counts as removed and as added."""

    name: str
    before: Program
    after: Program
    removed: list[Operation]
    """Ops of `before`."""
    added: list[Operation]
    """Ops of `after`."""
    kept: dict[Operation, Operation]
    """For each other op of `before`, the same op in `after`."""
    seconds: float


class Changes(View):
    """The work of a list of passes.

    Attributes:
        steps: One for each pass. Their programs are copies.
        fates: For each op in the given program's `walk()`, the name of the pass that removed or
            rewrote it, or None if it survives unchanged.
    """

    def __init__(self, program: Program, steps: list[Step], text: str) -> None:
        self.steps = steps
        self.fates: list[str | None] = [None] * program.num_ops()
        alive = dict(enumerate(steps[0].before.walk())) if steps else {}
        for step in steps:
            for index in (index for index, op in alive.items() if op not in step.kept):
                self.fates[index] = step.name
            alive = {index: step.kept[op] for index, op in alive.items() if op in step.kept}
        super().__init__("Passes", joined(map(_section, steps)), text)


def changes(program: Program, passes: Iterable[Any] = STANDARD) -> Changes:
    """Run passes on a copy of the program, and show the ops that each removed and added.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        passes: Names, functions or patterns, as for `PassManager`. By default, every built-in pass.
    """
    require_program(program)
    manager = PassManager(passes, keep_ir=True)
    manager.run(program.clone())
    return Changes(program, list(map(_step, manager.records)), manager.report())


def _step(record: PassRecord) -> Step:
    assert record.before is not None
    assert record.after is not None
    old, new = list(record.before.walk()), list(record.after.walk())
    survivors = {old[index]: op for index, op in zip(record.origins, new) if index is not None}
    kept = {was: op for was, op in survivors.items() if _is_unedited(was, op, survivors)}
    unchanged = set(kept.values())
    removed, added = [op for op in old if op not in kept], [op for op in new if op not in unchanged]
    return Step(record.name, record.before, record.after, removed, added, kept, record.seconds)


def _is_unedited(was: Operation, op: Operation, survivors: dict[Operation, Operation]) -> bool:
    """An op is not edited by reading the replacement of an operand that is gone."""

    def is_same(old: Value | None, new: Value | None) -> bool:
        if old is None or new is None:
            return old is new
        maker = old.get_defining_op()
        if maker is None:
            return new.get_defining_op() is None and old.position == new.position
        return maker not in survivors or (survivors[maker], old.position) == (
            new.owner,
            new.position,
        )

    def form(each: Operation) -> object:
        # As text, NaN equals NaN.
        return each.op_name, len(each.inputs), repr(each.attributes), each.result_types

    return form(was) == form(op) and all(map(is_same, was.inputs, op.inputs))


def _section(step: Step) -> Html:
    is_changed = bool(step.removed or step.added)
    counts = f"{step.before.num_ops()} → {step.after.num_ops()} ops" if is_changed else "no change"
    title = joined([tag("b", step.name), f": {counts}, {step.seconds * 1e3:.1f} ms"])
    if not is_changed:
        return tag("p.faint", title)
    diff = _diff(step)
    lines = list(islice(diff, _MOST_LINES))
    if next(diff, None):
        lines.append(tag("div.faint", f"Only the first {_MOST_LINES:,} lines are shown."))
    return folded(title, tag("div.code", *lines), is_open=len(lines) <= _MOST_OPEN)


def _diff(step: Step) -> Iterator[Html]:
    """The changed ops, with one line of context."""
    old_lines, new_lines = Lines(step.before, namespace="old"), Lines(step.after)
    entries, latest = _merged(step), None
    for index, (sign, op) in enumerate(entries):
        if any(near != " " for near, _ in entries[max(index - 1, 0) : index + 2]):
            yield from [tag("div.faint", "⋮")] * (latest not in (None, index - 1))
            style = {" ": "div.line", "-": "div.line removed", "+": "div.line added"}[sign]
            yield tag(style, f"{sign} ", (old_lines if sign == "-" else new_lines).head(op))
            latest = index


def _merged(step: Step) -> list[tuple[str, Operation]]:
    """The ops after the pass, with each removed one behind the kept op that it followed."""
    followers = defaultdict[Operation | None, list[tuple[str, Operation]]](list)
    previous = None
    for op in step.before.walk():
        if op in step.kept:
            previous = step.kept[op]
        else:
            followers[previous].append(("-", op))
    entries, added = followers[None], set(step.added)
    for op in step.after.walk():
        entries += [("+" if op in added else " ", op), *followers[op]]
    return entries
