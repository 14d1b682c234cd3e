"""Batches that are split among devices. JAX fixes its devices at start, hence the subprocesses."""

import socket
import subprocess
import sys
from pathlib import Path

import jax
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError


def run_together(*arguments, module="tests.runtime.on_devices"):
    command, root = [sys.executable, "-m", module], Path(__file__).parents[2]
    started = [subprocess.Popen([*command, *each], cwd=root) for each in arguments]
    try:
        return [process.wait(400) for process in started]
    finally:
        for process in started:
            process.kill()


def test_four_devices():
    assert run_together([]) == [0]


@pytest.mark.slow
def test_two_processes_over_loopback():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    assert run_together(["0", port], ["1", port]) == [0, 0]


def test_a_wrong_mesh_is_refused():
    program, device = paddle.jit.trace(lambda: paddle.ones([1])), jax.devices()[0]
    for mesh in 4, [], ["cpu"], [device, device]:
        with pytest.raises(ArgumentError, match="a list of distinct JAX devices"):
            paddle.jit.compile(program, mesh=mesh)
    with pytest.raises(ArgumentError, match="not both"):
        paddle.jit.compile(program, mesh=[device], device="cpu")
