"""A program as bytes that load quickly, with its inferred shapes but without its weights.

Pickle alone would follow the links from op to op, and overflow the stack. So values and ops go by
their numbers. The bytes are a pickle all the same: only a trusted source may give them.
"""

from __future__ import annotations

import io
import pickle
from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Operation, Region, Value
from pirjax.compiler.ir.program import Program
from pirjax.compiler.ir.types import Type
from pirjax.compiler.symbolic import DimExpr


class Outline(NamedTuple):
    """A program's ops as plain data, without their locations. Its `repr` identifies them."""

    ops: list[Any]
    types: list[Type | None]
    aliases: dict[str, int]


def outline(program: Program) -> Outline:
    """The program's structure must be valid."""
    types: defaultdict[Type | None, int] = defaultdict(count().__next__)
    numbers: dict[Value | None, int] = {None: 0}

    def define(values: Any) -> list[int]:
        for value in values:
            numbers[value] = len(numbers)
        return [types[value.ir_type] for value in values]

    def row(op: Operation) -> tuple[Any, ...]:
        regions = [
            [(define(block.arguments), list(map(row, block.ops))) for block in region.blocks]
            for region in op.regions
        ]
        operands = [numbers[value] for value in op.inputs]
        return op.op_name, operands, op.attributes, regions, define(op.outputs)

    ops = list(map(row, program.global_block().ops))
    aliases = {name: numbers[value] for name, value in program.aliases.items() if value in numbers}
    return Outline(ops, list(types), aliases)


def serialize(program: Program) -> bytes:
    ops, stream = list(program.walk()), io.BytesIO()
    pickle.dump((outline(program), [op.location for op in ops]), stream)
    if program.is_inferred:
        metas = [value.meta for value in _values(program)]
        _Pickler(stream, ops).dump((metas, program.constraints))
    return stream.getvalue()


def deserialize_into(program: Program, content: bytes) -> None:
    """Fill an empty program with what `serialize` gave."""
    stream = io.BytesIO(content)
    structure, locations = pickle.load(stream)
    _build(program, structure)
    ops = list(program.walk())
    for op, location in zip(ops, locations, strict=True):
        op.location = location
    if stream.tell() < len(content):
        metas, constraints = _Unpickler(stream, ops).load()
        for value, meta in zip(_values(program), metas, strict=True):
            value.meta = meta
        program.note_inferred(constraints)


def _build(program: Program, structure: Outline) -> None:
    values: list[Any] = [None]
    type_at, value_at = structure.types.__getitem__, values.__getitem__

    def new_block(argument_types: list[int], rows: list[Any]) -> Block:
        block = Block(program, map(type_at, argument_types))
        values.extend(block.arguments)
        fill(block, rows)
        return block

    def fill(block: Block, rows: list[Any]) -> None:
        create = Builder(block).create
        for name, operands, attributes, nested, types in rows:
            regions = [Region(*(new_block(*each) for each in blocks)) for blocks in nested]
            op = create(name, map(value_at, operands), attributes, map(type_at, types), regions)
            values.extend(op.outputs)

    fill(program.global_block(), structure.ops)
    program.aliases = {name: values[number] for name, number in structure.aliases.items()}


def _values(program: Program) -> list[Value]:
    return [*program.list_vars(), *(value for block in program.blocks for value in block.arguments)]


class _Pickler(pickle.Pickler):
    """For constraints, which refer to the ops that they come from. Some of those may be erased."""

    def __init__(self, stream: io.BytesIO, ops: list[Operation]) -> None:
        super().__init__(stream)
        self._numbers = {op: number for number, op in enumerate(ops)}

    def persistent_id(self, item: Any) -> Any:
        is_op = isinstance(item, Operation)
        return self._numbers.get(item, (item.op_name, item.location)) if is_op else None

    def reducer_override(self, item: Any) -> Any:
        """An expression keeps its hash, which is another in each process."""
        return (DimExpr, (item.terms,)) if isinstance(item, DimExpr) else NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, ops: list[Operation]) -> None:
        super().__init__(stream)
        self._ops = ops

    def persistent_load(self, key: Any) -> Operation:
        return self._ops[key] if isinstance(key, int) else Operation(key[0], location=key[1])
