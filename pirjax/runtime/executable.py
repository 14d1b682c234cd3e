"""A program as a function from arrays to arrays."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress
from typing import Any

from pirjax.compiler.ir import TensorType, Value
from pirjax.compiler.ir.verifier import verify_structure
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.context import Run
from pirjax.compiler.ops.infer import tensors_in
from pirjax.compiler.ops.program import draws, require_known_ops
from pirjax.compiler.passes import PassManager, differentiable_values, products, remove_dead_code
from pirjax.compiler.passes.activity import influential_values
from pirjax.errors import TracingError
from pirjax.runtime.cache import ComputedOnce
from pirjax.runtime.code import Code, last_writes, results_of
from pirjax.runtime.compiler import Compiler, Source
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.function import Function
from pirjax.runtime.kernel import Kernel, Report, Status
from pirjax.runtime.padding import PaddedCall
from pirjax.runtime.signature import solve_symbols
from pirjax.runtime.solver import ActualSizes


class Executable(Function):
    """Takes the inputs, then the weights. Gives the outputs, then the values to be written.

    It works on a copy of the program, so later edits of the original do not reach it. That copy
    says what a call may be given, and is what gets exported. Calls run `code`.
    """

    def __init__(self, program: Program, compiler: Compiler, *, optimize: bool = True) -> None:
        require_live_backend()
        verify_structure(program)
        self.program = program = program.clone()
        if compiler.options.narrows_products:
            PassManager(products.in_bfloat16, verify=False).run(program)
        program.infer_shapes()  # First, so that the symbols keep the names that the user has seen.
        if optimize:
            remove_dead_code(program)
        require_known_ops(program)
        self.inputs, self.weights = program.inputs, program.all_parameters()
        self.writes = last_writes(program)
        self.draws = draws(program.global_block())
        for fetch in program.ops_with("output"):
            fetch.replace_all_uses_with(fetch.reads()[: len(fetch.outputs)])
        self.results = results_of(program, self.writes)
        require_tensors([*self.inputs, *self.results])
        program.note_inferred()
        self._new_code = partial(Code, program, [v.name for v in self.weights], compiler)
        self.plain = self._new_code()
        if not optimize:
            self.code = self.plain
        super().__init__(compiler, self.plain.plan.is_one_kernel)
        self.solve_symbols = lru_cache(compiler.capacity)(partial(solve_symbols, program))
        self._differentiable: dict[tuple[int, ...], list[bool]] = {}
        self._reached: dict[Any, tuple[int, ...]] = {}

    @ComputedOnce
    def code(self) -> Code:
        """The passes run when it is first needed."""
        return self._new_code(optimize=True)

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        shapes = tuple([array.shape for array in arrays])
        self.solve_symbols(shapes[: len(self.inputs)])
        code = self.code
        arguments = code.arguments(arrays)
        if code.plan.is_one_kernel:
            kernel = self.compiler.get((code, shapes), partial(self._as_kernel, len(arguments)))
            return kernel.padded(arguments, key, report)[0]
        return code.run(arguments, key, report)

    def _as_kernel(self, count: int) -> Kernel:
        return Kernel(self.code.body, [None] * count, self.compiler, self.source)

    def source(self) -> Source | None:
        return self.code.source("whole")

    def run_padded(
        self, arrays: Sequence[Any], key: Any, sizes: Mapping[str, Any], bounds: Mapping[str, int]
    ) -> tuple[list[Any], dict[str, Any], Status]:
        """Run within the caller's JAX trace. Gives the results, their true sizes, the checks."""
        run = Run(ActualSizes(), self.compiler.options, key)
        call = PaddedCall(self.program, run, sizes, bounds)
        results = call.finish(self.results, self.plain.plan.run(call, self.plain.bind(arrays)))
        outputs = tensors_in(*(value.symbolic_shape for value in self.program.outputs))
        padded = filter(call.is_padded, (dim for meta in outputs for dim in meta.shape))
        return (
            results,
            {str(dim): call.length(dim) for dim in padded},
            Status(run.failures, run.current_status()),
        )

    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        if sources not in self._differentiable:
            arguments = [*self.inputs, *self.weights]
            active = differentiable_values(self.program, (arguments[i] for i in sources))
            self._differentiable[sources] = [value in active for value in self.results]
        return self._differentiable[sources]

    def reached_arguments(
        self, wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> tuple[int, ...]:
        if (key := (wanted, seeded)) not in self._reached:
            arguments, targets = [*self.inputs, *self.weights], compress(self.results, seeded)
            reached = influential_values(self.program, (arguments[i] for i in wanted), targets)
            self._reached[key] = tuple([i for i in wanted if arguments[i] in reached])
        return self._reached[key]

    def with_host_loops(self) -> Function:
        if not any(op.has("loop") for op in self.program.walk()):
            return self
        twin = copy.copy(self)
        twin.code = self._new_code(shows_all=True)
        Function.__init__(twin, self.compiler, is_one_kernel=False)
        return twin


def require_tensors(values: Sequence[Value]) -> None:
    for value in values:
        if not isinstance(value.ir_type, TensorType):
            raise TracingError(
                f"a program takes and gives tensors, not values of type {value.ir_type}",
                hint="stack or concatenate the items of a tensor array",
            )
