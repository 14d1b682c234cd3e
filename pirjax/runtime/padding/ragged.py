"""What a padding rule is given: one op, whose operands are padded beyond their true sizes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from jax import Array

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import LoweringState, opdef_of, tensors_in
from pirjax.compiler.ops.infer import host_value
from pirjax.compiler.symbolic import Constraints, Dim, Meta
from pirjax.errors import TracingError
from pirjax.runtime.evaluate import evaluate
from pirjax.runtime.values import RuntimeValue

COMPILE_INSTEAD = "jit.compile runs any program exactly, by reading such sizes on the host"
Fill = Callable[[Any], Any]


class Padding(Protocol):
    state: LoweringState

    def is_padded(self, dim: Any) -> bool: ...
    def length(self, dim: Dim) -> Array: ...
    def capacity(self, dim: Dim) -> Any: ...
    def bind(self, name: str, count: Array) -> None: ...
    def filled(self, meta: Meta | None, actual: RuntimeValue, fill: Fill) -> RuntimeValue: ...
    def check(self, ok: Array, culprit: Array, error: Any, message: str) -> None: ...


@dataclass
class Ragged:
    """One op, some of whose operands or results are padded."""

    padding: Padding
    op: Operation
    operands: list[RuntimeValue]

    @property
    def facts(self) -> Constraints:
        return self.op.get_parent_block().program.constraints

    def meta(self, position: int) -> Any:
        value = self.op.inputs[position]
        return value and value.meta

    def padded_axes(self, *metas: Meta | None) -> set[int]:
        shapes = (tensor.shape for tensor in tensors_in(*metas))
        return {
            axis
            for shape in shapes
            for axis, dim in enumerate(shape)
            if self.padding.is_padded(dim)
        }

    def attr(self, name: str, default: Any = None) -> Any:
        """An attribute, mutable or not, in terms of the program's symbols."""
        opdef = opdef_of(self.op)
        if name not in opdef.operand_names:
            return self.op.attributes.get(name, default)
        position = opdef.operand_names.index(name)
        return host_value(opdef.operands[position], self.meta(position))

    def filled(self, fill: Fill) -> list[RuntimeValue]:
        return [
            self.padding.filled(self.meta(i), actual, fill)
            for i, actual in enumerate(self.operands)
        ]

    def evaluate(self, fill: Fill = lambda _: 0) -> list[RuntimeValue]:
        return evaluate(self.padding.state, self.op, self.filled(fill))

    def require(self, holds: bool) -> None:
        if not holds:
            refuse(self)


Rule = Callable[[Ragged], list[RuntimeValue]]


def refuse(call: Ragged) -> NoReturn:
    metas = tensors_in(*(value.meta for value in (*call.op.inputs, *call.op.outputs) if value))
    sizes = sorted(
        {str(dim) for meta in metas for dim in meta.shape if call.padding.is_padded(dim)}
    )
    raise TracingError(
        f"the size {', '.join(sizes)} depends on data, and padding it would change the result",
        hint=COMPILE_INSTEAD,
    )
