"""Reading a model's files into a program with its weights.

The readers of programs and of checkpoints take long to import, so that waits until one is needed.
"""

from __future__ import annotations

import hashlib
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from pirjax.compiler.formats import file_types, parameters
from pirjax.compiler.formats.file_types import HEAD_BYTES, Format, graph_format
from pirjax.compiler.formats.files import in_memory, opened, reading
from pirjax.compiler.formats.layout import JSON, TEXT, WEIGHTS, ModelFiles, method_graphs
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.errors import FormatError

MAX_GRAPH_BYTES = 256 * 2**20
_GRAPH_BUFFER, _WEIGHTS_BUFFER = "<program in memory>", "<weights in memory>"


class Cache(Protocol):
    """Keeps programs from one process to the next."""

    def read(self, key: str, empty: Program) -> Program | None: ...
    def write(self, key: str, program: Program) -> None: ...


class ModelBuffers(NamedTuple):
    """What a model's program file and its file of combined weights would hold."""

    graph: bytes
    weights: bytes


def read_graph(path: Path, cache: Cache | None = None) -> tuple[Program, Format]:
    """The program without its weights, and the format that its content is in."""
    with opened(path) as stream:
        return _read_graph(stream, str(path), cache)


def _read_graph(stream: BinaryIO, source: str, cache: Cache | None) -> tuple[Program, Format]:
    kind = graph_format(stream.read(HEAD_BYTES))
    if (size := stream.seek(0, io.SEEK_END)) > MAX_GRAPH_BYTES:
        raise FormatError(f"the file has {size} bytes; a program may have {MAX_GRAPH_BYTES}")
    stream.seek(0)
    content = stream.read()
    key = f"{hashlib.sha256(content).hexdigest()} {source!r}"  # Locations name the file.
    if cache and (program := cache.read(key, Program())):
        return program, kind
    from pirjax.compiler.formats.graphs import import_graph

    program = import_graph(content, kind, source)
    if cache and not program.has_warned:  # A warning must come each time.
        cache.write(key, program)
    return program, kind


def read_weights(path: Path, program: Program, graph: Path | None = None) -> dict[str, Any]:
    """An array for each of the program's parameters. Without any, no file is needed."""
    return _read_parameters(path, {value.name: value for value in program.all_parameters()}, graph)


def _read_parameters(path: Path, wanted: Mapping[str, Value], graph: Path | None) -> dict[str, Any]:
    if not wanted:
        return {}
    folder = parameters.weights_folder(path, wanted)
    if folder and (graph or folder == path):
        return parameters.read_folder(folder, wanted, graph)
    with opened(path) as stream:
        if file_types.holds_pickle(stream):
            from pirjax.compiler.formats import checkpoints

            return parameters.select(checkpoints.read_by_variable(path), wanted)
        return dict(parameters.read_combined(stream, wanted))


def read_model(model: ModelFiles | ModelBuffers, cache: Cache | None = None) -> Program:
    """The program, with arrays as its weights."""
    if isinstance(model, ModelBuffers):
        return _read_buffers(model, cache)
    return _read_programs(model, {}, cache)["forward"]


def _read_buffers(buffers: ModelBuffers, cache: Cache | None) -> Program:
    with in_memory(buffers.graph, _GRAPH_BUFFER) as stream:
        program, _ = _read_graph(stream, _GRAPH_BUFFER, cache)
    if wanted := {value.name: value for value in program.all_parameters()}:
        with in_memory(buffers.weights, _WEIGHTS_BUFFER) as stream:
            if file_types.holds_pickle(stream):
                raise FormatError("this is a checkpoint", hint="pass a .pdiparams file's content")
            arrays = dict(parameters.read_combined(stream, wanted))
        program.weights = {name: arrays[name] for name in wanted}
    return program


def read_methods(files: ModelFiles, cache: Cache | None = None) -> dict[str, Program]:
    """A layer's programs by their methods' names. A weight that they share is one array."""
    return _read_programs(files, method_graphs(files.graph), cache)


def read_weight_info(files: ModelFiles) -> dict[str, Any]:
    """A legacy model's `.info` file: each weight's state-dict key, and whether it is frozen."""
    path = Path(f"{files.weights}.info")
    if files.graph.suffix in (JSON, TEXT) or not path.is_file():
        return {}
    from pirjax.compiler.formats import checkpoints

    with opened(path) as stream, reading("the notes on the weights"):
        return {name: dict(info.items()) for name, info in checkpoints.read(stream).items()}


def _read_programs(
    files: ModelFiles, graphs: Mapping[str, Path], cache: Cache | None
) -> dict[str, Program]:
    """Read `forward` and the other methods in `graphs`, and give each its weights."""
    programs = {"forward": read_graph(files.graph, cache)[0]}
    programs |= {name: read_graph(graph, cache)[0] for name, graph in graphs.items()}
    own = {name: graph.with_suffix(WEIGHTS) for name, graph in graphs.items()}
    combined = [p for name, p in programs.items() if name not in own or not own[name].exists()]
    wanted = {value.name: value for program in combined for value in program.all_parameters()}
    arrays = _read_parameters(files.weights, wanted, files.graph)
    for name, path in own.items():
        found = read_weights(path, programs[name]) if path.exists() else {}
        if all(arrays[key].tobytes() == found[key].tobytes() for key in found.keys() & arrays):
            arrays = found | arrays
        else:  # It is another model, such as `net.best`, or left over from an earlier save.
            del programs[name]
    info = read_weight_info(files)
    for program in programs.values():
        program.weights = {value.name: arrays[value.name] for value in program.all_parameters()}
        for value in program.all_parameters():
            if info.get(value.name, {}).get("stop_gradient") is True:
                value.stop_gradient = True
    return programs
