"""Running a program while an observer is shown every value, including those in regions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import jax

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Options, Program
from pirjax.frontend import Tensor
from pirjax.frontend.calls.calling import Convention, require_dtype, weights_of
from pirjax.frontend.calls.compiled import require_program
from pirjax.frontend.generator import GENERATOR
from pirjax.runtime import Compiler, Executable, Status
from pirjax.runtime.plan import KernelRunner, Plan, Segment
from pirjax.runtime.values import Env

Observer: TypeAlias = Callable[[Operation, Sequence[Value], Env], None]
"""Is called with an op, and the values which that op has just given or bound."""


class InstrumentedCall:
    """A call of a copy of the program. No pass runs, and the program's writes are dropped."""

    def __init__(
        self, program: Program, args: Sequence[Any], kwargs: dict[str, Any], options: Options
    ) -> None:
        require_program(program)
        self._compiler = Compiler(options)
        executable = Executable(program, self._compiler, optimize=False)
        inputs = [
            x if isinstance(x, Tensor) else Tensor(x, None if hasattr(x, "dtype") else value.dtype)
            for value, x in zip(executable.inputs, Convention(program).inputs(args, kwargs))
        ]
        for value, tensor in zip(executable.inputs, inputs):
            require_dtype(value.name, tensor.dtype, value.dtype)
        tensors = [*inputs, *weights_of(program, executable.weights)]
        self.program = executable.program
        self.sizes = executable.solve_symbols(tuple(tensor.meta.shape for tensor in inputs))
        self.env = executable.unoptimized.bind([tensor.payload for tensor in tensors])

    def run(self, observer: Observer) -> None:
        key, report = GENERATOR.next_key(), Status.raise_if_failed
        runner = _ObservedRunner(self._compiler, lambda _: None, key, report, observer)
        with jax.enable_x64(True):
            Plan(self.program.global_block(), [], keeps_all=True).run(runner, self.env)


@dataclass
class _ObservedRunner(KernelRunner):
    observer: Observer

    def run_segment(self, segment: Segment, env: Env) -> None:
        super().run_segment(segment, env)
        for op in segment.ops:
            self.observer(op, op.outputs, env)

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        self.observer(maker, values, env)
