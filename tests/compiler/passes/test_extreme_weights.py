"""Seeded random programs give the same with the passes on and off, whatever their weights.

The inputs and filters are small integers, scaled by a power of 2, so a product is exact in any
order. Then every element can be compared by itself, however large its neighbours are.
"""

import random

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit
from pirjax.pir import PassManager
from tests.helpers import f32

CHANNELS = 32
MAGNITUDES = [0, 1, 1, 2, 0.5, 2.0**24, 2.0**31, 2.0**70, 2.0**126, 2.0**-70, 2.0**-120, np.inf]


def extreme(rng, *shape):
    return rng.choice(MAGNITUDES, shape) * rng.choice([-1, 1], shape)


def weight(values):
    return paddle.to_tensor(f32(values))


def whole(rng, *shape):
    return rng.integers(-2, 3, shape) * rng.choice([1, 1, 2.0**20, 2.0**55, 2.0**-55])


def by_channel(rng):
    return weight(extreme(rng, CHANNELS, 1, 1))


def normalisation(rng, x):
    """Some channels are centred on what they hold, so that all of the mean has to cancel."""
    mean = np.where(rng.random(CHANNELS) < 0.5, x[0, :, 0, 0], extreme(rng, CHANNELS))
    variance, scale, bias = extreme(rng, 3, CHANNELS)
    weights = list(map(weight, (mean, abs(variance), scale, bias)))
    return lambda x: F.batch_norm(x, *weights, epsilon=2.0**-16)


def with_weight(function, make):
    def step(rng, x):
        own = make(rng)
        return lambda x: function(x, own)

    return step


def filters(*shape):
    return lambda rng: weight(whole(rng, CHANNELS, *shape))


PRODUCTS = [
    with_weight(lambda x, w: x, lambda rng: None),
    with_weight(F.conv2d, filters(CHANNELS, 1, 1)),
    with_weight(lambda x, w: F.conv2d(x, w, padding=1), filters(CHANNELS, 3, 3)),
    with_weight(lambda x, w: F.conv2d(x, w, padding=1, groups=CHANNELS), filters(1, 3, 3)),
    with_weight(lambda x, w: F.conv2d_transpose(x, w, stride=2), filters(CHANNELS, 3, 3)),
    with_weight(lambda x, w: paddle.matmul(x, w[:3], transpose_y=True), filters(3)),
]
TAILS = [
    normalisation,
    normalisation,
    with_weight(paddle.add, by_channel),
    with_weight(paddle.multiply, by_channel),
    with_weight(paddle.scale, lambda rng: float(rng.choice([1, -1, 2.0**60, 0]))),
    with_weight(lambda x, _: F.relu(x), lambda rng: None),
]


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(n, marks=pytest.mark.slow) for n in range(12, 48))]
)
@np.errstate(all="ignore")
def test_the_passes_keep_every_element(seed):
    rng, steps = np.random.default_rng(seed), []
    y = x = weight(whole(rng, 2, CHANNELS, 3, 3))
    for make in PRODUCTS[seed % len(PRODUCTS)], *random.Random(seed).choices(TAILS, k=3):
        steps.append(make(rng, y.numpy()))
        y = steps[-1](y)

    def function(x):
        return [x := step(x) for step in steps][-1]

    program = jit.trace(function, x)
    want = jit.compile(program, optimize=False)(x).numpy()
    rewritten = PassManager.standard().run(program.clone())
    for run in jit.compile(program), jit.compile(rewritten, optimize=False):
        got = run(x).numpy()
        # A fused multiply-add keeps an infinite addend where the product alone would overflow.
        is_compared = ~(np.isnan(want) & np.isinf(got))
        np.testing.assert_allclose(got[is_compared], want[is_compared], rtol=1e-5, atol=1e-36)


def test_a_feature_whose_mean_dwarfs_its_deviation():
    linear, mean = weight(np.eye(2)), f32([20241229, 1.7e9])
    weights = list(map(weight, (mean, [0, 1e6], [0.9, 1.1], [0.5, 0.5])))
    static = jit.to_static(lambda x: F.batch_norm(x @ linear, *weights))
    assert static(weight([mean])).tolist() == [[0.5, 0.5]]


def test_attention_to_huge_values_does_not_overflow():
    scores, values = np.zeros((1, 64), np.float32), np.full((64, 1), 2.0**126, np.float32)
    run = jit.compile(jit.trace(lambda x, y: F.softmax(x) @ y, scores, values))
    assert run(scores, values).item() == 2.0**126


@pytest.mark.parametrize(("size", "stride"), [(3, 2), (1, 2), (4, 3)])
def test_a_transposed_convolution_spreads_an_infinity_only_under_its_filter(size, stride):
    x = np.zeros((1, 1, 3, 3), np.float32)
    x[0, 0, 1, 1] = np.inf
    out = F.conv2d_transpose(weight(x), paddle.ones([1, 1, size, size]), stride=stride).numpy()
    want = np.zeros_like(out)
    want[..., stride : stride + size, stride : stride + size] = np.inf
    np.testing.assert_array_equal(out, want)


NOT_EXACT_ARITHMETIC = [
    lambda x: x + 1e10 - 1e10,
    lambda x: x.scale(1, 12582912.0).scale(1, -12582912.0) * 2,
    lambda x: x * 1e-30 * 1e30 * 1e30 * 1e-30,
    lambda x: x * 1e30 * 1e30 * 1e-30,
    lambda x: x.exp() * (-x).exp(),
    lambda x: x.exp() / (x + 1).exp(),
    lambda x: x.exp().log(),
    lambda x: (y := x * 1e20) / y / y,
    lambda x: (x * 1e30).square().sqrt(),
    lambda x: (x**2.5) ** 0.4,
    lambda x: (x**2).log(),
    lambda x: x.exp() ** 0.01,
]


def test_xla_does_not_take_floats_for_real_numbers():
    x = weight([1.25, 100, -3])
    compiled = jit.to_static(lambda x: [function(x) for function in NOT_EXACT_ARITHMETIC])(x)
    for number, (got, function) in enumerate(zip(compiled, NOT_EXACT_ARITHMETIC)):
        np.testing.assert_allclose(got.numpy(), function(x).numpy(), 1e-6, err_msg=str(number))
