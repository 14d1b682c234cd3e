"""Sums and products with a matrix pass gradients on without their grad ops."""

import numpy as np
import pytest

import pirjax as paddle
from tests.helpers import check, f32, leaf, normal


class Names(paddle.dispatch.Interpreter):
    def __init__(self):
        self.seen = []

    def apply(self, opdef, operands, attrs):
        self.seen.append(opdef.short_name)
        return super().apply(opdef, operands, attrs)


def residual_loss(x, weight, bias, transposed=False):
    hidden = (paddle.matmul(x, weight, transpose_y=transposed) + bias).tanh()
    (slope,) = paddle.grad(hidden @ weight + x, x, create_graph=True)
    return paddle.grad(slope, x, create_graph=True)[0].square().sum()


def arguments():
    return leaf(normal(3, 2)), leaf(normal(2, 2, seed=1)), leaf(normal(2, seed=2))


@pytest.mark.parametrize("transposed", [False, True])
def test_third_derivatives_are_those_of_the_grad_ops(transposed):
    def gradients(*given):
        return paddle.grad(residual_loss(*given, transposed), given)

    traced = paddle.jit.to_static(gradients, full_graph=True)
    for found, expected in zip(gradients(*arguments()), traced(*arguments())):
        np.testing.assert_allclose(found, expected, 1e-4, 1e-6)


def test_linear_ops_leave_no_grad_op_on_the_tape():
    with Names() as names:
        residual_loss(*arguments()).backward()
    assert {name for name in names.seen if "_grad_grad" in name} == {
        "tanh_grad_grad",
        "tanh_grad_grad_grad",
    }


def test_the_slope_of_an_affine_function_does_not_depend_on_its_argument():
    x, weight, bias = arguments()
    (slope,) = paddle.grad(x @ weight + bias, x, create_graph=True)
    assert paddle.grad(slope, x, allow_unused=True) == [None]


def test_each_operand_of_a_sum_gets_a_tensor_of_its_own():
    class Doubling(paddle.autograd.PyLayer):
        @staticmethod
        def forward(ctx, x):
            return x * 2

        @staticmethod
        def backward(ctx, gradient):
            return gradient.scale_(2)

    x, y, seed = leaf([1.0]), leaf([1.0]), leaf([3.0])
    found = paddle.grad(Doubling.apply(x) + y, [x, y], seed)
    check([*found, seed], [f32([6]), f32([3]), f32([3])])
    assert found[1].stop_gradient
