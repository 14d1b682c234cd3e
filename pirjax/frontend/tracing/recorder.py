"""Adding ops, weights and writes to a program, in terms of traced tensors."""

from __future__ import annotations

from typing import Any, NamedTuple

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import Builder, OpDef, Program
from pirjax.errors import ShapeError
from pirjax.frontend.call_site import user_location
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import (
    TracedTensor,
    WriteBack,
    leaked,
)
from pirjax.frontend.tracing.layer_stack import LayerStack


class OpenRegion(NamedTuple):
    block: Block
    written: dict[TracedTensor, Tensor]
    """The outer tensors that the region's code has written to, each as it was before."""


class Recorder:
    """A program under construction, and the eager tensors that have become its weights."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.builder = Builder(program.global_block())
        self.regions: list[OpenRegion] = []
        self.layers = LayerStack()
        self.lifted: dict[Tensor, TracedTensor] = {}
        """For each eager tensor that the program uses, the traced tensor that stands for it."""
        self.inputs: list[TracedTensor] = []
        self.retained: dict[TracedTensor, None] = {}
        """The tensors whose `.grad` a backward pass sets, if they want one."""
        self._writes: dict[WriteBack, Operation] = {}
        for value in program.all_parameters():
            if isinstance(program.weights.get(value.name), Tensor):
                self._adopt(program.weights[value.name], value)
        for op in program.ops_with("write"):
            if (weight := program.weights.get(op.label or "")) in self.lifted:
                self.lifted[weight].hold(op.reads()[0])

    def owns(self, tensor: Tensor) -> bool:
        return isinstance(tensor, TracedTensor) and tensor.payload.block.program is self.program

    def is_visible(self, value: Value) -> bool:
        block = value.block
        return block is self.program.global_block() or any(block is r.block for r in self.regions)

    def can_use(self, tensor: Tensor) -> bool:
        return not isinstance(tensor, TracedTensor) or self.is_visible(tensor.payload)

    def track(self, tensor: Tensor) -> None:
        vars(tensor).setdefault("depth", len(self.regions))

    def add_input(self, name: str, shape: Any, dtype: Any, stop_gradient: bool) -> TracedTensor:
        self.builder.location = user_location()
        tensor = TracedTensor.holding(self.builder.input(name, shape, dtype))
        tensor._stop_gradient = stop_gradient or not tensor.dtype.is_inexact
        tensor.payload.stop_gradient = tensor.stop_gradient
        self.inputs.append(tensor)
        self.keep_gradient(tensor)
        return tensor

    def keep_gradient(self, tensor: TracedTensor) -> None:
        tensor.gradient_source = tensor.payload
        self.retained[tensor] = None

    def lift(self, tensor: Tensor) -> TracedTensor:
        """The tensor's stand-in in this program. An eager tensor becomes a weight."""
        if isinstance(tensor, TracedTensor):
            if not self.is_visible(tensor.payload):
                raise leaked(tensor)
            return tensor
        if tensor not in self.lifted:
            name = tensor.name
            while name in self.program.weights:
                name += "_"
            self.program.weights[name] = tensor
            top = self.program.global_block()
            with self.builder.at(top, top.front()):
                self._adopt(tensor, self.builder.parameter(name, tensor.meta))
        return self.lifted[tensor]

    def _adopt(self, tensor: Tensor, value: Value) -> None:
        self.lifted[tensor] = traced = TracedTensor.holding(value)
        traced.depth = 0
        traced.write_back = WriteBack("builtin.set_parameter", "parameter_name", value.name)
        traced._stop_gradient = not tensor.wants_gradient
        value.stop_gradient = traced.stop_gradient
        self.keep_gradient(traced)

    def emit(self, opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
        self.builder.location = user_location(self.layers.path)
        values = self.builder.emit(
            opdef.name,
            *map_listed(_payload, tensors),
            **{name: map_listed(_payload, given) for name, given in attrs.items()},
        )
        return list(map_listed(TracedTensor.holding, values))

    def is_overwritten(self, weight: Tensor) -> bool:
        """Whether the program has written to it, so that its eager elements are out of date."""
        return weight in self.lifted and self.lifted[weight].write_back in self._writes

    def rebind(self, tensor: TracedTensor, value: Value) -> None:
        """Make later uses of `tensor` see `value`, outside the program too if it lives there."""
        before, write_back = tensor.meta, tensor.write_back
        if tensor.depth < len(self.regions):
            self.regions[-1].written.setdefault(tensor, tensor.snapshot())
        tensor.hold(value)
        if write_back is None or self.regions:
            return
        is_weight = write_back.op_name == "builtin.set_parameter"
        if is_weight and tensor.meta.like() != before.like():
            raise ShapeError(f"a traced write cannot change the shape or type of {write_back.name}")
        earlier = self._writes.get(write_back)
        self._writes[write_back] = self.builder.create_inferred(
            write_back.op_name, [value], {write_back.attribute: write_back.name}
        )
        if earlier is not None:
            earlier.erase()
            self.program.note_inferred()


def _payload(given: Any) -> Any:
    return given.payload if isinstance(given, Tensor) else given
