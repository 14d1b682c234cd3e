"""What the commands share: exit codes, the model's arguments, and printing."""

from __future__ import annotations

import argparse
import enum
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pirjax._printable import printable, printable_lines
from pirjax.compiler.formats import ModelFiles, find_model
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Program
from pirjax.compiler.passes import extract, with_input_shapes
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import ArgumentError, ShapeError
from pirjax.runtime.misfits import explained


class Exit(enum.IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    UNSUPPORTED = 3
    BAD_FILE = 4

    @property
    def meaning(self) -> str:
        return (
            "success",
            "the inputs do not fit the model, or another failure",
            "the command line is wrong",
            "the model has something that pirjax does not support",
            "a file is missing or cannot be read",
        )[self]


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="its folder, its prefix, or either of its files")
    parser.add_argument(
        "--params", metavar="FILE", help="the weights, if they are not found by name"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of text")


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help='"cpu", "gpu" or "gpu:1"; by default a GPU if JAX has one')
    parser.add_argument(
        "--precision",
        choices=["float32", "tf32", "bfloat16"],
        default="float32",
        help="of convolutions and matrix products",
    )


def add_inputs(parser: argparse.ArgumentParser) -> None:
    help_ = "an image, a .npy for the next input, NAME=FILE, or a .npz of arrays named after inputs"
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=help_)
    parser.add_argument("-i", "--input", action="append", default=[], help="the same, as an option")
    help_ = 'prepare images by this file instead of the model\'s inference.yml, or by "none"'
    parser.add_argument("--preprocess", metavar="FILE.yml", help=help_)


def add_edits(parser: argparse.ArgumentParser) -> None:
    options = {
        "--fetch": ("NAME", "give this value instead of the model's outputs; see `show --values`"),
        "--cut": ("NAME", "take this value as an input, and drop what computes it"),
        "--shape": ("NAME=1,3,h,-1", "give an input this shape; a size may be a name, or -1"),
    }
    for flag, (metavar, help_) in options.items():
        parser.add_argument(flag, metavar=metavar, action="append", help=f"{help_} (repeatable)")


def files_of(args: argparse.Namespace) -> ModelFiles:
    files = find_model(args.model)
    return files.with_weights(args.params) if args.params else files


def edited(program: Program, args: argparse.Namespace) -> Program:
    """The program after the edits that `--fetch`, `--cut` and `--shape` ask for."""
    if args.fetch or args.cut:
        program = extract(program, args.fetch, args.cut)
    shapes = shapes_of(args, [value.name for value in program.inputs])
    return reshaped(program, shapes) if shapes else program


def reshaped(program: Program, shapes: Mapping[str, Sequence[Any]]) -> Program:
    """`with_input_shapes`, but an error says which sizes would work."""
    try:
        return with_input_shapes(program, shapes)
    except ShapeError as error:
        # The sizes that the file declares are not binding, but its ranks are.
        unknown = {value.name: [None] * len(value.shape) for value in program.inputs}
        opened = with_input_shapes(program, {n: unknown[n] for n in unknown if n in shapes})
        given = [
            [int(str(size)) if str(size).isdecimal() else size for size in shape]
            for shape in (unknown | dict(shapes)).values()
        ]
        opened.infer_shapes()
        raise explained(error, opened, given) from None


def shapes_of(args: argparse.Namespace, names: Sequence[str]) -> dict[str, list[str]]:
    return {
        name: [size.strip() for size in sizes.strip("[]").split(",") if size]
        for name, sizes in (named(each, names, "--shape") for each in args.shape or ())
    }


def named(argument: str, names: Sequence[str], flag: str) -> tuple[str, str]:
    """Split `NAME=REST`. With only one input, the name may be left out."""
    name, separator, rest = argument.rpartition("=")
    if not separator and len(names) != 1:
        raise ArgumentError(
            f"{flag} needs an input's name and `=`; the model takes {', '.join(names)}"
        )
    return name if separator else names[0], rest


def describe(name: str | None, value: Value) -> dict[str, Any]:
    meta = value.symbolic_shape
    if not isinstance(meta, TensorMeta):
        return {"name": name, "dtype": None, "shape": None}
    shape = [size if isinstance(size, int) else str(size) for size in meta.shape]
    return {"name": name, "dtype": meta.dtype.label, "shape": shape}


def print_tensors(title: str, tensors: Iterable[dict[str, Any]]) -> None:
    rows = [(printable(str(t["name"])), t["dtype"] or "list", t["shape"]) for t in tensors]
    width = max((len(name) for name, _, _ in rows), default=0)
    print(f"{title}:")
    for name, dtype, shape in rows:
        sizes = "" if shape is None else f"[{', '.join(map(str, shape))}]"
        print(f"  {name:{width}}  {dtype:8} {sizes}")


def print_ir(text: str) -> None:
    print(printable_lines(text), end="")


def print_json(report: dict[str, Any]) -> None:
    print(json.dumps(report, indent=2))


def complain(message: str) -> None:
    print("pirjax:", printable_lines(message), file=sys.stderr)
