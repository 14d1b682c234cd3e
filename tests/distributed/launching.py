"""Starting the launcher, and making sure that nothing of it is left."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from pirjax.runtime.processes.joining import is_loopback

SCRIPTS = Path(__file__).parent / "scripts"
ROOT = Path(__file__).parents[2]


@contextmanager
def started(folder, *arguments):
    if not is_loopback(socket.gethostname()):
        pytest.skip("Gloo would listen at the host name's address, which is not loopback")
    paths = os.pathsep.join([str(ROOT), os.getenv("PYTHONPATH", "")])
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths, "PADDLE_DISTRI_BACKEND": "gloo"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def launcher(folder, count, script, *arguments, options=()):
    command = "-m", "pirjax.distributed.launch", f"--nproc_per_node={count}", *options
    return started(folder, *command, SCRIPTS / script, *arguments)


def finish(running, seconds=170):
    """The exit status and the output."""
    with running as process:
        output, _ = process.communicate(timeout=seconds)
    return process.returncode, output


def succeed(running):
    status, output = finish(running)
    assert status == 0, output
    return output


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False
