"""Loading saved models as layers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from pirjax.compiler.formats import PathLike, find_model
from pirjax.compiler.formats.model import read_methods
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import for_training
from pirjax.errors import ArgumentError
from pirjax.frontend import Parameter
from pirjax.frontend.calls.saved import Runner, in_default_mode, make_parameters
from pirjax.nn import Layer
from pirjax.runtime.disk_cache import default_cache
from pirjax.runtime.program_cache import ProgramCache
from pirjax.runtime.progress import ReportsCompilations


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
    files = find_model(path, params_filename, model_filename)
    programs = read_methods(files, ProgramCache(default_cache()))
    make_parameters(programs.values())
    ready = {name: in_default_mode(program) for name, program in programs.items()}
    return TranslatedLayer(ready.pop("forward"), ready)
