"""A whole program."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any, Self

from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Operation, Value
from pirjax.compiler.ir.dialects import Dialects
from pirjax.compiler.ir.printer import Printer
from pirjax.compiler.ir.verifier import verify_structure, verify_types
from pirjax.compiler.symbolic import Constraints
from pirjax.errors import IRError


class Program:
    """A block of operations, with the facts inferred about it and the weights that it reads."""

    def __init__(self, dialects: Dialects) -> None:
        self.dialects = dialects
        self.weights: dict[str, Any] = {}
        """What each parameter's name stands for. The IR never looks inside."""
        self._start_empty()

    def _start_empty(self) -> None:
        self._block = Block(self)
        self.aliases: dict[str, Value] = {}
        """Further names for top-level values, such as those of a legacy model's variables."""
        self._constraints = Constraints()
        self.revision = 0
        """Grows with every edit, so that whatever was derived from the program can tell."""
        self._inferred_revision = 0

    def global_block(self) -> Block:
        return self._block

    def walk(self) -> Iterator[Operation]:
        return self._block.walk()

    @property
    def blocks(self) -> list[Block]:
        return [self._block, *(block for op in self.walk() for block in op.blocks())]

    @property
    def num_blocks(self) -> int:
        return len(self.blocks)

    def num_ops(self) -> int:
        return sum(1 for _ in self.walk())

    def ops_with(self, trait: str) -> list[Operation]:
        """The top-level ops with this trait, ordered by their `col` if they have one."""
        found = [op for op in self._block.ops if op.has(trait)]
        return sorted(found, key=lambda op: op.attributes.get("col", 0))

    @property
    def inputs(self) -> list[Value]:
        return [op.outputs[0] for op in self.ops_with("input")]

    @property
    def outputs(self) -> list[Value]:
        return [v for op in self.ops_with("output") for v in op.inputs if v is not None]

    def all_parameters(self) -> list[Value]:
        return self._block.all_parameters()

    def list_vars(self) -> list[Value]:
        return [result for op in self.walk() for result in op.outputs]

    def get_parameter_value_by_name(self, name: str) -> Value:
        for value in self.all_parameters():
            if value.name == name:
                return value
        raise IRError(f"the program has no parameter named {name!r}")

    @property
    def constraints(self) -> Constraints:
        """The facts about the program's symbols."""
        self.infer_shapes()
        return self._constraints

    def infer_shapes(self) -> None:
        """Bring every value's meta up to date, if an edit has outdated them."""
        if self._inferred_revision != self.revision:
            self._constraints = Constraints()
            self._inferred_revision = self.revision
            try:
                self.dialects.infer_shapes(self)
            except BaseException:
                self.note_edit()
                raise

    def note_edit(self) -> None:
        self.revision += 1

    def note_inferred(self) -> None:
        """Declare that the metas are right despite the latest edits."""
        self._inferred_revision = self.revision

    def verify(self) -> None:
        """Raise if the program is malformed, or an op breaks its declaration or its shape rule."""
        verify_structure(self)
        self.infer_shapes()
        verify_types(self)

    def clone(self) -> Self:
        """An independent copy of the IR. The weights are shared."""
        return self.clone_with_map()[0]

    def clone_with_map(self) -> tuple[Self, dict[Value, Value]]:
        """A clone, and the value in it that corresponds to each of ours."""
        twin = copy.copy(self)
        twin.weights = dict(self.weights)
        twin._start_empty()
        values: dict[Value, Value] = {}
        builder = Builder(twin._block)
        for op in self._block.ops:
            builder.copy(op, values)
        twin.aliases = {name: values[v] for name, v in self.aliases.items() if v in values}
        return twin, values

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.clone()
        twin.weights = copy.deepcopy(self.weights, memo)
        return twin

    def text(self, *, symbolic_shapes: bool = False) -> str:
        """The program in Paddle's text form, optionally with each result's symbolic shape."""
        if symbolic_shapes:
            self.infer_shapes()
        return Printer(self._block, symbolic_shapes).program()

    def op_text(self, op: Operation) -> str:
        return Printer(self._block).operation(op)

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__
