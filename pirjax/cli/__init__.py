"""The `pirjax` command."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Sequence

import jax

import pirjax
from pirjax.cli import bench, check, convert, demo, exec, opt, run, show
from pirjax.cli.common import Exit, complain
from pirjax.errors import FormatError, PirjaxError, UnsupportedError

_COMMANDS = (exec, show, check, run, convert, opt, bench, demo)
"""Each has `add_arguments(parser)`, and `main(args)`, whose docstring is its help."""
_EPILOG = "exit status: " + "; ".join(f"{code} {code.meaning}" for code in Exit)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit the locale.
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
            status: int = args.main(args)
        sys.stdout.flush()
    except (PirjaxError, jax.errors.JaxRuntimeError, MemoryError) as error:
        complain(str(error) or "out of memory")
        if getattr(args, "json", False):
            print(json.dumps({"ok": False, "error": str(error)}))
        if isinstance(error, UnsupportedError):
            return Exit.UNSUPPORTED
        return Exit.BAD_FILE if isinstance(error, FormatError) else Exit.FAILED
    except BrokenPipeError:  # As after `| head`. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.OK
    except KeyboardInterrupt:
        return 130
    return status


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pirjax", description="Run and convert Paddle models without Paddle.", epilog=_EPILOG
    )
    parser.add_argument(
        "--version", action="version", version=f"pirjax {pirjax.version.pirjax_version}"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.main.__doc__
        command = commands.add_parser(name, help=summary, description=summary, epilog=_EPILOG)
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    # Only so may options stand between other arguments. Those after `exec` are the command's own.
    if argv and argv[0] in commands.choices and argv[0] != "exec":
        args: argparse.Namespace = commands.choices[argv[0]].parse_intermixed_args(argv[1:])
        return args
    return parser.parse_args(argv)
