"""What the tests of workers share."""

import sys
import time
from pathlib import Path

import pytest

from pirjax import io

needs_workers = pytest.mark.skipif(sys.platform != "linux", reason="workers need Linux")

PATIENCE = 120
"""Seconds after which a test gives up, so that a fault fails it and does not hang it."""


class Calls(io.Dataset):
    def __init__(self, function, count):
        self.function, self.count = function, count

    def __len__(self):
        return self.count

    def __getitem__(self, i):
        return self.function(i)


class Yields(io.IterableDataset):
    def __init__(self, function):
        self.function = function

    def __iter__(self):
        return iter(self.function())


def loader_of(function, count=4, **options):
    """Two workers call `function` with each index. Its results are not batched."""
    defaults = {"batch_size": None, "num_workers": 2, "timeout": PATIENCE}
    return io.DataLoader(Calls(function, count), **defaults | options)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
