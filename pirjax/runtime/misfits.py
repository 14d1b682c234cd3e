"""Rewords the error for inputs that do not fit a program, in terms of the inputs' own axes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pirjax.compiler.ir import Program, Value
from pirjax.compiler.symbolic import (
    Dim,
    Requirement,
    format_shape,
    substitute,
    symbols_of,
)
from pirjax.errors import ShapeError
from pirjax.runtime.axis_names import BATCH, CHANNELS, image_axes
from pirjax.runtime.signature import describe_origin, solve_for
from pirjax.runtime.size_rules import SizeRule, find_rule, nearest_run

_NOUNS = {BATCH: "batch size", CHANNELS: "channel count"}
_MOST_AXES = 4
"""Each takes a search, so only so many are explained at once."""


class _Axis(NamedTuple):
    input: Value
    number: int
    declared: Dim
    size: int

    @property
    def role(self) -> str | None:
        names = image_axes(self.input)
        return _NOUNS.get(names[self.number], names[self.number]) if names else None

    @property
    def noun(self) -> str:
        return self.role or f"size on axis {self.number}"

    @property
    def subject(self) -> str:
        return f"in `{self.input.name}`, the {self.noun}"


def explained(error: ShapeError, program: Program, shapes: Sequence[Sequence[Any]]) -> ShapeError:
    """`error`, or a better one that says which sizes would work.

    Args:
        error: What checking the shapes has raised.
        program: The program whose inputs they are for.
        shapes: One for each input. A size that is not an int is taken to be unknown.
    """
    axes = []
    for value, shape in zip(program.inputs, shapes):
        declared = _declared(program, value)
        if len(declared) != len(shape):
            return _wrong_rank(value, declared, shape) or error
        given = (_Axis(value, i, *pair) for i, pair in enumerate(zip(value.meta.shape, shape)))  # type: ignore[union-attr]
        axes += [axis for axis in given if isinstance(axis.size, int)]
        if wrong := _wrong_fixed_size(value, declared, shape):
            return wrong
    # For each symbol, the first axis that gives its size.
    sources = {name: axis for axis in axes[::-1] for name in solve_for(axis.declared, axis.size)}
    sources = dict(sorted(sources.items(), key=lambda item: axes.index(item[1])))
    return _wrong_alone(error, program, sources) or _wrong_together(error, program, sources)


def _declared(program: Program, value: Value) -> list[Dim]:
    """The input's shape, with an int for each open size that the ops allow only one value."""
    shape = value.meta.shape  # type: ignore[union-attr]
    solved = map(program.constraints.simplify, shape)
    return [known if isinstance(known, int) else size for size, known in zip(shape, solved)]


def _wrong_rank(value: Value, declared: Sequence[Dim], shape: Sequence[Any]) -> ShapeError | None:
    if not (names := image_axes(value)):
        return None
    wanted = [size if isinstance(size, int) else name for size, name in zip(declared, names)]
    return ShapeError(
        f"`{value.name}` has shape {format_shape(shape)}, "
        f"but the program takes rank {len(declared)}: {format_shape(wanted)}",
        hint=_rearrangement(names, declared, shape),
    )


def _wrong_fixed_size(
    value: Value, declared: Sequence[Dim], shape: Sequence[Any]
) -> ShapeError | None:
    for number, (wanted, size) in enumerate(zip(declared, shape)):
        differs = isinstance(wanted, int) and isinstance(size, int) and wanted != size
        if differs and (names := image_axes(value)):
            return ShapeError(
                f"{_Axis(value, number, wanted, size).subject} must be {wanted}; it is {size}",
                hint=_rearrangement(names, declared, shape),
            ).within(f"its shape is {format_shape(shape)}, which is read as {format_shape(names)}")
    return None


def _rearrangement(
    names: Sequence[str], declared: Sequence[Dim], shape: Sequence[Any]
) -> str | None:
    """How to mend an image that lacks the batch's axis, or has its channels at the other end."""
    missing, place = len(names) - len(shape), names.index(CHANNELS)
    if missing not in (0, 1):
        return None
    padded, other_place = [1] * missing + list(shape), len(names) - place
    if padded[place] == declared[place]:
        return "add an axis for the batch, as in array[None]" if missing else None
    if padded[other_place] != declared[place]:
        return None
    order = [axis for axis in range(len(names)) if axis != other_place]
    order.insert(place, other_place)
    return f"move the channels, as in array{'[None]' * missing}.transpose({order})"


