"""Backward passes as ops of a program."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import static
from pirjax.errors import DTypeError, TracingError
from pirjax.static.nn import cond, while_loop
from tests.helpers import RUNNERS, check, f32, normal, op_names

X = f32([0.5, -1, 2])


def run(program, fetches, **feed):
    return static.Executor().run(program, feed, fetches)


def test_grad_ops_print_parse_have_shapes_and_run():
    program, layer = static.Program(), paddle.nn.Linear(3, 2)
    with static.program_guard(program):
        x = static.data("x", ["batch", 3])
        x.stop_gradient = False
        loss = paddle.tanh(layer(x)).sum()
    pairs = dict(static.append_backward(loss))
    (dx,) = static.gradients(loss, x)
    assert {"tanh_grad", "matmul_grad", "sum_grad"} <= set(op_names(program))
    assert str(dx.symbolic_shape) == "[batch,3]_[nullopt]"
    part = paddle.pir.extract(program, [pairs[layer.weight], dx])
    parsed = paddle.pir.parse(str(part))
    parsed.weights = part.weights
    parsed.verify()
    data = normal(4, 3)
    slope = 1 - np.tanh(data @ layer.weight.numpy()) ** 2
    got = paddle.jit.compile(parsed)(data)
    check(got[0], data.T @ slope)
    check(got[1], slope @ layer.weight.numpy().T)


def test_higher_orders_seeds_and_blocked_values():
    with static.program_guard(program := static.Program()):
        x, fixed = static.data("x", [-1]), static.data("fixed", [-1])
        x.stop_gradient = False
        square, cut = x * x, x * 5
        y = square * x + cut * fixed
        cut.stop_gradient = True
        (first,) = static.gradients(y, x)
        (second,) = static.gradients(first, x, x)
        (direct,) = static.gradients(y, x, no_grad_set={square})
        assert static.gradients(y, [fixed, cut]) == [None, None]
    got = run(program, [first, second, direct], x=X, fixed=X)
    for array, want in zip(got, [3 * X**2, 6 * X**2, X**2]):
        check(array, want)


def test_a_parameter_that_is_frozen_after_its_use_gets_no_gradient():
    layer = paddle.nn.Linear(3, 2)

    def loss_with_a_frozen_bias(x):
        loss = layer(x).sum()
        layer.bias.trainable = False
        return loss

    with pytest.raises(TracingError, match="cannot change stop_gradient"):
        paddle.jit.trace(loss_with_a_frozen_bias, X)
    with static.program_guard(static.Program()):
        pairs = dict(static.append_backward(loss_with_a_frozen_bias(static.data("x", [3]))))
    assert (pairs[layer.bias], pairs[layer.weight].shape) == (None, [3, 2])


def test_a_parsed_program_gets_a_backward_pass():
    program = paddle.pir.parse(str(paddle.jit.trace(lambda x: (x * x).sum(), X)))
    (gradient,) = static.gradients(program.outputs[0], program.inputs[0])
    check(run(program, [gradient], x=X)[0], 2 * X)


def branch(x):
    return cond(x.sum() > 0, lambda: x * x * x, lambda: -x)


def loop(x):
    return while_loop(lambda i, y: i < 2, lambda i, y: [i + 1, y * x], [paddle.zeros([]), x])[1]


def selecting(x):
    return cond(x.sum() > 0, lambda: (x[x > -5] ** 3).sum(), lambda: x.sum())


@pytest.mark.parametrize("run", RUNNERS[1:])
@pytest.mark.parametrize("function", [branch, loop, selecting])
def test_gradients_cross_regions(function, run):
    check(run(lambda x: paddle.grad(function(x), x)[0], X), 3 * X**2)


def test_a_branch_has_second_derivatives():
    def second(x):
        return paddle.grad(paddle.grad(branch(x), x, create_graph=True), x)[0]

    check(RUNNERS[2](second, X), 6 * X)


def noisy(x):
    return cond(x.sum() > 0, lambda: paddle.nn.functional.dropout(x), lambda: x)


def through_an_array(x):
    return paddle.tensor.array_read(paddle.tensor.array_write(x, 0), 0)


@pytest.mark.parametrize(
    ("function", "message"), [(noisy, "would draw its random"), (through_an_array, "no grad op")]
)
def test_what_a_backward_pass_in_a_program_cannot_cross(function, message):
    with pytest.raises(TracingError, match=message):
        paddle.jit.trace(lambda x: paddle.grad(function(x), x), X)


def test_an_eager_loss_is_refused():
    with pytest.raises(DTypeError, match="in eager code, use backward"):
        static.append_backward(paddle.to_tensor(X))
