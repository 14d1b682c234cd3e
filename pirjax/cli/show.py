"""`pirjax show`."""

from __future__ import annotations

import argparse
import math
from collections import Counter
from typing import Any

from pirjax.cli import common
from pirjax.cli.common import Exit, printable
from pirjax.formats import read_graph
from pirjax.ops import Program
from pirjax.passes.surgery import named_values


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    parser.add_argument("--ir", action="store_true", help="print the program, as PIR text")
    parser.add_argument("--values", action="store_true", help="list the values that can be fetched")
    common.add_surgery(parser)


def main(args: argparse.Namespace) -> int:
    """Summarise a model: its inputs and outputs with symbolic shapes, its ops, its IR."""
    files = common.files_of(args)
    program, kind = read_graph(files.graph)
    program = common.operated(program, args)
    if args.ir and not args.json:
        common.print_ir(str(program))
        return Exit.OK
    report = {"file": str(files.graph), "format": kind.value, **_summary(program)}
    if args.values:
        named = named_values(program).items()
        report["values"] = [common.describe(name, value) for name, value in named if value.ir_type]
    if args.json:
        common.print_json(report | ({"ir": str(program)} if args.ir else {}))
    else:
        _print(report)
    return Exit.OK


def _summary(program: Program) -> dict[str, Any]:
    weights = program.all_parameters()
    counted = [op for op in program.walk() if not op.has("parameter")]
    return {
        "inputs": [common.describe(value.name, value) for value in program.inputs],
        "outputs": [common.describe(op.label, op.reads()[0]) for op in program.ops_with("output")],
        "weights": len(weights),
        "parameters": sum(abs(math.prod(weight.shape)) for weight in weights),
        "ops": dict(Counter(op.op_name for op in counted).most_common()),
        "unsupported": sorted({op.op_name for op in counted if op.info is None}),
    }


def _print(report: dict[str, Any]) -> None:
    print(f"{printable(report['file'])}: {report['format']}")
    print(f"{report['parameters']:,} parameters in {report['weights']} weights")
    for title in ("inputs", "outputs"):
        common.print_tensors(title, report[title])
    print(f"ops ({sum(report['ops'].values())}):")
    for name, count in report["ops"].items():
        print(
            f"  {count:5}  {printable(name)}{'  (unsupported)' * (name in report['unsupported'])}"
        )
    if "values" in report:
        common.print_tensors("values", report["values"])
