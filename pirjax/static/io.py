"""Saving and loading static programs and their weights."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import PathLike, as_path, find_model, write_model
from pirjax.compiler.formats.checkpoints import pickled_tensor, read_by_variable
from pirjax.compiler.formats.gradient_flags import cut_where_flagged
from pirjax.compiler.formats.parameters import select
from pirjax.compiler.formats.writing import write_together
from pirjax.compiler.nests import listed
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import extract, for_test
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import EAGER, Parameter, Tensor, as_tensor
from pirjax.frontend.calls.compiled import require_program
from pirjax.frontend.calls.saved import load_program, parameter_for
from pirjax.jit.saving import graph_file
from pirjax.static.executor import Executor
from pirjax.tensor.checks import require_choice

__all__ = [
    "load",
    "load_inference_model",
    "load_program_state",
    "normalize_program",
    "save",
    "save_inference_model",
    "set_program_state",
]


def load_inference_model(
    path_prefix: PathLike,
    executor: Executor | None = None,
    *,
    model_filename: PathLike | None = None,
    params_filename: PathLike | None = None,
) -> list[Any]:
    """Read a model in any of Paddle's formats, for `Executor.run`.

    Args:
        path_prefix: The model's folder, the prefix of its files, or either file.
        executor: The weights are put on its device. None means the current device.
        model_filename: The program file's name within the model's folder. With None, it is searched
            for.
        params_filename: The weights file's name, relative to the program file's folder. With None,
            it is searched for.

    Returns:
        `[program, names of the feeds, values to fetch]`.
    """
    files = find_model(path_prefix, params_filename, model_filename)
    program = load_program(files, executor.device if executor else None)
    return [program, [value.name for value in program.inputs], program.outputs]


def save_inference_model(
    path_prefix: PathLike,
    feed_vars: Any,
    fetch_vars: Any,
    executor: Executor | None = None,
    *,
    program: Program | None = None,
    clip_extra: bool = True,
    skip_prune_program: bool = False,
) -> None:
    """Write the part of a program that computes `fetch_vars` from `feed_vars`, for inference.

    Args:
        path_prefix: The files are `<path_prefix>.json` and `<path_prefix>.pdiparams`.
        feed_vars: The inputs, in the order in which they are to be fed: one, or a list.
        fetch_vars: The outputs: one, or a list. They must need no input outside `feed_vars`.
        executor: Has no effect, since a program holds its own weights.
        program: The program to cut the part from. None means that of `fetch_vars`.
        clip_extra: Has no effect: the ops carry nothing extra to clip.
        skip_prune_program: Must be False.
    """
    graph = graph_file(path_prefix)
    fetches = listed(fetch_vars)
    if program is None:
        if not fetches or not hasattr(fetches[0], "as_value"):
            raise ArgumentError("fetch_vars must be values of a program, or `program` be given")
        program = fetches[0].as_value().block.program
    if skip_prune_program:
        raise UnsupportedError("a saved program is always pruned to what fetch_vars need")
    part = for_test(normalize_program(program, feed_vars, fetch_vars))
    cut_where_flagged(part)  # In a static program, setting `stop_gradient` only sets the flag.
    write_model(graph, part)


def normalize_program(program: Program, feed_vars: Any, fetch_vars: Any) -> Program:
    """Return a copy of the part of a program that computes `fetch_vars` from `feed_vars`.

    Args:
        program: The whole program, which is left unchanged.
        feed_vars: The inputs, in the order in which they are to be fed: one, or a list.
        fetch_vars: The outputs: one, or a list. They must need no input outside `feed_vars`.
    """
    require_program(program)
    feeds, fetches = listed(feed_vars), listed(fetch_vars)
    if not fetches:
        raise ArgumentError("fetch_vars is empty, so the program would compute nothing")
    part = extract(program, fetches, feeds)
    if unfed := [value.name for value in part.inputs[len(feeds) :]]:
        raise ArgumentError(f"fetch_vars need the input {unfed[0]!r}, which is not in feed_vars")
    return part


def save(program: Program, model_path: PathLike, protocol: int = 4) -> None:
    """Write a checkpoint of a program's weights, without its ops.

    Args:
        program: The program whose weights are written, under their names.
        model_path: The parameters go to `<model_path>.pdparams`, and the other weights, such as an
            optimizer's state, to `<model_path>.pdopt`.
        protocol: The pickle protocol: 2, 3 or 4.
    """
    require_program(program)
    require_choice("protocol", protocol, (2, 3, 4))
    states: dict[str, dict[str, Any]] = {".pdparams": {}, ".pdopt": {}}
    with EAGER:
        for name, weight in program.weights.items():
            suffix = ".pdparams" if isinstance(weight, Parameter) else ".pdopt"
            states[suffix][name] = pickled_tensor(as_tensor(weight).numpy())
    prefix, dump = as_path(model_path), partial(pickle.dump, protocol=protocol)
    write_together({Path(f"{prefix}{end}"): partial(dump, state) for end, state in states.items()})


def load_program_state(model_path: PathLike, var_list: Any = None) -> dict[str, Any]:
    """Read a checkpoint as a dict of NumPy arrays, by their variables' names.

    Args:
        model_path: The prefix of a `.pdparams` file and an optional `.pdopt` file, or either file.
        var_list: The variables to read. None means all that the files have.
    """
    path = as_path(model_path)
    is_file = path.suffix in (".pdparams", ".pdopt", ".pdmodel", ".json")
    state = read_by_variable(Path(f"{path.with_suffix('') if is_file else path}.pdparams"))
    return state if var_list is None else {var.name: state[var.name] for var in var_list}


def set_program_state(program: Program, state_dict: Mapping[str, Any]) -> None:
    """Give a program's parameters new values.

    Args:
        program: Is changed in place. Parameters that `state_dict` does not name stay as they are.
        state_dict: Arrays or tensors by the parameters' names, with their shapes and types. Other
            entries are ignored.
    """
    require_program(program)
    parameters = {v.name: v for v in program.all_parameters() if v.name in state_dict}
    with EAGER:
        arrays = {name: Tensor(state_dict[name]).numpy() for name in parameters}
        for name, array in select(arrays, parameters).items():
            if isinstance(program.weights.get(name), Tensor):
                program.weights[name].set_value(array)
            else:
                program.weights[name] = parameter_for(parameters[name], array)


def load(
    program: Program, model_path: PathLike, executor: Executor | None = None, var_list: Any = None
) -> None:
    """Restore a program's parameters from the checkpoint that `static.save` wrote.

    Args:
        program: Is changed in place.
        model_path: The prefix of a `.pdparams` file and an optional `.pdopt` file, or either file.
        executor: Has no effect, since a program holds its own weights.
        var_list: The variables to restore. None means all, and every parameter must then be in the
            checkpoint.
    """
    state = load_program_state(model_path, var_list)
    trained = [name for name, weight in program.weights.items() if isinstance(weight, Parameter)]
    if var_list is None and (missing := [name for name in trained if name not in state]):
        raise ArgumentError(f"{model_path} has no value for {', '.join(missing)}")
    set_program_state(program, state)


def _prune(program: Program, targets: Any) -> Program:
    """The part that computes some values. As in Paddle, those of other programs need nothing."""
    values = [target.as_value() for target in listed(targets)]
    return extract(program, [value for value in values if value.block.program is program])


Program._prune = _prune  # type: ignore[attr-defined]
