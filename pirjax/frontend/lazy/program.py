"""Turning recorded ops into a program, and calling its compiled code."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import jax
import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.ir import Value
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import Builder, Program
from pirjax.compiler.passes.activity import NO_GRAD
from pirjax.compiler.symbolic import TensorMeta, VectorMeta, as_dim
from pirjax.frontend.calls.donation import DonatingStep, is_training_step
from pirjax.frontend.calls.recorded import call_unrecorded
from pirjax.frontend.generator import GeneratorState, key_at
from pirjax.frontend.lazy.computation import Computation, Slot
from pirjax.frontend.lazy.pattern import Formula, Pattern, host_elements
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.runtime import Compiler, Executable, find_device, options_for
from pirjax.runtime.evaluate import DRAW, DRAWS_LATE
from pirjax.runtime.forking import require_live_backend
from pirjax.runtime.placement import placement_on

_SIZE = TensorMeta((1,), dtypes.int64)


class CompiledComputation:
    """A computation as an executable, in which some of the numbers among its inputs are fixed.

    With a `pattern`, it serves all the computations that match that.
    """

    def __init__(
        self,
        computation: Computation,
        literals: Mapping[int, NDArray],
        pattern: Pattern | None = None,
    ) -> None:
        self.literals, self._pattern = literals, pattern
        device = find_device(computation.device)
        compiler = Compiler(options_for(device.platform), placement_on(device))
        self.executable = executable = Executable(
            _program(computation, literals, pattern), compiler
        )
        self.positions = [int(value.name) for value in (*executable.inputs, *executable.weights)]
        """For each of the executable's arguments, its position among the computation's inputs."""
        self._step = DonatingStep(executable) if is_training_step(executable) else None

    def shapes_of(self, computation: Computation) -> tuple[Any, ...]:
        """Those of the executable's inputs."""
        positions = self.positions[: len(self.executable.inputs)]
        return tuple(computation.inputs[position].meta.shape for position in positions)

    def serves(self, computation: Computation) -> bool:
        """For another computation with the same outline, and the same literals."""
        if self._pattern is None or not self._pattern.matches(computation):
            return False
        # Inference may have assumed something of the sizes, as for `squeeze`.
        return self.executable.accepts(self.shapes_of(computation))

    def keys(self, draws: Sequence[GeneratorState]) -> NDArray | None:
        """The table of random keys, if an op needs one. Dropout at inference does not."""
        return np.stack(list(map(key_at, draws))) if self.executable.draws else None

    def run(self, arguments: Sequence[Tensor], keys: Any, waits: bool) -> list[Any]:
        """The results, with None for an update that has gone straight into its weight.

        Unless it `waits`, an accelerator's checks of the data raise when a result is read.
        """
        require_live_backend()
        with jax.enable_x64(True):
            if self._step is not None and self.executable.is_one_kernel:
                return self._step(arguments, keys, waits)
            arrays = [tensor.payload for tensor in arguments]
            if waits:
                return list(map(Tensor.holding, self.executable(arrays, keys)))
            return call_unrecorded(self.executable, arrays, keys)


def _program(
    computation: Computation, literals: Mapping[int, NDArray], pattern: Pattern | None
) -> Program:
    """Each input and weight is named by its position."""
    program = Program()
    builder = Builder(program.global_block())
    values: dict[Slot, Value] = {}
    for position, (meta, kind) in enumerate(computation.inputs):
        if position in literals:
            values[~position] = _constant(builder, meta, [literals[position].item()])
        elif kind == "weight":
            values[~position] = builder.parameter(str(position), meta)
        else:
            shape = list(map(as_dim, pattern.inputs[position])) if pattern else meta.shape
            values[~position] = builder.input(str(position), shape, meta.dtype)
    recomputes = any(step.call.opdef.name == "builtin.barrier" for step in computation.steps)
    for number, (step, slots, draw) in enumerate(computation.numbered_steps()):
        call, builder.location = step.call, step.location
        given = map_listed(values.__getitem__, step.operands)
        read = pattern.elements[number] if pattern else host_elements(step)
        elements = (_size(builder, values, x) if isinstance(x, Formula) else x for x in read)
        operands = [_operand(builder, *pair, elements) for pair in zip(call.operands, given)]
        op = builder.build(call.opdef, operands, call.attrs)
        if call.opdef.tensors and not step.records_gradients:
            op.attributes[NO_GRAD] = True
        if draw is not None:
            op.attributes[DRAW] = draw
            if recomputes and call.opdef.tensors:
                op.attributes[DRAWS_LATE] = True
        parts = (builder.split(x) if x.is_combine() else [x] for x in op.outputs if x.ir_type)
        values.update(zip(slots, (value for part in parts for value in part), strict=True))
    for number, slot in enumerate(computation.outputs):
        builder.output(f"output_{number}", values[slot])
    for position, slot in computation.updates:
        name = {"parameter_name": str(position)}
        builder.create_inferred("builtin.set_parameter", [values[slot]], name)
    return program


def _operand(builder: Builder, meta: Any, given: Any, elements: Iterator[Any]) -> Value | None:
    """One that is read on the host is not given, and takes the next of the `elements`."""
    if isinstance(meta, VectorMeta):
        return builder.combine([_operand(builder, *pair, elements) for pair in zip(meta, given)])  # type: ignore[misc]
    if given is not None or meta is None:
        return given  # type: ignore[no-any-return]
    return _constant(builder, meta, [next(elements) for _ in meta.data])


def _constant(builder: Builder, meta: TensorMeta, elements: list[Any]) -> Value:
    attrs = {"shape": meta.shape, "dtype": meta.dtype}
    if any(isinstance(item, Value) for item in elements):
        items = [x if isinstance(x, Value) else _constant(builder, _SIZE, [x]) for x in elements]
        whole = builder.one("pd_op.reshape", builder.one("pd_op.concat", items), shape=meta.shape)
        return builder.one("pd_op.cast", whole, dtype=meta.dtype)
    if len(elements) == 1:
        return builder.one("pd_op.full", value=elements[0], **attrs)
    return builder.one("pd_op.assign_value", values=elements, **attrs)


def _size(builder: Builder, values: Mapping[Slot, Value], formula: Formula) -> Value:
    factors = (
        builder.one("pd_op.slice", shape, axes=[0], starts=[axis], ends=[axis + 1])
        for slot, axis in formula.axes
        for shape in [builder.one("pd_op.shape64", values[slot])]
    )
    size = reduce(lambda a, b: builder.one("pd_op.multiply", a, b), factors)
    return builder.one("pd_op.add", size, _constant(builder, _SIZE, [formula.offset]))
