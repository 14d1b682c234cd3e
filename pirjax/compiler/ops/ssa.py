"""Converts the in-place ops of Paddle's programs to SSA form.

In Paddle, an in-place op's operand and result name the same memory, so a later use of either sees
the update. In pirjax every op is pure. So later uses are rebound to the latest result, and an
update that a region makes to an outer value becomes one more result of the op that owns the region.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pirjax.compiler.ir import Block, Builder, Operation, Program, Value
from pirjax.compiler.ops.opdef import OpDef
from pirjax.compiler.ops.regions import check_form

Latest = dict[Value, Value]
"""For each variable, named by its first value, the value that it has now."""


def rebind_updates(program: Program, applies_to: Callable[[Operation], bool]) -> None:
    rebinder = _Rebinder(program, applies_to)
    if rebinder.variable_of:
        latest, builder = Latest(), Builder(program.global_block())
        rebinder.convert(program.global_block(), latest, needed=set(program.all_parameters()))
        for parameter in filter(latest.__contains__, program.all_parameters()):
            attributes = {"parameter_name": parameter.name}
            builder.create("builtin.set_parameter", [latest[parameter]], attributes)


class _Rebinder:
    def __init__(self, program: Program, applies_to: Callable[[Operation], bool]) -> None:
        self._applies_to = applies_to
        self.variable_of: dict[Value, Value] = {}
        self._position = {op: position for position, op in enumerate(program.walk())}
        self._last_use: dict[Value, int] = {}
        for op, position in self._position.items():
            for old, new in self._updates(op):
                self.variable_of[new] = self._variable(old)
            self._last_use |= {self._variable(value): position for value in op.inputs if value}

    def _variable(self, value: Value) -> Value:
        return self.variable_of.get(value, value)

    def _updates(self, op: Operation) -> Iterator[tuple[Value, Value]]:
        if isinstance(op.info, OpDef) and op.info.updates and self._applies_to(op):
            for operand, result in op.info.updates.items():
                is_present = operand < len(op.inputs) and result < len(op.outputs)
                if is_present and (old := op.inputs[operand]):
                    yield old, op.outputs[result]

    def convert(self, block: Block, latest: Latest, needed: set[Value]) -> None:
        """`needed` are the variables whose last value is wanted after the block."""
        for op in block.ops:
            for position, value in enumerate(op.inputs):
                if value and self._variable(value) in latest:
                    op.set_operand(position, latest[self._variable(value)])
            latest.update((self._variable(new), new) for _, new in self._updates(op))
            if op.has("branch") or op.has("loop"):
                self._convert_regions(op, latest, needed)

    def _convert_regions(self, op: Operation, latest: Latest, needed: set[Value]) -> None:
        check_form(op)
        inside = list(op.walk())
        end, blocks = self._position[inside[-1]], {b for each in inside for b in each.blocks()}
        updated = dict.fromkeys(
            self._variable(new) for each in inside for _, new in self._updates(each)
        )
        escaping = [
            variable
            for variable in updated
            if variable.block not in blocks
            and (op.has("loop") or variable in needed or self._last_use[variable] > end)
        ]
        for block in op.blocks():
            inner = dict(latest)
            if op.has("loop"):
                for variable in escaping:
                    inner[variable] = argument = block.add_arg(variable.ir_type)
                    self.variable_of[argument] = variable
                    op.add_operand(latest.get(variable, variable))
            self.convert(block, inner, set(escaping))
            for variable in escaping:
                block.ops[-1].add_operand(inner.get(variable, variable))
        for variable in escaping:
            latest[variable] = result = op.add_result(variable.ir_type)
            self.variable_of[result] = variable
