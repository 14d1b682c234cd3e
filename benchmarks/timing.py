"""What the benchmarks share."""

import os
import platform
import statistics
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = str(os.cpu_count())  # Or Paddle's eager mode takes one core.

ROUNDS = 3
"""Contenders take turns, and the best round of each counts, since other work disturbs timing."""


def median_seconds(function, repeats=5):
    """The median time of `repeats` calls, after one that warms up."""
    function()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def in_turns(*contenders, rounds=ROUNDS):
    """The least time that each gives. A contender is a function that returns seconds, or None."""
    times = [[contender and contender() for contender in contenders] for _ in range(rounds)]
    return [contender and min(own) for contender, own in zip(contenders, zip(*times))]


def machine():
    import jax

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    cpu = names[0] if names else platform.processor()
    return (
        f"{os.cpu_count()} cores of {cpu}; JAX {jax.__version__} on {jax.devices()[0].device_kind}"
    )


def print_head(*columns):
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells):
    print("|", " | ".join("" if cell is None else str(cell) for cell in cells), "|", flush=True)


def ms(seconds):
    """Milliseconds, to three digits or so."""
    return seconds and f"{seconds * 1e3:.{0 if seconds >= 0.1 else 1 if seconds >= 0.002 else 2}f}"


def ratio(theirs, ours):
    return theirs and f"{theirs / ours:.2f}×"
