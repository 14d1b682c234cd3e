"""Elementwise functions where Paddle cannot be the oracle."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import DTypeError
from tests.helpers import check, f32, i32

INF = np.inf
RIGHT_ANSWERS = {
    "logaddexp": ([f32([INF, -INF]), f32([INF, -INF])], f32([INF, -INF])),
    "sqrt": ([f32([INF])], f32([INF])),
    "gammaincc": ([f32([0, 0, 2]), f32([0, 1, INF])], f32([1, 0, 0])),
    "lcm": ([i32([2**20]), i32([2**20])], i32([2**20])),
    "gcd": ([i32([-(2**31)]), i32([6])], i32([2])),
}


@pytest.mark.parametrize("name", RIGHT_ANSWERS)
def test_extreme_arguments(name):
    arrays, want = RIGHT_ANSWERS[name]
    check(getattr(paddle, name)(*map(paddle.to_tensor, arrays)).numpy(), want)


def test_gradients_at_singular_points_are_finite():
    x = paddle.to_tensor(f32([-INF]), stop_gradient=False)
    z = paddle.to_tensor(np.complex64([0]), stop_gradient=False)
    (paddle.logaddexp(x, 2.0) + z.sgn().real()).backward()
    assert (x.grad.item(), z.grad.item()) == (0, 0)


def test_arguments_that_paddle_ignores():
    x, out = paddle.to_tensor([6, 27]), paddle.zeros([2], "int64")
    paddle.bitwise_and(x, 3, out)
    assert out.tolist() == [2, 3]
    assert x.round(-1).tolist() == [10, 30]
    assert paddle.to_tensor([1.0]).scale_(-2, act="relu").item() == 0


def test_out_may_be_a_leaf_that_wants_its_gradient():
    x, out = (paddle.to_tensor(1.0, stop_gradient=False) for _ in range(2))
    paddle.add(x, x, out=out)
    out.backward()
    assert x.grad.item() == 2


def test_negating_zero_keeps_the_sign():
    assert (-paddle.to_tensor(0.0)).signbit()


def test_a_list_is_no_operand():
    with pytest.raises(TypeError):
        paddle.to_tensor([1]) + [1]  # noqa: RUF005


def test_gcd_refuses_floats():
    with pytest.raises(DTypeError, match="take integers"):
        paddle.gcd(paddle.to_tensor(1.5), paddle.to_tensor(3.0))
