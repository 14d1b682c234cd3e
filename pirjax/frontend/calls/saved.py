"""Loading saved programs onto a device, and calling them."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import jax

from pirjax.compiler.formats import ModelBuffers, ModelFiles, PathLike, read_model
from pirjax.compiler.ir import UNKNOWN, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import for_test, with_input_shapes
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ShapeError
from pirjax.frontend import EAGER, Parameter, Tensor
from pirjax.frontend.calls.buckets import Buckets, by_axis, from_environment
from pirjax.frontend.calls.calling import Convention, Shapes
from pirjax.frontend.calls.compiled import CompiledProgram, compile
from pirjax.frontend.tensor import to_numpy
from pirjax.runtime import Backend, BoundedCache, DeviceLike, chosen_device, find_device
from pirjax.runtime.disk_cache import cache_in
from pirjax.runtime.program_cache import ProgramCache
from pirjax.runtime.progress import ReportsCompilations

_VARIANTS_KEPT = 8


class Runner(ReportsCompilations):
    """Calls a saved program. As in Paddle, inputs may have other sizes than it declares.

    `options` are those of `compile`. Without `buckets`, PIRJAX_BUCKETS gives them.
    """

    def __init__(self, program: Program, buckets: Buckets | None = None, **options: Any) -> None:
        self.convention = Convention(program)
        # Only the sizes that the file leaves open are padded.
        buckets = from_environment(program) if buckets is None else by_axis(program, buckets)
        self._program, self._buckets, self._options = program, buckets, options
        self._declared = {value.name: value.shape for value in program.inputs}
        self.compile_log = []
        self._variants: BoundedCache[CompiledProgram] = BoundedCache(_VARIANTS_KEPT)

    def compiled(self, shapes: Sequence[Sequence[Any] | None] = ()) -> CompiledProgram:
        """Compile the program, with each declared size that differs from `shapes` left open."""
        opened = _undeclared(self._declared, shapes)
        return self._variants.get(opened, partial(self._compile, dict(opened)))

    def run(self, inputs: Sequence[Any]) -> list[Tensor]:
        shapes = [getattr(x.meta if isinstance(x, Tensor) else x, "shape", None) for x in inputs]
        try:
            return self.compiled(shapes).run(inputs)
        except ShapeError as error:
            error.context += [
                f"the model was saved with `{name}` as {format_shape(self._declared[name])}; "
                "other sizes may run and yet give wrong results"
                for name, _ in _undeclared(self._declared, shapes)
            ]
            raise

    def warm_up(self, *shapes: Shapes) -> None:
        for each in map(self.convention.shapes, shapes):
            self.compiled(each).warm_up(each)

    def _compile(self, shapes: dict[str, tuple[int, ...]]) -> CompiledProgram:
        program = with_input_shapes(self._program, shapes) if shapes else self._program
        compiled = compile(program, buckets=self._buckets, **self._options)
        compiled.report_to(self.compile_log)
        return compiled


def opened_for(program: Program, shapes: Sequence[Any]) -> Program:
    """The program, with each declared size that differs from `shapes` left open."""
    opened = _undeclared({value.name: value.shape for value in program.inputs}, shapes)
    return with_input_shapes(program, dict(opened)) if opened else program


def _undeclared(
    inputs: dict[str, list[int]], shapes: Sequence[Any]
) -> tuple[tuple[str, tuple[int, ...]], ...]:
    """The inputs that have other sizes than declared, each with those sizes left open."""
    return tuple(
        (name, _opened(declared, shape))
        for (name, declared), shape in zip(inputs.items(), shapes)
        if shape is not None and len(shape) == len(declared) and _differs(declared, shape)
    )


def _opened(declared: Sequence[int], shape: Sequence[Any]) -> tuple[int, ...]:
    return tuple(m if isinstance(n, int) and m == n else UNKNOWN for m, n in zip(declared, shape))


def _differs(declared: Sequence[int], shape: Sequence[Any]) -> bool:
    return any(m != UNKNOWN and isinstance(n, int) and m != n for m, n in zip(declared, shape))


def load_program(files: ModelFiles, device: DeviceLike = None) -> Program:
    """The program with Parameters on `device`, set for inference unless it has a backward pass."""
    return in_default_mode(read_program(files, device))


def read_program(
    model: ModelFiles | ModelBuffers, device: DeviceLike = None, cache_dir: PathLike | None = None
) -> Program:
    """The program as it was saved, with Parameters on `device`."""
    program = read_model(model, ProgramCache(cache_in(cache_dir)))
    make_parameters([program], device)
    return program


def in_default_mode(program: Program) -> Program:
    trains = any(op.has("gradient") for op in program.walk())
    return program if trains else for_test(program)


def make_parameters(programs: Collection[Program], device: DeviceLike = None) -> None:
    """Replace the arrays that have just been read. Weights of one name become one Parameter."""
    values: dict[str, Value] = {}
    for program in programs:
        for value in program.all_parameters():
            values.setdefault(value.name, value)
    read = ChainMap(*(program.weights for program in programs))
    arrays = [to_numpy(Backend.current.accept(read[name])) for name in values]
    with jax.enable_x64(True):  # One call for all takes half the time.
        arrays = jax.device_put(arrays, chosen_device() if device is None else find_device(device))
    weights = {}
    for (name, value), array in zip(values.items(), arrays):
        weights[name] = weight = Parameter.holding(array)
        with EAGER:
            weight.name, weight.stop_gradient = name, value.stop_gradient
    for program in programs:
        program.weights = {name: weights[name] for name in program.weights}


def parameter_for(value: Value, array: Any, device: DeviceLike = None) -> Parameter:
    """Make the `Parameter` for a program's value, with the value's name and `stop_gradient`."""
    with EAGER:
        weight = Parameter(array, place=device)
    weight.name, weight.stop_gradient = value.name, value.stop_gradient
    return weight
