"""`pirjax check`."""

from __future__ import annotations

import argparse

from pirjax.cli import common
from pirjax.cli.common import Exit
from pirjax.display.view import printable
from pirjax.errors import MissingOpsError
from pirjax.formats import read_graph, read_weights
from pirjax.ops.program import require_known_ops
from pirjax.passes import remove_dead_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_model(parser)


def main(args: argparse.Namespace) -> int:
    """Say whether a model can run, listing every unsupported op. Nothing is run."""
    files, missing = common.files_of(args), {}
    try:
        program, _ = read_graph(files.graph)
        needed = program.clone()
        remove_dead_code(needed)
        require_known_ops(needed)
        needed.infer_shapes()
        read_weights(files.weights, program, files.graph)
    except MissingOpsError as error:
        missing = dict(sorted(error.ops.items()))
    if args.json:
        common.print_json({"file": str(files.graph), "ok": not missing, "unsupported": missing})
    elif missing:
        print(f"{printable(str(files.graph))}: these ops are not supported:")
        for name, count in missing.items():
            print(f"  {count:5}  {printable(name)}")
    else:
        print(
            f"{printable(str(files.graph))}: every op is supported, and the shapes and weights fit"
        )
    return Exit.UNSUPPORTED if missing else Exit.OK
