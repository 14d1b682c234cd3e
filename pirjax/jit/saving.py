"""Saving layers and functions as model files that Paddle can load."""

from __future__ import annotations

import inspect
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import PathLike, as_path
from pirjax.compiler.formats.layout import JSON, WEIGHTS
from pirjax.compiler.formats.saving import write_programs
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import for_test
from pirjax.compiler.passes.dead_code import remove_dead_code
from pirjax.errors import ArgumentError
from pirjax.frontend import structure
from pirjax.frontend.modes import FunctionTrace
from pirjax.jit.loading import TranslatedLayer
from pirjax.jit.static_function import StaticFunction
from pirjax.jit.tracer import record
from pirjax.nn import Layer


class _InferenceTrace(FunctionTrace):
    is_for_inference = True


def save(
    layer: Any,
    path: PathLike,
    input_spec: Sequence[Any] | None = None,
    *,
    combine_params: bool = False,
    clip_extra: bool = True,
    skip_forward: bool = False,
    skip_prune_program: bool = False,
) -> None:
    """Write `path.json` and `path.pdiparams`, with dropout and batch norm as at inference.

    Args:
        layer: A layer, a function or a program. Each other `to_static` method of a layer is saved
            too, as `path.<method>.json`.
        path: The prefix of the files.
        input_spec: An `InputSpec` or an example for each argument of `forward`. A `to_static`
            function that has specs, or has been called, needs none; nor does a loaded model. If it
            is the function's own less some entries, the inputs that no output needs are dropped.
        combine_params: Put the weights of all methods into the one file.
        clip_extra: Changes nothing: the ops carry nothing extra to clip.
        skip_forward: Save only the other methods.
        skip_prune_program: Keep the ops that no output needs.
    """
    graph = graph_file(path)
    layer = getattr(layer, "_saved_layer", layer)  # As in Paddle, without its `DataParallel`.
    programs = {} if skip_forward else {graph: _program_of(layer, input_spec)}
    for name, program in _other_methods(layer):
        programs[graph.with_suffix(f".{name}{JSON}")] = program
    if not programs:
        raise ArgumentError("skip_forward leaves nothing to save: no other method is static")
    programs = {file: _in_key_order(for_test(program)) for file, program in programs.items()}
    combined = graph.with_suffix(WEIGHTS) if combine_params else None
    write_programs(programs, combined, prunes=not skip_prune_program)


def graph_file(path: PathLike) -> Path:
    """Return the path of the program file for a prefix: `<prefix>.json`."""
    prefix, text = as_path(path), os.fspath(path)
    if not prefix.name or text.endswith(("/", os.sep)):
        raise ArgumentError(f"{text!r} names no file", hint="pass a prefix: folder/inference")
    return Path(f"{prefix}{JSON}")


def _program_of(layer: Any, specs: Sequence[Any] | None) -> Program:
    if specs is not None and not isinstance(specs, (list, tuple)):
        raise ArgumentError(f"input_spec must be a list, not {type(specs).__name__}")
    if isinstance(layer, Program):
        if specs is not None:
            raise ArgumentError("a program has its inputs", hint="see pir.with_input_shapes")
        return layer
    function = layer.forward if isinstance(layer, Layer) else layer
    if specs and isinstance(function, StaticFunction) and _leaves_out_entries(specs, function):
        return _without_unused_inputs(record(_InferenceTrace(), layer, *function.signature()))
    if specs is not None:
        return record(_InferenceTrace(), layer, specs, {})
    if isinstance(layer, TranslatedLayer):
        return layer.program()
    if not isinstance(function, StaticFunction):
        raise ArgumentError("saving needs the inputs' shapes", hint="pass input_spec")
    return record(_InferenceTrace(), layer, *function.signature())


def _leaves_out_entries(specs: Sequence[Any], function: StaticFunction) -> bool:
    """Whether these are the function's own specs, less some entries of its dicts."""
    declared = function._input_spec
    if declared is None or len(declared) != len(specs):
        return False
    given, own = (dict(structure.paths(list(each))) for each in (specs, declared))
    return len(given) < len(own) and all(own.get(path) == spec for path, spec in given.items())


def _without_unused_inputs(program: Program) -> Program:
    remove_dead_code(program := _in_key_order(program))
    for op in program.ops_with("input"):
        if op.result(0).use_empty():
            op.erase()
    program.structure = None
    return program


def _other_methods(layer: Any) -> Iterator[tuple[str, Program]]:
    if isinstance(layer, TranslatedLayer):
        yield from ((name, layer.program(name)) for name in layer.method_names[1:])
    elif isinstance(layer, Layer):
        for name, member in inspect.getmembers_static(layer):
            if name != "forward" and isinstance(member, StaticFunction):
                method = getattr(layer, name)
                if method.knows_inputs:  # Otherwise it is only a part of another method.
                    yield name, _program_of(method, None)


def _in_key_order(program: Program) -> Program:
    """Renumber inputs and outputs that came from dicts in key order, as Paddle flattens them."""
    if program.structure is None:
        return program
    arguments, result = program.structure
    for trait, nest in ("input", list(arguments.values())), ("output", result):
        ops, order = program.ops_with(trait), structure.positions_by_key(nest)
        if len(order) == len(ops):  # An edit of the program may have made the nesting stale.
            for column, position in enumerate(order):
                op = ops[position]
                op.set_attr("col", column)
                if trait == "output" and op.label == f"output_{position}":
                    op.set_attr("output_name", f"output_{column}")
    return program
