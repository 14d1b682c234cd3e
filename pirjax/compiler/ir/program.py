"""A whole program, and the operations on it as a whole: verifying, cloning and printing."""

from __future__ import annotations

import copy
from typing import Any, Self

from pirjax.compiler.ir.builder import Builder
from pirjax.compiler.ir.core import Block, Module, Operation, Value
from pirjax.compiler.ir.printer import Printer
from pirjax.compiler.ir.verifier import verify_structure, verify_types
from pirjax.errors import IRError


class Program(Module):
    """A module with named inputs and outputs, which can be verified, cloned and printed."""

    @property
    def blocks(self) -> list[Block]:
        return [self._block, *(block for op in self.walk() for block in op.blocks())]

    @property
    def num_blocks(self) -> int:
        return len(self.blocks)

    def num_ops(self) -> int:
        return sum(1 for _ in self.walk())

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
        clone = self.empty_copy()
        values: dict[Value, Value] = {}
        builder = Builder(clone._block)
        for op in self._block.ops:
            builder.copy(op, values)
        clone.aliases = {name: values[v] for name, v in self.aliases.items() if v in values}
        return clone, values

    def empty_copy(self) -> Self:
        """A program without ops, but with our weights and all that subclasses have added."""
        empty = copy.copy(self)
        Module.__init__(empty, self.dialects)
        empty.weights = dict(self.weights)
        return empty

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        clone = self.clone()
        clone.weights = copy.deepcopy(self.weights, memo)
        return clone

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
