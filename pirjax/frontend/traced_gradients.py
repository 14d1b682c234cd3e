"""Gradients while a program is built. The program is the tape, and grad ops are added to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.passes.backward import Sweep
from pirjax.errors import TracingError
from pirjax.frontend import tape
from pirjax.frontend.bind import bind
from pirjax.frontend.eager_gradients import has_gradient
from pirjax.frontend.handover import Handover
from pirjax.frontend.state import STATE, grad_mode, user_line, user_location
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.trace import Trace
from pirjax.frontend.traced_tensor import TracedTensor, flag_gradient

Seeds = Sequence[tuple[Tensor, Tensor]]


class TracedGradients:
    """Has the methods of `EagerGradients`.

    Under `to_static`, an eager tensor's `.grad` passes into and out of each call. In any other
    program it starts as None, and stays inside.
    """

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.handover = Handover()
        self._held: dict[Tensor, Tensor | None] = {}
        self._at_entry: dict[Tensor, Value | None] = {}
        self._zeros: set[Value] = set()
        self._spent: list[Operation] = []

    def get(self, tensor: Tensor) -> Tensor | None:
        if tensor not in self._held:
            gradient = self._held[tensor] = self._carried_in(tensor)
            if (
                gradient is None
                and self._crosses(tensor)
                and self._guard(lambda: tensor._grad is not None)
            ):
                gradient = self.zero(tensor)
            self._at_entry[tensor] = None if gradient is None else gradient.payload
        return self._held[tensor]

    def set(self, tensor: Tensor, gradient: Tensor | None) -> None:
        if self._trace.regions:
            raise TracingError(".grad cannot change in a branch or a loop").within(user_line())
        if gradient is None or gradient is not self._held.get(tensor):
            self._held[tensor] = None if gradient is None else _plain(self._trace.lift(gradient))

    def zero(self, tensor: Tensor) -> Tensor:
        with grad_mode(False):
            zeros: Tensor = bind("pd_op.full_like", tensor, value=0)[0]
        self._zeros.add(zeros.payload)
        self.set(tensor, zeros)
        return zeros

    def add(self, tensor: Tensor, gradient: Tensor) -> None:
        earlier = self._held[tensor] if tensor in self._held else self._carried_in(tensor)
        is_first = earlier is None or earlier.payload in self._zeros
        self.set(tensor, gradient if is_first else gradient.add(earlier))

    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        trace = self._trace
        owners: dict[Tensor, Tensor] = {twin: tensor for tensor, twin in trace.twins.items()}
        if trace.mode == "to_static":
            weights = list(trace.twins)
            self._guard(lambda: [(t.stop_gradient, _has_hooks(t)) for t in weights])
        # Freezing a weight does not cut its earlier uses.
        receivers = [
            t for t in trace.receivers if not t.stop_gradient or owners.get(t) in trace.refrozen
        ]
        with grad_mode(False):
            sweep = self._sweep(seeds, [t.origin for t in receivers if t.origin], ())
            for tensor in receivers:
                if tensor.origin in sweep.gradients:
                    owner = owners.get(tensor, tensor)
                    if _has_hooks(owner):
                        message = f"{owner.name} has a gradient hook, which a program cannot call"
                        raise TracingError(message).within(user_line())
                    self.add(owner, _standing_for(sweep.gradients[tensor.origin]))
        self._spent += [] if retain_graph else sweep.crossed

    def grad(
        self, seeds: Seeds, inputs: Sequence[Tensor], blocked: Sequence[Tensor], retain_graph: bool
    ) -> list[Tensor | None]:
        sources = list(map(self._source, inputs))
        stops = set(filter(None, map(self._source, blocked)))
        found = self._sweep(seeds, [v for v in sources if v and v not in stops], stops).gradients
        return [_standing_for(found[value]) if value in found else None for value in sources]

    def finish(self) -> list[Tensor]:
        """End the trace of a function. Returns the extra outputs that `handover` takes."""
        for op in self._spent:  # As in eager code, no later pass goes through these.
            op.attributes[NO_GRAD] = True
        replaced: dict[Any, Tensor] = {}
        continued: dict[Any, Tensor] = {}
        positions = {tensor: position for position, tensor in enumerate(self._trace.inputs)}
        for tensor, gradient in self._held.items() if self._trace.mode == "to_static" else ():
            value = None if gradient is None else gradient.payload
            if tensor in self._at_entry and value is self._at_entry[tensor]:
                continue
            if not self._crosses(tensor):
                is_outer = tensor in positions or not isinstance(tensor, TracedTensor)
                if is_outer and gradient is not None:
                    continued[positions.get(tensor, tensor)] = gradient  # type: ignore[call-overload]
            elif gradient is None:
                self.handover.dropped.append(tensor)
            elif value in self._zeros:
                self.handover.cleared.append(tensor)
            else:
                replaced[tensor] = gradient
        self.handover.replaced, self.handover.continued = list(replaced), list(continued)
        return [*replaced.values(), *continued.values()]

    def _crosses(self, tensor: Tensor) -> bool:
        """Whether the tensor's `.grad` outlives the call."""
        is_eager = not isinstance(tensor, TracedTensor)
        return is_eager and tensor.is_leaf and self._trace.mode == "to_static"

    def _carried_in(self, tensor: Tensor) -> Tensor | None:
        if not (self._crosses(tensor) and self._guard(lambda: has_gradient(tensor))):
            return None
        weight = self.handover.read[tensor] = Tensor.holding(tensor._grad.payload)
        weight.name = f"{tensor.name}@GRAD"
        return _plain(self._trace.lift(weight))

    def _guard(self, state: Callable[[], Any]) -> Any:
        self._trace.guards[id(state)] = state
        return state()

    def _source(self, tensor: Tensor) -> Value | None:
        """A leaf's gradient is that of its first value: `no_grad` writes pass it back."""
        live = self._trace.lift(tensor)
        if live.stop_gradient:
            return None
        return live.origin if live.origin and live.is_leaf else live.as_value()

    def _sweep(self, seeds: Seeds, sources: list[Value], blocked: Any) -> Sweep:
        trace = self._trace
        blocks = [trace.program.global_block(), *(region.block for region in trace.regions)]
        ops = [op for block in blocks for op in block.ops]
        if trace.mode == "static":  # There, `stop_gradient` is only a flag.
            blocked = {*blocked, *(value for op in ops for value in _flagged(op))}
        pairs = [(trace.lift(y).payload, trace.lift(seed).payload) for y, seed in seeds]
        block, count = trace.builder.block, trace.builder.block.num_ops()
        carried = [argument for each in blocks for argument in each.arguments]
        if any(v.block is not block for v in sources) and any(v.dtype.is_inexact for v in carried):
            raise TracingError(
                "a gradient taken in a loop cannot go back through the earlier iterations"
            ).within(user_line())
        trace.builder.location = user_location()
        sweep = Sweep(trace.builder, ops, pairs, sources, blocked)
        for op in () if STATE.records_gradients else block.ops[count:]:
            op.attributes[NO_GRAD] = True
        return sweep


def _flagged(op: Operation) -> list[Value]:
    return [v for v, stops in zip(op.outputs, op.attributes.get("stop_gradient", ())) if stops]


def _has_hooks(tensor: Tensor) -> bool:
    return bool(tensor.edge and tensor.edge.node.leaf and tensor.edge.node.hooks)


def _plain(tensor: Tensor) -> Tensor:
    return TracedTensor.holding(tensor.payload)


def _standing_for(gradient: Value) -> Tensor:
    tensor = TracedTensor.holding(gradient)
    if STATE.records_gradients:
        tape.mark_computed([tensor])
        flag_gradient(gradient, tensor.stop_gradient)
    return tensor
