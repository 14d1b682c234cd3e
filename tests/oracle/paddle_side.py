"""What Paddle does with files that pirjax saved. This module imports neither JAX nor pirjax."""

import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

import numpy as np


def run_saved(paddle, jobs):
    """For each (prefix, inputs), the executor's outputs or an error's text. A crash loses one job."""
    results, pending = {}, list(jobs)
    while pending:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            try:
                while pending:
                    results[pending[0]] = pool.submit(_execute, *jobs[pending[0]]).result()
                    pending.pop(0)
            except BrokenExecutor:
                results[pending.pop(0)] = "Paddle crashed"
    return results


def _execute(prefix, inputs):
    import paddle

    paddle.enable_static()
    try:
        with paddle.static.scope_guard(paddle.static.Scope()):
            executor = paddle.static.Executor()
            program, names, targets = paddle.static.load_inference_model(prefix, executor)
            outputs = executor.run(program, dict(zip(names, inputs)), targets, return_numpy=False)
            return list(map(np.array, outputs))
    except Exception as error:
        return f"{type(error).__name__}: {str(error)[-600:]}"


def predict(paddle, prefix, *calls):
    """The predictor's outputs for each list of inputs."""
    config = paddle.inference.Config(f"{prefix}.json", f"{prefix}.pdiparams")
    config.disable_mkldnn()
    config.switch_ir_optim(False)
    predictor = paddle.inference.create_predictor(config)
    return [[y.numpy() for y in predictor.run(list(map(paddle.to_tensor, xs)))] for xs in calls]
