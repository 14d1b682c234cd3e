"""Reading a model's files into a program with its weights, and writing them."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import checkpoints, file_types, legacy, parameters, pir_json
from pirjax.compiler.formats.expansions import expand
from pirjax.compiler.formats.file_types import HEAD_BYTES, Format, graph_format
from pirjax.compiler.formats.files import opened, reading
from pirjax.compiler.formats.json_writer import write_program
from pirjax.compiler.formats.layout import JSON, TEXT, WEIGHTS, ModelFiles, method_graphs
from pirjax.compiler.formats.legacy.translator import Faults
from pirjax.compiler.formats.portable import for_paddle
from pirjax.compiler.formats.upgrade import upgrade
from pirjax.compiler.formats.writing import Writer, write_together
from pirjax.compiler.ir import Value, parse_into
from pirjax.compiler.ir.verifier import verify_structure
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.program import retype
from pirjax.compiler.ops.ssa import rebind_updates
from pirjax.compiler.passes.modes import let_statistics_follow_mode
from pirjax.errors import FormatError, PirjaxError

MAX_GRAPH_BYTES = 256 * 2**20


def parse_text(text: str, source: str) -> Program:
    program = Program()
    parse_into(program, text, source)
    upgrade(program)
    rebind_updates(program, lambda op: op.has("array"))
    return program


def parse_graph(content: bytes, kind: Format, source: str, faults: Faults | None = None) -> Program:
    """Read a program in any format. `faults` is passed on to `legacy.translate`."""
    if kind == Format.PIR_TEXT:
        return parse_text(content.decode(json.detect_encoding(content)), source)
    if kind == Format.PIR_JSON:
        return pir_json.read_program(content, source)
    return legacy.translate(content, source, faults)


def read_graph(path: Path) -> tuple[Program, Format]:
    """The program without its weights, and the format that its content is in."""
    with opened(path) as stream:
        kind = graph_format(stream.read(HEAD_BYTES))
        if (size := stream.seek(0, io.SEEK_END)) > MAX_GRAPH_BYTES:
            raise FormatError(f"the file has {size} bytes; a program may have {MAX_GRAPH_BYTES}")
        stream.seek(0)
        content = stream.read()
        with reading(f"the {kind.value}"):
            program = parse_graph(content, kind, str(path))
            verify_structure(program)
            with suppress(PirjaxError):  # A program that fails here can still print.
                expand(program)
                if kind == Format.PIR_JSON:  # Paddle records some types wrongly.
                    retype(program, only_wrong=True)
            if kind == Format.PROGRAM_DESC:  # As `train()` does in Paddle 2.
                let_statistics_follow_mode(program)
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
            return parameters.select(checkpoints.read_by_variable(path), wanted)
        return dict(parameters.read_combined(stream, wanted))


def read_model(files: ModelFiles) -> Program:
    """The program, with arrays as its weights."""
    return _read_programs(files, {})["forward"]


def read_methods(files: ModelFiles) -> dict[str, Program]:
    """A layer's programs by their methods' names. A weight that they share is one array."""
    return _read_programs(files, method_graphs(files.graph))


def read_weight_info(files: ModelFiles) -> dict[str, Any]:
    """A legacy model's `.info` file: each weight's state-dict key, and whether it is frozen."""
    path = Path(f"{files.weights}.info")
    if files.graph.suffix in (JSON, TEXT) or not path.is_file():
        return {}
    with opened(path) as stream, reading("the notes on the weights"):
        return {name: dict(info.items()) for name, info in checkpoints.read(stream).items()}


def _read_programs(files: ModelFiles, graphs: Mapping[str, Path]) -> dict[str, Program]:
    """Read `forward` and the other methods in `graphs`, and give each its weights."""
    programs = {"forward": read_graph(files.graph)[0]}
    programs |= {name: read_graph(graph)[0] for name, graph in graphs.items()}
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


def write_model(graph: Path, program: Program) -> list[Path]:
    """Write a `.json` that Paddle loads, or else text, and the weights. Return the files."""
    return write_programs({graph: program})


def write_programs(
    programs: Mapping[Path, Program], combined: Path | None = None, *, prunes: bool = True
) -> list[Path]:
    """Write each program beside its weights, or with all weights in the file `combined`."""
    weights: dict[Path, dict[str, Any]] = {graph.with_suffix(WEIGHTS): {} for graph in programs}
    graphs = {}
    for graph, program in programs.items():
        verify_structure(program)
        portable = for_paddle(program, prunes=prunes) if graph.suffix == JSON else None
        graphs[graph] = write_program(portable) if portable else str(program)
        arrays = weights.setdefault(combined or graph.with_suffix(WEIGHTS), {})
        arrays |= parameters.arrays_of(program)
    writers: dict[Path, Writer | None] = {
        # Paddle's predictor takes no weights file, but not an empty one.
        path: partial(parameters.write_combined, arrays=arrays) if arrays else None
        for path, arrays in weights.items()
    }
    writers |= {path: methodcaller("write", text.encode()) for path, text in graphs.items()}
    write_together(writers)
    return [path for path, write in writers.items() if write]
