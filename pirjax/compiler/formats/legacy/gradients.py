"""Translates legacy grad ops, by differentiating the PIR ops that their forward op became."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pirjax.compiler.autodiff.grad_ops import or_zeros
from pirjax.compiler.autodiff.program_graph import ProgramGraph, emit_with
from pirjax.compiler.formats.legacy.description import OpDesc, Slots, Variable
from pirjax.compiler.formats.legacy.operation import LegacyOp
from pirjax.compiler.ir import Operation, Value

_MARK = "@GRAD"
_FORWARD_TYPES = {"cross_entropy_grad2": "cross_entropy2"}


class Forward(NamedTuple):
    """A translated op, and the ops that it became."""

    op: LegacyOp
    made: Sequence[Operation]


def forward_type(desc: OpDesc) -> str | None:
    """The type of the op that `desc` differentiates, if it is a grad op."""
    stem = desc.type.removesuffix("_grad")  # In these files only the name says so.
    return _FORWARD_TYPES.get(stem) if stem == desc.type else stem


def forward_results(desc: OpDesc) -> list[str]:
    """The names of the variables whose gradients a grad op reads."""
    variables = (v for items in _gradient_slots(desc.inputs).values() for v in items if v)
    return [variable.name.rpartition(_MARK)[0] for variable in variables]


def implied_forward(desc: OpDesc, type_: str) -> OpDesc:
    """The forward op, for a grad op that comes without it but has all its inputs."""
    results = _gradient_slots(desc.inputs)
    inputs = {s: v for s, v in desc.inputs.items() if s.removesuffix(_MARK) not in results}
    outputs: Slots = {slot: [Variable("") for _ in items] for slot, items in results.items()}
    return OpDesc(type_, inputs, outputs, desc.attrs, where=desc.where)


def translate_gradient(grad: LegacyOp, forward: Forward) -> None:
    seeds = {
        result: _shaped_like(grad, grad.state.read(variable), result)
        for slot, variables in _gradient_slots(grad.desc.inputs).items()
        for variable, result in zip(variables, forward.op.given.get(slot, ()))
        if variable
    }
    wanted = {slot: forward.op.taken[slot] for slot in _gradient_slots(grad.desc.outputs)}
    sources = [value for values in wanted.values() for value in values]
    # Each slot gets its own part, even where one source is a copy of another.
    ops = [op for op in forward.made if set(op.outputs).isdisjoint(sources)]
    emit = emit_with(grad.state.builder)
    graph = ProgramGraph(grad.state.builder, emit, ops, sources)
    found = dict(zip(sources, graph.gradients(seeds.items(), sources)))
    for slot, values in wanted.items():
        grad.give(slot + _MARK, [or_zeros(emit, found[value], value) for value in values])
    grad.commit()


def _gradient_slots(slots: Slots) -> Slots:
    return {slot.removesuffix(_MARK): items for slot, items in slots.items() if _MARK in slot}


def _shaped_like(grad: LegacyOp, seed: Value, result: Value) -> Value:
    """A loss and its seed may differ in being 0-D or [1]."""
    is_mixed = {tuple(seed.shape), tuple(result.shape)} == {(), (1,)}
    return grad.emit("reshape", seed, shape=result.shape) if is_mixed else seed
