"""Creating operations at an insertion point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pirjax.compiler.ir.attributes import Attribute
from pirjax.compiler.ir.core import Block, Operation, Region, Value
from pirjax.compiler.ir.location import Location
from pirjax.compiler.ir.types import Type


class Builder:
    """Creates operations at an insertion point.

    Args:
        block: The block that new ops go into.
        before: The op of that block in front of which they go. With None, they go at the end.
    """

    def __init__(self, block: Block, before: Operation | None = None) -> None:
        self.program = block.program
        self.block = block
        self.before = before
        self.location: Location | None = before.location if before else None

    @contextmanager
    def at(self, block: Block, before: Operation | None = None) -> Iterator[None]:
        """Move the insertion point for a while."""
        saved = self.block, self.before
        self.block, self.before = block, before
        try:
            yield
        finally:
            self.block, self.before = saved

    def create(
        self,
        name: str,
        operands: Iterable[Value | None] = (),
        attributes: Mapping[str, Attribute] | None = None,
        result_types: Iterable[Type | None] = (),
        regions: Sequence[Region] = (),
    ) -> Operation:
        """Insert an op exactly as given. Nothing is checked or inferred."""
        info = self.program.dialects.lookup(name)
        op = Operation(
            name,
            operands,
            attributes,
            result_types,
            regions=regions,
            info=info,
            location=self.location,
        )
        self.block.insert(op, self.before)
        return op

    def unary(self, name: str, value: Value) -> Value:
        """Insert an op without attributes whose one result has the type of its one operand."""
        return self.create(name, [value], {}, [value.ir_type]).outputs[0]

    def copy(self, op: Operation, values: dict[Value, Value]) -> Operation:
        """Insert a copy of `op`. `values` maps old operands to new ones, and gains the results."""
        regions = [
            Region(*(self._copy_block(block, values) for block in region.blocks))
            for region in op.regions
        ]
        operands = [None if value is None else values.get(value, value) for value in op.inputs]
        new_op = self.create(op.op_name, operands, op.attributes, op.result_types, regions)
        new_op.location = op.location
        values.update(zip(op.outputs, new_op.outputs))
        return new_op

    def _copy_block(self, block: Block, values: dict[Value, Value]) -> Block:
        new_block = Block(self.program, [argument.ir_type for argument in block.arguments])
        values.update(zip(block.arguments, new_block.arguments))
        with self.at(new_block):
            for op in block.ops:
                self.copy(op, values)
        return new_block
