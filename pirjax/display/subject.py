"""The program behind whatever a user asks to see."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from pirjax import jit
from pirjax.compiler.formats import ModelFiles, find_model, read_graph
from pirjax.compiler.ops import Program
from pirjax.errors import ArgumentError, DTypeError, FormatError
from pirjax.frontend import structure
from pirjax.frontend.calls.calling import Convention
from pirjax.frontend.calls.saved import load_program, opened_for
from pirjax.jit.static_function import StaticFunction
from pirjax.static import InputSpec


class Subject(NamedTuple):
    title: str
    program: Program
    inputs: tuple[Sequence[Any], dict[str, Any]] | None = None
    """The arguments, by position and by name, to run the program on."""
    precision: str = "float32"
    remark: str | None = None


def subject_of(model: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Subject:
    """A model's own program or, for Python code, its trace on the arguments."""
    inputs = (args, kwargs) if args or kwargs else None
    if isinstance(model, Program):
        return Subject("Program", model, inputs)
    if isinstance(model, str | os.PathLike):
        return with_inputs(read_subject(find_model(model)), args, kwargs)
    if not callable(model):
        kind = type(model).__name__
        raise DTypeError(f"expected a program, a layer, a function or a model's path, not {kind}")
    title = getattr(model, "__name__", type(model).__name__)
    if isinstance(model, jit.TranslatedLayer):
        return with_inputs(Subject(title, model.program()), args, kwargs)
    if inputs:
        return _traced(title, model, args, kwargs)
    if not has_program(model):
        raise ArgumentError(
            f"{title} has no program until its inputs are known",
            hint="call display.explore with an example, or an InputSpec, for each input",
        )
    args, kwargs = getattr(model, "forward", model).signature()
    return Subject(title, jit.trace(model, *args, **kwargs))


def has_program(model: Any) -> bool:
    """Whether it can be shown without being given inputs."""
    function = getattr(model, "forward", model)
    is_static = isinstance(function, StaticFunction) and function.knows_inputs
    return is_static or isinstance(model, Program | jit.TranslatedLayer)


def read_subject(files: ModelFiles) -> Subject:
    """A model can be looked at even if its weights are missing."""
    title = os.path.join(*files.graph.parts[-2:])
    try:
        return Subject(title, load_program(files))
    except FormatError as error:
        program, _ = read_graph(files.graph)
        return Subject(title, program, remark=f"The weights were not read: {error.message}")


def with_inputs(saved: Subject, args: Sequence[Any], kwargs: dict[str, Any]) -> Subject:
    """A saved model takes other sizes than its file declares, here as when it is called."""
    if not (args or kwargs):
        return saved
    shapes = [getattr(x, "shape", None) for x in Convention(saved.program).inputs(args, kwargs)]
    return saved._replace(program=opened_for(saved.program, shapes), inputs=(args, kwargs))


def _traced(title: str, model: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Subject:
    program = jit.trace(model, *args, **kwargs)
    leaves = structure.tensors((args, kwargs))
    if any(isinstance(leaf, InputSpec) for leaf in leaves):
        return Subject(title, program)
    return Subject(title, program, ((), dict(zip((x.name for x in program.inputs), leaves))))
