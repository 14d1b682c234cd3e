"""What the benchmarks share."""

import os
import platform
import statistics
import time
from pathlib import Path


def median_seconds(function, repeats=5):
    """The median time of `repeats` calls, after one that warms up."""
    function()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def machine():
    import jax

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    cpu = names[0] if names else platform.processor()
    return (
        f"{os.cpu_count()} cores of {cpu}; JAX {jax.__version__} on {jax.devices()[0].device_kind}"
    )
