"""A program after the passes, split into segments that XLA compiles separately."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import LoweringState, Program, draws, opdef_of
from pirjax.compiler.ops.registry import is_built_in, is_replaced
from pirjax.compiler.passes import PassManager, products
from pirjax.compiler.passes.attention import fuse_attention
from pirjax.compiler.passes.manager import STANDARD
from pirjax.compiler.symbolic import TensorMeta
from pirjax.runtime.bundles import Bundles
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey, digest
from pirjax.runtime.kernel import Kernel, Report
from pirjax.runtime.padding import BucketedRunner, Buckets, Capacities, CountBuckets, PaddedProgram
from pirjax.runtime.plan import Plan, Segment, kept_on_failure
from pirjax.runtime.program_cache import ProgramCache, key_of
from pirjax.runtime.prologue import Prologue
from pirjax.runtime.signature import bind_symbols
from pirjax.runtime.values import Env, RuntimeValue, is_tracer


class OptimizedProgram:
    """Runs a program on a call's arrays: the inputs, and then the weights in the program's order.

    With `optimize`, a copy of the program goes through the passes, and what depends on the weights
    alone moves to a prologue. That copy may run padded, to `buckets` or to capacities of its own
    choice. `keeps_all` is as for `Plan`.
    """

    def __init__(
        self,
        program: Program,
        compiler: Compiler,
        optimize: bool,
        keeps_all: bool = False,
        buckets: Buckets | None = None,
    ) -> None:
        self.compiler, self._keeps_all = compiler, keeps_all
        self._input_count = len(program.inputs)
        weights = {v.name: i for i, v in enumerate(program.all_parameters(), self._input_count)}
        programs = ProgramCache(compiler.disk)
        target = compiler.options.platform, compiler.options.narrows_products
        optimized = programs.transformed(after_passes, program, *target) if optimize else None
        self.program = program = optimized or program
        writes = last_writes(program)
        written = {op.label for op in writes}
        self._positions = {value: i for i, value in enumerate(program.inputs)}
        self._positions |= {value: weights[value.name] for value in program.all_parameters()}
        fixed = [value for value in program.all_parameters() if value.name not in written]
        is_sharded = compiler.options.mesh is not None  # The prologue would gather the weights.
        self._prologue = prologue = Prologue(program, fixed if optimized and not is_sharded else ())
        self._prologue_reads = [self._positions[value] for value in prologue.reads]
        for value in fixed:
            if not prologue.is_used(value):
                del self._positions[value]
        self._passed_on = set(self._positions.values())
        results = results_of(program, writes)
        self.plan = Plan(program.global_block(), results, keeps_all, prologue.left_out)
        self._bundles = Bundles(prologue.gives, shares=self.plan.is_one_kernel)
        self.sizes = lru_cache(compiler.capacity)(lambda shapes: bind_symbols(program, shapes)[0])
        self._pads = optimized is not None and len(compiler.devices) == 1
        self._segment_buckets = cache(self._buckets_of)
        self._padded: PaddedProgram | None = None
        self._capacities: Capacities | None = None
        if self._pads and any(-1 in value.shape for value in program.inputs):
            if not self.plan.is_one_kernel:
                self._capacities = Capacities(program, self.plan.ops, buckets or {})
            else:
                self._padded = PaddedProgram(self, buckets or {})
                self._capacities = self._padded.capacities

    def run(self, shapes: tuple[Any, ...], key: Any, report: Report, arrays: Any) -> list[Any]:
        """The results for `arrays`, which have these shapes."""
        if not self.plan.is_one_kernel:
            return self._run_segments(shapes, key, report, arrays)
        sizes = self._padded and self._sizes_to_pad(shapes, arrays)
        if self._padded and sizes and (results := self._padded.run(sizes, arrays, key)) is not None:
            return results
        return self.kernel(shapes).launch(self.arguments(arrays), key, report)

    def _run_segments(self, shapes: Any, key: Any, report: Report, arrays: Any) -> list[Any]:
        sizes = dict(self.sizes(shapes[: self._input_count])) if self._pads else {}
        may_pad = self._capacities is not None and self._sizes_to_pad(shapes, arrays)
        choice = self._capacities.choose(sizes) if self._capacities and may_pad else None
        buckets = self._segment_buckets
        runner = BucketedRunner(self.compiler, self.cache_key, key, report, buckets, sizes, choice)
        return [result.array for result in self.plan.run(runner, self.bind(self.arguments(arrays)))]

    def padded_gradients(
        self, arrays: Sequence[Any], wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> list[Any] | None:
        """First derivatives from code for a range of sizes, or None if exact code must run."""
        if self._padded is None or draws(self.plan.ops):  # The caller keeps the key.
            return None
        sizes = self._sizes_to_pad(tuple([array.shape for array in arrays]), arrays)
        return self._padded.gradients(sizes, arrays, wanted, seeded) if sizes else None

    def expect(self, shapes: tuple[Any, ...]) -> None:
        """Calls with inputs of these shapes are to come."""
        if self._capacities is not None:
            self._capacities.expect(self.sizes(shapes))

    def _sizes_to_pad(self, shapes: tuple[Any, ...], arrays: Sequence[Any]) -> dict[str, int]:
        """The sizes of the inputs' symbols. Inside a caller's JAX trace, none is padded."""
        is_traced = any(map(is_tracer, arrays))
        return {} if is_traced else self.sizes(shapes[: self._input_count])

    def _buckets_of(self, segment: Segment, inputs: frozenset[str]) -> CountBuckets | None:
        """The top level is padded, and so are the bodies of loops, where sizes tend to grow."""
        is_padded = self._pads and (inputs or self.program.constraints.ceilings)
        is_suited = segment in self.plan.segments or segment.is_in_loop
        return CountBuckets(self.program, segment, inputs) if is_padded and is_suited else None

    def arguments(self, arrays: Sequence[Any]) -> Sequence[Any]:
        """A call's arrays, with None for those that the prologue replaces, and then its results."""
        if not self._prologue_reads:
            return arrays
        weights = [arrays[i] for i in self._prologue_reads]
        key = partial(self.cache_key, "prologue")
        kept = [array if i in self._passed_on else None for i, array in enumerate(arrays)]
        return kept + self._prologue.results(weights, self._bundles, self.compiler, key)

    def bind(self, arguments: Sequence[Any]) -> Env:
        """The values that the plan starts from, given the result of `arguments`."""
        arrays = {value: arguments[i] for value, i in self._positions.items()}
        arrays |= self._bundles.unpack(arguments[len(arguments) - len(self._bundles.groups) :])
        return {v: RuntimeValue(TensorMeta(x.shape, v.dtype), x) for v, x in arrays.items()}

    def kernel(self, shapes: tuple[Any, ...], updates: Mapping[int, int] | None = None) -> Kernel:
        """The whole program, if it is one kernel, for a call on arrays of these shapes.

        `updates` maps the positions of donated arguments to those of the results written over them.
        """
        shapes = shapes[: self._input_count]
        step = updates and self._padded and self._padded.step(self.sizes(shapes), updates)
        return step or self.exact_kernel(shapes, updates or {})

    def exact_kernel(self, shapes: tuple[Any, ...], updates: Mapping[int, int]) -> Kernel:
        return self.compiler.kernel((self, shapes, not updates), partial(self._as_kernel, updates))

    def _as_kernel(self, updates: Mapping[int, int]) -> Kernel:
        def body(state: LoweringState, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            results = self.plan.inline(state, self.bind([x.array for x in arguments]))
            return kept_on_failure(state, arguments, results, updates)

        key = partial(self.cache_key, updates)
        return Kernel(self.compiler, body, key, donated=list(updates), updates=updates)

    def cache_key(self, part: object, *details: object) -> CacheKey | None:
        """Identifies a segment of this program, or another kernel that `part` describes."""
        if isinstance(part, Segment):
            part = self._numbers[part.ops[0]], len(part.ops), self._keeps_all
        return self._key and self._key.extended(part, *details)

    @cached_property
    def _numbers(self) -> dict[Operation, int]:
        return {op: number for number, op in enumerate(self.program.walk())}

    @cached_property
    def _key(self) -> CacheKey | None:
        """None if the program has an op whose meaning is in the user's code, which may change."""
        if not all(map(is_built_in, {opdef_of(op) for op in self._numbers})):
            return None
        layout = list(self._positions.values()), len(self._prologue.left_out)
        return key_of(self.program).extended(digest(repr(layout)))


def last_writes(program: Program) -> list[Operation]:
    """For each weight or input that the program writes to, the last op that does so."""
    return list({(op.op_name, op.label): op for op in program.ops_with("write")}.values())


def results_of(program: Program, writes: Sequence[Operation]) -> list[Value]:
    return [*program.outputs, *(op.reads()[0] for op in writes)]


def after_passes(program: Program, platform: str, narrows_products: bool) -> Program | None:
    """An optimized copy, or None if the program has or would get an op that the user replaced.

    The passes and the prologue rely on what the built-in ops compute.
    """
    if _has_replaced_op(program):
        return None
    passes: list[Any] = [name for name in STANDARD if name != "constants"]  # XLA folds those.
    if platform == "cpu":
        passes.insert(-1, products.FOR_CPU)
    elif platform == "gpu":
        passes.insert(-1, fuse_attention)
        passes[:0] = [products.round_early] * narrows_products
    program = PassManager(passes, verify=False).run(program.clone())
    if _has_replaced_op(program):
        return None
    program.infer_shapes()
    return program


def _has_replaced_op(program: Program) -> bool:
    return any(map(is_replaced, {opdef_of(op) for op in program.walk()}))
