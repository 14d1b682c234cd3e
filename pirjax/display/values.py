"""What each op computes for given inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pirjax._printable import printable
from pirjax.compiler.ir import Location, Operation, TensorType, Value
from pirjax.compiler.ir.printer import Printer
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import format_shape
from pirjax.display.layouts import channels_last
from pirjax.display.statistics import extent, has_nan
from pirjax.display.terms import short_name
from pirjax.display.view import Html, View, joined, table, tag
from pirjax.errors import ArgumentError
from pirjax.frontend.calls.compiled import require_program
from pirjax.frontend.calls.instrumented import InstrumentedCall
from pirjax.runtime import default_options, options_for
from pirjax.runtime.values import Env, to_host

_ROWS_SHOWN = 2000


class Record(NamedTuple):
    """One value of one run. In a loop, there is one for each iteration."""

    name: str
    """Its number in the program's text, such as `%12`."""
    op: str
    location: Location | None
    array: np.ndarray[Any, Any]
    position: int
    """The index in `program.walk()` of its op or, for a loop's variable, of the loop."""
    channels_last: bool = False
    """Whether it is known to be a batch of images in the layout NHWC."""

    def __str__(self) -> str:
        return f"{self.name} = {self.op}" + (f", at {self.location}" if self.location else "")


class Values(View):
    """Every tensor of one run. `values["%12"]` is the latest of that name.

    `first_nan` is the record of the first op that makes a NaN from operands without one. Where no
    op does, it is the first of `given_nans`, the inputs and weights that hold one, or else None.

    Args:
        records: The tensors, in the order of execution.
        program: The program as it was when it ran.
    """

    def __init__(self, records: list[Record], program: Program) -> None:
        self.records, self.program = records, program
        self.named = Printer(program.global_block()).numbered()
        """The program's values, by the records' names."""
        given, made = self._nans()
        self.given_nans = [records[i] for i in given]
        first = next(iter(given), None) if made is None else made
        self.first_nan = None if first is None else records[first]
        verdict = ". ".join(self._findings(made)) or "There is no NaN"
        head = ["Least", "Mean", "Greatest", "NaN", "Infinite"]
        body = report(verdict, records, first, head, lambda i: _extent(records[i]))
        super().__init__("Values", body, printable(verdict))

    def __getitem__(self, name: str) -> Any:
        for record in reversed(self.records):
            if record.name == name:
                return record.array
        raise ArgumentError(f"the run has no tensor named {name!r}; names are such as '%3'")

    def _nans(self) -> tuple[list[int], int | None]:
        """Among the records, the inputs and weights with a NaN, and the first op to make one."""
        given: list[int] = []
        spoilt: set[Value] = set()
        for index, record in enumerate(self.records):
            value = self.named[record.name]
            if not has_nan(record.array):
                spoilt.discard(value)
                continue
            op = value.get_defining_op()
            if op and (op.has("input") or op.has("parameter")):
                given.append(index)
            elif not given or (op and _computes(op) and spoilt.isdisjoint(_tensors_read(op))):
                return given, index
            spoilt.add(value)
        return given, None

    def _findings(self, made: int | None) -> Iterator[str]:
        if made is not None:
            yield f"The first NaN is in {self.records[made]}"
            op = self.named[self.records[made].name].get_defining_op()
            latest = {self.named[record.name]: record for record in self.records[:made]}
            operands = [latest[v] for v in (_tensors_read(op) if op else ()) if v in latest]
            if infinite := [record for record in operands if extent(record.array).infinities]:
                yield f"It reads an infinity from {infinite[0]}"
        if self.given_nans:
            first, *others = self.given_nans
            value = self.named[first.name]
            kind = "weight" if value in self.program.all_parameters() else "input"
            more = f", and so do {len(others)} more inputs or weights" * bool(others)
            yield f"The {kind} {value.name} ({first.name}) already holds a NaN{more}"


def values(program: Program, /, *args: Any, precision: Any = "float32", **kwargs: Any) -> Values:
    """Run the program without passes, and keep every tensor. Its writes are dropped.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        *args: Its inputs by position, as tensors or arrays.
        precision: For float32 products and convolutions, as for `jit.compile`: "float32", "tf32"
            or "bfloat16". The values keep their names and types.
        **kwargs: Its inputs by name.
    """
    require_program(program)
    if not isinstance(precision, str) and any(x.name == "precision" for x in program.inputs):
        kwargs, precision = kwargs | {"precision": precision}, "float32"  # The input is meant.
    options = options_for(default_options().platform, precision)
    call = InstrumentedCall(program, args, kwargs, options)
    blanks = _blank_records(program)
    blanks = {value: blanks[old] for value, old in call.originals.items() if old in blanks}
    records = []

    def see(_: object, seen: Sequence[Value], env: Env) -> None:
        for value in seen:
            if value in blanks and (array := env[value].array) is not None:
                records.append(blanks[value]._replace(array=to_host(array)))

    see(None, list(call.env), call.env)
    call.run(see, may_use_numpy=True)
    return Values(records, program.clone())


def _blank_records(program: Program) -> dict[Value, Record]:
    """For each tensor, a record that lacks only its array."""
    names = {value: name for name, value in Printer(program.global_block()).numbered().items()}
    last, blanks, nothing = channels_last(program), {}, np.empty(0)
    for position, op in enumerate(program.walk()):
        title = " ".join(filter(None, [short_name(op), op.label]))
        for value in (*op.outputs, *(v for block in op.blocks() for v in block.arguments)):
            if isinstance(value.ir_type, TensorType):
                blanks[value] = Record(
                    names[value], title, op.location, nothing, position, value in last
                )
    return blanks


def _computes(op: Operation) -> bool:
    """The results of a branch, a loop or an op on a tensor array were made by other ops."""
    return not any(map(op.has, ("branch", "loop", "array")))


def _tensors_read(op: Operation) -> Iterator[Value]:
    """In place of a list, the tensors that it was made from."""
    for value in op.reads():
        source = value.get_defining_op()
        yield from _tensors_read(source) if source and value.is_combine() else [value]


def _extent(record: Record) -> list[object]:
    *spread, nans, infinities = extent(record.array)
    return [*("" if x is None else f"{x:.4g}" for x in spread), nans or "", infinities or ""]


def report(
    verdict: str,
    records: Sequence[Record],
    marked: int | None,
    head: Sequence[str],
    cells: Callable[[int], Sequence[object]],
) -> Html:
    """A verdict, and a table of the records around the marked one, with further cells for each."""
    start = max((marked or 0) - _ROWS_SHOWN // 2, 0)
    shown = records[start : start + _ROWS_SHOWN]
    rows = (
        [r.name, r.op, f"{r.array.dtype}{format_shape(r.array.shape)}", *cells(index)]
        for index, r in enumerate(shown, start)
    )
    row = None if marked is None else marked - start
    cut = f" ({len(shown):,} of {len(records):,} values are shown)" * (len(shown) < len(records))
    listed = tag("div.scroll", table(["Value", "Op", "Type", *head], rows, row))
    return joined([tag("p", tag("b", verdict), cut), listed])
