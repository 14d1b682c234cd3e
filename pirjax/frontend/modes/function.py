"""The mode of `jit.trace` and `jit.save`: a function runs once, and its program stands for it."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.nests import leaves
from pirjax.compiler.ops import OpDef, Program
from pirjax.errors import TracingError
from pirjax.frontend import structure
from pirjax.frontend.call_site import user_line
from pirjax.frontend.conversion import operators
from pirjax.frontend.conversion.context import Conversion
from pirjax.frontend.conversion.sequences import Run, TracedSequence
from pirjax.frontend.conversion.state import Contents, contents, restore_traced
from pirjax.frontend.interpreter import T
from pirjax.frontend.modes.trace import Trace
from pirjax.frontend.shape import Size
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor, WriteBack, needs_value


class FunctionTrace(Trace):
    """Python's own values are fixed in the program, and sizes that vary are symbolic."""

    def __init__(self) -> None:
        super().__init__(Program())
        self.conversion = Conversion()
        self._originals: dict[int, tuple[Any, Contents]] = {}

    def __exit__(self, *exception: Any) -> None:
        super().__exit__()
        for node, before in self._originals.values():
            restore_traced(node, before)
        if reason := self.conversion.explain(exception[1]):
            raise reason from exception[1]

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        if self.conversion.optionals or self.conversion.aliases.stale:
            self.conversion.require_usable([operands, attrs])
        return super().apply(opdef, operands, attrs)

    def assign(self, target: Tensor, value: Tensor) -> None:
        self.conversion.aliases.note_write(target)
        super().assign(target, value)

    def outputs_of(self, result: Any) -> list[Any]:
        """The program's outputs, given what the function has returned."""
        if any(isinstance(x, (Run, TracedSequence)) for x in leaves(result, structure.items)):
            raise TracingError(
                "a program cannot return a list whose length depends on its inputs",
                hint="return paddle.stack or paddle.concat of it",
            )
        self.conversion.aliases.require_unchanged()
        self.conversion.require_usable(structure.tensors(result))
        return structure.tensors(result) + self.autodiff.finish()

    def convert(self, function: T) -> T:
        converted: T = operators.convert(function)
        return converted

    def change_until_end(self, node: Any) -> None:
        """A container is about to get traced tensors, which must not outlast the trace."""
        self._originals.setdefault(id(node), (node, contents(node) or {}))

    def keeps_until_end(self, owner: object) -> bool:
        self.change_until_end(owner)
        return True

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
