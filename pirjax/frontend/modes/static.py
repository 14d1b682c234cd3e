"""Paddle's static mode, in which the user adds inputs and ops to a program of their own."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any

from pirjax.compiler.ops import Program
from pirjax.frontend.autodiff.traced import TracedAutodiff
from pirjax.frontend.modes.eager import EAGER
from pirjax.frontend.modes.trace import Trace
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor


class StaticTrace(Trace):
    """Outside a region, `stop_gradient` is only a flag on a value, which the user may set again."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.static_program = program

    @cached_property
    def autodiff(self) -> TracedAutodiff:  # type: ignore[override]
        return TracedAutodiff(self, obeys_flags=True)

    def loading_weights(self, *tensors: Any) -> AbstractContextManager[object]:
        """That is no statement of the program, unless one of its values takes part."""
        return nullcontext() if any(isinstance(t, TracedTensor) for t in tensors) else EAGER

    def _cut_gradient(self, tensor: TracedTensor) -> None:
        if self.regions:
            super()._cut_gradient(tensor)

    def _freeze_weight(self, tensor: Tensor, stop: bool) -> None:
        if tensor in self.lifted:
            self.lifted[tensor].stop_gradient = stop
