"""Arrays and assertions that many tests use."""

import json
import zlib

import numpy as np

import pirjax as paddle
from pirjax.testing.outputs import assert_close


def f32(values):
    return np.array(values, np.float32)


def i32(values):
    return np.array(values, np.int32)


def i64(values):
    return np.array(values, np.int64)


def normal(*shape, seed=0, dtype=np.float32):
    """The same numbers for the same shape and seed."""
    rng = np.random.default_rng([seed, zlib.crc32(repr(shape).encode())])
    return np.asarray(rng.standard_normal(shape), dtype)


def positive(*shape, seed=0):
    return np.asarray(np.abs(normal(*shape, seed=seed)) + np.float32(0.5))


def leaf(values):
    return paddle.to_tensor(values, stop_gradient=False)


def check(got, want, tolerance=None):
    """Same shape, element type and values."""
    assert_close(got, want, "the result", tolerance)


def check_recorded(folder, case, outputs):
    """The outputs are those that were recorded from Paddle for a case of a public model."""
    about = json.loads((folder / "model_files.json").read_text())
    tolerance = about.get("tolerance", 1e-3)
    assert len(outputs) == sum(key.startswith("out/") for key in case)
    for position, output in enumerate(outputs):
        recorded = case[f"out/{position}"]
        if position == about.get("boxes_output"):  # Rounding decides the order of equal scores.
            nearest = np.abs(recorded[:, None] - output).max(-1).argmin(1)
            assert sorted(nearest) == list(range(len(output)))
            output = output[nearest]
        np.testing.assert_allclose(
            output, recorded, 0, tolerance * np.abs(recorded).max(), strict=True
        )


def op_names(program):
    return [op.name().removeprefix("pd_op.") for op in program.global_block().ops]


def run_eager(function, *arrays):
    return function(*map(paddle.to_tensor, arrays))


def run_compiled(function, *arrays):
    return paddle.jit.compile(paddle.jit.trace(function, *arrays))(*arrays)


def run_symbolic(function, *arrays):
    """Trace with every size open, and go through the program's text."""
    specs = [paddle.static.InputSpec([None] * x.ndim, x.dtype) for x in arrays]
    program = paddle.jit.trace(function, *specs)
    parsed = paddle.pir.parse(str(program))
    parsed.weights, parsed.structure = program.weights, program.structure
    return paddle.jit.compile(parsed)(*arrays)


RUNNERS = [run_eager, run_compiled, run_symbolic]
