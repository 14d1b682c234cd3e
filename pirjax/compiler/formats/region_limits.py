"""Rewrites, applied on saving, for what Paddle 3's regions and tensor arrays cannot do."""

from __future__ import annotations

from functools import partial
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Block, Operation, Region, Value
from pirjax.compiler.ops import Builder, Program, yielded
from pirjax.compiler.ops.program import retype
from pirjax.compiler.symbolic import TensorMeta, symbols_of


def work_around_region_limits(program: Program) -> None:
    """All the rewrites are decided first, since each of them outdates the inferred shapes."""
    ragged = [op for op in program.walk() if _is_ragged_concat(op)]
    hollow = [
        (op, position, axis)
        for op in program.walk()
        if op.has("branch") or op.has("loop")
        for position in range(len(op.outputs))
        for axis in _axes_that_may_be_empty(op, position)
    ]
    for op, position, axis in hollow:
        _pass_with_spare_row(op, position, axis)
    for op in ragged:
        _concat_in_a_loop(op)
    if ragged or hollow:
        program.note_edit()
        retype(program)


def _axes_that_may_be_empty(op: Operation, position: int) -> list[int]:
    """Those whose size is 0, or depends on data, in what any of the op's regions yields."""
    constraints = op.get_parent_block().program.constraints
    metas = [yielded(block)[position + op.has("loop")].meta for block in op.blocks()]
    shapes = [meta.shape for meta in metas if isinstance(meta, TensorMeta)]
    made = constraints.ceilings.keys()
    return [
        axis
        for axis, sizes in enumerate(zip(*shapes))
        if any(
            (size == 0 or symbols_of(size) & made) and not constraints.proves_at_least(size, 1)
            for size in sizes
        )
    ]


def _pass_with_spare_row(op: Operation, position: int, axis: int) -> None:
    """Paddle keeps a stale value if a region yields no elements. So add a row, and cut it off."""
    place = position + op.has("loop")
    parent = op.get_parent_block()
    following = parent.ops[parent.ops.index(op) + 1 :]
    _cut_row(Builder(parent, next(iter(following), None)), op.outputs[position], axis)
    for block in op.blocks() if op.has("loop") else ():
        _cut_row(Builder(block, block.front()), block.arguments[position], axis)
    for giver in [block.ops[-1] for block in op.blocks()] + [op] * op.has("loop"):
        _add_row(giver, place, axis)


def _add_row(user: Operation, position: int, axis: int) -> None:
    builder, value = Builder(user.get_parent_block(), user), user.inputs[position]
    assert value is not None
    shape = builder.one("pd_op.shape64", value)
    size_of = partial(builder.one, "pd_op.slice", shape, axes=[0])
    sizes = [1 if i == axis else size_of(starts=[i], ends=[i + 1]) for i in range(len(value.shape))]
    zero = builder.one("pd_op.full", shape=[], value=0, dtype=value.dtype)
    row = builder.one("pd_op.full_with_tensor", zero, shape=sizes, dtype=value.dtype)
    user.set_operand(position, builder.one("pd_op.concat", [value, row], axis=axis))


def _cut_row(builder: Builder, value: Value, axis: int) -> None:
    uses = list(value.uses)
    cut = builder.one("pd_op.slice", value, axes=[axis], starts=[0], ends=[-1])
    for use in uses:
        use.op.set_operand(use.position, cut)


def _is_ragged_concat(op: Operation) -> bool:
    if op.op_name != "pd_op.array_to_tensor" or op.attributes["use_stack"] or op.outputs[1].uses:
        return False
    array: Any = op.reads()[0].meta
    return array.item is not None and array.item[op.attributes["axis"]] is None


def _concat_in_a_loop(op: Operation) -> None:
    """Paddle joins an array's items only if they all have one shape."""
    builder, (array,), result = Builder(op.get_parent_block(), op), op.reads(), op.outputs[0]

    def number(value: int) -> Value:
        return builder.one("pd_op.full", shape=[1], value=value, dtype=dtypes.int64)

    length = builder.one("pd_op.array_length", array)
    first = builder.one("pd_op.array_read", array, number(0))
    operands = [builder.one("pd_op.less_than", start := number(1), length), start, first]
    types = [start.ir_type, result.ir_type]
    block = Block(builder.program, types)
    position, joined = block.arguments
    position.meta, joined.meta = start.meta, result.meta
    with builder.at(block):
        parts = [joined, builder.one("pd_op.array_read", array, position)]
        joined = builder.one("pd_op.concat", parts, axis=op.attributes["axis"])
        position = builder.one("pd_op.add", position, number(1))
        again = builder.one("pd_op.less_than", position, length)
        builder.create("cf.yield", [again, position, joined])
    loop = builder.create("pd_op.while", operands, {}, types, [Region(block)])
    result.replace_all_uses_with(loop.outputs[1])
    op.erase()
