"""The time to the first result: `python -m benchmarks.startup CORPUS [MODEL...]`.

A process imports its library, loads the model and makes one call. pirjax has default settings and
a warm disk cache. Paddle Inference runs with and without oneDNN, and its quicker start counts.
"""

import subprocess
import sys
import timeit
from pathlib import Path

from benchmarks import networks
from benchmarks.models import MOST_DIFFERENCE, SHAPES
from benchmarks.timing import ROUNDS, machine, print_head, print_row
from pirjax.cli.bench import jobs_for
from pirjax.cli.race import race
from pirjax.compiler.formats import find_model, read_graph
from pirjax.runtime import find_device
from tests.oracle.runner import has_paddle

MODELS = "ppocrv3_rec", "ppocrv3_det", "ppocrv5_mobile_rec", "ppocr_mobile_v2_cls"


def measure(folder):
    """pirjax's seconds with an empty cache and with a warm one, and Paddle's or None."""
    files = find_model(folder)
    (image,) = read_graph(files.graph)[0].inputs
    jobs = jobs_for(files, find_device(), "float32", has_paddle(), None)
    figures = race(jobs, {image.name: networks.normal(*SHAPES[folder.name])}, 1, ROUNDS)
    ours = figures.pop("pirjax")
    assert not ours.error, ours.error
    theirs = [each for each in figures.values() if not each.error]
    assert all(each.difference <= MOST_DIFFERENCE for each in theirs), theirs
    return ours.first, ours.first_cached, min((each.first for each in theirs), default=None)


def least_for_jax():
    """The seconds of a process that only starts JAX's backend."""
    command = [sys.executable, "-c", "import os, jax; jax.devices(); os._exit(0)"]
    return min(timeit.repeat(lambda: subprocess.run(command, check=True), number=1, repeat=ROUNDS))


def main(corpus, *names):
    print(f"{machine()}; the best of {ROUNDS} processes; JAX alone takes {least_for_jax():.2f} s")
    print_head("Model", "Empty cache, s", "Warm cache, s", "Paddle, s", "Of Paddle's time")
    for name in names or MODELS:
        cold, warm, theirs = measure(Path(corpus, name))
        times = cold, warm, theirs, theirs and warm / theirs
        print_row(name, *(time and f"{time:.2f}" for time in times))


if __name__ == "__main__":
    main(*sys.argv[1:])
