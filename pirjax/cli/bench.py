"""`pirjax bench`: times a model, optionally beside Paddle Inference and ONNX Runtime."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from pirjax._printable import printable
from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.cli.inputs import read_inputs
from pirjax.cli.race import Measurements, race, sgemm_rate
from pirjax.compiler.formats import ModelFiles, as_path, read_graph
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.cost import count_flops
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.runtime import find_device, place_of
from pirjax.runtime.signature import solve_symbols

_PRECISIONS = {"float32": "Float32", "tf32": "Half", "bfloat16": "Bfloat16"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    common.add_inputs(parser)
    help_ = "feed this input random numbers of this shape (repeatable)"
    parser.add_argument("--shape", metavar="NAME=1,3,640,640", action="append", help=help_)
    help_ = "also time Paddle Inference, with and without oneDNN; it must be installed"
    parser.add_argument("--paddle", action="store_true", help=help_)
    help_ = "also time ONNX Runtime on this conversion of the model; it must be installed"
    parser.add_argument("--onnx", metavar="FILE", help=help_)
    parser.add_argument("--calls", type=int, default=15, help="timed calls in each process")
    parser.add_argument("--rounds", type=int, default=3, help="processes for each library")
    common.add_device(parser)


def main(args: argparse.Namespace) -> int:
    """Time a model: warm latency, time to the first result, peak memory, share of sgemm's rate."""
    if min(args.calls, args.rounds) < 1:
        raise ArgumentError("--calls and --rounds must be 1 or more")
    files, device = common.files_of(args), find_device(args.device)
    program = read_graph(files.graph)[0]
    inputs = _inputs(program, args)
    fixed = common.reshaped(program, {name: array.shape for name, array in inputs.items()})
    solve_symbols(fixed, [array.shape for array in inputs.values()])
    jobs = jobs_for(files, device, args.precision, args.paddle, args.onnx)
    results = race(jobs, inputs, args.calls, args.rounds)
    flops, rate = count_flops(fixed), sgemm_rate(device)
    report = {"flops": flops if isinstance(flops, int) else None, "sgemm": rate}
    rows = [_row(name, result, report["flops"], rate) for name, result in results.items()]
    is_ok = results["pirjax"].error is None
    if args.json:
        common.print_json({"ok": is_ok, "device": device.device_kind, **report, "libraries": rows})
    else:
        shapes = ", ".join(f"{name} {format_shape(x.shape)}" for name, x in inputs.items())
        work = f"{flops / 1e9:.2f} GFLOP; " if isinstance(flops, int) else ""
        print(printable(f"{shapes}: {work}sgemm on {device.device_kind}: {rate / 1e9:.0f} GFLOP/s"))
        _print(rows)
    return Exit.OK if is_ok else Exit.FAILED


def jobs_for(
    files: ModelFiles, device: Any, precision: str, with_paddle: bool, onnx: str | None
) -> dict[str, dict[str, Any]]:
    """For each library to be timed, the settings with which `timed_run` opens the model."""
    gpu = None if device.platform == "cpu" else place_of(device).index
    if gpu is None and precision != "float32":
        raise ArgumentError(f"a predictor computes in {precision} only on a GPU")
    model = {"graph": str(files.graph), "weights": str(files.weights), "gpu": gpu}
    jobs = {"pirjax": model | {"library": "pirjax", "precision": _PRECISIONS[precision]}}
    for name, onednn in [("Paddle, oneDNN", True), ("Paddle", False)] if with_paddle else []:
        jobs[name] = jobs["pirjax"] | {"library": "paddle", "onednn": onednn}
    if onnx:
        jobs["ONNX Runtime"] = {"library": "onnxruntime", "graph": str(as_path(onnx))}
    return jobs


def _inputs(program: Program, args: argparse.Namespace) -> dict[str, Any]:
    names = [value.name for value in program.inputs]
    if any(op.has_attr("lengths_of") for op in program.ops_with("input")):
        raise UnsupportedError("a model whose inputs have LoD cannot be timed")
    given, shapes = read_inputs(args, program), common.shapes_of(args, names)
    if unknown := shapes.keys() - {*names}:
        raise ArgumentError(f"there is no input {min(unknown)!r}; there are {', '.join(names)}")
    rng = np.random.default_rng(0)
    for value in (value for value in program.inputs if value.name not in given):
        sizes = shapes.get(value.name, list(map(str, value.shape)))
        if not all(size.isdecimal() for size in sizes):
            raise ArgumentError(
                f"`{value.name}` has the shape {format_shape(sizes)}, which is not fixed",
                hint=f"pass --shape {value.name}=..., or a file of its values",
            )
        numbers = rng.standard_normal(list(map(int, sizes))) * value.dtype.is_inexact
        given[value.name] = np.asarray(numbers, value.dtype.numpy)
    return {name: given[name] for name in names}


def _row(name: str, result: Measurements, flops: Any, rate: float) -> dict[str, Any]:
    figures = {key: value for key, value in vars(result).items() if key != "outputs"}
    if result.difference is not None and not math.isfinite(result.difference):
        figures |= {"difference": None, "error": "its outputs cannot be compared with pirjax's"}
    share = flops / result.warm / rate if flops and result.warm else None
    return {"name": name, **figures, "sgemm_share": share}


def _print(rows: Iterable[dict[str, Any]]) -> None:
    columns = {
        "warm, ms": ("warm", 1e3, ".2f"),
        "first result, s": ("first", 1, ".2f"),
        "from disk cache, s": ("first_cached", 1, ".2f"),
        "peak, MB": ("peak", 1e-6, ".0f"),
        "of sgemm": ("sgemm_share", 1, ".0%"),
        "difference": ("difference", 1, ".0e"),
    }
    print(" " * 14, *columns, sep="  ")
    for row in rows:
        cells = [
            ("" if row[key] is None else format(row[key] * unit, form)).rjust(len(title))
            for title, (key, unit, form) in columns.items()
        ]
        failure = [printable(row["error"])[:200]] if row["error"] else []
        print(f"{row['name']:14}", *(cells if row["warm"] else ()), *failure, sep="  ")
