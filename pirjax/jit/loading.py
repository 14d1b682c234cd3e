"""Saved models as layers."""

from __future__ import annotations

import os
from typing import Any

from pirjax.backend import DeviceLike
from pirjax.dispatch import Parameter
from pirjax.formats import ModelFiles, find_model, read_model
from pirjax.jit.compiled import CompiledProgram, compile
from pirjax.nn import Layer
from pirjax.ops import Program


class TranslatedLayer(Layer):
    """A saved program with its weights as parameters. Its ops keep their saved mode."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self._program = program
        self.training = False
        for name, weight in program.weights.items():
            self.add_parameter(name, weight)
        self._compiled: tuple[int, CompiledProgram] | None = None

    def program(self, method_name: str = "forward") -> Program:
        return self._program

    def forward(self, *inputs: Any, **named_inputs: Any) -> Any:
        if self._compiled is None or self._compiled[0] != self._program.revision:
            # Not through `__setattr__`: a cache is no change that a trace should notice.
            vars(self)["_compiled"] = self._program.revision, compile(self._program)
        return vars(self)["_compiled"][1](*inputs, **named_inputs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compiled": None}


def load(path: str | os.PathLike[str], *, params_filename: str | None = None) -> TranslatedLayer:
    """Read a model that Paddle saved, given its folder, its prefix or either of its files."""
    return TranslatedLayer(load_program(find_model(path, params_filename)))


def load_program(files: ModelFiles, device: DeviceLike = None) -> Program:
    """The program, with Parameters on `device` as its weights."""
    program = read_model(files)
    for value in program.all_parameters():
        weight = Parameter(program.weights[value.name], place=device)
        weight.name, weight.stop_gradient = value.name, value.stop_gradient
        program.weights[value.name] = weight
    return program
