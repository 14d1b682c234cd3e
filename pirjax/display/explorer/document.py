"""A program as the JSON that the page's scripts read, in which indices stand for references."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any, TypeAlias

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ir.printer import format_attribute
from pirjax.compiler.ops import OpDef, Program
from pirjax.display.explorer.hierarchy import Group, Hierarchy, Node, ops_in
from pirjax.display.terms import Terms, notable_attributes, short_name, shortened, source_of

Json: TypeAlias = dict[str, Any]

_LONGEST_ATTRIBUTE = 400
_FAMILIES = {
    "product": ("convolution", "dense", "attention", "recurrent", "linalg"),
    "normalization": ("normalization", "norms"),
    "activation": ("activation",),
    "reduction": ("pooling", "reduction", "interpolation", "roi", "nms", "proposals", "ranking"),
    "control": ("control_flow",),
}
"""The colours of ops, by the files in `opdefs` that declare them."""
_FAMILY_OF = {file: family for family, files in _FAMILIES.items() for file in files}


class Document:
    """`ops` are in the order of `program.walk()`. `overlays` adds the numbers."""

    def __init__(self, program: Program) -> None:
        self.program, self.hierarchy, self._terms = program, Hierarchy(program), Terms(program)
        self.op_index = {op: index for index, op in enumerate(program.walk())}
        self.value_index = {value: index for index, value in enumerate(self._terms.names)}
        self.has_shapes = self._terms.facts is not None
        self.constants = {self.op_index[op] for op in self.hierarchy.constants}
        self._sources: dict[tuple[str, str], int] = {}
        self._layers: dict[tuple[str, ...], int] = {}
        self._kinds: dict[str, Json] = {}
        self.ops = [self._op(op) for op in self.op_index]
        self.values = [self._value(value) for value in self.value_index]
        self.named = {entry["name"]: entry for entry in self.values}
        self.metrics: list[Json] = []
        self.findings: list[Json] = []
        self.sizes: list[Json] = []
        self.passes: list[Json] = []
        self.example = ""
        """The sizes for which the costs hold, if they are not those of a run."""
        self.opening: Json = {}
        """The `metric` to colour by, the op `selected` and the ops `unfolded` as the page opens."""

    def as_json(self) -> Json:
        return {
            "ops": self.ops,
            "values": self.values,
            "kinds": self._kinds,
            "sources": list(self._sources),
            "layers": list(self._layers),
            "nodes": list(map(self._node, self.hierarchy.nodes)),
            "metrics": self.metrics,
            "findings": self.findings,
            "sizes": self.sizes,
            "passes": self.passes,
            "example": self.example,
            "opening": self.opening,
        }

    def end_depths(self) -> dict[int, int]:
        """For each op, the depth of the outermost node that ends with it."""
        depths: dict[int, int] = {}
        queue = [(0, node) for node in self.hierarchy.nodes]
        for depth, node in queue:
            *_, last = ops_in(node)
            depths.setdefault(self.op_index[last], depth)
            if isinstance(node, Group):
                queue += [(depth + 1, child) for child in node.children]
        return depths

    def _op(self, op: Operation) -> Json:
        name, source = short_name(op), None if op.label else source_of(op.location)
        if name not in self._kinds:
            self._kinds[name] = _kind(op)
        kinds = op.info.attribute_kinds if op.info else {}
        entry = {
            "name": name,
            "label": op.label,
            "operands": [value and self.value_index.get(value) for value in op.inputs],
            "results": [self.value_index[value] for value in op.outputs],
            "attributes": [
                (key, shortened(format_attribute(value, kinds.get(key)), _LONGEST_ATTRIBUTE))
                for key, value in op.attributes.items()
            ],
            "notable": ", ".join(notable_attributes(op)),
            "source": source and self._sources.setdefault(source, len(self._sources)),
            "layer": self._layers.setdefault(self.hierarchy.paths[op], len(self._layers)),
            "parent": self.op_index.get(op.get_parent_block().parent_op),  # type: ignore[arg-type]
        }
        return {key: item for key, item in entry.items() if item is not None}

    def _value(self, value: Value) -> Json:
        entry: Json = {"name": self._terms.names[value]}
        if value.ir_type:
            entry["type"] = self._terms.type_of(value)
        if not isinstance(value.owner, Block):
            return entry | {"op": self.op_index[value.owner]}
        owner = value.owner.parent_op
        assert owner is not None
        entry["op"] = self.op_index[owner]
        if owner.has("loop") and value.position + 1 < len(owner.inputs):
            start = owner.inputs[value.position + 1]  # The first operand is the condition.
            entry["start"] = start and self.value_index.get(start)
        return entry

    def _node(self, node: Node) -> Json | int:
        if not isinstance(node, Group):
            return self.op_index[node]
        children = list(map(self._node, node.children))
        op = {"op": self.op_index[node.op]} if node.op else {}
        return {"title": node.title, "kind": node.kind, "children": children, **op}


def _kind(op: Operation) -> Json:
    """What all ops of one name have in common."""
    opdef = op.info.origin if isinstance(op.info, OpDef) else None
    traits = [trait for trait in ("input", "output", "parameter") if op.has(trait)]
    declared = opdef and _FAMILY_OF.get(PurePath(opdef.source).stem)
    plain = "elementwise" if op.has("elementwise") else "other"
    return {
        "family": traits[0] if traits else (declared or plain) if opdef else "unsupported",
        "summary": opdef.summary if opdef else "pirjax has no definition of this op.",
        "operands": op.get_input_names(),
        "results": op.get_output_names(),
    }
