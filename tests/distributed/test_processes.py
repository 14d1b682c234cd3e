"""Several processes over loopback. Each launch checks many things, since starting is slow."""

import json
import signal
import socket

import numpy as np
import pytest

from tests.distributed.launching import (
    SCRIPTS,
    eventually,
    finish,
    is_alive,
    launcher,
    started,
    succeed,
)

pytestmark = pytest.mark.slow


def pids(folder):
    return [int(path.stem) for path in folder.glob("*.pid")]


def test_collectives(tmp_path):
    assert "checked" in succeed(launcher(tmp_path, 3, "collectives.py"))
    assert "checked" in (tmp_path / "log" / "workerlog.2").read_text()


def test_models(tmp_path):
    assert "checked" in succeed(launcher(tmp_path, 2, "models.py"))


def test_split_layers(tmp_path):
    assert "checked" in succeed(launcher(tmp_path, 2, "split_layers.py"))


def test_two_launchers_give_the_losses_of_one_process(tmp_path):
    succeed(launcher(tmp_path, 1, "train.py", "one.json"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        shared = f"--master=127.0.0.1:{probe.getsockname()[1]}", "--nnodes=2"
    first, second = (
        launcher(tmp_path, 1, "train.py", "two.json", options=[*shared, f"--rank={rank}"])
        for rank in (0, 1)
    )
    with second as other:
        succeed(first)
        assert other.wait(60) == 0
    one, two = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("one", "two"))
    assert two["keys"] == ["0.weight", "0.bias", "2.weight", "2.bias"]
    np.testing.assert_allclose(two["losses"], one["losses"], rtol=1e-5)
    assert one["losses"][-1] < one["losses"][0] / 2


@pytest.mark.parametrize(
    ("how", "victim", "status", "message"),
    [
        ("kill", 0, 137, "rank 0 was killed by signal 9"),
        ("raise", 1, 1, "ValueError: a fault of the script's"),
        ("3", 1, 3, "rank 1 exited with status 3"),
        ("0", 0, 75, "rank 1 stops, since rank 0 has finished without joining a collective"),
    ],
)
def test_one_process_ends(tmp_path, how, victim, status, message):
    found, output = finish(launcher(tmp_path, 2, "failing.py", how, victim), 90)
    assert (found, message in output) == (status, True), output
    assert list(map(is_alive, pids(tmp_path))) == [False, False]


def test_a_death_is_noticed_without_a_launcher(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        monkeypatch.setenv("PADDLE_MASTER", f"127.0.0.1:{probe.getsockname()[1]}")
    monkeypatch.setenv("PADDLE_TRAINERS_NUM", "2")
    monkeypatch.setenv("PADDLE_TRAINER_ID", "1")
    with started(tmp_path, SCRIPTS / "failing.py", "kill", 1):
        monkeypatch.setenv("PADDLE_TRAINER_ID", "0")
        status, output = finish(started(tmp_path, SCRIPTS / "failing.py", "kill", 1), 90)
    assert status
    assert "rank 0 stops, since rank 1 has died" in output, output


@pytest.mark.parametrize(
    ("spawns", "number"), [(False, signal.SIGINT), (False, signal.SIGKILL), (True, signal.SIGKILL)]
)
def test_the_parents_end_leaves_no_orphan(tmp_path, spawns, number):
    script = "failing.py", "sleep", 1
    with (
        started(tmp_path, SCRIPTS / script[0], *script[1:])
        if spawns
        else launcher(tmp_path, 2, *script)
    ) as parent:
        eventually(lambda: len(pids(tmp_path)) == 2)
        parent.send_signal(number)
        assert parent.wait(30) == (130 if number == signal.SIGINT else -number)
        eventually(lambda: not any(map(is_alive, pids(tmp_path))), 30)


def test_spawn(tmp_path):
    assert "totals [4, 4] [0, 1]" in succeed(started(tmp_path, SCRIPTS / "failing.py"))
    status, output = finish(started(tmp_path, SCRIPTS / "failing.py", "raise", 1), 90)
    assert status == 1
    assert "ProcessError: process 1 exited with status 1" in output, output
    assert "ValueError: a fault of the script's" in output
    assert not any(map(is_alive, pids(tmp_path)))
