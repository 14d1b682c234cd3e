"""What computations that differ only in their sizes have in common, so that they share a program.

The pattern is guessed from samples. That is safe, since each computation is checked against it.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from pirjax.compiler.ops import registry, tensors_in, without_data
from pirjax.frontend.lazy.computation import Computation, Slot, Step

Axis: TypeAlias = tuple[Slot, int]
Shapes: TypeAlias = dict[Slot, tuple[Any, ...]]


class Formula(NamedTuple):
    """An element that is read on the host, as a product of earlier values' sizes plus a number."""

    axes: tuple[Axis, ...]
    offset: int

    def evaluate(self, shapes: Shapes) -> int:
        return int(math.prod(shapes[slot][axis] for slot, axis in self.axes)) + self.offset


class Pattern(NamedTuple):
    inputs: list[tuple[int | str, ...]]
    """The inputs' shapes, with a name for each size that varies."""
    elements: list[list[Any]]
    """For each step, the elements that it reads on the host. One that varies is a `Formula`."""

    def matches(self, computation: Computation) -> bool:
        """For a computation with the samples' `outline`."""
        sizes: dict[int | str, Any] = {}
        for dims, (meta, _) in zip(self.inputs, computation.inputs):
            for dim, size in zip(dims, meta.shape):
                if size != (dim if isinstance(dim, int) else sizes.setdefault(dim, size)):
                    return False
        shapes = _shapes(computation)
        expected = (
            [x.evaluate(shapes) if isinstance(x, Formula) else x for x in elements]
            for elements in self.elements
        )
        return repr(list(expected)) == repr(list(map(host_elements, computation.steps)))


def outline(computation: Computation) -> Hashable:
    """Equal for two computations that differ at most in sizes, and in elements read on the host."""

    def form(meta: Any) -> Hashable:
        return tuple((x.dtype, x.rank if x.data is None else x.shape) for x in tensors_in(meta))

    steps = tuple(
        (
            call.opdef,
            repr(call.attrs),
            tuple(map(form, (*call.operands, *map(without_data, call.results)))),
            *rest,
        )
        for call, *rest in computation.steps
    )
    inputs = tuple(
        (meta if kind == "weight" else form(meta), kind) for meta, kind in computation.inputs
    )
    return steps, inputs, *computation[2:], registry.revision


def pattern_of(samples: Sequence[Computation]) -> Pattern | None:
    """None if no size varies among them, or if an element varies other than with the sizes."""
    shapes = list(map(_shapes, samples))

    def sizes(slot: Slot) -> Iterator[tuple[int, ...]]:
        return zip(*(each[slot] for each in shapes))

    axes: dict[tuple[int, ...], Axis] = {}
    """By its size in each sample, the first axis that varies in that way."""

    def note_axes(slots: Iterable[Slot]) -> None:
        for slot in slots:
            for axis, found in enumerate(sizes(slot)):
                if len(set(found)) > 1:
                    axes.setdefault(found, (slot, axis))

    note_axes(given := [~position for position in range(len(samples[0].inputs))])
    names = {found: f"S{number}" for number, found in enumerate(axes)}
    inputs = [tuple(names.get(found, found[0]) for found in sizes(slot)) for slot in given]
    elements = []
    for number, (_, slots, _) in enumerate(samples[0].numbered_steps()):
        read = zip(*(host_elements(sample.steps[number]) for sample in samples))
        elements.append([x[0] if len(set(map(repr, x))) == 1 else _formula(x, axes) for x in read])
        note_axes(slots)
    is_complete = all(x is not None for each in elements for x in each)
    return Pattern(inputs, elements) if names and is_complete else None


def _formula(values: tuple[Any, ...], axes: dict[tuple[int, ...], Axis]) -> Formula | None:
    if not all(type(value) is int for value in values):
        return None
    found = []
    for factors in (*combinations(axes, 1), *combinations(axes, 2)):
        offsets = {value - math.prod(sizes) for value, *sizes in zip(values, *factors)}
        if len(offsets) == 1:
            found.append(Formula(tuple(axes[each] for each in factors), offsets.pop()))
    return min(found, key=lambda formula: abs(formula.offset), default=None)


def host_elements(step: Step) -> list[Any]:
    return [item for meta in tensors_in(*step.call.operands) for item in meta.data or ()]


def _shapes(computation: Computation) -> Shapes:
    shapes = {~position: meta.shape for position, (meta, _) in enumerate(computation.inputs)}
    results = tensors_in(*(meta for step in computation.steps for meta in step.call.results))
    return shapes | dict(enumerate(meta.shape for meta in results))
