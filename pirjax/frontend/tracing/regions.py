"""Tracing branches, loops and backward functions into regions.

Code in a region may write to a tensor from outside it. Each such tensor becomes one more result of
the op and, in a loop, one more loop variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pirjax.compiler.ir import Block, Region, TensorType, Value, type_of
from pirjax.compiler.ir.rewriter import discard
from pirjax.compiler.ops import regions, without_data
from pirjax.compiler.ops.program import current_metas
from pirjax.compiler.ops.regions import Metas
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.errors import PirjaxError, TracingError
from pirjax.frontend.call_site import user_line, user_location
from pirjax.frontend.interpreter import LoopBody
from pirjax.frontend.policy import NO_POLICY
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, mark_computed
from pirjax.frontend.tracing.recorder import OpenRegion, Recorder
from pirjax.runtime.plan import is_dynamic


def trace_if(
    trace: Recorder,
    condition: Tensor,
    then: Callable[[], Sequence[Tensor]],
    otherwise: Callable[[], Sequence[Tensor]],
    align: Callable[[int], Sequence[Tensor]] = lambda side: (),
) -> list[Tensor]:
    """Add a `pd_op.if`. Both functions must return equally many tensors.

    Once both are traced, `align` is called at the end of each, and may give further results.
    """
    predicate = _predicate(trace, condition)
    constraints = trace.program.constraints
    since, blocks = set(constraints.ceilings), [Block(trace.program), Block(trace.program)]
    returned: list[list[Tensor]] = []
    writes: list[dict[TracedTensor, Tensor]] = []
    with _discarding_on_error(trace, blocks):
        for block, function in zip(blocks, (then, otherwise)):
            with constraints.hypothetically(), _region(trace, block) as written:
                returned.append([trace.lift(tensor).snapshot() for tensor in function()])
            writes.append(written)
        for side, block in enumerate(blocks):
            with constraints.hypothetically(), _region(trace, block):
                returned[side] += [trace.lift(tensor) for tensor in align(side)]
        targets = list(writes[0] | writes[1])
        for block, tensors, written in zip(blocks, returned, writes):
            tensors += [written.get(target, target) for target in targets]
            _yield(trace, block, tensors)
        first, second = (_metas(trace, tensors) for tensors in returned)
        metas = regions.join_branches(constraints, first, second, since)
    return _finish(trace, "pd_op.if", [predicate], metas, blocks, targets, list(zip(*returned)))


def trace_while(
    trace: Recorder,
    condition: Tensor,
    start: Sequence[Tensor],
    step: LoopBody,
    written: Sequence[TracedTensor] = (),
) -> list[Tensor]:
    """Add a `pd_op.while`. `step` returns the next condition, and then the next loop variables.

    It is called again whenever it turns out to change a size, or to write to an outer tensor
    that `written` does not list.
    """
    predicate = _predicate(trace, condition)
    starts, count = [trace.lift(tensor) for tensor in start], len(start)
    targets = list(written)
    blocks: list[Block] = []
    returned: list[Tensor] = []

    def iterate(carried: Metas) -> Metas:
        _discard(trace, blocks)
        blocks.append(block := _block_taking(trace, carried))
        with _region(trace, block) as written:
            for target, argument in zip(targets, block.arguments[count:]):
                trace.rebind(target, argument)
            variables = list(map(_loop_variable, block.arguments, starts))
            returned[:] = [trace.lift(tensor).snapshot() for tensor in step(variables)]
        if len(written) > len(targets):
            raise _MoreTargets(list(written))
        returned.extend(written.values())
        _yield(trace, block, returned)
        again, *after = _metas(trace, returned)
        regions.check_condition(trace.program.constraints, again)
        return after

    with _discarding_on_error(trace, blocks):
        while True:
            operands = [*starts, *targets]
            try:
                first = list(map(without_data, _metas(trace, operands)))
                metas = regions.loop_invariant(trace.program.constraints, first, iterate)
                break
            except _MoreTargets as found:
                (targets[:],) = found.args
    sources = list(zip(returned[1:], operands))
    return _finish(trace, "pd_op.while", [predicate, *operands], metas, blocks, targets, sources)


def trace_custom_gradient(
    trace: Recorder,
    outputs: Sequence[Tensor],
    inputs: Sequence[Tensor],
    backward: Callable[[list[Tensor]], Sequence[Tensor]],
) -> list[Tensor]:
    """Add a `cf.custom_gradient`. `backward` maps the outputs' gradients to the inputs'."""
    operands = [trace.lift(tensor) for tensor in (*outputs, *inputs)]
    metas = list(map(without_data, _metas(trace, operands[: len(outputs)])))
    block = _block_taking(trace, metas)
    with _discarding_on_error(trace, [block]):
        with trace.program.constraints.hypothetically(), _region(trace, block) as written:
            seeds: list[Tensor] = list(map(TracedTensor.holding, block.arguments))
            with NO_POLICY:
                _yield(trace, block, [trace.lift(tensor) for tensor in backward(seeds)])
        if written or any(map(is_dynamic, block.ops)):
            raise TracingError(
                "a traced backward function can neither write to a tensor from outside it, "
                "nor have a size that depends on data"
            )
    sources = [inputs] * len(outputs)
    return _finish(trace, "cf.custom_gradient", operands, metas, [block], [], sources)


class _MoreTargets(Exception):
    """The loop has more variables than it was being traced with."""


def _predicate(trace: Recorder, condition: Tensor) -> TracedTensor:
    predicate = trace.lift(condition)
    with _discarding_on_error(trace, []):
        regions.check_condition(trace.program.constraints, predicate.meta)
    return predicate


def _block_taking(trace: Recorder, metas: Metas) -> Block:
    block = Block(trace.program, map(type_of, metas))
    for argument, meta in zip(block.arguments, metas):
        argument.meta = meta
    return block


@contextmanager
def _region(trace: Recorder, block: Block) -> Iterator[dict[TracedTensor, Tensor]]:
    """Trace into `block`. Afterwards the outer tensors are as before, and the dict has what each
    of those that were written came to hold."""
    region, final = OpenRegion(block, {}), dict[TracedTensor, Tensor]()
    trace.regions.append(region)
    try:
        with trace.builder.at(block):
            yield final
    finally:
        trace.regions.pop()
        for tensor, before in region.written.items():
            final[tensor] = tensor.snapshot()
            tensor.hold(before.payload)
            tensor.edge, tensor._stop_gradient = before.edge, before.stop_gradient


@contextmanager
def _discarding_on_error(trace: Recorder, blocks: list[Block]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        _discard(trace, blocks)
        if isinstance(error, PirjaxError):
            error.within(user_line())
        raise


def _discard(trace: Recorder, blocks: list[Block]) -> None:
    discard(blocks)
    blocks.clear()
    trace.program.note_inferred()


def _loop_variable(argument: Value, start: Tensor) -> Tensor:
    tensor = TracedTensor.holding(argument)
    mark_computed([tensor] if start.wants_gradient else [])
    return tensor


def _metas(trace: Recorder, tensors: Sequence[Tensor]) -> Metas:
    return current_metas([tensor.payload for tensor in tensors], trace.program.constraints)


def _yield(trace: Recorder, block: Block, tensors: Sequence[Tensor]) -> None:
    with trace.builder.at(block):
        trace.builder.create_inferred("cf.yield", [tensor.payload for tensor in tensors], {})


def _finish(
    trace: Recorder,
    name: str,
    operands: Sequence[Tensor],
    metas: Metas,
    blocks: list[Block],
    targets: list[TracedTensor],
    sources: Sequence[Sequence[Tensor]],
) -> list[Tensor]:
    """Add the op. For each of its results, `sources` has the tensors that it may come from."""
    trace.builder.location = user_location(trace.layers.path)
    values = [tensor.payload for tensor in operands]
    op = trace.builder.create_inferred(name, values, {}, metas, [Region(block) for block in blocks])
    results: list[Any] = list(map(TracedTensor.holding, op.outputs))
    passes = [any(tensor.wants_gradient for tensor in own) for own in sources]
    if STATE.records_gradients:
        passes = [any(passes)] * len(passes)
    elif any(passes):  # As in eager code, a tensor that is only handed on keeps its gradient.
        for result, is_passed in zip(results, passes):
            if not is_passed and isinstance(result.payload.ir_type, TensorType):
                result.hold(trace.builder.emit("pd_op.share_data_", result.payload)[0])
    else:
        op.attributes[NO_GRAD] = True
    mark_computed(r for r, is_passed in zip(results, passes) if is_passed and r.dtype.is_inexact)
    count = len(results) - len(targets)
    for target, result in zip(targets, results[count:]):
        is_trained = target.wants_gradient and target.is_leaf
        trace.rebind(target, result.payload)
        if result.edge and not is_trained:
            target.edge, target._stop_gradient = result.edge, False
    return results[:count]
