"""`pirjax exec`: run a command in which `import paddle` gives pirjax."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys

from pirjax.cli.common import complain
from pirjax.compat.environment import with_alias

_CANNOT_RUN, _NOT_FOUND = 126, 127
"""The exit statuses that shells give."""


class _Command(argparse.Action):
    def __call__(self, parser, namespace, values, option_string=None) -> None:  # type: ignore[no-untyped-def]
        namespace.command = values[values[:1] == ["--"] :]
        if not namespace.command:
            parser.error("name a command to run, as in `pirjax exec python train.py`")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "command", nargs=argparse.REMAINDER, action=_Command, help="a program and its arguments"
    )


def main(args: argparse.Namespace) -> int:
    """Run a command, and all that it starts, with pirjax as `paddle`."""
    try:
        return _become(args.command, with_alias(os.environ))
    except OSError as error:
        complain(f"cannot run {args.command[0]}: {error.strerror}")
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN


def _become(command: list[str], environment: dict[str, str]) -> int:
    """The command takes over this process, so signals and the exit status need no passing on."""
    if sys.platform != "win32":
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvpe(command[0], command, environment)
    # On Windows, `exec` would start another process and not wait for it.
    signal.signal(signal.SIGINT, lambda *_: None)  # The console sends Ctrl-C to both.
    os.environ["PATH"] = environment["PATH"]
    return subprocess.call(command, env=environment)
