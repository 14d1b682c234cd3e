"""`pirjax show`: prints a model's inputs, outputs and ops, or its IR."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from typing import Any

from pirjax._printable import printable
from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.cli.inputs import read_inputs
from pirjax.compiler.formats import ModelFiles, as_path, read_graph
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.cost import count_parameters
from pirjax.compiler.passes.surgery import named_values
from pirjax.errors import ArgumentError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    parser.add_argument("--ir", action="store_true", help="print the program, as PIR text")
    parser.add_argument("--values", action="store_true", help="list the values that can be fetched")
    help_ = "write the explorer as one page; with inputs, it has their values and times"
    parser.add_argument("--html", metavar="FILE", help=help_)
    common.add_inputs(parser)
    common.add_edits(parser)


def main(args: argparse.Namespace) -> int:
    """Summarise a model: its inputs and outputs with symbolic shapes, its ops, its IR."""
    files = common.files_of(args)
    program, kind = read_graph(files.graph)
    program = common.edited(program, args)
    if args.html:
        _write_page(files, args)
    elif args.inputs or args.input or args.preprocess:
        raise ArgumentError("inputs are only for the explorer", hint="add --html FILE")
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


def _write_page(files: ModelFiles, args: argparse.Namespace) -> None:
    # Every command imports this module, and the views would delay each by a tenth of a second.
    from pirjax.display.explorer import explore_subject, has_graphviz
    from pirjax.display.subject import read_subject, with_inputs

    target = as_path(args.html)
    if target.suffix not in (".html", ".htm"):
        raise ArgumentError(f"a page's name must end in .html, unlike {target.name}")
    subject = read_subject(files)
    subject = subject._replace(program=common.edited(subject.program, args))
    explore_subject(with_inputs(subject, (), read_inputs(args, subject.program))).save(target)
    print("wrote", args.html, file=sys.stderr)
    if not has_graphviz():
        common.complain('the page has no graph; for one, install the extra: ".[explorer]"')


def _summary(program: Program) -> dict[str, Any]:
    weights = program.all_parameters()
    counted = [op for op in program.walk() if not op.has("parameter")]
    return {
        "inputs": [common.describe(value.name, value) for value in program.inputs],
        "outputs": [common.describe(op.label, op.reads()[0]) for op in program.ops_with("output")],
        "weights": len(weights),
        "parameters": count_parameters(program),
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
        note = "  (unsupported)" if name in report["unsupported"] else ""
        print(f"  {count:5}  {printable(name)}{note}")
    if "values" in report:
        common.print_tensors("values", report["values"])
