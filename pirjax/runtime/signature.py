"""Checking a call's input shapes against what the program declares and needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pirjax.compiler.ir import Location, Operation, Program
from pirjax.compiler.symbolic import Dim, Shape, format_shape, substitute, symbols_of
from pirjax.compiler.symbolic.expr import linear_atoms
from pirjax.errors import ShapeError


class _Axis(NamedTuple):
    input: str
    number: int
    declared: Dim
    size: int

    def describe(self) -> str:
        amount = (
            f"{self.size} rows" if self.number == 0 else f"size {self.size} on axis {self.number}"
        )
        return f"`{self.input}` has {amount}"


def solve_symbols(program: Program, shapes: Sequence[Sequence[int]]) -> dict[str, int]:
    """Find each symbol's size from the inputs' shapes, and check every requirement on them."""
    sizes, sources = bind_symbols(program, shapes)
    for requirement in program.constraints.requirements:
        try:
            requirement.check(sizes)
        except ShapeError as error:
            involved = sorted(symbols_of(requirement.left, requirement.right))
            facts = [f"{sources[name].describe()}, so {name} is {sizes[name]}" for name in involved]
            raise error.within(*facts, *describe_origin(requirement.origin)) from None
    return sizes


def bind_symbols(
    program: Program, shapes: Sequence[Sequence[int]]
) -> tuple[dict[str, int], dict[str, _Axis]]:
    """Each symbol's size, and the axis that gave it."""
    axes: list[_Axis] = []
    for value, shape in zip(program.inputs, shapes):
        declared: Shape = value.meta.shape  # type: ignore[union-attr]
        if len(declared) != len(shape):
            raise ShapeError(
                f"`{value.name}` has shape {format_shape(shape)}, "
                f"but the program takes rank {len(declared)}: {format_shape(declared)}"
            )
        axes += [_Axis(value.name, i, *pair) for i, pair in enumerate(zip(declared, shape))]
    sizes: dict[str, int] = {}
    sources: dict[str, _Axis] = {}
    # An axis such as `a*b` can be checked only once other axes have fixed `a` and `b`.
    while axes:
        waiting = []
        for axis in axes:
            rest = substitute(axis.declared, sizes)
            if isinstance(rest, int):
                if rest != axis.size:
                    raise _mismatch(axis, rest, sizes, sources)
            elif solved := solve_for(rest, axis.size):
                if substitute(rest, solved) != axis.size:
                    raise ShapeError(f"{axis.describe()}, but {axis.declared} never has that size")
                sizes |= solved
                sources |= dict.fromkeys(solved, axis)
            else:
                waiting.append(axis)
        if len(waiting) == len(axes):
            break
        axes = waiting
    return sizes, sources


def solve_for(dim: Dim, size: int) -> dict[str, int]:
    """The size of its one symbol that brings a linear `dim` nearest to `size`; else nothing."""
    for atom, factor, offset in linear_atoms(dim):
        if atom.function == "symbol" and isinstance(offset, int):
            return {atom.text: max((size - offset) // factor, 0)}
    return {}


def _mismatch(
    axis: _Axis, wanted: int, sizes: dict[str, int], sources: dict[str, _Axis]
) -> ShapeError:
    names = sorted(symbols_of(axis.declared))
    reasons = [f"`{name}` is {sizes[name]} in `{sources[name].input}`" for name in names]
    if [str(axis.declared)] != names:
        reasons.insert(0, f"the program takes {axis.declared}" + (f" = {wanted}" if names else ""))
    return ShapeError(f"{axis.describe()}, but {', as '.join(reasons)}")


def describe_origin(origin: object) -> list[str]:
    if isinstance(origin, Operation):
        origin = origin.op_name, origin.location
    match origin:
        case (str(name), Location() as location):
            return [f"needed by {name} at {location}"]
        case (str(name), None):
            return [f"needed by {name}"]
    return []
