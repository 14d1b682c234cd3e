"""`pirjax run`: runs a model on images or arrays from files."""

from __future__ import annotations

import argparse
from typing import Any

import numpy as np

from pirjax.cli import arrays, common
from pirjax.cli.common import Exit
from pirjax.cli.inputs import read_inputs
from pirjax.compiler.formats import as_path
from pirjax.frontend import grad_mode
from pirjax.frontend.calls.buckets import parse_buckets
from pirjax.frontend.calls.saved import Runner, load_program
from pirjax.runtime import find_device


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    common.add_inputs(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .npz or, for one output, a .npy")
    common.add_device(parser)
    common.add_edits(parser)
    help_ = "pad input sizes, which can change results: 320, or 2=64,x:3=320/640"
    parser.add_argument("--buckets", help=help_)
    cache = parser.add_mutually_exclusive_group()
    help_ = "keep compiled code here; by default $PIRJAX_CACHE_DIR, or else ~/.cache/pirjax"
    cache.add_argument("--cache-dir", metavar="FOLDER", help=help_)
    cache.add_argument("--no-cache", action="store_true", help="read and keep no compiled code")


def main(args: argparse.Namespace) -> int:
    """Run a model on images, or on arrays from .npy or .npz files."""
    device = find_device(args.device)
    program = common.edited(load_program(common.files_of(args), device), args)
    names = [op.label or "" for op in program.ops_with("output")]
    write = arrays.writer_for(as_path(args.output), names) if args.output else None
    buckets = args.buckets and parse_buckets(args.buckets, "--buckets")
    cache = False if args.no_cache else args.cache_dir or None
    runner = Runner(program, buckets, device=device, precision=args.precision, cache_dir=cache)
    given = read_inputs(args, program)
    with grad_mode(False):
        outputs = [output.numpy() for output in runner.run(runner.convention.inputs((), given))]
    if write:
        write(outputs)
    described = list(map(_describe, names, outputs))
    if args.json:
        common.print_json({"ok": True, "outputs": described, "file": args.output})
    else:
        common.print_tensors("outputs", described)
        print(f"written to {args.output}" if write else "pass -o FILE.npz to keep them")
    return Exit.OK


def _describe(name: str, array: Any) -> dict[str, Any]:
    described = {"name": name, "dtype": array.dtype.name, "shape": list(array.shape)}
    finite = array[np.isfinite(array)].astype(float) if array.dtype.kind != "c" else ()
    statistics = ("min", "max", "mean") if len(finite) else ()
    return described | {each: float(getattr(finite, each)()) for each in statistics}
