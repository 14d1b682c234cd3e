"""The forms for a CPU agree with XLA's direct ones, on random windows."""

import random
from functools import partial

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax.compiler.ops.families import cpu_windows
from pirjax.testing import eager_tier
from tests.helpers import check, leaf, normal


def convolution(rng, pair, channels):
    groups, size = rng.choice([1, channels]), pair(1, 5)
    filter = normal(channels if groups > 1 else 3, channels // groups, *size, dtype=float)
    padding = [rng.randint(n - 1, n) for n in size for _ in range(2)]
    options = {"stride": pair(1, 3), "dilation": pair(1, 2), "groups": groups}
    return partial(F.conv2d, padding=padding, **options), filter


def narrowing(rng, pair, channels):
    padding = [rng.randint(1, 2) for _ in range(4)]
    options = {"padding": padding, "stride": [1, rng.randint(1, 2)]}
    return partial(F.conv2d, **options), normal(3, channels, 3, rng.randint(1, 3), dtype=float)


def transposed(rng, pair, channels):
    size, stride = pair(1, 5), pair(1, 3)
    padding = [rng.randint(0, (n - 1) // 2) for n in size]
    options = {"output_padding": [rng.randrange(n) for n in stride], "padding": padding}
    return partial(F.conv2d_transpose, stride=stride, **options), normal(
        channels, 2, *size, dtype=float
    )


def pooling(rng, pair, channels):
    size = pair(1, 3)
    stride, padding = rng.choice([(size, 0), (pair(1, 3), [n // 2 for n in size])])
    options = {"stride": stride, "padding": padding, "ceil_mode": rng.random() < 0.5}
    return (partial(F.max_pool2d, kernel_size=size, **options),)


@pytest.mark.parametrize("kind", [convolution, narrowing, transposed, pooling])
@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 16))]
)
def test_values_and_gradients(kind, seed, monkeypatch):
    rng = random.Random(seed)

    def pair(least, most):
        return [rng.randint(least, most) for _ in range(2)]

    channels, data_format = rng.choice([2, 5]), rng.choice(["NCHW", "NHWC"])
    channels = 64 if kind is narrowing else channels
    op, *weights = kind(rng, pair, channels)
    x = np.round(normal(2, channels, *pair(3 if kind is pooling else 1, 7), dtype=float))  # Ties.
    x = x if data_format == "NCHW" else x.transpose(0, 2, 3, 1)

    def function(*tensors):
        out = op(*tensors, data_format=data_format)
        return [out, *paddle.grad(out, tensors, paddle.to_tensor(normal(*out.shape, dtype=float)))]

    def run():
        tensors = list(map(leaf, [x, *weights]))
        return [each.numpy() for each in paddle.jit.to_static(function, full_graph=True)(*tensors)]

    tuned = run()
    monkeypatch.setattr(cpu_windows, "applies_to", lambda *_: False)
    check(tuned, run())


@pytest.mark.parametrize("tier", ["numpy", "xla"])
@pytest.mark.parametrize(
    ("size", "options"),
    [
        ((3, 3), {"padding": 1}),
        ((1, 1), {"stride": 2}),
        ((2, 3), {"stride": [2, 1], "dilation": [1, 2], "padding": [0, 1, 2, 0]}),
        ((3, 2), {"stride": [3, 2], "padding": "SAME"}),
    ],
)
def test_a_filter_that_is_larger_than_the_patches_keeps_its_layout(
    size, options, tier, monkeypatch
):
    x, filter = normal(2, 3, 5, 6, dtype=float), normal(128, 3, *size, dtype=float)
    taken, original = [], cpu_windows._of_few_pixels
    monkeypatch.setattr(cpu_windows, "_of_few_pixels", lambda *a: taken.append(1) or original(*a))

    def results(data_format, there, back):
        tensors = leaf(x), leaf(filter)
        out = F.conv2d(tensors[0].transpose(there), tensors[1], data_format=data_format, **options)
        out = out.transpose(back)
        return [out, *paddle.grad(out, tensors, paddle.to_tensor(normal(*out.shape, dtype=float)))]

    with eager_tier(tier):
        want = [each.numpy() for each in results("NHWC", [0, 2, 3, 1], [0, 3, 1, 2])]
        check(results("NCHW", [0, 1, 2, 3], [0, 1, 2, 3]), want)
    assert taken


@pytest.mark.parametrize(
    ("filter", "options"),
    [
        (
            (3, 1, 3, 2),
            {"groups": 3, "stride": [2, 1], "dilation": [1, 2], "padding": [1, 0, 2, 1]},
        ),
        ((6, 1, 2, 2), {"groups": 3}),
        ((4, 3, 1, 1), {"stride": [1, 2], "padding": [1, 0]}),
        ((40, 3, 1, 1), {}),
    ],
    ids=["depthwise", "two filters for each channel", "pointwise", "more filters than pixels"],
)
def test_eager_convolutions_stay_channels_first(filter, options):
    def run(x, data_format):
        tensors = leaf(x), leaf(normal(*filter, dtype=float))
        out = F.conv2d(*tensors, data_format=data_format, **options)
        return [out, *paddle.grad((out * out).sum(), tensors)]

    x = normal(2, 3, 5, 6, dtype=float)
    out, of_x, of_filter = (each.numpy() for each in run(x.transpose(0, 2, 3, 1), "NHWC"))
    check(run(x, "NCHW"), [out.transpose(0, 3, 1, 2), of_x.transpose(0, 3, 1, 2), of_filter])
