"""Matching a call's arguments to a program's inputs, and its outputs to the caller's result."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.frontend import EAGER, Tensor, structure

Shapes: TypeAlias = Sequence[int] | Sequence[Sequence[int]] | Mapping[str, Sequence[int]]
"""The shape of the only input, or that of each input in order or by name."""


class Convention:
    """A traced program is called like the function it came from; any other, input by input."""

    def __init__(self, program: Program) -> None:
        self.names = [value.name for value in program.inputs]
        count = len(program.outputs)
        nesting = structure.Structure(
            dict.fromkeys(self.names, structure.HOLE),
            structure.HOLE if count == 1 else [structure.HOLE] * count,
        )
        if program.structure is not None:
            holes = [len(structure.tensors(part)) for part in program.structure]
            if holes == [len(self.names), count]:  # An edit may have outdated it.
                nesting = program.structure
        self._arguments, self._result = nesting
        self._is_flat = all(item is structure.HOLE for item in self._arguments.values())
        # Where each argument's tensors start among the inputs.
        self._starts, start = {}, 0
        for name, template in self._arguments.items():
            self._starts[name], start = start, start + len(structure.tensors(template))

    def inputs(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Sequence[Any]:
        if self._is_flat and not kwargs and len(args) == len(self.names):
            return args
        takes = f"the program takes {', '.join(self._arguments) or 'no inputs'}"
        if len(args) > len(self._arguments):
            raise ArgumentError(f"{len(args)} inputs were given, but {takes}")
        found: dict[int, Any] = {}
        for position, (name, given) in enumerate([*zip(self._arguments, args), *kwargs.items()]):
            if position >= len(args) and name in self.names:
                start, items = self.names.index(name), [given]
            elif name in self._arguments:
                start, items = (
                    self._starts[name],
                    list(structure.match(self._arguments[name], given, name)),
                )
            else:
                raise ArgumentError(f"there is no input named {name!r}; {takes}")
            if start in found:
                raise ArgumentError(f"input {name!r} is given twice")
            found.update(enumerate(items, start))
        if missing := [name for position, name in enumerate(self.names) if position not in found]:
            raise ArgumentError(f"no value is given for {', '.join(missing)}; {takes}")
        return [found[position] for position in range(len(self.names))]

    def shapes(self, given: Shapes) -> list[tuple[int, ...]]:
        """A shape for each input."""
        try:
            if isinstance(given, Mapping):
                listed: Any = self.inputs((), dict(given))
            else:
                listed = given if any(hasattr(item, "__len__") for item in given) else [given]
            shapes = [tuple(map(operator.index, shape)) for shape in listed]
        except TypeError:
            shapes = []
        if len(shapes) != len(self.names) or any(size < 0 for s in shapes for size in s):
            raise ArgumentError(f"expected a shape for {', '.join(self.names)}, not {given!r}")
        return shapes

    def result(self, outputs: Sequence[Any]) -> Any:
        return structure.fill(self._result, outputs)


def weights_of(program: Program, parameters: Sequence[Value]) -> list[Tensor]:
    """The tensors that `parameters` stand for. Plain arrays in `program.weights` become tensors."""
    names = [value.name for value in parameters]
    if missing := [name for name in names if name not in program.weights]:
        shown = ", ".join(missing[:5]) + (
            f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        )
        raise ArgumentError(
            f"the program has no value for the weights {shown}",
            hint="program text holds no weights; put them in program.weights",
        )
    for name, value in zip(names, parameters):
        if not isinstance(program.weights[name], Tensor):
            with EAGER:
                program.weights[name] = Tensor(program.weights[name])
        weight = program.weights[name]
        require_dtype(name, weight.dtype, value.dtype)
        if len(weight.shape) != len(value.shape) or any(
            n not in (m, -1) for m, n in zip(weight.shape, value.shape)
        ):
            raise ShapeError(
                f"`{name}` has shape {format_shape(weight.shape)}, "
                f"but the program takes {format_shape(value.shape)}"
            )
    return [program.weights[name] for name in names]


def require_dtype(name: str, given: Any, wanted: Any) -> None:
    if given != wanted:
        have, want = (getattr(dtype, "label", dtype) for dtype in (given, wanted))
        raise DTypeError(
            f"`{name}` is {have}, but the program takes {want}", hint=f'use .astype("{want}")'
        )
