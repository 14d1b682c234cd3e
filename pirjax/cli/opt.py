"""`pirjax opt`: runs passes on a model."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from pirjax.cli import common, convert
from pirjax.cli.common import Exit
from pirjax.compiler.formats import read_graph
from pirjax.compiler.passes import PassManager, PassRecord
from pirjax.compiler.passes.manager import STANDARD
from pirjax.frontend.calls.saved import load_program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)
    help_ = f"the passes to run, with commas; by default {', '.join(STANDARD)}"
    parser.add_argument("-p", "--passes", default=",".join(STANDARD), help=help_)
    help_ = "write the result as `convert` would, instead of printing it"
    parser.add_argument("-o", "--output", metavar="TARGET", help=help_)
    help_ = "print the program before the first pass and after each"
    parser.add_argument("--steps", action="store_true", help=help_)
    common.add_edits(parser)


def main(args: argparse.Namespace) -> int:
    """Run passes on a model, and print the result. Times and op counts go to standard error."""
    manager = PassManager(filter(None, map(str.strip, args.passes.split(","))), keep_ir=args.steps)
    files, target = common.files_of(args), args.output and convert.target_for(args.output, None)
    program = load_program(files, "cpu") if target else read_graph(files.graph)[0]
    program = manager.run(common.edited(program, args))
    written = convert.write(program, files, target, is_cut=True) if target else []
    written += convert.write_config(files, target, args) if target else []
    if args.json:
        passes = list(map(_describe, manager.records))
        result = {"files": list(map(str, written))} if target else {"ir": str(program)}
        common.print_json({"ok": True, "passes": passes, **result})
        return Exit.OK
    if args.steps and manager.records:
        common.print_ir(f"// before any pass\n{manager.records[0].before}")
        for record in manager.records:
            common.print_ir(f"// after {record.name}\n{record.after}")
    elif not target:
        common.print_ir(str(program))
    print(manager.report(), file=sys.stderr)
    if target:
        print("wrote", " and ".join(map(str, written)))
    return Exit.OK


def _describe(record: PassRecord) -> dict[str, Any]:
    fields = {key: getattr(record, key) for key in ("name", "seconds", "ops_before", "ops_after")}
    return fields | ({"ir": str(record.after)} if record.after else {})
