"""Recording calls into a program instead of running them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from pirjax.dispatch.shape import Size
from pirjax.dispatch.sizes import SymbolicSize, symbols_behind
from pirjax.dispatch.state import STATE, unique_name, user_line, user_location
from pirjax.dispatch.tensor import NDArray, Tensor
from pirjax.errors import DTypeError, ShapeError, TracingError, UnknownSizeError
from pirjax.ir import Block, Operation, Place, Value
from pirjax.ops import Builder, OpDef, Program
from pirjax.symbolic import Meta, TensorMeta, VectorMeta

if TYPE_CHECKING:
    from pirjax.dispatch.traced_gradients import TracedGradients

Mode = Literal["static", "trace", "to_static"]
_CONTROL_FLOW_HINT = (
    "keep it a tensor: use paddle.where or paddle.static.nn.cond instead of `if`, "
    "and paddle.static.nn.while_loop instead of `while`"
)


class Home(NamedTuple):
    """The op, and its attribute, through which a write reaches the world outside the program."""

    op_name: str
    attribute: str
    name: str


class TracedTensor(Tensor):
    """Stands for a tensor or a tensor array of a program, and answers for that value too."""

    home: Home | None = None
    origin: Value | None = None
    """The value at which its gradient is taken, if `backward()` is to set its `.grad`."""
    depth: int
    """How many regions were open when it was made."""

    def hold(self, payload: Value, meta: TensorMeta | None = None) -> None:
        found: Any = payload.meta or payload.symbolic_shape
        if isinstance(found, VectorMeta):
            raise DTypeError(f"expected a tensor, not a value of type {payload.ir_type}")
        self.payload, self.meta = payload, found
        vars(self).setdefault("depth", len(STATE.trace.regions) if STATE.trace else 0)
        if STATE.trace is not None:
            STATE.trace.living[id(self)] = self

    def _plain_class(self) -> type[Tensor]:
        return TracedTensor

    def as_value(self) -> Value:
        value: Value = self.payload
        return value

    @property
    def shape(self) -> list[Any]:
        """Sizes that vary are -1 in a static program, and symbolic while a function is traced."""
        if STATE.trace is None or STATE.trace.mode == "static":
            return self.as_value().shape
        frozen = self.snapshot()
        return Size(SymbolicSize.of_axis(frozen, axis) for axis in range(self.ndim))

    @property
    def symbolic_shape(self) -> Meta:
        return self.as_value().symbolic_shape

    @property
    def place(self) -> Place:
        return Place()

    @property
    def name(self) -> str:
        """A name that it can be fetched by. An intermediate value gets one when first asked."""
        value = self.as_value()
        if self._name is None and value.has_name:
            return value.name
        self.name = name = self._name or unique_name("tmp")
        return name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        self.as_value().block.program.aliases[name] = self.payload

    @property
    def stop_gradient(self) -> bool:
        return self._stop_gradient

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        trace = STATE.trace
        if trace is not None and trace.owns(self):
            if stop and (trace.mode != "static" or trace.regions):
                self.hold(trace.builder.emit("pd_op.share_data_", self.payload)[0])
            elif not stop and self._stop_gradient:
                trace.keep_gradient(self)
        self._stop_gradient = bool(stop)
        flag_gradient(self.payload, self._stop_gradient)

    def read(self, how: str) -> NDArray:
        trace, meta = STATE.trace, self.as_value().symbolic_shape
        assert isinstance(meta, TensorMeta)
        is_constant = meta.data is not None and all(isinstance(n, (int, float)) for n in meta.data)
        if is_constant and trace is not None and trace.mode == "to_static":
            return np.array(meta.data, meta.dtype.numpy).reshape(self.shape)
        if symbols := symbols_behind(self.payload):
            raise UnknownSizeError(
                f"{how} needs a value that depends on the size {', '.join(sorted(symbols))}",
                hint=f"fix that size in the InputSpec, or {_CONTROL_FLOW_HINT}",
                symbols=symbols,
            ).within(user_line())
        raise _needs_value(how)

    def __repr__(self) -> str:
        return f"TracedTensor({self.as_value().symbolic_shape}, {self.dtype.label})"


def _forwarded(name: str) -> property:
    return property(lambda tensor: getattr(tensor.as_value(), name))


for _name in (
    "all_used_ops",
    "block",
    "first_use",
    "get_defining_op",
    "has_name",
    "has_one_use",
    "initialized",
    "is_same",
    "replace_all_uses_with",
    "type",
    "use_empty",
):
    setattr(TracedTensor, _name, _forwarded(_name))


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
            *map(_payloads, tensors),
            **{name: _payloads(given) for name, given in attrs.items()},
        )
        return list(map(_wrapped, values))

    def note_read(self, tensor: Tensor, how: str) -> None:
        """Python is about to read an eager tensor, whose value would be frozen into the program."""
        twin = self.twins.get(tensor)
        is_outdated = self.mode == "trace" and twin is not None and twin.home in self._writes
        if self.mode == "to_static" or is_outdated:
            raise _needs_value(how)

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


def flag_gradient(value: Value, stop_gradient: bool) -> None:
    """Show `stop_gradient` in the program. The flag is a note: no shape or result depends on it."""
    op = value.get_defining_op()
    if op is not None:
        flags = list(op.attributes.get("stop_gradient", (True,) * len(op.outputs)))
        flags[value.position] = stop_gradient
        op.attributes["stop_gradient"] = tuple(flags)


def leaked(tensor: TracedTensor) -> TracingError:
    op = tensor.as_value().get_defining_op()
    origin = f" at {op.location}" if op and op.location else ""
    return TracingError(
        f"a tensor traced{origin} is used outside the program, branch or loop that made it",
        hint="return it from that function, or use it under its own program_guard",
    ).within(user_line())


def _needs_value(how: str) -> TracingError:
    message = f"{how} needs a tensor's value, which is not known while a program is being built"
    return TracingError(message, hint=_CONTROL_FLOW_HINT).within(user_line())


def _payloads(given: Any) -> Any:
    if isinstance(given, (list, tuple)):
        return [_payloads(item) for item in given]
    return given.payload if isinstance(given, Tensor) else given


def _wrapped(result: Any) -> Any:
    if isinstance(result, list):
        return list(map(TracedTensor.holding, result))
    return None if result is None else TracedTensor.holding(result)
