"""Arrays and assertions that many tests use."""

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
