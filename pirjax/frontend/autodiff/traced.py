"""Gradients while a program is built: the backward pass adds grad ops to it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, NoReturn

from pirjax.compiler.autodiff import grad_ops
from pirjax.compiler.autodiff.graph import Backward, Gradients
from pirjax.compiler.autodiff.program_graph import ProgramGraph, emit_with
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import OpDef
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import TracingError
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.reducers import backward_pass
from pirjax.frontend.call_site import user_line, user_location
from pirjax.frontend.interpreter import Autodiff, Seeds, call_op, interpret
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, mark_computed
from pirjax.frontend.tracing.recorder import Recorder
from pirjax.frontend.tracing.regions import trace_custom_gradient


def annotate_op(opdef: OpDef, operands: list[Any], results: list[Any]) -> None:
    """Note on a traced op, and on its results, whether gradients pass through it."""
    sources = grad_ops.flat(grad_ops.differentiable(opdef.tensors, operands))
    if STATE.records_gradients and tape.needs_gradient(opdef, sources):
        mark_computed(grad_ops.flat(tape.carriers(opdef, results)))
    for tensor in grad_ops.flat(results):
        tensor.payload.stop_gradient = tensor.stop_gradient
        if sources and not STATE.records_gradients and tensor.dtype.is_inexact:
            tensor.payload.owner.attributes[NO_GRAD] = True


class TracedAutodiff(Autodiff):
    """Each `.grad` starts as None, and stays inside the program.

    With `obeys_flags`, no gradient passes a value whose op says `stop_gradient` of it.
    """

    def __init__(self, trace: Recorder, obeys_flags: bool = False) -> None:
        self._trace, self._obeys_flags = trace, obeys_flags
        self._gradients: dict[Tensor, Tensor | None] = {}
        self._zeros: set[Value] = set()
        self._freed: list[Operation] = []

    def get(self, tensor: Tensor) -> Tensor | None:
        return self._gradients.get(tensor)

    def set(self, tensor: Tensor, gradient: Tensor | None) -> None:
        if self._trace.regions:
            _refuse(".grad cannot change in a branch or a loop")
        if gradient is None:
            self._gradients[tensor] = None
        elif gradient is not self._gradients.get(tensor):
            self._gradients[tensor] = TracedTensor.holding(self._trace.lift(gradient).payload)

    def zero(self, tensor: Tensor) -> None:
        dtype = {"dtype": tensor._grad_dtype} if tensor._has_master_grad else {}
        with grad_mode(False):
            zeros = call_op("full_like", tensor, value=0, **dtype)
        self._zeros.add(zeros.payload)
        self.set(tensor, zeros)

    def retain(self, tensor: Tensor) -> None:
        self._trace.keep_gradient(self._trace.lift(tensor))

    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        owners: dict[Tensor, Tensor] = {t: weight for weight, t in self._trace.lifted.items()}
        receivers = [t for t in self._trace.retained if self._receives(t, owners.get(t, t))]
        sources = [tensor.gradient_source for tensor in receivers]
        with grad_mode(False), backward_pass() as reducers:
            found = self._differentiate(seeds, sources, (), retain_graph)
            for tensor, gradient in zip(receivers, found):
                if gradient is not None:
                    self._add(owner := owners.get(tensor, tensor), gradient)
                    reducers.add(owner.reducer)

    def grad(
        self, seeds: Seeds, inputs: list[Tensor], blocked: list[Tensor], retain_graph: bool
    ) -> list[Tensor | None]:
        stops = set(filter(None, map(self._source, blocked)))
        sources = [None if value in stops else value for value in map(self._source, inputs)]
        return self._differentiate(seeds, sources, stops, retain_graph=True)

    def add_hook(self, tensor: Tensor, hook: Callable[[Tensor], Any]) -> Callable[[], bool]:
        """The hook is traced once, so it must be a function of the gradient and no more."""
        is_computed = isinstance(tensor, TracedTensor) and not tensor.write_back
        if not (is_computed and tensor.payload.use_empty()):
            _refuse(
                "in a program, a hook must be on a tensor that has just been computed "
                "and not yet used"
            )

        def backward(gradients: list[Tensor]) -> list[Tensor]:
            if (result := hook(gradients[0])) is None:
                _refuse("a program cannot call a hook that only looks at the gradient")
            return [result]

        tensor.hold(trace_custom_gradient(self._trace, [tensor], [tensor], backward)[0].payload)
        mark_computed([tensor])
        return lambda: _refuse("a hook that is part of a program cannot be removed")

    def record(self, outputs: Gradients, inputs: list[Tensor], backward: Backward) -> Gradients:
        sources, varying = [x for x in inputs if x.dtype.is_inexact], grad_ops.flat(outputs)
        if not (STATE.records_gradients and sources and varying):
            return outputs

        def in_place_of_outputs(tensors: list[Tensor]) -> Gradients:
            remaining = iter(tensors)
            return [None if y is None else next(remaining) for y in outputs]

        def region(gradients: list[Tensor]) -> list[Tensor]:
            found = backward(in_place_of_outputs(gradients), [True] * len(inputs))
            pairs = ((g, x) for g, x in zip(found, inputs) if x.dtype.is_inexact)
            return [grad_ops.or_zeros(interpret, *pair) for pair in pairs]

        return in_place_of_outputs(trace_custom_gradient(self._trace, varying, sources, region))

    def finish(self) -> list[Tensor]:
        """End the trace of a function. Returns the gradients that the program must give out."""
        for op in self._freed:  # As in eager code, no later pass goes through these.
            op.attributes[NO_GRAD] = True
        return []

    def _receives(self, traced: Tensor, owner: Tensor) -> bool:
        """Whether `backward` sets `.grad` of `owner`, which `traced` stands for."""
        return not traced.stop_gradient

    def _so_far(self, tensor: Tensor) -> Tensor | None:
        """What a new gradient is added to."""
        return self._gradients.get(tensor)

    def _add(self, tensor: Tensor, gradient: Tensor) -> None:
        if has_hooks(tensor):
            _refuse(f"{tensor.name} has a gradient hook, which a program cannot call")
        if tensor._has_master_grad:
            gradient = call_op("cast", gradient, dtype=tensor._grad_dtype)
        earlier = self._so_far(tensor)
        if earlier is not None and earlier.payload not in self._zeros:
            gradient = call_op("add", gradient, earlier)
        self.set(tensor, gradient)

    def _source(self, tensor: Tensor) -> Value | None:
        """A leaf's gradient is that of its first value: `no_grad` writes pass it back."""
        traced = self._trace.lift(tensor)
        if traced.stop_gradient:
            return None
        return (traced.is_leaf and traced.gradient_source) or traced.as_value()

    def _differentiate(
        self,
        seeds: Seeds,
        sources: list[Value | None],
        blocked: Collection[Value],
        retain_graph: bool,
    ) -> list[Tensor | None]:
        trace, wanted = self._trace, list(filter(None, sources))
        blocks = [trace.program.global_block(), *(region.block for region in trace.regions)]
        ops = [op for block in blocks for op in block.ops]
        if self._obeys_flags:
            blocked = {*blocked, *(value for op in ops for value in _flagged(op))}
        pairs = [(trace.lift(y).payload, trace.lift(seed).payload) for y, seed in seeds]
        block, count = trace.builder.block, trace.builder.block.num_ops()
        carried = [argument for each in blocks for argument in each.arguments]
        if any(v.block is not block for v in wanted) and any(v.dtype.is_inexact for v in carried):
            _refuse("a gradient taken in a loop cannot go back through the earlier iterations")
        trace.builder.location = user_location()
        emit = _emit if STATE.interpreters else emit_with(trace.builder)
        graph = ProgramGraph(trace.builder, emit, ops, wanted, blocked)
        found = graph.gradients(pairs, sources, retain_graph)
        self._freed += [op for op, node in graph.nodes.items() if node.backward is None]
        for op in () if STATE.records_gradients else block.ops[count:]:
            op.attributes[NO_GRAD] = True
        return [None if gradient is None else _result(gradient) for gradient in found]


def has_hooks(tensor: Tensor) -> bool:
    return bool(tensor.edge and tensor.edge.node.leaf and tensor.edge.node.hooks)


def _emit(opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
    """`interpret` for values, so that interpreters see grad ops. It is slower than a builder."""
    tensors = map_listed(TracedTensor.holding, operands)
    mark_computed(grad_ops.flat(tensors))  # A later pass may want the gradient of any of them.
    return list(map_listed(TracedTensor.as_value, interpret(opdef, tensors, attrs)))


def _flagged(op: Operation) -> list[Value]:
    return [v for v, stops in zip(op.outputs, op.attributes.get("stop_gradient", ())) if stops]


def _result(gradient: Value) -> Tensor:
    tensor = TracedTensor.holding(gradient)
    if STATE.records_gradients:
        mark_computed([tensor])
        gradient.stop_gradient = tensor.stop_gradient
    return tensor


def _refuse(message: str) -> NoReturn:
    raise TracingError(message).within(user_line())
