"""A model behind named input and output handles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import dispatch, jit
from pirjax.backend import find_device
from pirjax.dispatch.tensor import NDArray
from pirjax.errors import ArgumentError
from pirjax.inference.config import Config
from pirjax.jit.loading import load_program
from pirjax.passes import for_test


class Tensor:
    """One of a predictor's inputs or outputs. It keeps its value from run to run."""

    def __init__(self, name: str, shape: list[int], device: Any) -> None:
        self.name = name
        self.value: dispatch.Tensor | None = None
        self._shape = shape
        self._device = device

    def copy_from_cpu(self, data: NDArray) -> None:
        self.value = dispatch.Tensor(data, place=self._device)

    def share_external_data(self, data: dispatch.Tensor) -> None:
        self.value = data

    def copy_to_cpu(self) -> NDArray:
        return self.require().numpy()

    def reshape(self, shape: Sequence[int]) -> None:
        """Paddle allocates here. The array that is copied in has the last word on the shape."""
        self._shape = list(shape)

    def shape(self) -> list[int]:
        return self._shape if self.value is None else self.value.shape

    def require(self) -> dispatch.Tensor:
        if self.value is None:
            raise ArgumentError(
                f"`{self.name}` has no value yet",
                hint="call copy_from_cpu on each input, then run the predictor",
            )
        return self.value


class Predictor:
    def __init__(self, config: Config) -> None:
        device = find_device(config.device())
        program = for_test(load_program(config.files(), device))
        self._compiled = jit.compile(program, device=device)
        self._inputs = {v.name: Tensor(v.name, v.shape, device) for v in program.inputs}
        names = [op.label or "" for op in program.ops_with("output")]
        self._outputs = [Tensor(name, v.shape, device) for name, v in zip(names, program.outputs)]

    def get_input_names(self) -> list[str]:
        return list(self._inputs)

    def get_output_names(self) -> list[str]:
        return [handle.name for handle in self._outputs]

    def get_input_handle(self, name: str) -> Tensor:
        return _named(list(self._inputs.values()), name, "input")

    def get_output_handle(self, name: str) -> Tensor:
        return _named(self._outputs, name, "output")

    def run(self, inputs: Sequence[Any] | None = None) -> Any:
        """Run on the input handles' values or, given a list of inputs, return the outputs."""
        given = [handle.require() for handle in self._inputs.values()] if inputs is None else inputs
        if len(given) != len(self._inputs):
            raise ArgumentError(
                f"{len(given)} inputs were given, but the model takes {', '.join(self._inputs)}"
            )
        with dispatch.tracing(None), dispatch.grad_mode(False):
            outputs = self._compiled.run(given)
        for handle, output in zip(self._outputs, outputs):
            handle.value = output
        return True if inputs is None else outputs


def create_predictor(config: Config) -> Predictor:
    """Load the model onto its device. Dropout and batch norm run as at inference."""
    return Predictor(config)


def _named(handles: list[Tensor], name: str, what: str) -> Tensor:
    for handle in handles:
        if handle.name == name:
            return handle
    names = ", ".join(handle.name for handle in handles)
    raise ArgumentError(f"the model has no {what} named {name!r}; it has {names}")
