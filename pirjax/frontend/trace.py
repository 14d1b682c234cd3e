"""Recording calls into a program instead of running them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import Builder, OpDef, Program
from pirjax.errors import ShapeError, TracingError
from pirjax.frontend.state import STATE, user_line, user_location
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import Home, TracedTensor, flag_gradient, leaked, needs_value

if TYPE_CHECKING:
    from pirjax.frontend.traced_gradients import TracedGradients

Mode = Literal["static", "trace", "to_static"]


class OpenRegion(NamedTuple):
    block: Block
    written: dict[TracedTensor, Tensor]
    """The outer tensors that the region's code has written to, each as it was before."""


class Trace:
    """A program under construction, and the eager tensors that have become its weights."""

    def __init__(self, program: Program, mode: Mode) -> None:
        self.program = program
        self.mode = mode
        self.builder = Builder(program.global_block())
        self.guards: dict[int, Callable[[], Any]] = {}
        """Functions of Python state. The program is valid only while they return the same."""
        self.regions: list[OpenRegion] = []
        self.twins: dict[Tensor, TracedTensor] = {}
        self.inputs: list[TracedTensor] = []
        self.receivers: dict[TracedTensor, None] = {}
        """The tensors whose `.grad` a backward pass sets, if they want one."""
        self.gradients: TracedGradients | None = None
        self.living: weakref.WeakValueDictionary[int, TracedTensor] = weakref.WeakValueDictionary()
        self.refrozen: dict[Tensor, bool] = {}
        """Under `to_static`, the first `stop_gradient` of each eager tensor that has changed it."""
        self._cuts: dict[Value, Value] = {}
        """For the value of a weight that has been frozen, the one that passes gradients."""
        self._writes: dict[Home, Operation] = {}
        for value in program.all_parameters():
            if isinstance(program.weights.get(value.name), Tensor):
                self._adopt(program.weights[value.name], value)
        for op in program.ops_with("write"):
            if (weight := program.weights.get(op.label or "")) in self.twins:
                self.twins[weight].hold(op.reads()[0])

    def release(self) -> None:
        """Let go of the traced tensors, so that `living` has only those that others refer to."""
        self.twins, self.inputs, self.receivers, self.gradients = {}, [], {}, None

    def owns(self, tensor: Tensor) -> bool:
        return isinstance(tensor, TracedTensor) and tensor.payload.block.program is self.program

    def is_visible(self, value: Value) -> bool:
        block = value.block
        return block is self.program.global_block() or any(block is r.block for r in self.regions)

    def add_input(self, name: str, shape: Any, dtype: Any, stop_gradient: bool) -> TracedTensor:
        self.builder.location = user_location()
        tensor = TracedTensor.holding(self.builder.input(name, shape, dtype))
        tensor._stop_gradient = stop_gradient or not tensor.dtype.is_inexact
        flag_gradient(tensor.payload, tensor.stop_gradient)
        if self.mode != "static":
            tensor.home = Home("builtin.set_input", "name", name)
        self.inputs.append(tensor)
        self.keep_gradient(tensor)
        return tensor

    def keep_gradient(self, tensor: TracedTensor) -> None:
        tensor.origin = tensor.payload
        self.receivers[tensor] = None

    def lift(self, tensor: Tensor) -> TracedTensor:
        """The tensor's stand-in in this program. An eager tensor becomes a weight."""
        if isinstance(tensor, TracedTensor):
            if not self.is_visible(tensor.payload):
                raise leaked(tensor)
            return tensor
        if tensor not in self.twins:
            name = tensor.name
            while name in self.program.weights:
                name += "_"
            self.program.weights[name] = tensor
            top = self.program.global_block()
            with self.builder.at(top, top.front()):
                self._adopt(tensor, self.builder.parameter(name, tensor.meta))
        return self.twins[tensor]

    def _adopt(self, tensor: Tensor, value: Value) -> None:
        self.twins[tensor] = twin = TracedTensor.holding(value)
        twin.depth = 0
        twin.home = Home("builtin.set_parameter", "parameter_name", value.name)
        twin._stop_gradient = not tensor.wants_gradient
        flag_gradient(value, twin.stop_gradient)
        self.keep_gradient(twin)

    def emit(self, opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any]:
        self.builder.location = user_location()
        values = self.builder.emit(
            opdef.name,
            *map_listed(_payload, tensors),
            **{name: map_listed(_payload, given) for name, given in attrs.items()},
        )
        return list(map_listed(TracedTensor.holding, values))

    def note_read(self, tensor: Tensor, how: str) -> None:
        """Python is about to read an eager tensor, whose value would be frozen into the program."""
        twin = self.twins.get(tensor)
        is_outdated = self.mode == "trace" and twin is not None and twin.home in self._writes
        if self.mode == "to_static" or is_outdated:
            raise needs_value(how)

    def note_freezing(self, tensor: Tensor, stop: bool) -> None:
        """An eager tensor's `stop_gradient` is about to change."""
        repeats = self.mode == "to_static" and not self.regions
        if repeats:
            self.refrozen.setdefault(tensor, tensor.stop_gradient)
        twin = self.lift(tensor) if repeats and stop else self.twins.get(tensor)
        if twin is None:
            return
        if self.mode == "static":
            twin.stop_gradient = stop
        elif repeats and stop:
            passing, twin.stop_gradient = twin.payload, True
            self._cuts[twin.payload] = passing
        elif repeats and twin.payload in self._cuts:
            twin.hold(self._cuts[twin.payload])
            twin._stop_gradient = False
        else:
            message = f"a program cannot change stop_gradient of {tensor.name} once it has used it"
            raise TracingError(message, hint="use .detach()").within(user_line())

    def rebind(self, tensor: TracedTensor, value: Value) -> None:
        """Make later uses of `tensor` see `value`, outside the program too if it lives there."""
        before, home = tensor.meta, tensor.home
        if tensor.depth < len(self.regions):
            self.regions[-1].written.setdefault(tensor, tensor.snapshot())
        tensor.hold(value)
        if home is None or self.regions:
            return
        is_weight = home.op_name == "builtin.set_parameter"
        if is_weight and tensor.meta.like() != before.like():
            raise ShapeError(f"a traced write cannot change the shape or type of {home.name}")
        earlier = self._writes.get(home)
        self._writes[home] = self.builder.create_inferred(
            home.op_name, [value], {home.attribute: home.name}
        )
        if earlier is not None:
            earlier.erase()
            self.program.note_inferred()


@contextmanager
def tracing(trace: Trace | None) -> Iterator[None]:
    """Record this thread's calls in `trace`; with None, run them eagerly."""
    previous, STATE.trace = STATE.trace, trace
    try:
        yield
    finally:
        STATE.trace = previous


def _payload(given: Any) -> Any:
    return given.payload if isinstance(given, Tensor) else given


def eagerly() -> Any:
    return tracing(None)
