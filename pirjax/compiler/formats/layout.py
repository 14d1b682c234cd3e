"""Finds a model's program and weights files, given its folder, its prefix or one of the files."""

from __future__ import annotations

import glob
from pathlib import Path
from typing import NamedTuple

from pirjax.compiler.formats.file_types import HEAD_BYTES, Format, graph_format
from pirjax.compiler.formats.files import PathLike, as_path, opened
from pirjax.errors import FormatError, MissingFileError

JSON, TEXT, WEIGHTS = ".json", ".pir", ".pdiparams"
_GRAPH_SUFFIXES = (JSON, ".pdmodel", TEXT)
"""Where one model has several graph files, the first is read."""
_WEIGHT_SUFFIXES = (WEIGHTS, ".pdparams")
_FLUID_GRAPHS, _FLUID_WEIGHTS = ("__model__", "model"), ("__params__", "params")
_ARCHIVES = (".tar", ".gz", ".tgz", ".zip")


class ModelFiles(NamedTuple):
    graph: Path
    weights: Path
    """One file, or a folder with a file for each tensor."""

    def with_weights(self, path: PathLike) -> ModelFiles:
        return self._replace(weights=as_path(path))


def find_model(
    path: PathLike, weights_name: PathLike | None = None, graph_name: PathLike | None = None
) -> ModelFiles:
    """`path` is a folder with one model in it, the prefix of its files, or either file."""
    path = as_path(path)
    try:
        if graph_name:
            graph = (path if path.is_dir() else path.parent) / graph_name
        else:
            graph = _with_prefix(path) or _graph_at(path)
        if weights_name:
            return ModelFiles(graph, graph.parent / weights_name)
        is_named = path != graph and path.is_file() and _is_weights(path)
        return ModelFiles(graph, path if is_named else _weights_for(graph))
    except (OSError, ValueError) as error:
        if isinstance(error, FormatError):
            raise
        raise FormatError(f"{path}: {getattr(error, 'strerror', error)}") from None


def method_graphs(graph: Path) -> dict[str, Path]:
    """Beside `net.json`, which is `forward`, the method `head` is saved as `net.head.json`."""
    if graph.suffix not in _GRAPH_SUFFIXES:
        return {}
    beside = sorted(graph.parent.glob(f"{glob.escape(graph.stem)}.*{graph.suffix}"))
    named = {path.stem.removeprefix(f"{graph.stem}."): path for path in beside}
    return {
        name: path
        for name, path in named.items()
        if name.isidentifier() and name != "forward" and _may_be_program(path, unreadable=False)
    }


def _with_prefix(prefix: Path) -> Path | None:
    return next(filter(Path.is_file, (Path(f"{prefix}{s}") for s in _GRAPH_SUFFIXES)), None)


def _is_weights(path: Path) -> bool:
    return path.suffix in _WEIGHT_SUFFIXES or path.name in _FLUID_WEIGHTS


def _graph_at(path: Path) -> Path:
    if path.is_dir():
        return _only_graph(path)
    if not path.exists():
        is_prefix = path.suffix not in _GRAPH_SUFFIXES + _WEIGHT_SUFFIXES
        others = f", nor {path.name}.json or {path.name}.pdmodel" if is_prefix else ""
        raise MissingFileError(f"{path}: there is no such file or folder{others}")
    if path.name.endswith((*_WEIGHT_SUFFIXES, f"{WEIGHTS}.info")):
        prefix = path.with_name(path.name.removesuffix(".info")).with_suffix("")
        if (graph := _with_prefix(prefix)) is None:
            raise MissingFileError(
                f"{path} holds only weights, and neither {prefix.name}.json nor "
                f"{prefix.name}.pdmodel is beside it"
            )
        return graph
    return _only_graph(path.parent) if path.name in _FLUID_WEIGHTS else path


def _only_graph(folder: Path) -> Path:
    files = sorted(filter(Path.is_file, folder.iterdir()))
    prefixes = {file.with_suffix("") for file in files if file.suffix in _GRAPH_SUFFIXES}
    graphs = [graph for prefix in sorted(prefixes) if (graph := _with_prefix(prefix))]
    methods = {path for graph in graphs for path in method_graphs(graph).values()}
    graphs = [graph for graph in graphs if graph not in methods]
    graphs += [file for file in files if file.name in _FLUID_GRAPHS]
    graphs = [graph for graph in graphs if _weights_for(graph).is_file()] or graphs
    graphs = list(filter(_may_be_program, graphs)) or graphs
    if len(graphs) > 1:
        names = ", ".join(graph.name for graph in graphs)
        raise FormatError(f"{folder} holds several models ({names})", hint="name one of them")
    if not graphs:
        archives = [file.name for file in files if file.suffix in _ARCHIVES]
        raise MissingFileError(
            f"{folder} holds no model: there is no .json, .pdmodel or __model__ file in it",
            hint=f"unpack the archive {archives[0]}" if archives else None,
        )
    return graphs[0]


def _may_be_program(path: Path, unreadable: bool = True) -> bool:
    """Models come with other JSON files, such as their configuration."""
    if path.suffix != JSON:
        return True
    try:
        with opened(path) as stream:
            head = stream.read(HEAD_BYTES)
            return graph_format(head) != Format.PIR_JSON or b"base_code" in head.replace(b"\0", b"")
    except FormatError:
        return unreadable


def _weights_for(graph: Path) -> Path:
    prefix = graph.with_suffix("") if graph.suffix in _GRAPH_SUFFIXES else graph
    candidates = [Path(f"{prefix}{suffix}") for suffix in _WEIGHT_SUFFIXES]
    if graph.suffix not in (JSON, TEXT):
        candidates += [graph.with_name(name) for name in _FLUID_WEIGHTS]
    usual = graph.parent if graph.name in _FLUID_GRAPHS else candidates[0]
    return next(filter(Path.is_file, candidates), usual)
