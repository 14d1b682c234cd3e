"""Turning recorded ops into a program, and calling its compiled code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import jax
import numpy as np

from pirjax.compiler.ir import Value
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import Builder, Program
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.frontend.calls.donation import DonatingStep, is_training_step
from pirjax.frontend.generator import GeneratorState, key_at
from pirjax.frontend.lazy.computation import Computation, Slot
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.runtime import Compiler, Executable, find_device, options_for
from pirjax.runtime.evaluate import DRAW
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.placement import Placement


class CompiledComputation:
    """A computation as an executable, in which some of the numbers among its inputs are fixed."""

    def __init__(self, computation: Computation, literals: Mapping[int, NDArray]) -> None:
        self.literals = literals
        device = find_device(computation.device)
        compiler = Compiler(options_for(device.platform), Placement(device))
        self.executable = executable = Executable(_program(computation, literals), compiler)
        self.positions = [int(value.name) for value in (*executable.inputs, *executable.weights)]
        """For each of the executable's arguments, its position among the computation's inputs."""
        self._step = DonatingStep(executable) if is_training_step(executable) else None

    def keys(self, draws: Sequence[GeneratorState]) -> NDArray | None:
        """The table of random keys, if an op needs one. Dropout at inference does not."""
        return np.stack(list(map(key_at, draws))) if self.executable.draws else None

    def run(self, arguments: Sequence[Tensor], keys: Any) -> list[Tensor | None]:
        """The results, with None for an update that has gone straight into its weight."""
        require_live_backend()
        with jax.enable_x64(True):
            if self._step is not None and self.executable.is_one_kernel:
                return self._step(arguments, keys)
            return list(map(Tensor.holding, self.executable([x.payload for x in arguments], keys)))


def _program(computation: Computation, literals: Mapping[int, NDArray]) -> Program:
    """Each input and weight is named by its position."""
    program = Program()
    builder = Builder(program.global_block())
    values: dict[Slot, Value] = {}
    for position, (meta, kind) in enumerate(computation.inputs):
        if position in literals:
            values[~position] = _constant(builder, meta._replace(data=(literals[position].item(),)))
        elif kind == "weight":
            values[~position] = builder.parameter(str(position), meta)
        else:
            values[~position] = builder.input(str(position), meta.shape, meta.dtype)
    for step, slots, draw in computation.numbered_steps():
        call, builder.location = step.call, step.location
        given = map_listed(values.__getitem__, step.operands)
        operands = [_operand(builder, *pair) for pair in zip(call.operands, given)]
        op = builder.build(call.opdef, operands, call.attrs)
        if call.opdef.tensors and not step.records_gradients:
            op.attributes[NO_GRAD] = True
        if draw is not None:
            op.attributes[DRAW] = draw
        parts = (builder.split(x) if x.is_combine() else [x] for x in op.outputs if x.ir_type)
        values.update(zip(slots, (value for part in parts for value in part), strict=True))
    for number, slot in enumerate(computation.outputs):
        builder.output(f"output_{number}", values[slot])
    for position, slot in computation.updates:
        name = {"parameter_name": str(position)}
        builder.create_inferred("builtin.set_parameter", [values[slot]], name)
    return program


def _operand(builder: Builder, meta: Any, given: Any) -> Value | None:
    if isinstance(meta, VectorMeta):
        items = zip(meta, given)
        return builder.combine([value or _constant(builder, item) for item, value in items])
    return given or (meta and _constant(builder, meta))


def _constant(builder: Builder, meta: TensorMeta) -> Value:
    elements, attrs = list(meta.data or ()), {"shape": meta.shape, "dtype": meta.dtype}
    if len(elements) == 1:
        return builder.one("pd_op.full", value=elements[0], **attrs)
    return builder.one("pd_op.assign_value", values=elements, **attrs)
