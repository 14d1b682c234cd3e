"""Run a script in several processes. In it, `import paddle` gives pirjax."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from pirjax.distributed.launch.job import START_PORT, Job, choose_gpus, locate
from pirjax.distributed.launch.supervisor import supervise
from pirjax.errors import PirjaxError


def main() -> int:
    parser = _parser()
    given = parser.parse_args()
    if not given.script.exists():
        parser.error(f"there is no script {given.script}")
    try:
        gpus = choose_gpus(given.devices, os.getenv("PADDLE_DISTRI_BACKEND", "auto"))
        rank = None if given.rank == -1 else given.rank
        node = locate(given.ips, given.master, given.nnodes, rank, given.host, given.start_port)
        size = (len(gpus) or 1) if given.nproc_per_node is None else given.nproc_per_node
        job = Job(size, gpus, node)
    except PirjaxError as error:
        parser.error(str(error))
    command = [str(given.script), *given.arguments]
    return supervise(job, command, given.log_dir, given.log_overwrite in ("true", "1"))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m pirjax.distributed.launch", description=__doc__, allow_abbrev=False
    )

    def option(name: str, *aliases: str, default: Any = None, **details: Any) -> None:
        """As in Paddle, each can also be given as a variable, such as PADDLE_LOG_DIR."""
        default = os.getenv(f"PADDLE_{name.upper()}", default)
        parser.add_argument(f"--{name}", *aliases, default=default, **details)

    option("nproc_per_node", type=int, help="processes on each machine; by default 1 for each GPU")
    option("devices", "--gpus", help="the GPUs to use, such as 0,1; by default all")
    option("log_dir", type=Path, default="log", help="the folder for workerlog.0, workerlog.1, ...")
    option(
        "log_overwrite",
        type=str.lower,
        choices=["true", "false", "1", "0"],
        help="empty the logs first",
    )
    option("ips", help="the addresses of all machines, with commas between")
    option("start_port", type=int, default=START_PORT, help="the coordinator's port, with --ips")
    option("master", help="in place of --ips, host:port on the first machine")
    option("nnodes", type=int, help="the number of machines, with --master")
    option("rank", type=int, help="this machine's number, from 0")
    option("host", help="this machine's address")
    option("run_mode", choices=["collective"], help="there are no parameter servers")
    parser.add_argument("script", type=Path, help="a Python file")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="its arguments")
    return parser


if __name__ == "__main__":
    sys.exit(main())
