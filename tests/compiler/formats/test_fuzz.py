"""A short, seeded run of the fuzzer. `make fuzz` makes a long one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

COUNTS = {
    "pickle": 3000,
    "text": 1200,
    "json": 1200,
    "desc": 1200,
    "weights": 1000,
    "size": 150,
    "inference": 25,
}


@pytest.mark.parametrize("reader", COUNTS)
def test_bad_input_is_read_or_refused_within_the_caps(reader):
    command = [sys.executable, "-m", "tests.compiler.formats.fuzz", reader, str(COUNTS[reader])]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    outcomes = json.loads(done.stdout)
    assert outcomes["read"] > 0
    assert outcomes["refused"] > COUNTS[reader] // 10
