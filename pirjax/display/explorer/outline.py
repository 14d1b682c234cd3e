"""Plain tables, legible without styles, which stand in where the explorer's scripts may not run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pirjax._printable import printable
from pirjax.display.explorer.document import Document
from pirjax.display.explorer.hierarchy import Group, Node, ops_in
from pirjax.display.summary import summary
from pirjax.display.terms import short_name
from pirjax.display.view import View, joined, table, tag

_MOST_ROWS = 40


def outline(document: Document) -> View:
    """The summary, the findings, and the graph's top levels as a table."""

    def rows(nodes: Sequence[Node], depth: int, deepest: int) -> Iterator[list[object]]:
        for node in nodes:
            ops = list(ops_in(node))
            last = document.ops[document.op_index[ops[-1]]]
            results = (document.values[index].get("type") for index in last["results"])
            title = node.title if isinstance(node, Group) else node.label or short_name(node)
            if not ops[-1].has("output"):
                yield ["· " * depth + title, len(ops), next(results, None) or ""]
            if isinstance(node, Group) and depth < deepest:
                yield from rows(node.children, depth + 1, deepest)

    parts = list(rows(document.hierarchy.nodes, 0, 1))
    if len(parts) > _MOST_ROWS:
        parts = list(rows(document.hierarchy.nodes, 0, 0))
    overview, findings = summary(document.program), [x["text"] for x in document.findings]
    body = [
        *(tag("p", tag("b", text)) for text in findings),
        overview.body,
        table(["Part", "Ops", "Result"], parts),
        tag("p.faint", "The graph shows where scripts may run, as in a trusted notebook."),
    ]
    return View("Outline", joined(body), "\n".join([repr(overview), *map(printable, findings)]))
