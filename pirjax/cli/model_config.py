"""Finds the YAML file that comes with a model, and copies it when the model is written anew."""

from __future__ import annotations

from pathlib import Path

from pirjax.cli.common import complain
from pirjax.compiler.formats import find_model
from pirjax.compiler.formats.files import opened
from pirjax.compiler.formats.writing import write_together
from pirjax.errors import FormatError, MissingFileError

_FOLDER_WIDE = "inference.yml", "infer_cfg.yml", "deploy.yaml"
"""As PaddleX, PaddleDetection and PaddleSeg name it."""


def find_config(graph: Path) -> Path | None:
    """The file that is named after the program's file, or else one for the whole folder."""
    paths = [graph.with_suffix(".yml"), *map(graph.with_name, _FOLDER_WIDE)]
    return next(filter(Path.is_file, paths), None)


def carry_config(config: Path | None, target: Path) -> list[Path]:
    """Copy `config` beside the program's file `target`. No file is ever overwritten.

    Returns:
        The copy, if one was needed and could be made.
    """
    present = find_config(target)
    if config is None:
        if present:
            complain(f"warning: {present} was there before, and may not fit {target.name}")
        return []
    content = _content(config)
    if present and _content(present) == content:
        return []
    keeps_name = config.name in _FOLDER_WIDE and not present and _is_alone(target)
    copy = target.with_name(config.name) if keeps_name else target.with_suffix(".yml")
    if copy.exists():
        complain(f"warning: {copy} differs from {config}, and is left as it is")
        return []
    write_together({copy: lambda stream: stream.write(content)})
    return [copy]


def _content(path: Path) -> bytes:
    with opened(path) as stream:
        return stream.read()


def _is_alone(target: Path) -> bool:
    """Whether the folder has no other model, which would take a folder-wide file for its own."""
    try:
        return find_model(target.absolute().parent).graph.stem == target.stem
    except FormatError as error:
        return isinstance(error, MissingFileError)
