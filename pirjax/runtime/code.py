"""A program in the form in which it runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.context import Options, Run
from pirjax.compiler.ops.program import opdef_of
from pirjax.compiler.ops.registry import is_built_in
from pirjax.compiler.passes import PassManager, products
from pirjax.compiler.passes.manager import STANDARD
from pirjax.compiler.symbolic import TensorMeta
from pirjax.runtime.bundles import Bundles
from pirjax.runtime.compiler import Compiler, Source
from pirjax.runtime.disk_cache import digest
from pirjax.runtime.kernel import Datum, Env, Report
from pirjax.runtime.padding import BucketedCall, CountBuckets
from pirjax.runtime.plan import Inline, Plan, Segment
from pirjax.runtime.prologue import Prologue
from pirjax.runtime.signature import bind_symbols


class Code:
    """Takes a call's arrays, which are the inputs and then the weights named in `weights`.

    With `optimize`, a copy of the program goes through the passes, and gets a prologue.
    """

    def __init__(
        self,
        program: Program,
        weights: Sequence[str],
        compiler: Compiler,
        optimize: bool = False,
        shows_all: bool = False,
    ) -> None:
        self.program = program = _optimised(program, compiler.options) if optimize else program
        self._compiler, self._inputs = compiler, program.inputs
        writes = last_writes(program)
        written = {op.label for op in writes}
        positions = {name: i for i, name in enumerate(weights, len(program.inputs))}
        self._positions = {value: i for i, value in enumerate(program.inputs)}
        self._positions |= {value: positions[value.name] for value in program.all_parameters()}
        fixed = [value for value in program.all_parameters() if value.name not in written]
        self._prologue = prologue = Prologue(program, fixed if optimize else ())
        self._sources = [self._positions[value] for value in prologue.reads]
        for value in fixed:
            if not prologue.is_used(value):
                del self._positions[value]
        kept = set(self._positions.values())
        self._kept = [i in kept for i in range(len(program.inputs) + len(weights))]
        self.results = results_of(program, writes)
        self.plan = Plan(program.global_block(), self.results, shows_all, prologue.left_out)
        self._bundles = Bundles(prologue.gives, shares=self.plan.is_one_kernel)
        self.argument_count = len(self._kept) + len(self._bundles.groups)
        self._shows_all = shows_all
        pads = optimize and len(compiler.devices) == 1 and program.constraints.ceilings
        self._buckets = {s: CountBuckets(program, s) for s in self.plan.segments if pads}
        self._sizes = lru_cache(compiler.capacity)(lambda shapes: bind_symbols(program, shapes)[0])

    def arguments(self, arrays: Sequence[Any]) -> Sequence[Any]:
        """A call's arrays, with None for those that the prologue replaces, and then its results."""
        if not self._sources:
            return arrays
        weights, source = [arrays[i] for i in self._sources], partial(self.source, "prologue")
        kept = [array if is_kept else None for array, is_kept in zip(arrays, self._kept)]
        return kept + self._prologue.results(weights, self._bundles, self._compiler, source)

    def bind(self, arguments: Sequence[Any]) -> Env:
        arrays = {value: arguments[i] for value, i in self._positions.items()}
        arrays |= self._bundles.unpack(arguments[len(self._kept) :])
        return {value: Datum(TensorMeta(x.shape, value.dtype), x) for value, x in arrays.items()}

    def run(self, arguments: Sequence[Any], key: Any, report: Report) -> list[Any]:
        """Run a program that needs the host, a segment at a time."""
        shapes = tuple([array.shape for array in arguments[: len(self._inputs)]])
        sizes = dict(self._sizes(shapes)) if self._buckets else {}
        call = BucketedCall(self._compiler, self.source, key, report, 0, self._buckets, sizes)
        return [result.array for result in self.plan.run(call, self.bind(arguments))]

    def body(self, run: Run, arguments: list[Datum]) -> list[Datum]:
        """All of a program that is one kernel."""
        return self.plan.run(Inline(run), self.bind([argument.array for argument in arguments]))

    def source(self, part: object) -> Source | None:
        if isinstance(part, Segment):
            part = self._numbers[part.ops[0]], len(part.ops), self._shows_all
        return self._source and self._source.detailed(part)

    @cached_property
    def _numbers(self) -> dict[Operation, int]:
        return {op: number for number, op in enumerate(self.program.walk())}

    @cached_property
    def _source(self) -> Source | None:
        """None if the program has an op whose meaning is in the user's code, which may change."""
        if not all(map(is_built_in, {opdef_of(op) for op in self._numbers})):
            return None
        layout = list(self._positions.values()), len(self._prologue.left_out)
        places = [op.location for op in self._numbers]
        return Source(digest(f"{self.program} {layout}"), digest(repr(places)))


def last_writes(program: Program) -> list[Operation]:
    return list({(op.op_name, op.label): op for op in program.ops_with("write")}.values())


def results_of(program: Program, writes: Sequence[Operation]) -> list[Value]:
    return [*program.outputs, *(op.reads()[0] for op in writes)]


def _optimised(program: Program, options: Options) -> Program:
    passes: list[Any] = [name for name in STANDARD if name != "constants"]  # XLA folds those.
    if options.platform == "cpu":
        passes.insert(-1, products.FOR_CPU)
    program = PassManager(passes, verify=False).run(program.clone())
    program.infer_shapes()
    return program
