"""A program after the passes, split into segments that XLA compiles separately."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import jax.numpy as jnp

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import LoweringState, Program, opdef_of
from pirjax.compiler.ops.registry import is_built_in, is_replaced
from pirjax.compiler.passes import PassManager, products
from pirjax.compiler.passes.manager import STANDARD
from pirjax.compiler.symbolic import TensorMeta
from pirjax.runtime.bundles import Bundles
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey, digest
from pirjax.runtime.kernel import Kernel, Report
from pirjax.runtime.padding import BucketedRunner, CountBuckets
from pirjax.runtime.plan import Plan, Segment
from pirjax.runtime.prologue import Prologue
from pirjax.runtime.signature import bind_symbols
from pirjax.runtime.values import Env, RuntimeValue


class OptimizedProgram:
    """Runs a program on a call's arrays: the inputs, and then the weights in the program's order.

    With `optimize`, a copy of the program goes through the passes, and what depends on the weights
    alone moves to a prologue. `keeps_all` is as for `Plan`.
    """

    def __init__(
        self, program: Program, compiler: Compiler, optimize: bool, keeps_all: bool = False
    ) -> None:
        self._compiler, self._keeps_all = compiler, keeps_all
        self._input_count = len(program.inputs)
        weights = {v.name: i for i, v in enumerate(program.all_parameters(), self._input_count)}
        optimized = _after_passes(program, compiler.options.platform) if optimize else None
        self._program = program = optimized or program
        writes = last_writes(program)
        written = {op.label for op in writes}
        self._positions = {value: i for i, value in enumerate(program.inputs)}
        self._positions |= {value: weights[value.name] for value in program.all_parameters()}
        fixed = [value for value in program.all_parameters() if value.name not in written]
        self._prologue = prologue = Prologue(program, fixed if optimized else ())
        self._prologue_reads = [self._positions[value] for value in prologue.reads]
        for value in fixed:
            if not prologue.is_used(value):
                del self._positions[value]
        self._passed_on = set(self._positions.values())
        results = results_of(program, writes)
        self.plan = Plan(program.global_block(), results, keeps_all, prologue.left_out)
        self._bundles = Bundles(prologue.gives, shares=self.plan.is_one_kernel)
        pads = optimized and len(compiler.devices) == 1 and program.constraints.ceilings
        self._buckets = {s: CountBuckets(program, s) for s in self.plan.segments if pads}
        self._sizes = lru_cache(compiler.capacity)(lambda shapes: bind_symbols(program, shapes)[0])

    def run(self, shapes: tuple[Any, ...], key: Any, report: Report, arrays: Any) -> list[Any]:
        """The results for `arrays`, which have these shapes."""
        arguments = self.arguments(arrays)
        if self.plan.is_one_kernel:
            return self.kernel(shapes).launch(arguments, key, report)
        sizes = dict(self._sizes(shapes[: self._input_count])) if self._buckets else {}
        runner = BucketedRunner(self._compiler, self.cache_key, key, report, self._buckets, sizes)
        return [result.array for result in self.plan.run(runner, self.bind(arguments))]

    def arguments(self, arrays: Sequence[Any]) -> Sequence[Any]:
        """A call's arrays, with None for those that the prologue replaces, and then its results."""
        if not self._prologue_reads:
            return arrays
        weights = [arrays[i] for i in self._prologue_reads]
        key = partial(self.cache_key, "prologue")
        kept = [array if i in self._passed_on else None for i, array in enumerate(arrays)]
        return kept + self._prologue.results(weights, self._bundles, self._compiler, key)

    def bind(self, arguments: Sequence[Any]) -> Env:
        """The values that the plan starts from, given the result of `arguments`."""
        arrays = {value: arguments[i] for value, i in self._positions.items()}
        arrays |= self._bundles.unpack(arguments[len(arguments) - len(self._bundles.groups) :])
        return {v: RuntimeValue(TensorMeta(x.shape, v.dtype), x) for v, x in arrays.items()}

    def kernel(self, shapes: tuple[Any, ...], updates: Mapping[int, int] | None = None) -> Kernel:
        """The whole program, if it is one kernel, for a call on arrays of these shapes.

        `updates` maps the positions of donated arguments to those of the results written over them.
        """
        make = partial(self._as_kernel, updates or {})
        return self._compiler.kernel((self, shapes, not updates), make)

    def _as_kernel(self, updates: Mapping[int, int]) -> Kernel:
        def body(state: LoweringState, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            results = self.plan.inline(state, self.bind([x.array for x in arguments]))
            if state.status is not None:  # A call that fails leaves the weights as they were.
                for i, result in updates.items():
                    new, old = results[result], arguments[i].array
                    results[result] = new._replace(array=jnp.where(state.status[0], old, new.array))
            return results

        return Kernel(self._compiler, body, partial(self.cache_key, updates), donated=list(updates))

    def cache_key(self, part: object, *details: object) -> CacheKey | None:
        """Identifies a segment of this program, or another kernel that `part` describes."""
        if isinstance(part, Segment):
            part = self._numbers[part.ops[0]], len(part.ops), self._keeps_all
        return self._key and self._key.extended(part, *details)

    @cached_property
    def _numbers(self) -> dict[Operation, int]:
        return {op: number for number, op in enumerate(self._program.walk())}

    @cached_property
    def _key(self) -> CacheKey | None:
        """None if the program has an op whose meaning is in the user's code, which may change."""
        if not all(map(is_built_in, {opdef_of(op) for op in self._numbers})):
            return None
        layout = list(self._positions.values()), len(self._prologue.left_out)
        locations = [op.location for op in self._numbers]
        return CacheKey(digest(f"{self._program} {layout}"), digest(repr(locations)))


def last_writes(program: Program) -> list[Operation]:
    """For each weight or input that the program writes to, the last op that does so."""
    return list({(op.op_name, op.label): op for op in program.ops_with("write")}.values())


def results_of(program: Program, writes: Sequence[Operation]) -> list[Value]:
    return [*program.outputs, *(op.reads()[0] for op in writes)]


def _after_passes(program: Program, platform: str) -> Program | None:
    """An optimized copy, or None if the program has or would get an op that the user replaced.

    The passes and the prologue rely on what the built-in ops compute.
    """
    if _has_replaced_op(program):
        return None
    passes: list[Any] = [name for name in STANDARD if name != "constants"]  # XLA folds those.
    if platform == "cpu":
        passes.insert(-1, products.FOR_CPU)
    program = PassManager(passes, verify=False).run(program.clone())
    if _has_replaced_op(program):
        return None
    program.infer_shapes()
    return program


def _has_replaced_op(program: Program) -> bool:
    return any(map(is_replaced, {opdef_of(op) for op in program.walk()}))
