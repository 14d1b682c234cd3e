"""Where each open size of a program comes from, and what its ops demand of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pirjax._printable import printable
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import OpDef, Program, tensors_in
from pirjax.compiler.symbolic import Dim, substitute, symbol, symbols_of
from pirjax.compiler.symbolic.statements import essential_sides, statement
from pirjax.display.terms import short_name
from pirjax.display.view import View, joined, table, tag
from pirjax.frontend.calls.compiled import require_program

_AXES_NAMED = 3


class Size(NamedTuple):
    """One symbol of a program."""

    name: str
    origin: str
    """In words, such as "axis 2 of the input x"."""
    op: Operation | None
    """The input that has it, or the op that chooses it when the program runs."""
    constraints: list[tuple[str, Operation | None]]
    """Each condition on it, such as "h % 32 == 0", with the first op to demand it."""
    equals: str | None = None
    """What shapes show in its place, if a condition ties it to other sizes."""


class Sizes(View):
    """`symbols` has the inputs' sizes, and then those that depend on data."""

    def __init__(self, symbols: list[Size]) -> None:
        self.symbols = symbols
        rows, lines = [], []
        for size in symbols:
            origin = size.origin + f"; shown as {size.equals}" * bool(size.equals)
            demands = [(text, _place(op)) for text, op in size.constraints]
            for number, demand in enumerate(demands or [("", "")]):
                rows.append([*(("", "") if number else (size.name, origin)), *demand])
            lines += [f"{size.name}: {origin}", *(f"  {text}, for {op}" for text, op in demands)]
        listed = tag("div.scroll", table(["Size", "Origin", "Condition", "Demanded by"], rows))
        fixed = "Every size is fixed"
        body = listed if symbols else joined([tag("p", fixed)])
        super().__init__("Sizes", body, "\n".join(map(printable, lines)) or fixed)


def sizes(program: Program) -> Sizes:
    """Each symbolic size: its origin, and the ops and lines that constrain it.

    A condition that follows from earlier ones is left out. So are those inside branches and loops,
    which apply only if that code runs.
    """
    require_program(program)
    program.infer_shapes()
    # A trace knows only the lines behind its requirements. Inference on a copy finds the ops.
    copy, copies = program.clone_with_map()
    facts, originals = copy.constraints, dict[object, Operation](zip(copy.walk(), program.walk()))
    renaming = _renaming(copies)

    def shown(dim: Dim) -> Dim:
        return substitute(dim, renaming)

    origins = {name: (text, op) for name, text, op in _origins(copy)}
    conditions: dict[str, dict[str, Operation | None]] = {name: {} for name in origins}
    for name, (_, op) in origins.items():
        if (ceiling := facts.ceilings.get(name)) is not None:
            most = shown(facts.simplify(ceiling))
            conditions[name][f"{shown(symbol(name))} <= {most}"] = originals[op]
    state = cache(statement)
    for fact in facts.requirements:
        left, right = sides = essential_sides(fact)
        text = state(shown(left), fact.relation, shown(right))
        # What holds for a symbol that was unified away holds for the one that took its place.
        for name in symbols_of(*sides, *map(facts.simplify, sides)) & conditions.keys():
            conditions[name].setdefault(text, originals.get(fact.origin))
    return Sizes(
        [
            Size(
                str(shown(symbol(name))),
                text,
                originals[op],
                list(conditions[name].items()),
                str(shown(facts.solved[name])) if name in facts.solved else None,
            )
            for name, (text, op) in origins.items()
        ]
    )


def _renaming(copies: dict[Value, Value]) -> dict[str, Dim]:
    """A trace may have numbered the symbols otherwise than inference on its copy does."""
    renaming: dict[str, Dim] = {}
    for original, copy in copies.items():
        for known, inferred in zip(tensors_in(original.meta), tensors_in(copy.meta)):
            for theirs, ours in zip(known.shape, inferred.shape):
                if symbols_of(ours) == {str(ours)} and symbols_of(theirs) == {str(theirs)}:
                    renaming.setdefault(str(ours), theirs)
    return renaming


def _origins(program: Program) -> Iterator[tuple[str, str, Operation]]:
    axes: dict[str, list[tuple[str, Operation]]] = {}
    for op in program.ops_with("input"):
        for axis, dim in _axes(op.outputs[0]):
            for name in sorted(symbols_of(dim)):
                text = f"axis {axis} of the input {op.label}" + f" is {dim}" * (str(dim) != name)
                axes.setdefault(name, []).append((text, op))
    for name, places in axes.items():
        more = [f"{len(places) - _AXES_NAMED} more"] * (len(places) > _AXES_NAMED)
        yield (
            name,
            ", and ".join([*(text for text, _ in places[:_AXES_NAMED]), *more]),
            places[0][1],
        )
    for op in program.walk():
        for name in program.constraints.makers.get(op, ()):
            yield name, _chosen_by(op, name), op


def _axes(value: Value) -> Iterator[tuple[int, Dim]]:
    return (pair for tensor in tensors_in(value.meta) for pair in enumerate(tensor.shape))


def _chosen_by(op: Operation, name: str) -> str:
    """In words, a size that depends on data."""
    maker = short_name(op)
    places = ((y, axis) for y in op.outputs for axis, dim in _axes(y) if dim == symbol(name))
    if (place := next(places, None)) is None:
        return f"a size that {maker} chooses when it runs"
    result, axis = place
    if op.has("loop"):
        return f"axis {axis} of variable {result.position} of {maker}, whose body changes it"
    if op.has("branch"):
        return f"axis {axis} of result {result.position} of {maker}, in which the branches differ"
    if axis == 0 and result.position == 0 and not result.is_combine():
        return f"the number of {'rows' if len(result.shape) > 1 else 'elements'} that {maker} gives"
    names = op.info.result_names if isinstance(op.info, OpDef) and len(op.outputs) > 1 else ()
    subject = (
        f"the result {names[result.position]}" if result.position < len(names) else "the result"
    )
    return f"axis {axis} of {'an item of ' * result.is_combine()}{subject} of {maker}"


def _place(op: Operation | None) -> str:
    if op is None:
        return "the program"
    return short_name(op) + (f" at {op.location}" if op.location else "")