def _wrong_alone(
    error: ShapeError, program: Program, sources: Mapping[str, _Axis]
) -> ShapeError | None:
    """The error for the axes that would not fit whatever the other sizes were."""
    rules: list[tuple[_Axis, SizeRule]] = []
    requirements: dict[frozenset[str], list[Requirement]] = {}
    for each in program.constraints.requirements:
        requirements.setdefault(frozenset(symbols_of(each.left, each.right)), []).append(each)
    cause: list[str] = []
    for name, axis in sources.items():
        own = requirements.get(frozenset([name]), [])
        works = partial(_works, own, [axis], {})
        if len(rules) < _MOST_AXES and not works(axis.size):
            limits = program.constraints.bounds(axis.declared)
            rules.append((axis, find_rule(axis.size, works, limits)))
            cause = cause or list(_cause(own, {name: axis}))
    if not rules:
        return None
    first, *others = (
        f"{axis.subject} must be {rule.demand}; it is {axis.size}"
        if rule.demand
        else f"{axis.subject} cannot be {axis.size}"
        for axis, rule in rules
    )
    remarks = dict.fromkeys(rule.remark for _, rule in rules)
    nearest = ", and ".join(
        f"{_either(rule.nearest)} as the {axis.noun}" for axis, rule in rules if rule.nearest
    )
    hint = f"the nearest that would work is {nearest}" if nearest else error.hint
    return ShapeError(first, hint=hint).within(*others, *remarks, *cause)


def _wrong_together(
    error: ShapeError, program: Program, sources: Mapping[str, _Axis]
) -> ShapeError:
    """For an image whose sides are tied together, as by a linear layer, look for a square."""
    sizes, requirements = _sizes(sources), list(program.constraints.requirements)
    broken = next((each for each in requirements if not _holds(each, sizes)), None)
    names = symbols_of(broken.left, broken.right) if broken else frozenset()
    involved = {name: axis for name, axis in sources.items() if name in names}
    axes = [axis for axis in involved.values() if axis.role != _NOUNS[BATCH]]
    if not axes or len(axes) > _MOST_AXES or not all(axis.role for axis in axes):
        return error
    requirements = [each for each in requirements if names & symbols_of(each.left, each.right)]
    run = nearest_run(axes[0].size, partial(_works, requirements, axes, sizes))
    facts = " and ".join(f"the {axis.noun} of `{axis.input.name}` ({axis.size})" for axis in axes)
    span = " to ".join(map(str, sorted({*run[:1], *run[-1:]})))
    hint = f"the nearest that would work is {span}{' for each' * (len(axes) > 1)}"
    reworded = ShapeError(f"the program cannot take {facts}", hint=hint if run else error.hint)
    return reworded.within(*_cause([broken] if broken else [], involved))


def _sizes(sources: Mapping[str, _Axis]) -> dict[str, int]:
    return {name: solve_for(axis.declared, axis.size)[name] for name, axis in sources.items()}


def _works(
    requirements: Sequence[Requirement], axes: Sequence[_Axis], others: dict[str, int], size: int
) -> bool:
    """Whether the requirements hold when each of `axes` has this size."""
    sizes = others | {k: n for axis in axes for k, n in solve_for(axis.declared, size).items()}
    is_reached = all(substitute(axis.declared, sizes) == size for axis in axes)
    return is_reached and all(_holds(each, sizes) for each in requirements)


def _holds(requirement: Requirement, sizes: Mapping[str, int]) -> bool:
    try:
        requirement.check(sizes)
    except ShapeError:
        return False
    return True


def _cause(requirements: Sequence[Requirement], sources: Mapping[str, _Axis]) -> Iterator[str]:
    """The first op that objects, and its objection in its own symbols."""
    sizes = _sizes(sources)
    for requirement in requirements:
        try:
            requirement.check(sizes)
        except ShapeError as error:
            yield from describe_origin(requirement.origin)
            legend = (f"{axis.declared} as the {axis.noun}" for axis in sources.values())
            yield f"with {' and '.join(legend)}, {error.message}"
            return


def _either(sizes: Sequence[int]) -> str:
    return " or ".join(map(str, sizes))
