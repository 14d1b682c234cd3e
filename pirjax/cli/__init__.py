"""The `pirjax` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence

import pirjax
from pirjax.cli import demo
from pirjax.errors import PirjaxError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="pirjax", description="Paddle's PIR in pure Python, on JAX."
    )
    parser.add_argument("--version", action="version", version=f"pirjax {pirjax.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    tour = commands.add_parser("demo", help="trace, print, run and differentiate a RoI head")
    tour.add_argument("--device", help='"cpu", "gpu" or "gpu:1"; by default a GPU if JAX has one')
    tour.set_defaults(run=lambda args: demo.run(args.device))
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except PirjaxError as error:
        print(f"pirjax: {error}", file=sys.stderr)
        return 1
    return 0
