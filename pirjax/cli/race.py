"""Times several libraries on one model, starting a new process for each measurement."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np

from pirjax.cli import timed_run

_SECONDS = 600
"""The time limit of one process."""


@dataclass
class Measurements:
    """One library's best figures over the rounds. Times are in seconds, and memory is in bytes."""

    warm: float | None = None
    first: float | None = None
    """From the start of the process to the first result."""
    first_cached: float | None = None
    """The same for pirjax with its code on disk."""
    peak: int | None = None
    difference: float | None = None
    """Its outputs' largest difference from the first library's, as a share of their magnitude."""
    error: str | None = None
    outputs: list[Any] = field(default_factory=list, repr=False)


def race(
    jobs: Mapping[str, dict[str, Any]], inputs: Mapping[str, Any], calls: int, rounds: int
) -> dict[str, Measurements]:
    """Measure the libraries in turn, `rounds` times each.

    pirjax runs once more, first and with an empty disk cache, to measure its compilation.
    """
    results = {name: Measurements() for name in jobs}
    with tempfile.TemporaryDirectory() as folder:
        files = {name: str(Path(folder, f"{name}.npz")) for name in ("inputs", "outputs")}
        np.savez(files["inputs"], **inputs)
        for turn in range(-1, rounds):
            for name, job in jobs.items():
                if not results[name].error and (turn >= 0 or job["library"] == "pirjax"):
                    cache = Path(folder, str(list(jobs).index(name)))
                    _measure_once(results[name], job | files | {"calls": calls}, cache)
    reference = next(iter(results.values())).outputs
    for result in results.values():
        if reference and result.outputs:
            result.difference = _difference(reference, result.outputs)
    return results


def _measure_once(result: Measurements, job: dict[str, Any], cache: Path) -> None:
    is_cached = job["library"] == "pirjax" and result.first is not None
    command = [sys.executable, "-P", timed_run.__file__, json.dumps(job | {"started": time.time()})]
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PIRJAX_CACHE_DIR": str(cache), "PYTHONPATH": os.pathsep.join(path)}
    try:
        done = subprocess.run(command, env=env, capture_output=True, timeout=_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        result.error = f"no result in {_SECONDS} s"
        return
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        causes = [line for line in lines if "Error" in line] or lines
        result.error = causes[-1].strip() if causes else f"exit status {done.returncode}"
        return
    figures = json.loads(done.stdout.splitlines()[-1])
    if is_cached:  # The peak that counts is that of the process which compiled.
        figures = {"warm": figures["warm"], "first_cached": figures["first"]}
    for name, value in figures.items():
        setattr(result, name, min(filter(None, [value, getattr(result, name)]), default=None))
    with np.load(job["outputs"]) as outputs:
        result.outputs = list(outputs.values())


def _difference(wanted: list[Any], given: list[Any]) -> float:
    if [x.shape for x in wanted] != [x.shape for x in given]:
        return math.inf
    pairs = [(a.astype(float), b.astype(float)) for a, b in zip(wanted, given) if a.size]
    return max((float(abs(a - b).max() / (abs(a).max() or 1)) for a, b in pairs), default=0)


def sgemm_rate(device: Any) -> float:
    """The FLOP/s of a large product in full float32: the best of several."""
    size = 2048 if device.platform == "cpu" else 8192
    matrix = jax.device_put(np.ones((size, size), np.float32), device)
    multiply = jax.jit(partial(jax.numpy.matmul, precision="highest"))
    times = timeit.repeat(lambda: multiply(matrix, matrix).block_until_ready(), number=1, repeat=8)
    return 2 * size**3 / min(times)
