"""Calling a whole program on tensors: compiled when eager, op by op inside another trace."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any

import jax

from pirjax.compiler.ir import Block, Operation, Value
from pirjax.compiler.ops.program import opdef_of
from pirjax.compiler.ops.regions import body_of, yielded
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.frontend import tape
from pirjax.frontend.bind import apply
from pirjax.frontend.control_flow import trace_if, trace_while
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.runtime import Function
from pirjax.runtime.forking import require_live_backend


def call_function(
    function: Function, tensors: Sequence[Tensor], arrays: Sequence[Any], key: Any
) -> list[Tensor]:
    """Run compiled code on the `arrays` of `tensors`, and put the call on the tape as one step."""
    require_live_backend()
    with jax.enable_x64(True):
        results = list(map(Tensor.holding, function(arrays, key)))
    if tape.is_recorded(tensors):
        edges = list(map(Tensor.gradient_edge, tensors))
        carries = function.differentiable_results(tuple(i for i, edge in enumerate(edges) if edge))
        saved = [tensor.snapshot() for tensor in tensors]
        outputs = [result if is_carrier else None for result, is_carrier in zip(results, carries)]
        tape.record(edges, outputs, partial(_backward, function, saved, arrays, key))
    return results


def _backward(
    function: Function,
    saved: list[Tensor],
    arrays: Sequence[Any],
    key: Any,
    gradients: tape.Gradients,
    wanted: Sequence[bool],
) -> tape.Gradients:
    seeded = tuple(gradient is not None for gradient in gradients)
    # The others get None rather than zeros, or an optimizer would decay them.
    positions = function.reached_arguments(tuple(compress(range(len(wanted)), wanted)), seeded)
    if not positions:
        return [None] * len(wanted)
    pullback = function.pullback(positions, seeded)
    seeds = [gradient for gradient in gradients if gradient is not None]
    results = call_function(pullback, saved + seeds, [*arrays, *(s.payload for s in seeds)], key)
    found = dict(zip(positions, results))
    return [found.get(position) for position in range(len(wanted))]


def replay(block: Block, env: dict[Value, Any]) -> None:
    """Call a block's ops again on the tensors in `env`, and add their results to it."""
    for op in body_of(block):
        with grad_mode(STATE.records_gradients and not op.has_attr(NO_GRAD)):
            results = _replay_op(op, env)
            if op.regions and not STATE.records_gradients:  # It may hand a tensor on as it is.
                for result in results:
                    if result.wants_gradient:
                        result.stop_gradient = True
            env.update(zip(op.outputs, results))


def _copy_into_trace(op: Operation, env: dict[Value, Any]) -> list[Any]:
    """For the ops whose regions are about gradients, and so are not called again."""
    trace = STATE.trace
    assert trace is not None

    def value_of(given: Any) -> Value:
        if isinstance(given, list):
            return trace.builder.combine(list(map(value_of, given)))
        return trace.lift(given).as_value()

    twin = trace.builder.copy_inferred(op, {value: value_of(env[value]) for value in op.reads()})
    results = list(map(TracedTensor.holding, twin.outputs))
    if tape.is_recorded(t for t in map(env.get, op.reads()) if isinstance(t, Tensor)):
        tape.mark_computed(results)
    elif not STATE.records_gradients:
        twin.attributes[NO_GRAD] = True
    return results


def _replay_op(op: Operation, env: dict[Value, Any]) -> Sequence[Any]:
    def run(block: Block, arguments: Sequence[Tensor] = ()) -> list[Tensor]:
        env.update(zip(block.arguments, arguments))
        replay(block, env)
        return [env[value] for value in yielded(block)]

    operands: list[Any] = [value and env[value] for value in op.inputs]
    if op.has("branch"):
        return trace_if(operands[0], *(partial(run, block) for block in op.blocks()))
    if op.has("loop"):
        return trace_while(operands[0], operands[1:], partial(run, op.blocks()[0]))
    if op.regions:
        return _copy_into_trace(op, env)
    if op.op_name == "builtin.combine":
        return [operands]
    if op.op_name == "builtin.split":
        return list(operands[0])
    opdef = opdef_of(op)
    count = len(opdef.tensors)
    mutable = dict(zip(opdef.operand_names[count:], operands[count:]))
    return apply(
        opdef, operands[:count], opdef.convert_attrs(op.attributes) | mutable, promotes=False
    )
