"""Saved models as layers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from pirjax.backend import BoundedCache, DeviceLike
from pirjax.dispatch import Parameter, Tensor, tracing
from pirjax.formats import ModelFiles, PathLike, find_model, read_model
from pirjax.ir import UNKNOWN, Value
from pirjax.jit.buckets import Buckets, by_axis, from_environment
from pirjax.jit.calling import Convention, Shapes
from pirjax.jit.compiled import CompiledProgram, compile
from pirjax.nn import Layer
from pirjax.ops import Program
from pirjax.passes import for_test, for_training, with_input_shapes

_VARIANTS_KEPT = 8


class Runner:
    """Calls a saved program. As in Paddle, the sizes that its inputs declare do not bind.

    `options` are those of `compile`. Without `buckets`, PIRJAX_BUCKETS gives them.
    """

    def __init__(self, program: Program, buckets: Buckets | None = None, **options: Any) -> None:
        self.convention = Convention(program)
        # Only the sizes that the file leaves open are padded.
        buckets = from_environment(program) if buckets is None else by_axis(program, buckets)
        self._program, self._buckets, self._options = program, buckets, options
        self._declared = {value.name: value.shape for value in program.inputs}
        self._variants: BoundedCache[CompiledProgram] = BoundedCache(_VARIANTS_KEPT)

    def compiled(self, shapes: Sequence[Sequence[Any] | None] = ()) -> CompiledProgram:
        """The program, with those sizes left open that differ from `shapes`."""
        opened = tuple(
            (
                name,
                tuple(
                    m if isinstance(n, int) and m == n else UNKNOWN for m, n in zip(declared, shape)
                ),
            )
            for (name, declared), shape in zip(self._declared.items(), shapes)
            if shape is not None and len(shape) == len(declared) and _differs(declared, shape)
        )
        return self._variants.get(opened, partial(self._compile, dict(opened)))

    def run(self, inputs: Sequence[Any]) -> list[Tensor]:
        shapes = [
            x.meta.shape if isinstance(x, Tensor) else getattr(x, "shape", None) for x in inputs
        ]
        return self.compiled(shapes).run(inputs)

    def warm_up(self, *shapes: Shapes) -> None:
        for each in map(self.convention.shapes, shapes):
            self.compiled(each).warm_up(each)

    def _compile(self, shapes: dict[str, tuple[int, ...]]) -> CompiledProgram:
        program = with_input_shapes(self._program, shapes) if shapes else self._program
        return compile(program, buckets=self._buckets, **self._options)


def _differs(declared: Sequence[int], shape: Sequence[Any]) -> bool:
    return any(m != UNKNOWN and isinstance(n, int) and m != n for m, n in zip(declared, shape))


class TranslatedLayer(Layer):
    """A program with its weights as parameters. It starts in eval mode."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self._program = program
        self.training = False
        for name, weight in program.weights.items():
            if isinstance(weight, Parameter):
                self.add_parameter(name, weight)
        self._runners: dict[tuple[int, bool], Runner] = {}

    def program(self, method_name: str = "forward") -> Program:
        """The program that runs in eval mode. Edits to it take effect, in training too."""
        return self._program

    def _new_runner(self) -> Runner:
        if self.training:
            return Runner(for_training(self._program), buckets={})
        return Runner(self._program)

    def forward(self, *inputs: Any, **named_inputs: Any) -> Any:
        key = self._program.revision, self.training
        if key not in self._runners:
            for outdated in [old for old in list(self._runners) if old[0] != key[0]]:
                self._runners.pop(outdated, None)
            self._runners.setdefault(key, self._new_runner())  # Other threads may be here too.
        runner = self._runners[key]
        return runner.convention.result(runner.run(runner.convention.inputs(inputs, named_inputs)))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_runners": {}}


def load(
    path: PathLike,
    *,
    model_filename: PathLike | None = None,
    params_filename: PathLike | None = None,
) -> TranslatedLayer:
    """Read a model in any of Paddle's formats, given its folder, its prefix or either file."""
    return TranslatedLayer(load_program(find_model(path, params_filename, model_filename)))


def load_program(files: ModelFiles, device: DeviceLike = None) -> Program:
    """The program with Parameters on `device`, set for inference unless it has a backward pass."""
    program = read_model(files)
    for value in program.all_parameters():
        program.weights[value.name] = parameter_for(value, program.weights[value.name], device)
    trains = any(op.op_name.endswith("_grad") for op in program.walk())
    return program if trains else for_test(program)


def parameter_for(value: Value, array: Any, device: DeviceLike = None) -> Parameter:
    """The weight behind one of a program's parameters, with its name and its flag."""
    with tracing(None):
        weight = Parameter(array, place=device)
    weight.name, weight.stop_gradient = value.name, value.stop_gradient
    return weight
