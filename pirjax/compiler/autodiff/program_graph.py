"""A program's ops as the nodes of a backward pass. In a trace, the program itself is the tape."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

from pirjax.compiler.autodiff.backward import backpropagate
from pirjax.compiler.autodiff.grad_ops import Emit, call_grad_op, differentiable, flat, or_zeros
from pirjax.compiler.autodiff.graph import Backward, Edge, Gradients, Node
from pirjax.compiler.autodiff.rematerialize import CHECKPOINT, rematerialize
from pirjax.compiler.ir import ArrayType, Block, Operation, Region, Value, VectorType, locate
from pirjax.compiler.ops import Builder, OpDef, body_of, draws, opdef_of, yielded
from pirjax.compiler.passes.activity import active_operands, active_values
from pirjax.errors import TracingError


def emit_with(builder: Builder) -> Emit:
    return lambda opdef, operands, attrs: builder.emit(opdef.name, *operands, **attrs)


def call_of(
    op: Operation, convert: Callable[[Value], Any]
) -> tuple[OpDef, list[Any], dict[str, Any]]:
    """The arguments with which an `Emit` would make this op, with each value converted."""
    opdef, operands = opdef_of(op), [value and convert(value) for value in op.inputs]
    count = len(opdef.tensors)
    mutable = dict(zip(opdef.operand_names[count:], operands[count:]))
    return opdef, operands[:count], opdef.convert_attrs(op.attributes) | mutable


class ProgramGraph:
    """Has a node for each of `ops` that depends differentiably on `sources`.

    Nothing passes through a `blocked` value. `emit` adds the grad ops where `builder` points.
    """

    def __init__(
        self,
        builder: Builder,
        emit: Emit,
        ops: Sequence[Operation],
        sources: Collection[Value],
        blocked: Collection[Value] = (),
    ) -> None:
        self._builder, self._emit = builder, emit
        self._active = active_values(ops, sources, blocked)
        self._edges: dict[Value, list[Edge | None]] = {v: [Edge(Node(), 0)] for v in sources}
        """For each active value, an edge for each of its tensors: a vector has several."""
        self._copies: dict[tuple[Block, Any], dict[Value, Value]] = {}
        self.nodes: dict[Operation, Node] = {}
        for op in ops:
            if active := active_operands(op, self._active):
                self._add(op, active)

    def gradients(
        self,
        seeds: Iterable[tuple[Value, Value]],
        values: Iterable[Value | None],
        retain_graph: bool = True,
    ) -> list[Value | None]:
        """Add a backward pass from the `seeds`, which pair values with their gradients."""
        edges = list(map(self._edge, values))
        starts = [(self._edge(value), gradient) for value, gradient in seeds]
        found = backpropagate(self._emit, starts, set(edges), retain_graph=retain_graph)
        return [edge and found.get(edge) for edge in edges]

    def _edge(self, value: Value | None) -> Edge | None:
        return self._edges[value][0] if value in self._edges else None

    def _add(self, op: Operation, active: set[Value]) -> None:
        inputs: Sequence[Any]
        backward: Backward
        outputs: Sequence[Value] = op.outputs
        if op.op_name in ("builtin.combine", "builtin.split") or op.has("output"):
            inputs, backward = op.inputs, _pass_on
        elif op.has("custom_gradient"):
            inputs, backward = op.inputs[len(outputs) :], partial(self._custom_gradient, op)
        elif op.regions or op.has("structural"):
            inputs = [value for value in op.reads() if value in active]
            backward = partial(self._region_gradient, op, inputs)
        else:
            inputs = differentiable(opdef_of(op).tensors, op.inputs)
            outputs = differentiable(opdef_of(op).results, outputs)
            backward = partial(self._op_gradient, op)
        edges = [
            edge
            for value in inputs
            for edge in (self._edges[value] if value in active else [None] * _count(value))
        ]
        self.nodes[op] = node = Node(edges, sum(map(_count, outputs)), backward)
        positions = iter(range(node.outputs))
        for value in outputs:
            own: list[Edge | None] = [Edge(node, next(positions)) for _ in range(_count(value))]
            if value in self._active:
                self._edges[value] = own

    def _unpacked(self, value: Value) -> Any:
        """The value as `Emit` takes it: a vector is a list, and an absent result is None."""
        if not value.is_combine():
            return value if value.ir_type else None
        if (op := value.get_defining_op()) and op.op_name == "builtin.combine":
            return list(op.inputs)
        for user in value.all_used_ops():
            if user.op_name == "builtin.split" and user.outputs[0].block is value.block:
                return list(user.outputs)
        return self._builder.split(value)

    def _op_gradient(self, op: Operation, gradients: Gradients, wanted: Any) -> Gradients:
        copies = self._copies_for(op, gradients) if op.has_attr(CHECKPOINT) else {}

        def saved(value: Value) -> Any:
            return self._unpacked(copies.get(value, value))

        results = list(map(saved, op.outputs))
        return call_grad_op(self._emit, *call_of(op, saved), results, gradients, wanted)

    def _copies_for(self, op: Operation, gradients: Gradients) -> dict[Value, Value]:
        """The values of the op's checkpointed call, computed when its first gradient arrives."""
        block, number = key = op.outputs[0].block, op.attributes[CHECKPOINT]
        if key not in self._copies:
            ops = [each for each in block.ops if each.attributes.get(CHECKPOINT) == number]
            self._copies[key] = rematerialize(self._builder, ops, flat(gradients)[0])
        return self._copies[key]

    def _custom_gradient(self, op: Operation, gradients: Gradients, wanted: object) -> Gradients:
        (block,) = op.blocks()
        seeds = map(partial(or_zeros, self._emit), gradients, op.outputs)
        values = dict(zip(block.arguments, seeds))
        for nested in body_of(block):
            self._builder.copy_inferred(nested, values)
        return [values.get(value, value) for value in yielded(block)]

    def _region_gradient(
        self, op: Operation, inputs: Sequence[Value], gradients: Gradients, wanted: object
    ) -> Gradients:
        """The grad op of a branch or a loop holds a copy of it, as a function of what it reads."""
        _require_region_gradient(op)
        builder = self._builder
        seeds = {y: g for y, g in zip(op.outputs, gradients) if g is not None}
        types = [value.ir_type for value in inputs]
        block = Block(builder.program, types)
        values = dict(zip(inputs, block.arguments))
        builder.program.infer_shapes()
        with builder.at(block):
            builder.copy(op, values)
            builder.create("cf.yield", [values[result] for result in seeds])
        builder.program.note_inferred()
        operands = [*inputs, *seeds.values()]
        grad = builder.create_typed("cf.region_grad", operands, {}, types, [Region(block)])
        return flat(list(map(self._unpacked, grad.outputs)))


def _pass_on(gradients: Gradients, wanted: object) -> Gradients:
    return gradients


def _count(value: Value | None) -> int:
    """How many tensors it stands for."""
    type_ = value and value.ir_type
    return len(type_.elements) if isinstance(type_, VectorType) else int(type_ is not None)


def _require_region_gradient(op: Operation) -> None:
    values: Iterable[Value] = (*op.reads(), *op.outputs)
    if not op.regions:
        problem = f"{op.op_name} has no grad op"
    elif any(isinstance(value.ir_type, ArrayType) for value in values):
        problem = f"{op.op_name} has no grad op where it takes or gives a tensor array"
    elif draws([op]):
        problem = f"the gradient of {op.op_name} would draw its random numbers anew"
    else:
        return
    hint = "differentiate the compiled program instead"
    raise TracingError(problem, hint=hint).within(*locate(op))
