"""Eager code, a trace and a static program give the same first and second derivatives."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import static

INPUTS = {"x": np.float32([1, 2, 0.5]), "y": np.float32([0.3, -1, 4])}


def lists_with_gaps(x, y):
    a, _, c = paddle.split(x * y, 3)
    return paddle.concat([a * 2, c, y[:1], a]).square()


def integer_results(x, y):
    values, positions = paddle.topk(x * y, 2)
    return values * paddle.gather(y, positions)


def branch_over_a_list(x, y):
    parts = paddle.split(x, 3)
    return static.nn.cond(x.sum() > 0, lambda: paddle.concat(parts[::-1]) * y, lambda: y)


def one_result_of_a_branch_flagged(x, y):
    a, b = static.nn.cond(x.sum() > 0, lambda: (x * y, x * x), lambda: (y, x))
    a.stop_gradient = False
    return a * b


def list_in_and_list_out(x, y):
    return paddle.meshgrid(x, y)[0].sin() * y


def list_beside_a_tensor_among_the_results(x, y):
    paddle.seed(0)
    _, (hidden, cell) = paddle.nn.LSTM(3, 2)((x * y).reshape([1, 1, 3]))
    return hidden * cell


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(
    "function",
    [
        lists_with_gaps,
        integer_results,
        branch_over_a_list,
        one_result_of_a_branch_flagged,
        list_in_and_list_out,
        list_beside_a_tensor_among_the_results,
    ],
)
def test_the_modes_agree(function, order):
    def derivatives(*inputs):
        for tensor in inputs:
            tensor.stop_gradient = False
        result = function(*inputs)
        for _ in range(order):
            found = paddle.grad(result, inputs, create_graph=True)
            result = sum(gradient.square().sum() for gradient in found)
        return found

    want = derivatives(*map(paddle.to_tensor, INPUTS.values()))
    traced = paddle.jit.compile(paddle.jit.trace(derivatives, *INPUTS.values()))(*INPUTS.values())
    with static.program_guard(main := static.Program()):
        fetches = derivatives(*(static.data(name, [3]) for name in INPUTS))
    assert np.all(np.any(want, axis=1))
    for got in traced, static.Executor().run(main, INPUTS, fetches):
        np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-7)
