"""What a padding rule is given: one op, whose operands are padded beyond their true sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, NoReturn

from pirjax.compiler.ir import Operation
from pirjax.compiler.ops import opdef_of, tensors_in
from pirjax.compiler.ops.infer import host_value
from pirjax.compiler.symbolic import Constraints, Dim, Meta, symbols_of
from pirjax.runtime.evaluate import evaluate
from pirjax.runtime.padding.sizes import Axes, Fill, Padding, PaddingError, zero
from pirjax.runtime.values import RuntimeValue


@dataclass
class Ragged:
    """One op, some of whose operands or results are padded. The padding may hold anything."""

    padding: Padding
    op: Operation
    operands: list[RuntimeValue]

    @property
    def facts(self) -> Constraints:
        return self.op.get_parent_block().program.constraints

    @property
    def result(self) -> Any:
        """The first result's meta."""
        return self.op.outputs[0].meta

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

    @cached_property
    def attrs(self) -> dict[str, Any]:
        """The fixed attributes."""
        return opdef_of(self.op).convert_attrs(self.op.attributes)

    def attr(self, name: str, default: Any = None) -> Any:
        """An attribute, mutable or not, in terms of the program's symbols."""
        opdef = opdef_of(self.op)
        if name not in opdef.operand_names:
            return self.attrs.get(name, default)
        position = opdef.operand_names.index(name)
        return self.meta(position) and host_value(opdef.operands[position], self.meta(position))

    def axis(self, name: str = "axis") -> int:
        """An attribute that names an axis of the first operand, counted from the front."""
        first = next(tensors_in(self.meta(0)))
        self.require(isinstance(axis := self.attr(name), int))
        return int(axis) % max(first.rank, 1)

    def filled(self, fill: Fill) -> list[RuntimeValue]:
        """The operands, with `fill` in all their padding."""
        return [
            self.padding.filled(self.meta(i), actual, fill)
            for i, actual in enumerate(self.operands)
        ]

    def masked(self, fill: Fill, *mixed: Axes) -> list[RuntimeValue]:
        """The operands, with `fill` along the axes that the op mixes: some for each operand."""
        padding, operands = self.padding, []
        for i, (actual, axes) in enumerate(zip_longest(self.operands, mixed, fillvalue=())):
            safe = padding.sanitized(self.meta(i), actual, zero)  # type: ignore[arg-type]
            operands.append(padding.filled(self.meta(i), safe, fill, axes))
        return operands

    def run(self, operands: list[RuntimeValue], **keywords: Any) -> list[RuntimeValue]:
        """The op itself, at the capacities. `keywords` tell its lowering about the true sizes."""
        state = self.padding.state
        own, state.dynamic_attrs = state.dynamic_attrs, {**state.dynamic_attrs, **keywords}
        try:
            return evaluate(state, self.op, operands)
        finally:
            state.dynamic_attrs = own

    def evaluate(self, fill: Fill = zero) -> list[RuntimeValue]:
        return self.run(self.filled(fill))

    def mixing(self, fill: Fill, *mixed: Axes) -> list[RuntimeValue]:
        """Run an op for which `fill` is neutral along the `mixed` axes."""
        return self.run(self.masked(fill, *mixed))

    def apart(self, *mixed: Axes) -> list[RuntimeValue]:
        """Run an op that treats the entries along each axis apart, except for the `mixed` axes."""
        for position, axes in enumerate(mixed):
            self.require_unpadded(position, axes)
        return self.mixing(zero)

    def uses_positions(self, *dims: Dim) -> None:
        """Say that an entry's result depends on where it lies along axes of these sizes."""
        for dim in filter(self.padding.is_padded, dims):
            self.padding.length(dim)

    def require_unpadded(self, position: int, axes: Axes | None = None) -> None:
        """With None, no axis of that operand may be padded."""
        for meta in tensors_in(self.meta(position)):
            dims = [meta.shape[i] for i in axes] if axes is not None and meta.rank else meta.shape
            if padded := list(filter(self.padding.is_padded, dims)):
                refuse(self, padded)

    def are_aligned(self, shapes: Iterable[Sequence[Dim]]) -> bool:
        """A padded size may broadcast against 1 or itself, but no other size."""
        columns = zip_longest(*map(reversed, shapes), fillvalue=1)
        sizes = ({*map(self.facts.simplify, column)} - {1} for column in columns)
        return all(len(each) < 2 or not any(map(self.padding.is_padded, each)) for each in sizes)

    def require_aligned(self, shapes: Iterable[Sequence[Dim]]) -> None:
        self.require(self.are_aligned(shapes))

    def require(self, holds: object) -> None:
        if not holds:
            refuse(self)


Rule = Callable[[Ragged], list[RuntimeValue]]


def refuse(call: Ragged, dims: Iterable[Dim] | None = None) -> NoReturn:
    metas = tensors_in(*(value.meta for value in (*call.op.inputs, *call.op.outputs) if value))
    padded = set(filter(call.padding.is_padded, dims or (d for meta in metas for d in meta.shape)))
    sizes = ", ".join(sorted(map(str, padded)))
    raise PaddingError(
        f"the size {sizes} depends on data, and padding it would change the result",
        symbols_of(*map(call.facts.simplify, padded)),
    )
