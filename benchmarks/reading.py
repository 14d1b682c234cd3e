"""How long models take to read, and in how much memory: `python -m benchmarks.reading MODEL...`.

Each reading is the first in a process of its own. The peer is Paddle's `create_predictor`.
"""

import importlib
import multiprocessing
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

_MB = 2**20


def memory(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def read(library, graph, weights):
    """The seconds taken, and how far the peak memory rose above that after the import."""
    signal.alarm(120)
    inference = importlib.import_module(f"{library}.inference")
    before, start = memory("VmRSS"), time.perf_counter()
    config = inference.Config()
    config.set_model(*([weights] if Path(weights).is_dir() else [graph, weights]))
    config.disable_glog_info()
    config.disable_mkldnn()
    config.switch_ir_optim(False)
    if not graph.endswith(".json"):
        config.enable_new_ir(False)
        config.enable_new_executor(False)
    inference.create_predictor(config)
    return time.perf_counter() - start, memory("VmHWM") - before


def alone(*args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(read, *args).result()


def main(paths):
    from benchmarks.timing import machine
    from pirjax.compiler.formats import find_model, read_model

    print(machine(), "\n\n| Model | Files, MB | pirjax, s | pirjax, MB | Paddle, s | Paddle, MB |")
    print("|---" * 6 + "|")
    for path in paths:
        files = find_model(path)
        size = files.graph.stat().st_size + sum(
            w.nbytes for w in read_model(files).weights.values()
        )
        figures = [alone(library, *map(str, files)) for library in ("pirjax", "paddle")]
        cells = " | ".join(f"{seconds:.2f} | {peak / _MB:.0f}" for seconds, peak in figures)
        print(f"| {Path(path).name} | {size / _MB:.0f} | {cells} |")


if __name__ == "__main__":
    main(sys.argv[1:])
