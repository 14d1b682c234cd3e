"""Running a program while an observer is shown every value, including those in regions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import jax

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Options, Program
from pirjax.compiler.passes import products
from pirjax.compiler.passes.patterns import apply_patterns
from pirjax.frontend import Tensor
from pirjax.frontend.calls.calling import Convention, require_dtype, weights_of
from pirjax.frontend.calls.compiled import require_program
from pirjax.frontend.generator import GENERATOR, key_at
from pirjax.runtime import Compiler, Executable, Kernel, Status, find_device
from pirjax.runtime.op_by_op import OpKernels, Stopwatch
from pirjax.runtime.placement import placement_on
from pirjax.runtime.plan import KernelRunner, Plan, Segment
from pirjax.runtime.progress import Progress
from pirjax.runtime.tiering import TieredKernel
from pirjax.runtime.values import Env

Observer: TypeAlias = Callable[[Operation, Sequence[Value], Env], None]
"""Is called with an op, and the values which that op has just given or bound."""

_MOST_TIMINGS = 3
_MOST_LAUNCHES_REPEATED = 10_000


class InstrumentedCall:
    """A call of a copy of the program. No pass runs, and the program's writes are dropped.

    Attributes:
        program: The copy that runs. It has the same ops, unless the options narrow its products.
        originals: For each value of the copy that stands for one of the given program, that one.
        sizes: The size of each of the inputs' symbols.
        env: The inputs and weights, and after a run the latest of every value.
    """

    def __init__(
        self, program: Program, args: Sequence[Any], kwargs: dict[str, Any], options: Options
    ) -> None:
        require_program(program)
        self._compiler = Compiler(options)
        source, stand_ins = (
            _narrowed(program)
            if options.narrows_products
            else (program, {value: value for value in _values(program)})
        )
        executable = Executable(source, self._compiler, optimize=False)
        inputs = [
            x if isinstance(x, Tensor) else Tensor(x, None if hasattr(x, "dtype") else value.dtype)
            for value, x in zip(executable.inputs, Convention(program).inputs(args, kwargs))
        ]
        for value, tensor in zip(executable.inputs, inputs):
            require_dtype(value.name, tensor.dtype, value.dtype)
        tensors = [*inputs, *weights_of(program, executable.weights)]
        self.program = executable.program
        copies = dict(zip(_values(source), _values(self.program), strict=True))
        self.originals = {copies[new]: old for old, new in stand_ins.items()}
        self.sizes = executable.solve_symbols(tuple(tensor.meta.shape for tensor in inputs))
        self.env = executable.unoptimized.bind([tensor.payload for tensor in tensors])
        self._plan = Plan(self.program.global_block(), [], keeps_all=True)
        # The generator does not move on, so two runs that are to be compared draw the same numbers.
        self._key = key_at(GENERATOR.get_state()) if executable.draws else None

    def run(self, observer: Observer, *, may_use_numpy: bool = False) -> None:
        """With `may_use_numpy`, a CPU evaluates the ops that would take longer to compile."""
        is_tiered = may_use_numpy and self._compiler.options.platform == "cpu"
        kernels = OpKernels(self._compiler, TieredKernel) if is_tiered else None
        report = Status.raise_if_failed
        self._run(_ObservedRunner(self._compiler, _no_key, self._key, report, observer, kernels))

    def time(self, observer: Observer) -> dict[Operation, float]:
        """The seconds that each op takes alone, in all its iterations, at best of a few runs.

        A first run compiles the ops, and is the only one that the observer sees.
        """
        options, placement = self._compiler.options, placement_on(find_device())
        compiler = Compiler(options, placement, progress=Progress(gives_advice=False))
        kernels = OpKernels(compiler, Kernel)
        stopwatch = partial(
            Stopwatch, compiler, _no_key, self._key, Status.raise_if_failed, kernels
        )
        self._run(first := stopwatch(observer))
        runs = [stopwatch() for _ in range(_timings(first.launches))]
        for run in runs:
            self._run(run)
        return {op: min(run.seconds[op] for run in runs) for op in runs[0].seconds}

    def _run(self, runner: KernelRunner) -> None:
        with jax.enable_x64(True):
            self._plan.run(runner, self.env)


@dataclass
class _ObservedRunner(KernelRunner):
    observer: Observer
    kernels: OpKernels | None

    def run_segment(self, segment: Segment, env: Env) -> None:
        # Compiling pays in a loop, and random ops draw as they do in a call only in one kernel.
        if self.kernels is None or segment.is_in_loop or segment.draws:
            super().run_segment(segment, env)
        else:
            for op in segment.ops:
                self.kernels.run(op, env, None)
        for op in segment.ops:
            self.observer(op, op.outputs, env)

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        self.observer(maker, values, env)


def _no_key(*_: object) -> None:
    """These kernels are not kept on disk."""


def _timings(launches: int) -> int:
    """How many runs are timed. A long loop is its own repetition."""
    return _MOST_TIMINGS if launches <= _MOST_LAUNCHES_REPEATED else 1


def _values(program: Program) -> list[Value]:
    values = [*program.list_vars(), *(v for block in program.blocks for v in block.arguments)]
    return [value for value in values if value.initialized()]


def _narrowed(program: Program) -> tuple[Program, dict[Value, Value]]:
    """A copy with its products in bfloat16, and what has become of each value."""
    copy = program.clone()
    # An op outside the program uses every value, so it follows each replacement, and none dies.
    handle = Operation("handle", _values(copy))
    apply_patterns(copy, [products.in_bfloat16])
    stand_ins = dict(zip(_values(program), filter(None, handle.inputs), strict=True))
    handle.erase()
    return copy, stand_ins
