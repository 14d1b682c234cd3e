"""One trace of a static function, and how a call runs it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.frontend import Tensor
from pirjax.frontend.calls.compiled import CompiledProgram, compile
from pirjax.frontend.capture.effects import Effects
from pirjax.frontend.explanation import Reason
from pirjax.frontend.modes import ToStaticTrace
from pirjax.runtime.cache import ComputedOnce
from pirjax.runtime.progress import Compilation


class ConcreteProgram:
    """A program, with the Python state that it depends on and the effects that it repeats."""

    def __init__(
        self,
        trace: ToStaticTrace,
        arguments: tuple[Sequence[Any], dict[str, Any]],
        effects: Effects,
        compile_log: list[Compilation],
    ) -> None:
        self.arguments = arguments
        self.effects, self._compile_log = effects, compile_log
        self.main_program: Program = trace.program
        self._guards = [(guard, guard(), reason) for guard, reason in trace.guards.values()]
        self._transfer = trace.autodiff.transfer

    @property
    def inputs(self) -> list[Value]:
        return self.main_program.inputs

    @property
    def outputs(self) -> list[Value]:
        return self.main_program.outputs

    @property
    def parameters(self) -> list[Tensor]:
        return list(self.main_program.weights.values())

    @ComputedOnce
    def compiled(self) -> CompiledProgram:
        compiled = compile(self.main_program)
        compiled.report_to(self._compile_log)
        return compiled

    def run(self, arguments: Any, inputs: list[Tensor]) -> list[Tensor]:
        self._transfer.before_call()
        self.effects.before_call()
        outputs = self.effects.after_call(arguments, self.compiled.run(inputs))
        return self._transfer.after_call(inputs, outputs)

    def is_current(self) -> bool:
        return self.first_change() is None

    def first_change(self) -> Reason | None:
        return next((reason for guard, seen, reason in self._guards if guard() != seen), None)
