"""Calling a program's ops again, which inlines it into the program that is being traced."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from pirjax.compiler.autodiff.program_graph import call_of
from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ops import body_of, yielded
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.frontend.interpreter import interpret
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, mark_computed
from pirjax.frontend.tracing.recorder import Recorder
from pirjax.frontend.tracing.regions import trace_if, trace_while


def replay(trace: Recorder, block: Block, env: dict[Value, Any]) -> None:
    """Call a block's ops on the tensors in `env`, and add their results to it."""
    for op in body_of(block):
        with grad_mode(STATE.records_gradients and not op.has_attr(NO_GRAD)):
            results = _replay_op(trace, op, env)
            if op.regions and not STATE.records_gradients:  # It may hand a tensor on as it is.
                for result in results:
                    if result.wants_gradient:
                        result.stop_gradient = True
            env.update(zip(op.outputs, results))


def _replay_op(trace: Recorder, op: Operation, env: dict[Value, Any]) -> Sequence[Any]:
    def run(block: Block, arguments: Sequence[Tensor] = ()) -> list[Tensor]:
        env.update(zip(block.arguments, arguments))
        replay(trace, block, env)
        return [env[value] for value in yielded(block)]

    operands: list[Any] = [value and env[value] for value in op.inputs]
    if op.has("branch"):
        return trace_if(trace, operands[0], *(partial(run, block) for block in op.blocks()))
    if op.has("loop"):
        return trace_while(trace, operands[0], operands[1:], partial(run, op.blocks()[0]))
    if op.regions:
        return _copy(trace, op, env)
    if op.op_name == "builtin.combine":
        return [operands]
    if op.op_name == "builtin.split":
        return list(operands[0])
    return interpret(*call_of(op, env.__getitem__))


def _copy(trace: Recorder, op: Operation, env: dict[Value, Any]) -> list[Any]:
    """For the ops whose regions are about gradients, and so are not called again."""

    def value_of(given: Any) -> Value:
        if isinstance(given, list):
            return trace.builder.combine(list(map(value_of, given)))
        return trace.lift(given).as_value()

    copy = trace.builder.copy_inferred(op, {value: value_of(env[value]) for value in op.reads()})
    results = list(map(TracedTensor.holding, copy.outputs))
    if not STATE.records_gradients:
        copy.attributes[NO_GRAD] = True
    elif any(isinstance(t, Tensor) and t.wants_gradient for t in map(env.get, op.reads())):
        mark_computed(results)
    return results
