"""One data parallel script under Paddle's launcher and under ours, on 2 processes."""

import fcntl
import inspect
import json
import operator
import os
import shutil
import socket
import struct
import subprocess
import sys

import numpy as np
import pytest

from tests.distributed.launching import SCRIPTS, launcher, succeed
from tests.oracle.runner import in_paddle

pytestmark = [pytest.mark.oracle, pytest.mark.slow]

_ISOLATED = "unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"
"""Paddle listens on every interface, so it gets a network that has only loopback."""
_SIOCSIFFLAGS, _UP_AND_RUNNING = 0x8914, 0x41


def launch_paddle():
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _UP_AND_RUNNING))
    options = "--nproc_per_node=2", "--host=127.0.0.1", "--max_restart=0"
    os.environ["PADDLE_DISTRI_BACKEND"] = "gloo"
    command = sys.executable, "-m", "paddle.distributed.launch", *options, *sys.argv[1:]
    os.execv(sys.executable, command)


def train_in_paddle(paddle, folder):
    code = f"from {__name__} import launch_paddle; import os; os.chdir({folder!r}); launch_paddle()"
    command = *_ISOLATED, sys.executable, "-c", code, SCRIPTS / "train.py", "paddle.json"
    subprocess.run(command, check=True, timeout=150, stdout=sys.stderr)


def test_the_losses_are_paddles(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*_ISOLATED, "true"]).returncode:
        pytest.skip("Paddle cannot be given a network of its own here")
    in_paddle(train_in_paddle, str(tmp_path))
    succeed(launcher(tmp_path, 2, "train.py", "ours.json"))
    want, got = (json.loads((tmp_path / f"{x}.json").read_text()) for x in ("paddle", "ours"))
    assert got["keys"] == want["keys"]
    np.testing.assert_allclose(got["losses"], want["losses"], rtol=1e-5)


_FUNCTIONS = """all_gather all_gather_object all_reduce alltoall alltoall_single barrier
    batch_isend_irecv broadcast broadcast_object_list destroy_process_group gather get_backend
    get_group get_rank get_world_size init_parallel_env irecv isend new_group recv reduce
    reduce_scatter scatter scatter_object_list send spawn wait P2POp parallel.DataParallel
    fleet.init fleet.distributed_model fleet.worker_endpoints"""


def signatures(paddle):
    def parameters(path):
        found = inspect.signature(operator.attrgetter(path)(paddle.distributed)).parameters
        return [(x.name, repr(x.default)) for x in found.values()]

    return {path: parameters(path) for path in _FUNCTIONS.split()}


def test_the_signatures_are_paddles():
    import pirjax

    assert signatures(pirjax) == in_paddle(signatures)
