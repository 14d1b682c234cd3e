"""A worker's faults reach the caller, and however a loop ends, no worker outlives it."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import pytest

import pirjax as paddle
from pirjax import io
from pirjax.errors import ShapeError
from pirjax.io.dataloader.errors import WorkerError
from tests.io.helpers import PATIENCE, Yields, is_running, loader_of, needs_workers, wait_until

pytestmark = needs_workers
FORK = multiprocessing.get_context("fork")


@pytest.fixture(autouse=True)
def _no_worker_is_left():
    before = set(multiprocessing.active_children())
    yield
    assert set(multiprocessing.active_children()) <= before


def throw(error):
    raise error


def test_an_exception_comes_in_its_turn_with_its_type_and_traceback():
    def read_sample(i):
        return i if i < 3 else throw(FileNotFoundError(2, "No such file", "3.jpg"))

    got = []
    with pytest.raises(FileNotFoundError) as caught:
        got.extend(loader_of(read_sample, 9))
    assert (got, caught.value.filename) == ([0, 1, 2], "3.jpg")
    text = "".join(traceback.format_exception(caught.value))
    assert "DataLoader worker 1" in text
    assert "in read_sample" in text


def test_an_exception_that_cannot_be_pickled_keeps_its_type():
    class BadSampleError(KeyError):
        def __init__(self, index, reason):
            super().__init__(f"sample {index} is {reason}")
            self.index, self.lock = index, threading.Lock()

    with pytest.raises(BadSampleError, match="sample 0 is torn") as caught:
        list(loader_of(lambda i: throw(BadSampleError(i, "torn"))))
    assert caught.value.index == 0


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"worker_init_fn": lambda i: 1 / i}, ZeroDivisionError, "division"),
        ({"collate_fn": lambda _: paddle.to_tensor([1, 2]).item()}, ShapeError, "one element"),
        ({"collate_fn": lambda _: next(iter(()))}, RuntimeError, "raised StopIteration"),
        ({"collate_fn": lambda _: throw(type("Late", (OSError,), {})("x"))}, OSError, "Late: x"),
        ({"collate_fn": lambda _: type("Late", (), {})()}, WorkerError, "Late was made after"),
        ({"collate_fn": lambda _: threading.Lock()}, WorkerError, "cannot be pickled.*lock"),
        ({"batch_size": 1, "batch_sampler": [[threading.Lock()]]}, WorkerError, "sampler's ind"),
        ({"collate_fn": lambda _: os._exit(7)}, WorkerError, "exited unexpectedly, with status 7"),
        ({"collate_fn": lambda _: sys.exit()}, WorkerError, "exited unexpectedly, with status 0"),
        ({"collate_fn": lambda _: signal.raise_signal(9)}, WorkerError, "killed by signal 9"),
    ],
)
def test_a_fault_is_named(options, kind, message):
    with pytest.raises(kind, match=message):
        list(loader_of(int, **options))


def test_a_streams_exception_does_not_pass_for_its_end():
    with pytest.raises(ZeroDivisionError):
        list(io.DataLoader(Yields(lambda: (1 / i for i in (1, 0))), num_workers=1))


def test_a_samplers_exception_comes_after_the_batches_before_it():
    got = []
    with pytest.raises(ZeroDivisionError):
        got.extend(loader_of(int, batch_size=1, batch_sampler=([2 // i] for i in (2, 1, 0))))
    assert [x.item() for x in got] == [1, 2]


def test_a_death_is_seen_while_the_workers_own_child_keeps_its_channel_open():
    may_leave = FORK.Semaphore(0)

    def read(_):
        if not os.fork():
            may_leave.acquire(timeout=2 * PATIENCE)
        os._exit(1)

    try:
        with pytest.raises(WorkerError, match="exited unexpectedly"):
            list(loader_of(read, num_workers=1))
    finally:
        may_leave.release()


def test_persistent_workers_start_again_after_one_has_died():
    loader = loader_of(lambda _: os.getpid(), persistent_workers=True)
    first, unfinished = list(loader), iter(loader)
    os.kill(first[0], signal.SIGKILL)
    wait_until(lambda: not is_running(first[0]))
    with pytest.raises(WorkerError, match="worker 0 .* killed"):
        list(loader)
    with pytest.raises(WorkerError, match="have been stopped"):
        next(unfinished)
    assert set(loader).isdisjoint(first)
    del loader  # A traceback above may keep this frame until the next collection.


def test_a_batch_that_takes_longer_than_the_timeout_raises():
    with pytest.raises(TimeoutError, match="worker 0 .* timeout of 0.2 s"):
        list(loader_of(lambda _: time.sleep(PATIENCE), 1, timeout=0.2))


def test_leaving_a_loop_stops_the_workers_between_samples():
    lock = FORK.Lock()

    def read(_):
        with lock:
            return os.getpid()

    sampler = [[0], [0], *[[0] * 200_000] * 4]
    for _ in loader_of(read, batch_size=1, batch_sampler=sampler):
        assert len(multiprocessing.active_children()) >= 2
        break
    assert lock.acquire(block=False)


def test_a_worker_that_is_stuck_is_killed(monkeypatch):
    monkeypatch.setattr("pirjax.io.dataloader.pool.GRACE_SECONDS", 0.1)
    is_stuck = FORK.Semaphore(0)
    for _ in loader_of(lambda i: i and (is_stuck.release() or time.sleep(2 * PATIENCE)), 2):
        assert is_stuck.acquire(timeout=PATIENCE)
        break


SCRIPT = """
import os, signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
import pirjax

ending = sys.argv[1]
assert threading.active_count() == 1 and "pirjax.io.dataloader.pool" not in sys.modules
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
pirjax.install_as_paddle()
import paddle

def read(batch):
    import paddle.nn.functional as F

    time.sleep(600 * (batch[0] > 1))
    return os.getpid(), F.relu(paddle.to_tensor(batch, "float32"))

loader = paddle.io.DataLoader(range(9), num_workers=2, collate_fn=read)
batches = ThreadPoolExecutor().submit(iter, loader).result() if "thread" in ending else iter(loader)
print(next(batches)[0], next(batches)[0], flush=True)
if ending != "exit":
    next(batches)
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["exit", "interrupt", "kill", "kill, forked by a thread"])
def test_workers_end_with_a_script(ending):
    with subprocess.Popen(
        [sys.executable, "-W", "error", "-c", SCRIPT, ending],
        cwd=Path(paddle.__file__).parents[1],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as script:
        try:
            workers = script.stdout.readline().split()
            assert len(workers) == 2, script.stderr.read()
            if ending == "interrupt":
                os.killpg(script.pid, signal.SIGINT)
            elif ending.startswith("kill"):
                script.kill()
            _, errors = script.communicate(timeout=PATIENCE)
        finally:
            script.kill()
    wait_until(lambda: not any(map(is_running, workers)))
    assert errors.count("Traceback") == errors.count("KeyboardInterrupt") == (ending == "interrupt")
    assert "Warning" not in errors
