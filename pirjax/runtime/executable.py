"""A program as a function from arrays to arrays, and the gradients of that function."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

from pirjax.compiler.ir import TensorType, Value
from pirjax.compiler.ir.verifier import verify_structure
from pirjax.compiler.ops import LoweringState, Program, draws, registry
from pirjax.compiler.ops.lower import pull_back
from pirjax.compiler.ops.program import require_known_ops
from pirjax.compiler.passes import PassManager, differentiable_values, products, remove_dead_code
from pirjax.compiler.passes.activity import influential_values
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import PirjaxError, ShapeError, TracingError
from pirjax.runtime.cache import ComputedOnce
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.devices import has_choice
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.kernel import Kernel, Report, Status
from pirjax.runtime.misfits import explained
from pirjax.runtime.optimized import OptimizedProgram, last_writes, results_of
from pirjax.runtime.padding import Buckets, PaddedRunner
from pirjax.runtime.program_cache import ProgramCache
from pirjax.runtime.signature import solve_symbols
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue

Positions: TypeAlias = tuple[int, ...]
Mask: TypeAlias = tuple[bool, ...]
_ASYNCHRONOUS = frozenset({"gpu", "tpu"})


class Executable:
    """Takes a program's inputs, then its weights. Gives its outputs, then the values to be written.

    It works on a copy of the program, so later edits of the original do not reach it. That copy
    says what a call may be given, and is what gets exported. Calls run `optimized`.
    """

    def __init__(
        self,
        program: Program,
        compiler: Compiler,
        *,
        optimize: bool = True,
        buckets: Buckets | None = None,
    ) -> None:
        require_live_backend()
        verify_structure(program)
        options = optimize, compiler.options.narrows_products
        self.program = program = ProgramCache(compiler.disk).transformed(
            _prepared, program, *options
        )
        self.compiler, self._optimize, self._buckets = compiler, optimize, buckets
        places = (op.location for op in program.global_block().ops if op.location)
        compiler.subject = f"the program from {next(places, 'an unknown place')}"
        self.inputs, self.weights = program.inputs, program.all_parameters()
        self._weight_positions = range(len(self.inputs), len(self.inputs) + len(self.weights))
        self.writes = last_writes(program)
        self.draws = draws(program.global_block())
        self.results = results_of(program, self.writes)
        require_tensors([*self.inputs, *self.results])
        self.differentiable_results = cache(partial(_differentiable, program, self.results))
        """Given arguments' positions, whether gradients flow to any of them from each result."""
        self.reached_arguments = cache(partial(_reached, program, self.results))
        """Those of the `wanted` arguments that a gradient from the `seeded` results can reach."""
        self._lock = threading.Lock()
        self._prepare()

    def _prepare(self) -> None:
        """Set up all that depends on the ops' shape rules and lowerings."""
        capacity = self.compiler.capacity
        self._solve_symbols = lru_cache(capacity)(partial(solve_symbols, self.program))
        for name in "unoptimized", "optimized", "with_host_loops":
            vars(self).pop(name, None)
        self._revision = registry.revision

    def _prepare_again(self) -> None:
        """A rule or a lowering has been replaced, so even the shapes may be different."""
        with self._lock:
            if self._revision != registry.revision:
                self.program.note_edit()
                self.program.infer_shapes()
                self._prepare()

    @property
    def is_one_kernel(self) -> bool:
        """Whether a call needs nothing from the host between its start and its end."""
        if self._revision != registry.revision:
            self._prepare_again()
        return self.unoptimized.plan.is_one_kernel

    @ComputedOnce
    def runs_ahead(self) -> bool:
        """Whether Python should go on while it runs, and so learn late of errors in the data."""
        return self.compiler.options.platform in _ASYNCHRONOUS

    @ComputedOnce
    def unoptimized(self) -> OptimizedProgram:
        return OptimizedProgram(self.program, self.compiler, optimize=False)

    @ComputedOnce
    def optimized(self) -> OptimizedProgram:
        """The passes run when this is first needed."""
        return OptimizedProgram(self.program, self.compiler, self._optimize, buckets=self._buckets)

    @ComputedOnce
    def with_host_loops(self) -> OptimizedProgram:
        """The program with its loops run from Python, where gradients can have any order."""
        if not any(op.has("loop") for op in self.program.walk()):
            return self.optimized
        return OptimizedProgram(self.program, self.compiler, optimize=False, keeps_all=True)

    def solve_symbols(self, shapes: tuple[Any, ...]) -> dict[str, int]:
        """Check the shapes of a call's arrays, and give the size of each of the inputs' symbols."""
        if self._revision != registry.revision:
            self._prepare_again()
        try:
            return self._solve_symbols(shapes[: len(self.inputs)])
        except ShapeError as error:
            raise explained(error, self.program, shapes) from None

    def accepts(self, shapes: tuple[Any, ...]) -> bool:
        """Whether `solve_symbols` would succeed. No time goes into explaining why not."""
        if self._revision != registry.revision:
            self._prepare_again()
        try:
            self._solve_symbols(shapes[: len(self.inputs)])
        except PirjaxError:
            return False
        return True

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        shapes = tuple([array.shape for array in arrays])
        self.solve_symbols(shapes)
        if not has_choice():  # The common case saves a microsecond.
            return self.optimized.run(shapes, key, report, arrays)
        return self.on_devices(partial(self.optimized.run, shapes, key, report), arrays)

    def on_devices(self, function: Callable[[Any], list[Any]], arrays: Sequence[Any]) -> list[Any]:
        """Call `function` with a call's arrays, moved to the devices that it was compiled for."""
        placement = self.compiler.placement
        if placement is None or not has_choice():
            return function(arrays)
        return placement.call(function, arrays, self._weight_positions)

    def run_padded(
        self, arrays: Sequence[Any], key: Any, sizes: Mapping[str, Any], bounds: Mapping[str, int]
    ) -> tuple[list[Any], dict[str, Any], Status]:
        """Run within the caller's JAX trace. Gives the results, their true sizes, the checks."""
        state, program = LoweringState(ActualSizes(), self.compiler.options, key), self.unoptimized
        runner = PaddedRunner(self.program, state, sizes, bounds)
        results = runner.finish(self.results, program.plan.run(runner, program.bind(arrays)))
        true_sizes = runner.true_sizes(self.program.outputs)
        return results, true_sizes, Status(state.failures, state.current_status())

    def pullback(self, wanted: Positions, seeded: Mask) -> Pullback:
        """From the arguments and the `seeded` results' gradients to the `wanted` gradients."""
        return Pullback(self, ((wanted, seeded),))


