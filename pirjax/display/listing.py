"""A program as highlighted IR."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ops import Program
from pirjax.display.terms import Terms, notable_attributes, region_name, short_name, source_of
from pirjax.display.view import Html, View, folded, joined, tag

_CHUNK = 100
"""A browser lays out only the chunks of lines that are in sight."""
_USES_NAMED = 12
_WEIGHTS_LISTED = 8


def listing(program: Program) -> View:
    """Each op with its symbolic shapes, under the line of Python that made it.

    Regions fold, and hovering over a value shows its uses.
    """
    body = tag("div.code", *Lines(program).of_block(program.global_block()))
    return View("Program", body, str(program))


class Lines:
    """Renders ops as lines of HTML. Two programs in one view need different `namespace`s."""

    def __init__(self, program: Program, namespace: str = "") -> None:
        self._terms, self._namespace = Terms(program), namespace
        self._line: object = None

    def of_block(self, block: Block) -> list[Html]:
        lines = []
        for are_weights, ops in itertools.groupby(block.ops, lambda op: op.has("parameter")):
            run = [line for op in ops for line in (*self._source(op), self._with_regions(op))]
            if are_weights and len(run) > _WEIGHTS_LISTED:
                run = [folded(f"{len(run)} weights", tag("div.region", *run))]
            lines += run
        if len(lines) <= _CHUNK:
            return lines
        return [tag("div.chunk", *lines[i : i + _CHUNK]) for i in range(0, len(lines), _CHUNK)]

    def head(self, op: Operation) -> Html:
        """The op on one line, without its regions."""
        results = [value for value in op.outputs if value.ir_type]
        attributes = ", ".join(notable_attributes(op))
        types = ", ".join(map(self._terms.type_of, results))
        return joined(
            [
                *((self._values(results, are_defined=True), " = ") if results else ()),
                tag("span.op", short_name(op), title=op.op_name),
                *("(", self._values(op.inputs), ")"),
                *((" ", tag("span.faint", attributes)) if attributes else ()),
                *((" : ", tag("span.type", types)) if types else ()),
            ]
        )

    def _with_regions(self, op: Operation) -> Html:
        if not op.regions:
            return tag("div.line", self.head(op))
        return folded(self.head(op), *self._regions(op), is_open=True)

    def _regions(self, op: Operation) -> Iterator[Html]:
        for position, block in enumerate(op.blocks()):
            title = region_name(op, position)
            arguments = ("(", self._values(block.arguments, are_defined=True), ")")
            head = tag("div.faint", title, *(arguments if block.arguments else ()), ":")
            yield tag("div.region", head, *self.of_block(block))

    def _source(self, op: Operation) -> Iterator[Html]:
        """The line of Python, where it is not that of the op before."""
        source = None if op.label else source_of(op.location)
        if source and source != self._line:
            self._line = where, code = source
            yield tag("div.line source", f"# {code}  ({where})", title=op.location)

    def _values(self, values: Iterable[Value | None], are_defined: bool = False) -> Html:
        return joined((self._value(value, are_defined) if value else "_" for value in values), ", ")

    def _value(self, value: Value, is_defined: bool) -> Html:
        name, tip = self._terms.names.get(value, "%?"), self._terms.type_of(value)
        if is_defined:
            users = [short_name(op) for op in value.all_used_ops()]
            more = ", …" * (len(users) > _USES_NAMED)
            tip = f"used by {', '.join(users[:_USES_NAMED])}{more}" if users else "not used"
        return tag("span.value", name, data_v=self._namespace + name[1:], title=tip)
