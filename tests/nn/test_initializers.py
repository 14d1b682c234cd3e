"""What Paddle cannot check: the laws of the random initializers, and its defect in Bilinear."""

import math

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import TracingError
from pirjax.nn import initializer as init

MATRIX, FILTERS = [100, 400], [50, 200, 2, 2]


def drawn(initializer, shape=MATRIX, dtype="float32"):
    paddle.seed(0)
    return paddle.create_parameter(shape, dtype, default_initializer=initializer).numpy()


@pytest.mark.parametrize(
    ("initializer", "shape", "variance", "is_uniform"),
    [
        (None, MATRIX, 2 / 500, True),
        (init.XavierUniform(fan_in=600, gain=2), MATRIX, 8 / 1000, True),
        (init.XavierNormal(), FILTERS, 2 / 1000, False),
        (init.KaimingNormal(), MATRIX, 2 / 100, False),
        (init.KaimingNormal(mode="fan_out"), FILTERS, 2 / 200, False),
        (init.KaimingUniform(), FILTERS, 2 / 800, True),
        (init.KaimingUniform(10, 0.5, "leaky_relu"), MATRIX, 1.6 / 10, True),
        (init.Uniform(-3, 3), MATRIX, 3, True),
        (init.Normal(std=3), MATRIX, 9, False),
    ],
)
def test_spread(initializer, shape, variance, is_uniform):
    scaled = drawn(initializer, shape) / math.sqrt(variance)
    assert abs(scaled.mean()) < 0.02
    assert abs(scaled.var() - 1) < 0.03
    assert (abs(scaled).max() < 1.74) == is_uniform


def test_a_complex_normal_splits_its_variance():
    values = drawn(init.Normal(1 + 1j, 2), dtype="complex64")
    np.testing.assert_allclose([values.real.var(), values.imag.var()], 2, rtol=0.03)
    assert abs(values.mean() - (1 + 1j)) < 0.03


def test_truncation_is_at_the_given_values():
    values = drawn(init.TruncatedNormal(1, 2, a=1, b=30))
    assert values.min() >= 1
    assert abs(values.mean() - 1 - 2 * math.sqrt(2 / math.pi)) < 0.03


@pytest.mark.parametrize("shape", [[3, 2, 4], [8, 3]])
def test_orthogonal(shape):
    singular = np.linalg.svdvals(drawn(init.Orthogonal(2), shape).reshape(shape[0], -1))
    np.testing.assert_allclose(singular, 2, rtol=1e-5)


def test_bilinear_filters_are_symmetric_tents():
    tent = [0.25, 0.75, 0.75, 0.25]
    np.testing.assert_array_equal(drawn(init.Bilinear(), [2, 1, 4, 4])[1, 0], np.outer(tent, tent))


def test_a_seed_repeats_the_draws():
    first = drawn(None)
    assert (first != nn.Linear(*MATRIX).weight.numpy()).any()
    assert (first == drawn(None)).all()


def test_a_draw_is_not_frozen_into_a_program():
    with pytest.raises(TracingError, match="draws on the host"):
        paddle.jit.trace(nn.init.normal_, paddle.ones([2]))


def test_paddle_s_protected_settings_and_fans():
    class Wide(paddle.nn.initializer.KaimingUniform):
        def _compute_fans(self, var):
            return 6e6, 1

    wide = Wide()
    wide._seed = 3
    first, second = (paddle.create_parameter([50], "float32", attr=wide) for _ in range(2))
    assert first.tolist() == second.tolist()
    assert 5e-4 < float(first.abs().max()) <= 1e-3
    with pytest.raises(NotImplementedError, match="no diagonal"):
        paddle.nn.initializer.Uniform()._diag_num = 1
