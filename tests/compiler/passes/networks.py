"""Seeded random networks, made of what the passes look for."""

import random

import numpy as np

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import nn
from pirjax.static import InputSpec

CHANNELS = 4
SPEC = InputSpec([None, CHANNELS, None, None], "float64", "x")


def _conv(k):
    return nn.Conv2D(CHANNELS, CHANNELS, k, padding=1, groups=(1, 2, 4)[k - 1], bias_attr=k > 1)


class _Scaled(nn.Layer):
    def __init__(self, shape):
        super().__init__()
        self.factor, self.shift = (self.create_parameter(shape) for _ in range(2))

    def forward(self, x):
        return self.factor * x + self.shift


def _shuffled(x):
    batch, _, height, width = x.shape
    halves = x.reshape([batch, 2, 2, height, width]).transpose([0, 2, 1, 3, 4])
    return halves.reshape([batch, CHANNELS, height, width])


def _shared(k):
    conv, norm = _conv(k), nn.BatchNorm2D(CHANNELS)
    return lambda x: norm(y := conv(x)) + y


# From a small number to a function that takes and gives images of 4 channels.
STEPS = [
    _conv,
    _shared,
    lambda k: nn.Sequential(_conv(k), nn.BatchNorm2D(CHANNELS)),
    lambda k: nn.Sequential(_conv(k), _Scaled([[1], [CHANNELS, 1, 1], [1, CHANNELS, 1, 1]][k - 1])),
    lambda k: nn.Sequential(nn.Conv2DTranspose(CHANNELS, CHANNELS, k, 2), nn.BatchNorm2D(CHANNELS)),
    lambda k: nn.BatchNorm2D(CHANNELS),
    lambda k: nn.PReLU(CHANNELS),
    lambda k: nn.GroupNorm(2, CHANNELS),
    lambda k: nn.Dropout(0.5),
    lambda k: lambda x: x * 0.5 + k,
    lambda k: lambda x: F.max_pool2d(x, 3, k, 1),
    lambda k: lambda x: x * F.sigmoid(x.mean([2, 3], keepdim=True)),
    lambda k: lambda x: x + x.sum(k).unsqueeze(k) / 9,
    lambda k: lambda x: F.interpolate(x, scale_factor=2, mode="bilinear")[:, :, k - 1 :: 2],
    lambda k: lambda x: paddle.concat(paddle.split(x, 2, 1)[::-1], 1),
    lambda k: lambda x: F.pad(F.softmax(x, k), [0, 1, 1, 0]),
    lambda k: lambda x: x.transpose([0, 2, 3, 1]).transpose([0, 3, 2, 1]),
    lambda k: lambda x: x.flatten(2).unsqueeze(k).reshape(paddle.shape(x)),
    lambda k: lambda x: paddle.tanh(x) + paddle.tanh(x).detach() * paddle.tanh(x.astype(x.dtype)),
    lambda k: lambda x: x * paddle.arange(CHANNELS, dtype="float64").cos().reshape([-1, 1, 1]),
    lambda k: (
        lambda x: paddle.static.nn.cond(x.sum() > 0.1, lambda: x.clone().scale(1), lambda: -x)
    ),
    lambda k: _shuffled,
]


def random_program(seed):
    """Starts with a convolution. Consecutive seeds between them have every step."""
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    own = (STEPS * 2)[3 * seed % len(STEPS) :][:3]
    paddle.set_default_dtype("float64")
    try:
        chosen = [_conv, *rng.sample([*own, *rng.sample(STEPS, 3)], 6)]
        steps = [step(rng.randint(1, 3)) for step in chosen]
    finally:
        paddle.set_default_dtype("float32")

    def function(x):
        for step in steps:
            if isinstance(step, nn.Layer):
                step.eval()
            x = step(x)
        return x

    program = paddle.jit.trace(function, SPEC)
    for weight in program.weights.values():
        is_positive = weight.stop_gradient or weight.ndim == 1  # Variances are among them.
        weight.set_value(numbers.uniform(0.2 if is_positive else -0.5, 0.6, weight.shape))
    return program
