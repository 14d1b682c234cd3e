"""Translates branches and loops over mutable variables into `pd_op.if` and `pd_op.while`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pirjax.compiler.formats.legacy.description import Variable
from pirjax.compiler.formats.legacy.state import State
from pirjax.compiler.formats.legacy.statements import ControlFlow, Statement
from pirjax.compiler.ir import Block, Region, TensorType, Value
from pirjax.compiler.ir.rewriter import discard
from pirjax.compiler.ops import Builder, without_data

Translate = Callable[[Sequence[Statement]], None]


def translate_branch(state: State, branch: ControlFlow, translate: Translate) -> None:
    condition = state.read(branch.condition)
    blocks, outcomes = [Block(state.builder.program) for _ in branch.bodies], []
    for block, body in zip(blocks, branch.bodies):
        with state.region(block):
            translate(body)
            outcomes.append([state.peek(variable) for variable in branch.results])
    pairs = {v: pair for v, pair in zip(branch.results, zip(*outcomes)) if any(pair)}
    lods = {
        variable: [x and state.lengths(x) for x in pair]
        for variable, pair in pairs.items()
        if any(x and state.computed_lengths(x) for x in pair)
    }
    results = add_if(state.builder, condition, [*pairs.values(), *lods.values()], blocks)
    values = dict(zip(pairs, results))
    state.values.update(values)
    for variable, lengths in zip(lods, results[len(pairs) :]):
        state.set_lengths(values[variable], lengths)


def add_if(
    builder: Builder,
    condition: Value,
    pairs: Sequence[Sequence[Value | None]],
    blocks: Sequence[Block] = (),
) -> Sequence[Value]:
    """Add an op that gives the first of each pair if `condition` holds, else the second."""
    blocks = blocks or [Block(builder.program), Block(builder.program)]
    templates = [_template(*pair) for pair in pairs]
    for side, block in enumerate(blocks):
        with builder.at(block):
            values = [
                _fitted(builder, pair[side], template) for pair, template in zip(pairs, templates)
            ]
            builder.create_inferred("cf.yield", values, {})
    types = [template.ir_type for template in templates]
    return builder.create_typed("pd_op.if", [condition], {}, types, [*map(Region, blocks)]).outputs


def translate_loop(state: State, loop: ControlFlow, translate: Translate) -> None:
    builder, condition = state.builder, state.read(loop.condition)

    def iterate(starts: dict[Variable, Value]) -> tuple[Block, Value, dict[Variable, Value]]:
        block = Block(builder.program, [start.ir_type for start in starts.values()])
        for argument, start in zip(block.arguments, starts.values()):
            argument.meta = without_data(start.meta)
        with state.region(block):
            state.values.update(zip(starts, block.arguments))
            translate(loop.bodies[0])
            return block, state.read(loop.condition), {v: state.read(v) for v in loop.results}

    found = {v: state.read(v) if v in loop.exposed else state.peek(v) for v in loop.results}
    block, repeats, ends = iterate({variable: x for variable, x in found.items() if x})
    # Only the body shows what type a variable has that starts as a placeholder, or as nothing.
    starts = {v: _fitted(builder, found[v], _template(end, found[v])) for v, end in ends.items()}
    if starts != found:
        discard([block])
        builder.program.note_inferred()
        block, repeats, ends = iterate(starts)
    with builder.at(block):
        values = [_fitted(builder, ends[variable], start) for variable, start in starts.items()]
        builder.create_inferred("cf.yield", [repeats, *values], {})
    types = [start.ir_type for start in starts.values()]
    op = builder.create_typed(
        "pd_op.while", [condition, *starts.values()], {}, types, [Region(block)]
    )
    state.values.update(zip(starts, op.outputs))


def _template(*candidates: Value | None) -> Value:
    """The value whose rank and element type a variable takes where two paths of control meet.

    A variable that one path leaves unset holds a single number there, of any rank and type.
    """
    present = [value for value in candidates if value]
    return max((v for v in present if not _is_single(v)), key=_rank, default=present[0])


def _rank(value: Value) -> float:
    return len(value.shape) if isinstance(value.ir_type, TensorType) else math.inf


def _is_single(value: Value) -> bool:
    return isinstance(value.ir_type, TensorType) and all(size == 1 for size in value.shape)


def _fitted(builder: Builder, value: Value | None, template: Value) -> Value:
    """`value` converted to the rank and element type of `template`, or a filler if it is None."""
    if not isinstance(template.ir_type, TensorType):
        if value and not isinstance(value.ir_type, TensorType):
            return value
        return builder.one("pd_op.create_array", dtype=template.dtype)
    if value is None:
        shape = [max(size, 0) for size in template.shape]
        return builder.one("pd_op.full", shape=shape, value=0, dtype=template.dtype)
    if value.dtype is not template.dtype:
        value = builder.one("pd_op.cast", value, dtype=template.dtype)
    if _rank(value) == _rank(template):
        return value
    if _is_single(value):
        return builder.one("pd_op.reshape", value, shape=[1] * len(template.shape))
    return builder.one("legacy.any_rank", value, rank=len(template.shape))
