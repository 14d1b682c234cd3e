"""The first op at which two runs differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pirjax._printable import printable
from pirjax.compiler.passes.shapes import LITERALS
from pirjax.display.alignment import align, gap_in_any_layout
from pirjax.display.gaps import gap
from pirjax.display.values import Record, Values, report
from pirjax.display.view import View
from pirjax.errors import ArgumentError, DTypeError


class _Comparison(NamedTuple):
    ours: Record
    theirs: Record
    gap: float


class Divergence(View):
    """How far two runs are apart.

    Attributes:
        first: The two runs' records of the first value that differs, or None.
        gaps: For each value of the first run that was compared, by name, its largest difference as
            a share of its largest magnitude. It is infinite for another shape, or a lone NaN.
        counterparts: For the same values, the name of the one in the second run.
    """

    def __init__(self, a: Values, b: Values, tolerance: float, inputs: bool) -> None:
        compared = list(_comparisons(a, b, tolerance, inputs))
        self.gaps: dict[str, float] = {}
        self.counterparts: dict[str, str] = {}
        for ours, theirs, size in compared:
            if size > self.gaps.get(ours.name, -1):
                self.gaps[ours.name], self.counterparts[ours.name] = size, theirs.name
        first = next((i for i, each in enumerate(compared) if each.gap > tolerance), None)
        self.first = None if first is None else compared[first][:2]
        verdict = self._verdict(a, b, tolerance)

        def cells(index: int) -> list[str]:
            _, theirs, size = compared[index]
            return [f"{theirs.name} = {theirs.op}", f"{size:.2g}"]

        records = [each.ours for each in compared]
        body = report(verdict, records, first, ["Counterpart", "Difference"], cells)
        super().__init__("Divergence", body, printable(verdict))

    def _verdict(self, a: Values, b: Values, tolerance: float) -> str:
        if self.first:
            ours, theirs = self.first
            is_other_op = (ours.name, ours.op) != (theirs.name, theirs.op)
            return f"The runs first differ in {ours}" + f"; the other has {theirs}" * is_other_op
        if not self.gaps:
            return "The runs have no computed value in common"
        agreement = f"The runs agree to within {tolerance:g}"
        if _output_sizes(a) == _output_sizes(b):
            return agreement
        return (
            f"{agreement} in the {len(self.gaps):,} values that both have, but give other outputs"
        )


def divergence(
    a: Values, b: Values, tolerance: float = 1e-4, *, inputs: bool = False
) -> Divergence:
    """Compare two runs: on two devices, at two precisions, with other weights, or of two programs.

    Values are paired along the dataflow, so one program may be the other after passes, under
    `auto_cast`, edited, or traced again. Casts between float types, the layout of images, and
    rewritten ops after which the runs agree again, count as no difference.

    Args:
        a: The result of `values` for the run that is the reference.
        b: That for the other run.
        tolerance: The largest difference that counts as none, as a share of the largest magnitude
            in `a`'s tensor.
        inputs: Compare the inputs, weights and literals too. By default, only what ops compute.
    """
    for run in a, b:
        if not isinstance(run, Values):
            hint = "get one from display.values(program, *inputs)"
            raise DTypeError(f"expected the values of a run, not {type(run).__name__}", hint=hint)
    if not tolerance >= 0:
        raise ArgumentError(f"the tolerance must be 0 or more, not {tolerance}")
    return Divergence(a, b, tolerance, inputs)


def _comparisons(a: Values, b: Values, tolerance: float, inputs: bool) -> Iterator[_Comparison]:
    """In `a`'s order. In a loop, each iteration is compared with the same one of `b`."""
    counterparts, theirs = align(a, b, tolerance), defaultdict(list)
    for record in b.records:
        theirs[record.name].append(record)
    has_layouts = any(record.channels_last for record in (*a.records, *b.records))
    iterations = defaultdict[str, int](int)
    for ours in a.records:
        iteration = iterations[ours.name]
        iterations[ours.name] += 1
        for name in counterparts.get(ours.name, ()):
            for other in theirs[name][iteration : iteration + 1]:
                if inputs or not (_is_given(a, ours) and _is_given(b, other)):
                    size = gap(ours.array, other.array)
                    if size and has_layouts:
                        size = gap_in_any_layout(ours, other)
                    yield _Comparison(ours, other, size)


def _is_given(run: Values, record: Record) -> bool:
    value = run.named[record.name]
    op = value.get_defining_op()
    is_operand = op and op.op_name in LITERALS and not value.has_name
    return op is not None and bool(is_operand or op.has("input") or op.has("parameter"))


def _output_sizes(run: Values) -> list[int | None]:
    sizes = {run.named[record.name]: record.array.size for record in run.records}
    return [sizes.get(value) for value in run.program.outputs]
