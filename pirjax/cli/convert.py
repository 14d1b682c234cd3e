"""`pirjax convert`: writes a model in another format."""

from __future__ import annotations

import argparse
from pathlib import Path

from pirjax import jit
from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.cli.model_config import carry_config, find_config
from pirjax.compiler.formats import ModelFiles, as_path, write_model
from pirjax.compiler.formats.layout import JSON, TEXT, WEIGHTS
from pirjax.compiler.formats.writing import write_together
from pirjax.compiler.ops import Program
from pirjax.errors import ArgumentError
from pirjax.frontend.calls.saved import load_program

_FORMATS = {
    JSON: "json",
    TEXT: "text",
    ".txt": "text",
    ".mlir": "stablehlo",
    ".jaxexport": "export",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    parser.add_argument("target", nargs="?", help="the file to write, or its prefix")
    parser.add_argument("-o", "--output", metavar="TARGET", help="the same, as an option")
    parser.add_argument(
        "--to",
        choices=list(dict.fromkeys(_FORMATS.values())),
        help="PIR JSON for Paddle 3 (.json, the default) or text (.pir), each with a .pdiparams; "
        "StableHLO text (.mlir), or a serialised jax.export.Exported (.jaxexport)",
    )
    help_ = "lower StableHLO for this platform (repeatable); by default cpu and cuda"
    parser.add_argument("--platform", action="append", help=help_)
    help_ = "make an export take and give its tensors by name, and not by position"
    parser.add_argument("--by-name", action="store_true", help=help_)
    common.add_edits(parser)


def main(args: argparse.Namespace) -> int:
    """Write a model as PIR JSON, PIR text or StableHLO."""
    if bool(args.target) == bool(args.output):
        raise ArgumentError("name one file to write")
    files, target = common.files_of(args), target_for(args.target or args.output, args.to)
    program = common.edited(load_program(files, "cpu"), args)
    kind = _FORMATS[target.suffix]
    is_cut = bool(args.fetch or args.cut)
    written = write(program, files, target, is_cut, args.platform, args.by_name)
    written += write_config(files, target, args)
    if args.json:
        common.print_json({"ok": True, "format": kind, "files": list(map(str, written))})
    else:
        print("wrote", " and ".join(map(str, written)))
    return Exit.OK


def write(
    program: Program,
    source: ModelFiles,
    target: Path,
    is_cut: bool,
    platforms: list[str] | None = None,
    by_name: bool = False,
) -> list[Path]:
    """`is_cut` says that the program may lack some of the source's weights."""
    kind = _FORMATS[target.suffix]
    if kind in ("json", "text"):
        _refuse_to_overwrite_source(source, target, is_cut=is_cut)
        return write_model(target, program)
    exported = jit.export(program, platforms=platforms, by_name=by_name)
    content = exported.mlir_module().encode() if kind == "stablehlo" else exported.serialize()
    write_together({target: lambda stream: stream.write(content)})
    return [target]


def write_config(source: ModelFiles, target: Path, args: argparse.Namespace) -> list[Path]:
    """Carry the model's `inference.yml` along, and say where the edits have outdated it."""
    config = find_config(source.graph)
    if config and args.cut:
        common.complain(f"{config} is not copied, since --cut changes the inputs that it describes")
        config = None
    if config and args.shape:
        common.complain(f"{config} is not edited, so its steps may give other sizes than --shape")
    if config and args.fetch:
        common.complain(f"{config} is not edited, so its postprocessing is for the old outputs")
    return carry_config(config, target)


def target_for(given: str, kind: str | None) -> Path:
    path = as_path(given)
    if path.is_dir() or given.endswith("/"):
        path /= "inference"
    if path.suffix in _FORMATS:
        if kind not in (None, _FORMATS[path.suffix]):
            raise ArgumentError(f"{path.name} would not be a fitting name for --to {kind}")
        return path
    if path.suffix in (".pdmodel", ".onnx", WEIGHTS):
        raise ArgumentError(f"cannot write a {path.suffix} file", hint=f"use {', '.join(_FORMATS)}")
    suffix = next(suffix for suffix in _FORMATS if _FORMATS[suffix] == (kind or "json"))
    return Path(f"{path}{suffix}")


def _refuse_to_overwrite_source(files: ModelFiles, target: Path, *, is_cut: bool) -> None:
    """A whole model has the same weights file in every format; a part of it does not."""
    shares_weights = target.with_suffix(WEIGHTS).resolve() == files.weights.resolve()
    if target.resolve() == files.graph.resolve() or (is_cut and shares_weights):
        raise ArgumentError(
            f"writing {target} would overwrite the model itself", hint="choose another name"
        )
