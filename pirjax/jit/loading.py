"""Loading saved models as layers, and running their programs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pirjax.compiler.formats import ModelFiles, PathLike, find_model, read_model
from pirjax.compiler.formats.model import read_methods
from pirjax.compiler.ir import UNKNOWN, Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import for_test, for_training, with_input_shapes
from pirjax.errors import ArgumentError
from pirjax.frontend import EAGER, Parameter, Tensor
from pirjax.frontend.calls.buckets import Buckets, by_axis, from_environment
from pirjax.frontend.calls.calling import Convention, Shapes
from pirjax.frontend.calls.compiled import CompiledProgram, compile
from pirjax.nn import Layer
from pirjax.runtime import BoundedCache, DeviceLike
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
        opened = tuple(
            (name, _opened(declared, shape))
            for (name, declared), shape in zip(self._declared.items(), shapes)
            if shape is not None and len(shape) == len(declared) and _differs(declared, shape)
        )
        return self._variants.get(opened, partial(self._compile, dict(opened)))

    def run(self, inputs: Sequence[Any]) -> list[Tensor]:
        shapes = [getattr(x.meta if isinstance(x, Tensor) else x, "shape", None) for x in inputs]
        return self.compiled(shapes).run(inputs)

    def warm_up(self, *shapes: Shapes) -> None:
        for each in map(self.convention.shapes, shapes):
            self.compiled(each).warm_up(each)

    def _compile(self, shapes: dict[str, tuple[int, ...]]) -> CompiledProgram:
        program = with_input_shapes(self._program, shapes) if shapes else self._program
        compiled = compile(program, buckets=self._buckets, **self._options)
        compiled.report_to(self.compile_log)
        return compiled


def _opened(declared: Sequence[int], shape: Sequence[Any]) -> tuple[int, ...]:
    return tuple(m if isinstance(n, int) and m == n else UNKNOWN for m, n in zip(declared, shape))


def _differs(declared: Sequence[int], shape: Sequence[Any]) -> bool:
    return any(m != UNKNOWN and isinstance(n, int) and m != n for m, n in zip(declared, shape))


class TranslatedLayer(Layer, ReportsCompilations):
    """Programs as a layer's methods, with their weights as parameters. It starts in eval mode.

    Args:
        program: The program that `forward` runs.
        methods: The programs of other methods, by their names.
    """

    def __init__(self, program: Program, methods: Mapping[str, Program] | None = None) -> None:
        super().__init__()
        self._programs = {"forward": program, **(methods or {})}
        self.training = False
        for each in self._programs.values():
            for name, weight in each.weights.items():
                if isinstance(weight, Parameter):
                    self.add_parameter(name, weight)
        self.compile_log = []
        self._runners: dict[tuple[str, bool], tuple[int, Runner]] = {}

    @property
    def method_names(self) -> list[str]:
        return list(self._programs)

    def program(self, method_name: str = "forward") -> Program:
        """The program that a method runs in eval mode. Edits take effect, in training too."""
        if method_name not in self._programs:
            names = ", ".join(self._programs)
            raise ArgumentError(f"the model has no method {method_name!r}; it has {names}")
        return self._programs[method_name]

    def forward(self, *inputs: Any, **named_inputs: Any) -> Any:
        return self._run("forward", *inputs, **named_inputs)

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("_programs", ()):
            return partial(self._run, name)
        return super().__getattr__(name)

    def _run(self, method_name: str, /, *inputs: Any, **named_inputs: Any) -> Any:
        self.guard_trace()
        runner = self._runner(method_name)
        return runner.convention.result(runner.run(runner.convention.inputs(inputs, named_inputs)))

    def _runner(self, method_name: str) -> Runner:
        program, key = self._programs[method_name], (method_name, self.training)
        known = self._runners.get(key)
        if known and known[0] != program.revision:
            self._runners.pop(key, None)
            known = None
        if known is None:
            new = Runner(for_training(program) if self.training else program)
            new.compile_log = self.compile_log
            known = self._runners.setdefault(key, (program.revision, new))  # Threads share one.
        return known[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_runners": {}, "compile_log": []}


def load(
    path: PathLike,
    *,
    model_filename: PathLike | None = None,
    params_filename: PathLike | None = None,
) -> TranslatedLayer:
    """Read a model in any of Paddle's formats, as a layer in eval mode.

    Args:
        path: The model's folder, the prefix of its files, or either file.
        model_filename: The program file's name within the model's folder. With None, it is searched
            for.
        params_filename: The weights file's name, relative to the program file's folder. With None,
            it is searched for.
    """
    programs = read_methods(find_model(path, params_filename, model_filename))
    shared: dict[str, Parameter] = {}
    ready = {name: _with_parameters(program, shared) for name, program in programs.items()}
    return TranslatedLayer(ready.pop("forward"), ready)


def load_program(files: ModelFiles, device: DeviceLike = None) -> Program:
    """The program with Parameters on `device`, set for inference unless it has a backward pass."""
    return _with_parameters(read_model(files), {}, device)


def _with_parameters(
    program: Program, shared: dict[str, Parameter], device: DeviceLike = None
) -> Program:
    for value in program.all_parameters():
        if value.name not in shared:
            shared[value.name] = parameter_for(value, program.weights[value.name], device)
        program.weights[value.name] = shared[value.name]
    trains = any(op.has("gradient") for op in program.walk())
    return program if trains else for_test(program)


def parameter_for(value: Value, array: Any, device: DeviceLike = None) -> Parameter:
    """Make the `Parameter` for a program's value, with the value's name and `stop_gradient`."""
    with EAGER:
        weight = Parameter(array, place=device)
    weight.name, weight.stop_gradient = value.name, value.stop_gradient
    return weight