class Pullback(NamedTuple):
    """A gradient of an `Executable`, of any order. It is called and differentiated like one.

    It runs the forward pass again with the same key, so a call keeps nothing but its arguments.
    """

    forward: Executable
    derivatives: tuple[tuple[Positions, Mask], ...]
    """For each order, the arguments whose gradients are wanted, and the results that have one."""

    def __call__(self, arrays: Sequence[Any], key: Any) -> list[Any]:
        forward, shapes = self.forward, tuple([array.shape for array in arrays])
        forward.solve_symbols(shapes)
        # A compiled loop's backward pass is itself a loop that reverse mode cannot cross.
        program = forward.optimized if len(self.derivatives) == 1 else forward.with_host_loops
        if not program.plan.is_one_kernel:
            return forward.on_devices(partial(self._gradients, program, key), arrays)
        return forward.on_devices(partial(self._launch, program, shapes, key), arrays)

    def _launch(self, program: OptimizedProgram, shapes: Any, key: Any, arrays: Any) -> list[Any]:
        first, *higher = self.derivatives
        if not higher and (found := program.padded_gradients(arrays, *first)) is not None:
            return found
        make = partial(self._as_kernel, program, shapes)
        kernel = self.forward.compiler.kernel((program, self.derivatives, shapes), make)
        return kernel.launch(arrays, key)

    def _as_kernel(self, program: OptimizedProgram, shapes: Any) -> Kernel:
        def body(state: LoweringState, arguments: list[RuntimeValue]) -> list[RuntimeValue]:
            results = self._gradients(program, state.key, [x.array for x in arguments])
            return [RuntimeValue(None, result) for result in results]

        key = partial(program.cache_key, self.derivatives)
        given = ", ".join(map(format_shape, shapes[: len(self.forward.inputs)][:2]))
        return Kernel(self.forward.compiler, body, key, cause=f"gradients for {given}")

    def _gradients(self, program: OptimizedProgram, key: Any, arrays: Sequence[Any]) -> list[Any]:
        function = partial(_run_unchecked, program, key)
        for wanted, seeded in self.derivatives:
            function = partial(_vjp, function, wanted, seeded)
        return function(arrays)

    def differentiable_results(self, sources: Positions) -> Sequence[bool]:
        return [True] * len(self.derivatives[-1][0])

    def reached_arguments(self, wanted: Positions, seeded: Mask) -> Positions:
        return wanted

    def pullback(self, wanted: Positions, seeded: Mask) -> Pullback:
        return Pullback(self.forward, (*self.derivatives, (wanted, seeded)))


def _prepared(program: Program, optimize: bool, narrows_products: bool) -> Program:
    """A copy with its shapes inferred, in which nothing reads the result of a fetch."""
    program = program.clone()
    if narrows_products:
        PassManager(products.in_bfloat16, verify=False).run(program)
    program.infer_shapes()  # First, so that the symbols keep the names that the user has seen.
    if optimize:
        remove_dead_code(program)
    require_known_ops(program)
    for fetch in program.ops_with("output"):
        fetch.replace_all_uses_with(fetch.reads()[: len(fetch.outputs)])
    program.note_inferred()
    return program


def _run_unchecked(program: OptimizedProgram, key: Any, arrays: Sequence[Any]) -> list[Any]:
    """The forward call has already reported whatever is wrong with the data."""
    return program.run(tuple([array.shape for array in arrays]), key, lambda status: None, arrays)


def _vjp(function: Any, wanted: Positions, seeded: Mask, arrays: Sequence[Any]) -> list[Any]:
    """`arrays` are the function's arguments, and then the gradients of its `seeded` results."""
    count = len(arrays) - sum(seeded)
    seeds = iter(arrays[count:])
    cotangents = [next(seeds) if is_seeded else None for is_seeded in seeded]
    return pull_back(function, arrays[:count], wanted, cotangents)


def _differentiable(program: Program, results: list[Value], sources: Positions) -> list[bool]:
    arguments = [*program.inputs, *program.all_parameters()]
    active = differentiable_values(program, (arguments[i] for i in sources))
    return [value in active for value in results]


def _reached(program: Program, results: list[Value], wanted: Positions, seeded: Mask) -> Positions:
    arguments = [*program.inputs, *program.all_parameters()]
    reached = influential_values(program, (arguments[i] for i in wanted), compress(results, seeded))
    return tuple([i for i in wanted if arguments[i] in reached])


def require_tensors(values: Sequence[Value]) -> None:
    for value in values:
        if not isinstance(value.ir_type, TensorType):
            raise TracingError(
                f"a program takes and gives tensors, not values of type {value.ir_type}",
                hint="stack or concatenate the items of a tensor array",
            )
