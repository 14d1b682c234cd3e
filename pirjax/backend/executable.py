"""A program as a function from arrays to arrays."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import jax

from pirjax.backend.kernel import Datum, Status
from pirjax.backend.padding import PaddedCall
from pirjax.backend.plan import Call, KernelCache, Plan
from pirjax.backend.signature import solve_symbols
from pirjax.backend.solver import ActualSizes
from pirjax.errors import TracingError
from pirjax.ir import Operation, TensorType, Value
from pirjax.ir.verifier import verify_structure
from pirjax.ops import Program
from pirjax.ops.context import Options, Run
from pirjax.ops.infer import tensors_in
from pirjax.ops.lower import pull_back
from pirjax.ops.program import draws, require_known_ops
from pirjax.passes import differentiable_values, remove_dead_code
from pirjax.symbolic import TensorMeta

Report = Callable[[Status], None]


class Function(ABC):
    """A function of arrays and a random key. Its gradient is another such function."""

    def __init__(self, kernels: KernelCache, is_one_kernel: bool) -> None:
        self.kernels = kernels
        self.is_one_kernel = is_one_kernel
        self._pullbacks: dict[Any, Function] = {}

    @abstractmethod
    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]: ...

    @abstractmethod
    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        """For each result, whether gradients flow from it to any of these arguments."""

    @abstractmethod
    def with_host_loops(self) -> Function:
        """The same function with its loops run from Python, where gradients have any order."""

    def pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        """From the arguments and the `seeded` results' gradients to the `wanted` gradients."""
        if (wanted, seeded) not in self._pullbacks:
            self._pullbacks[wanted, seeded] = self._new_pullback(wanted, seeded)
        return self._pullbacks[wanted, seeded]

    def _new_pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        return _Pullback(self, wanted, seeded)


class Executable(Function):
    """Takes the inputs, then the weights. Gives the outputs, then the values to be written.

    It works on a copy of the program, so later edits of the original do not reach it.
    """

    def __init__(
        self, program: Program, options: Options, *, optimize: bool = True, cache_size: int = 64
    ) -> None:
        verify_structure(program)
        self.program = program = program.clone()
        program.infer_shapes()  # First, so that the symbols keep the names that the user has seen.
        if optimize:
            remove_dead_code(program)
        require_known_ops(program)
        self.inputs, self.weights = program.inputs, program.all_parameters()
        last_writes = {(op.op_name, op.label): op for op in program.ops_with("write")}
        self.writes: list[Operation] = list(last_writes.values())
        self.draws = draws(program.global_block())
        for fetch in program.ops_with("output"):
            fetch.replace_all_uses_with(fetch.reads()[: len(fetch.outputs)])
        self.results = [*program.outputs, *(op.reads()[0] for op in self.writes)]
        require_tensors([*self.inputs, *self.results])
        program.note_inferred()
        self.plan = Plan(program.global_block(), self.results)
        super().__init__(KernelCache(options, cache_size), self.plan.is_one_kernel)
        self.solve_symbols = lru_cache(cache_size)(partial(solve_symbols, program))
        self._differentiable: dict[tuple[int, ...], list[bool]] = {}

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        self.solve_symbols(tuple([array.shape for array in arrays[: len(self.inputs)]]))
        results = self.plan.run(Call(self.kernels, key, report), self.bind(arrays))
        return [result.array for result in results]

    def run_padded(
        self, arrays: Sequence[Any], key: Any, sizes: Mapping[str, Any], bounds: Mapping[str, int]
    ) -> tuple[list[Any], dict[str, Any], Status]:
        """Run within the caller's JAX trace. Gives the results, their true sizes, the checks."""
        run = Run(ActualSizes(), self.kernels.options, key)
        call = PaddedCall(self.program, run, sizes, bounds)
        results = call.finish(self.results, self.plan.run(call, self.bind(arrays)))
        outputs = tensors_in(*(value.symbolic_shape for value in self.program.outputs))
        padded = filter(call.is_padded, (dim for meta in outputs for dim in meta.shape))
        return (
            results,
            {str(dim): call.length(dim) for dim in padded},
            Status(run.failures, run.current_status()),
        )

    def bind(self, arrays: Sequence[Any]) -> dict[Value, Datum]:
        return {
            value: Datum(TensorMeta(array.shape, value.dtype), array)
            for value, array in zip([*self.inputs, *self.weights], arrays, strict=True)
        }

    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        if sources not in self._differentiable:
            arguments = [*self.inputs, *self.weights]
            active = differentiable_values(self.program, (arguments[i] for i in sources))
            self._differentiable[sources] = [value in active for value in self.results]
        return self._differentiable[sources]

    def with_host_loops(self) -> Function:
        if not any(op.has("loop") for op in self.program.walk()):
            return self
        twin = copy.copy(self)
        twin.plan = Plan(self.program.global_block(), self.results, shows_all=True)
        Function.__init__(twin, self.kernels, is_one_kernel=False)
        return twin


class _Pullback(Function):
    """Runs the forward pass again with the same key, so a call keeps nothing but its arguments."""

    def __init__(
        self, forward: Function, wanted: tuple[int, ...], seeded: tuple[bool, ...]
    ) -> None:
        super().__init__(forward.kernels, forward.is_one_kernel)
        self._forward, self._wanted, self._seeded = forward, wanted, seeded

    def __call__(
        self, arrays: Sequence[Any], key: Any, report: Report = Status.raise_if_failed
    ) -> list[Any]:
        if not self.is_one_kernel:
            return self._compute(arrays, key)
        shapes = tuple([array.shape for array in arrays])
        # A new partial for each entry, so that JAX's own cache dies with ours.
        jitted = self.kernels.get((self, shapes), lambda: jax.jit(partial(self._compute)))
        return list(jitted(arrays, key))

    def _compute(self, arrays: Sequence[Any], key: Any) -> list[Any]:
        count = len(arrays) - sum(self._seeded)
        seeds = iter(arrays[count:])
        cotangents = [next(seeds) if is_seeded else None for is_seeded in self._seeded]
        forward = partial(self._forward, key=key, report=lambda status: None)
        return pull_back(forward, arrays[:count], self._wanted, cotangents)

    def differentiable_results(self, sources: tuple[int, ...]) -> Sequence[bool]:
        return [True] * len(self._wanted)

    def with_host_loops(self) -> Function:
        return _Pullback(self._forward.with_host_loops(), self._wanted, self._seeded)

    def _new_pullback(self, wanted: tuple[int, ...], seeded: tuple[bool, ...]) -> Function:
        """A compiled loop's backward pass is itself a loop that reverse mode cannot cross."""
        return _Pullback(self.with_host_loops(), wanted, seeded)


def require_tensors(values: Sequence[Value]) -> None:
    for value in values:
        if not isinstance(value.ir_type, TensorType):
            raise TracingError(
                f"a program takes and gives tensors, not values of type {value.ir_type}",
                hint="stack or concatenate the items of a tensor array",
            )
