"""The script that `pirjax bench` starts in a new process, to time one library once.

It imports nothing of pirjax, so the time and the memory that it reports are that library's alone.
Its argument is a JSON object, and so is the last line that it prints.
"""

from __future__ import annotations

import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Predict = Callable[[dict[str, Any]], list[Any]]
_WARM_UP = 3


def _predictor(job: dict[str, Any]) -> Predict:
    inference = importlib.import_module(f"{job['library']}.inference")
    is_folder = Path(job["weights"]).is_dir()
    config = inference.Config(*[job["graph"], job["weights"]][is_folder:])
    if job["gpu"] is not None:
        precision = getattr(inference.PrecisionType, job["precision"])
        config.enable_use_gpu(100, job["gpu"], precision)
    if job["library"] == "paddle":
        config.disable_glog_info()
        config.enable_mkldnn() if job["onednn"] else config.disable_mkldnn()
        config.set_cpu_math_library_num_threads(_cores())
        if not job["graph"].endswith(".json"):
            config.enable_new_ir(False)
            config.enable_new_executor(False)
    predictor = inference.create_predictor(config)

    def predict(inputs: dict[str, Any]) -> list[Any]:
        for name, array in inputs.items():
            handle = predictor.get_input_handle(name)
            handle.reshape(array.shape)
            handle.copy_from_cpu(array)
        predictor.run()
        return [predictor.get_output_handle(n).copy_to_cpu() for n in predictor.get_output_names()]

    return predict


def _session(job: dict[str, Any]) -> Predict:
    runtime = importlib.import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = _cores(), 3
    session = runtime.InferenceSession(job["graph"], options, providers=["CPUExecutionProvider"])
    return lambda inputs: list(session.run(None, inputs))


def open_model(job: dict[str, Any]) -> Predict:
    return _session(job) if job["library"] == "onnxruntime" else _predictor(job)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_bytes(field: str = "VmHWM") -> int | None:
    """By default the peak, on Linux. That of `getrusage` would include the parent's."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) * 1024 for line in lines if line.startswith(field)), None)


def main(job: dict[str, Any]) -> None:
    inputs = dict(np.load(job["inputs"]))
    predict = open_model(job)
    outputs = predict(inputs)
    first, times = time.time() - job["started"], []
    for _ in range(_WARM_UP + job["calls"]):
        start = time.perf_counter()
        predict(inputs)
        times.append(time.perf_counter() - start)
    np.savez(job["outputs"], *outputs)
    warm = statistics.median(times[_WARM_UP:])
    print("\n" + json.dumps({"first": first, "warm": warm, "peak": memory_bytes()}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
