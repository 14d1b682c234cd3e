"""Finding a model's files, and reading them into a program with its weights."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from pirjax.errors import FormatError, MissingFileError, PirjaxError
from pirjax.formats.parameters import read_parameters
from pirjax.formats.pir_json import read_program
from pirjax.ops import Program

_GRAPH, _WEIGHTS = ".json", ".pdiparams"


class ModelFiles(NamedTuple):
    graph: Path
    weights: Path


def find_model(path: str | os.PathLike[str], weights_name: str | None = None) -> ModelFiles:
    """`path` is a folder with one model in it, the prefix of the two files, or either file."""
    path = Path(path)
    graph = Path(f"{path}{_GRAPH}")
    if path.is_file() and not graph.is_file():
        graph = path.with_suffix(_GRAPH) if path.suffix == _WEIGHTS else path
    elif path.is_dir() and not graph.is_file():
        graph = _only_graph(path)
    return ModelFiles(
        graph, graph.with_name(weights_name) if weights_name else graph.with_suffix(_WEIGHTS)
    )


def _only_graph(folder: Path) -> Path:
    graphs = sorted(folder.glob(f"*{_GRAPH}"))
    graphs = [graph for graph in graphs if graph.with_suffix(_WEIGHTS).exists()] or graphs
    if not graphs:
        raise MissingFileError(f"{folder} holds no model: there is no {_GRAPH} file in it")
    if len(graphs) > 1:
        names = ", ".join(graph.name for graph in graphs)
        raise FormatError(f"{folder} holds several models ({names})", hint="name one of them")
    return graphs[0]


def read_model(files: ModelFiles) -> Program:
    """The program, with arrays as its weights. Without parameters it needs no weights file."""
    current = files.graph
    try:
        program = read_program(current.read_bytes(), str(current))
        if parameters := {value.name: value for value in program.all_parameters()}:
            current = files.weights
            with current.open("rb") as stream:
                program.weights = read_parameters(stream, parameters)
    except PirjaxError as error:
        error.message = f"{current}: {error.message}"
        raise
    except OSError as error:
        cls = MissingFileError if isinstance(error, FileNotFoundError) else FormatError
        raise cls(f"{current}: {error.strerror}") from None
    return program
