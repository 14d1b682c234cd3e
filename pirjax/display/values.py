"""What each op computes for given inputs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import numpy as np

from pirjax.compiler.ir import Location, Operation, TensorType, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.symbolic import format_shape
from pirjax.display.terms import Terms, short_name
from pirjax.display.view import View, joined, table, tag
from pirjax.errors import ArgumentError
from pirjax.frontend.calls.instrumented import InstrumentedCall
from pirjax.runtime import default_options
from pirjax.runtime.values import Env

_ROWS_SHOWN = 2000


class Record(NamedTuple):
    """One value of one run. In a loop, there is one for each iteration."""

    name: str
    """Its number in the program's text, such as `%12`."""
    op: str
    location: Location | None
    array: np.ndarray[Any, Any]

    def __str__(self) -> str:
        return f"{self.name} = {self.op}" + (f", at {self.location}" if self.location else "")


class Values(View):
    """`records` are in the order of execution. `values["%12"]` is the latest of that name."""

    def __init__(self, records: list[Record]) -> None:
        self.records = records
        first = next((i for i, r in enumerate(records) if np.isnan(_real(r.array)).any()), None)
        self.first_nan = None if first is None else records[first]
        verdict = f"The first NaN is in {self.first_nan}" if self.first_nan else "There is no NaN"
        head = ["Least", "Mean", "Greatest", "NaN", "Infinite"]
        rows = [_statistics(record.array) for record in records[_window(first)]]
        super().__init__("Values", _report(verdict, records, first, head, rows), verdict)

    def __getitem__(self, name: str) -> Any:
        for record in reversed(self.records):
            if record.name == name:
                return record.array
        raise ArgumentError(f"the run has no tensor named {name!r}; names are such as '%3'")


class Divergence(View):
    """`first` has the two runs' records of the first value that differs, or is None."""

    def __init__(self, a: Values, b: Values, tolerance: float) -> None:
        pairs = list(zip(a.records, b.records))
        gaps = [_gap(*pair) for pair in pairs]
        first = next((i for i, gap in enumerate(gaps) if gap > tolerance), None)
        self.first = None if first is None else pairs[first]
        if self.first:
            verdict = f"The runs first differ in {self.first[0]}"
        elif len(a.records) != len(b.records):
            verdict = f"The runs agree until one ends, after {len(pairs)} values"
        else:
            verdict = f"The runs agree to within {tolerance:g}"
        rows = [[f"{gap:.2g}"] for gap in gaps[_window(first)]]
        body = _report(verdict, a.records, first, ["Difference"], rows)
        super().__init__("Divergence", body, verdict)


def values(program: Program, /, *args: Any, **kwargs: Any) -> Values:
    """Run the program without passes, and keep every tensor. Its writes are dropped.

    Args:
        program: A `Program`, as from `jit.trace` or a loaded model's `.program()`.
        *args: Its inputs by position, as tensors or arrays.
        **kwargs: Its inputs by name.
    """
    call = InstrumentedCall(program, args, kwargs, default_options())
    names, records = Terms(call.program).names, []

    def see(_: object, seen: Sequence[Value], env: Env) -> None:
        for value in (value for value in seen if isinstance(value.ir_type, TensorType)):
            op = value.get_defining_op() or value.block.parent_op
            assert isinstance(op, Operation)
            title = " ".join(filter(None, [short_name(op), op.label]))
            for array in jax.tree.leaves(env[value].array):
                records.append(Record(names[value], title, op.location, np.asarray(array)))

    see(None, list(call.env), call.env)
    call.run(see)
    return Values(records)


def divergence(
    a: Values, b: Values, tolerance: float = 1e-4, *, inputs: bool = False
) -> Divergence:
    """Compare two runs, as on two devices, or with two sets of inputs or of weights.

    Args:
        a: The result of `values` for the run that is the reference.
        b: That for another run of the same program.
        tolerance: The largest difference that counts as none, as a share of the largest magnitude
            in `a`'s tensor.
        inputs: Compare the inputs and weights too. By default, only what ops compute.
    """

    def computed(run: Values) -> Values:
        given = ("data", "feed", "parameter")
        return Values([r for r in run.records if r.op.partition(" ")[0] not in given])

    if not inputs:
        a, b = computed(a), computed(b)
    return Divergence(a, b, tolerance)


def _real(array: Any) -> Any:
    return np.abs(array) if array.dtype.kind == "c" else array.astype(np.float64)


def _gap(a: Record, b: Record) -> float:
    if (a.name, a.array.shape) != (b.name, b.array.shape):
        return np.inf
    x, y = (r.array.astype(complex if r.array.dtype.kind == "c" else float) for r in (a, b))
    differs = (x != y) & ~(np.isnan(x) & np.isnan(y))
    if not (np.isfinite(x[differs]).all() and np.isfinite(y[differs]).all()):
        return np.inf
    scale = np.abs(x[np.isfinite(x)]).max(initial=0) or 1
    return float(np.abs(x[differs] - y[differs]).max(initial=0) / scale)


def _statistics(array: Any) -> list[object]:
    numbers = _real(array)
    finite = numbers[np.isfinite(numbers)]
    spread = [f"{f(finite):.4g}" if finite.size else "" for f in (np.min, np.mean, np.max)]
    return [*spread, np.isnan(numbers).sum() or "", np.isinf(numbers).sum() or ""]


def _window(marked: int | None) -> slice:
    start = max((marked or 0) - _ROWS_SHOWN // 2, 0)
    return slice(start, start + _ROWS_SHOWN)


def _report(
    verdict: str, records: list[Record], marked: int | None, head: list[str], rows: list[Any]
) -> Any:
    window = _window(marked)
    cells = (
        [r.name, r.op, f"{r.array.dtype}{format_shape(r.array.shape)}", *row]
        for r, row in zip(records[window], rows)
    )
    row = None if marked is None else marked - window.start
    cut = f" ({len(rows):,} of {len(records):,} values are shown)" * (len(rows) < len(records))
    listed = tag("div.scroll", table(["Value", "Op", "Type", *head], cells, row))
    return joined([tag("p", tag("b", verdict), cut), listed])
