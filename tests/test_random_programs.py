"""Seeded random programs give the same results eagerly, compiled, re-parsed and exported."""

import random

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit
from pirjax.static import InputSpec
from pirjax.static.nn import cond, while_loop
from pirjax.testing import check_shapes
from tests.helpers import check, normal

# Each step takes a matrix and a small number, and gives a matrix that is not empty.
STEPS = [
    lambda x, k: paddle.tanh(x * k),
    lambda x, k: x - x.mean(k % 2, keepdim=True) / 2,
    lambda x, k: x.T,
    lambda x, k: paddle.concat([x, -x[:k]]),
    lambda x, k: x[::k, ::-1],
    lambda x, k: paddle.concat([x, x], 1)[:, 1:],
    lambda x, k: paddle.tanh(x @ x.T),
    lambda x, k: x.reshape([1, -1]).tile([k, 1]),
    lambda x, k: x.reshape(paddle.shape(x)[::-1]),
    lambda x, k: x + paddle.arange(x.shape[1], dtype=x.dtype) / (x.shape[0] + k),
    lambda x, k: x[0].expand([x.shape[0] // 2 + k, -1]),
    lambda x, k: F.softmax(x, k % 2),
    lambda x, k: F.interpolate(x[None, None], scale_factor=k)[0, 0],
    lambda x, k: F.avg_pool2d(x[None, None], 3, k, 1)[0, 0],
    lambda x, k: x + x[x > 0.123].sum() / x.size,
    lambda x, k: cond(x.sum() > 0.123, lambda: x * k, lambda: paddle.cos(x)),
    lambda x, k: while_loop(lambda i, y: i < k, lambda i, y: [i + 1, paddle.sin(y) + x], [0, x])[1],
]


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 28))]
)
def test_every_mode_agrees(seed):
    rng = random.Random(seed)
    steps = [(rng.choice(STEPS), rng.randint(1, 3)) for _ in range(5)]

    def function(x):
        for step, number in steps:
            x = step(x, number)
        return x

    program = jit.trace(function, InputSpec([None, None], "float64"))
    runs = [
        jit.compile(program),
        jit.compile(paddle.pir.parse(str(program))),
        jit.export(program).call,
    ]
    for shape in (1, rng.randint(1, 4)), (rng.randint(2, 5), rng.randint(2, 5)):
        x = normal(*shape, seed=seed, dtype=np.float64)
        with jax.enable_x64(True):
            check([np.asarray(run(x)) for run in runs], [function(paddle.to_tensor(x)).numpy()] * 3)
    assert check_shapes(program, x) >= len(steps)
