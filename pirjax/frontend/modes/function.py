"""The mode of `jit.trace` and `jit.save`: a function runs once, and its program stands for it."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.ops import Program
from pirjax.errors import TracingError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.modes.trace import Trace
from pirjax.frontend.shape import Size
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, WriteBack, needs_value


class FunctionTrace(Trace):
    """Python's own values are fixed in the program, and sizes that vary are symbolic."""

    def __init__(self) -> None:
        super().__init__(Program())

    def add_input(self, name: str, shape: Any, dtype: Any, stop_gradient: bool) -> TracedTensor:
        """A write to the input reaches the caller's tensor."""
        tensor = super().add_input(name, shape, dtype, stop_gradient)
        tensor.write_back = WriteBack("builtin.set_input", "name", name)
        return tensor

    def before_read(self, tensor: Tensor, how: str) -> None:
        if self.is_overwritten(tensor):
            raise needs_value(how)

    def shape_of(self, tensor: Tensor) -> list[Any]:
        frozen = tensor.snapshot()
        return Size(SymbolicSize.of_axis(frozen, axis) for axis in range(tensor.ndim))

    def forbid_side_effect(self, what: str) -> None:
        raise TracingError(
            f"{what} would run once, while tracing, and not at each call",
            hint="call it outside the traced function; the compiled step sees the change",
        ).within(user_line())

    def is_temporary(self, value: object) -> bool:
        return isinstance(value, TracedTensor)
