"""A run as a graph of values, without the differences that passes and mixed precision make."""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ir import Block, Operation, TensorType, Value
from pirjax.compiler.ops import OpDef, draws, yielded
from pirjax.compiler.passes.patterns import plain_name
from pirjax.display.layouts import FORMATS, TO_FIRST, TO_LAST, channels_last, permutation
from pirjax.display.values import Record, Values

_COPIES = "pd_op.assign", "pd_op.share_data_", "pd_op.fetch"


@dataclass(eq=False)
class Node:
    """A value of a run.

    Attributes:
        kind: What its op does to its operands: its name and attributes, and which result this is.
        operands: The nodes that it is computed from. A list stands as its items.
        records: One for each time that it was computed. A list or a tensor array has none.
        label: The name of an input or a weight.
        varies: Whether it depends on an input, a loop's variable or a random draw.
        is_constant: Whether it depends on neither those nor a weight.
    """

    kind: Hashable
    operands: list[Node]
    records: list[Record]
    label: str | None
    varies: bool
    is_constant: bool
    users: list[Node] = field(default_factory=list)

    @property
    def is_weight(self) -> bool:
        return self.label is not None and not self.varies

    @cached_property
    def content(self) -> Hashable:
        """Identifies the elements of a constant or a weight."""
        if not self.records:
            return self.kind
        array = self.records[0].array
        if self.is_constant and array.size == 1:  # Its type follows that of its user.
            return f"{complex(array.item()):.7g}"
        return array.shape, hashlib.blake2b(array.tobytes()).digest()


class Dataflow:
    """The nodes of a run, each after its operands.

    A copy, a cast between float types and a move of an image's channels have no nodes of their own.
    """

    def __init__(self, run: Values) -> None:
        self.nodes: list[Node] = []
        self._nodes: dict[Value, Node] = {}
        self._records: dict[Value, list[Record]] = {}
        for record in run.records:
            self._records.setdefault(run.named[record.name], []).append(record)
        self._last = channels_last(run.program)
        self._add_block(run.program.global_block())
        self.inputs = [self._nodes[value] for value in run.program.inputs]
        self.outputs = [self._nodes[value] for value in run.program.outputs]
        self.weights = list(dict.fromkeys(o for n in self.nodes for o in n.operands if o.is_weight))
        """In the order of their first uses."""
        written = (self._nodes[op.reads()[0]] for op in run.program.ops_with("write"))
        self.live = ancestors([*self.outputs, *written], set())

    def _add_block(self, block: Block) -> None:
        for op in block.ops:
            starts = op.inputs[op.has("loop") :]
            for inner in op.blocks():
                for argument, start in zip(inner.arguments, starts):
                    self._add(argument, (op.op_name, "argument"), [start], varies=True)
                self._add_block(inner)
            for value in filter(Value.initialized, op.outputs):
                self._add_result(op, value)

    def _add_result(self, op: Operation, value: Value) -> None:
        if op.has("branch") or op.has("loop"):
            ends = [yielded(block)[value.position + op.has("loop")] for block in op.blocks()]
            self._add(value, op.op_name, ends, varies=True)
        elif _is_transparent(op):
            self._nodes[value] = self._nodes[op.reads()[0]]
        elif op.op_name != "builtin.combine":
            varies = op.has("input") or draws([op])
            self._add(value, self._kind(op, value), op.inputs, varies, op.label)

    def _add(
        self,
        value: Value,
        kind: Hashable,
        reads: Iterable[Value | None],
        varies: bool,
        label: str | None = None,
    ) -> None:
        operands = [node for each in reads if each for node in self._items(each)]
        varies = varies or any(operand.varies for operand in operands)
        is_constant = not varies and label is None and all(o.is_constant for o in operands)
        node = Node(kind, operands, self._records.get(value, []), label, varies, is_constant)
        for operand in dict.fromkeys(operands):
            operand.users.append(node)
        self._nodes[value] = node
        self.nodes.append(node)

    def _items(self, value: Value) -> list[Node]:
        combine = value.defined_by("builtin.combine")
        return [self._nodes[item] for item in (combine.inputs if combine else [value]) if item]

    def _kind(self, op: Operation, value: Value) -> Hashable:
        attrs = op.info.convert_attrs(op.attributes) if isinstance(op.info, OpDef) else {}
        kept = {name: attr for name, attr in attrs.items() if name not in (*FORMATS, "place")}
        # An axis means something else in another layout.
        is_neutral = op.has("elementwise") or not attrs.keys().isdisjoint(FORMATS)
        is_last = not is_neutral and not self._last.isdisjoint(op.inputs[:1])
        return plain_name(op), value.position, repr(kept), is_last


def ancestors(nodes: Iterable[Node], known: set[Node]) -> set[Node]:
    """Add to `known` these nodes and all that they are computed from, and return it."""
    pending = list(nodes)
    while pending:
        if (node := pending.pop()) not in known:
            known.add(node)
            pending += node.operands
    return known


def _is_transparent(op: Operation) -> bool:
    if plain_name(op) == "pd_op.cast":
        types = [value.ir_type for value in (*op.reads(), *op.outputs)]
        return all(isinstance(t, TensorType) and t.dtype.kind == Kind.FLOAT for t in types)
    return plain_name(op) in _COPIES or permutation(op) in (TO_FIRST, TO_LAST)
