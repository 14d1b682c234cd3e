"""Translates one legacy op that Python code has asked for, outside any ProgramDesc."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pirjax.compiler.formats.legacy.description import OpDesc, Slots, Variable
from pirjax.compiler.formats.legacy.operation import LegacyOp
from pirjax.compiler.formats.legacy.state import State
from pirjax.compiler.formats.legacy.translator import entry_of
from pirjax.compiler.ir import TensorType, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.errors import UnsupportedError


class Translation(NamedTuple):
    program: Program
    """Its inputs are the op's, slot by slot."""
    results: dict[str, list[Value]]
    """By output slot. Those that only Paddle's own gradient would read are missing."""


def translate_op(
    name: str,
    inputs: Mapping[str, Sequence[TensorType]],
    outputs: Mapping[str, int],
    attrs: Mapping[str, Any],
) -> Translation:
    """`outputs` gives the number of tensors in each slot."""
    program = Program()
    state = State(RecordingBuilder(program.global_block()), has_feeds=True, has_gradients=False)
    taken: Slots = {
        slot: [Variable(f"{slot}_{i}", type_) for i, type_ in enumerate(types)]
        for slot, types in inputs.items()
    }
    given: Slots = {slot: [Variable(slot) for _ in range(n)] for slot, n in outputs.items()}
    desc = OpDesc(name, taken, given, dict(attrs), where=name)
    if (entry := entry_of(desc)) is None:
        raise UnsupportedError(f"pirjax has no translation of the legacy op {name}")
    for variable in desc.reads():
        state.add_input(variable)
    op = LegacyOp(state, desc, entry)
    op.translate()
    return Translation(program, {slot: op.given[slot] for slot in outputs if slot in op.given})
