"""What Paddle cannot check: the distributions of draws, its own defects, and ops that it loads."""

import pickle

import numpy as np
import pytest

import pirjax as paddle
from pirjax import _C_ops
from pirjax.errors import ArgumentError, UnsupportedError
from tests.helpers import check, f32, i64, leaf, run_compiled

COUNT, INF = 4000, np.inf


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fill", "mean", "deviation"),
    [
        (lambda x: x.uniform_(3, 1), 2, 3**-0.5),
        (lambda x: x.normal_(1, 2), 1, 2),
        (lambda x: x.log_normal_(1, 2).log(), 1, 2),
        (lambda x: x.bernoulli_(0.2), 0.2, 0.4),
        (lambda x: x.geometric_(1 - np.exp(-2)), 0.5, 0.5),
        (lambda x: ((x.cauchy_(5, 2) - 5) / 2).atan(), 0, np.pi / 12**0.5),
        (lambda x: x.random_() / 2**24, 0.5, 12**-0.5),
        (lambda x: paddle.normal(x + 3, x + 2), 3, 2),
        (lambda x: paddle.normal(1 + 1j, 2.0, [COUNT]).imag(), 1, 2**0.5),
    ],
)
def test_moments(fill, mean, deviation):
    paddle.seed(0)
    drawn = fill(paddle.zeros([COUNT])).numpy()
    assert abs(drawn.mean() - mean) < 4 * deviation / COUNT**0.5
    assert abs(drawn.std() / deviation - 1) < 0.08


def test_a_saved_state_repeats_the_draws():
    assert paddle.seed(7).initial_seed() == 7
    first, saved = paddle.rand([COUNT]), pickle.dumps(paddle.get_rng_state())
    second = paddle.rand([COUNT])
    paddle.set_rng_state(pickle.loads(saved))
    assert paddle.rand([COUNT]).tolist() == second.tolist() != first.tolist()


def test_a_seed_argument_fixes_the_draw():
    first, second = (paddle.uniform([COUNT], seed=3).tolist() for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("function", "x", "want"),
    [
        (lambda x: x.logsumexp(1), f32([[-INF, -INF], [INF, 1]]), f32([-INF, INF])),
        (paddle.logcumsumexp, f32([-INF, 0, INF, INF]), f32([-INF, 0, INF, INF])),
        (lambda x: x.quantile(1), f32([1, INF]), f32(INF)),
        (lambda x: paddle.searchsorted(x, x), f32([-INF, 0, INF]), i64([0, 1, 2])),
        (lambda x: x.unique(return_counts=True)[1], f32([np.nan, 1, np.nan]), i64([1, 1, 1])),
        (lambda x: x.isin(x[0]), i64([1, 2]), np.array([True, False])),
    ],
)
def test_where_paddle_has_a_defect(function, x, want):
    check(run_compiled(function, x), want)


@pytest.mark.parametrize("function", [paddle.mode, paddle.cummax])
def test_the_gradient_of_a_lone_element(function):
    x = leaf(2.0)
    function(x, 0)[0].backward(paddle.to_tensor(3.0))
    check(x.grad, f32(3))


def test_the_op_bincount_refuses_a_negative_element_when_compiled():
    with pytest.raises(ArgumentError, match="x holds -2"):
        run_compiled(lambda x: _C_ops.bincount(x, None), i64([1, -2]))


@pytest.mark.parametrize(
    "call", [lambda: paddle.ones([1], pin_memory=True), lambda: paddle.asarray([1], copy=False)]
)
def test_a_promise_about_memory_is_refused(call):
    with pytest.raises(UnsupportedError):
        call()
