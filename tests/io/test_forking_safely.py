"""A worker is not forked while one of XLA's threads may hold a lock."""

import ctypes
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pirjax.io.dataloader import threads
from tests.io.helpers import PATIENCE, needs_workers

pytestmark = needs_workers


@pytest.mark.skipif(not Path("/proc/self/wchan").exists(), reason="the kernel hides wait channels")
def test_a_native_thread_on_a_short_timer_is_waited_for():
    libc, thread, start = ctypes.CDLL(None), ctypes.c_ulong(), time.monotonic()
    assert not libc.pthread_create(ctypes.byref(thread), None, libc.usleep, ctypes.c_long(100_000))
    threads.wait_until_quiet()
    assert time.monotonic() - start >= 0.1
    libc.pthread_join(thread, None)


def test_starting_workers_does_not_start_xla():
    code = """
import pirjax
from pirjax.runtime.forking import has_started

batches = iter(pirjax.io.DataLoader(list(range(4)), batch_size=2, num_workers=2))
assert not has_started()
assert [batch.tolist() for batch in batches] == [[0, 1], [2, 3]]
assert has_started()
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=PATIENCE)
