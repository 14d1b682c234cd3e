"""The tape, over eager ops and over compiled functions."""

import copy

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import GradientError, ShapeError
from tests.helpers import check, f32, leaf, op_names

both_ways = pytest.mark.parametrize(
    "wrap", [lambda f: f, paddle.jit.to_static(full_graph=True)], ids=["eager", "to_static"]
)


@both_ways
def test_backward_accumulates_at_the_leaves(wrap):
    x, y, constant = leaf([1.0, 2.0]), leaf(3.0), paddle.to_tensor([1.0, 1.0])
    function = wrap(lambda x, y, c: (x * y + x * c).sum())
    for _ in range(2):
        function(x, y, constant).backward()
    check([x.grad, y.grad, constant.grad], [f32([8, 8]), f32(6), None])
    x.clear_grad()
    check(x.grad, f32([0, 0]))


@both_ways
def test_each_way_to_stop_a_gradient(wrap):
    def function(x):
        with paddle.no_grad():
            first = x * 2
        second = x * 3
        second.stop_gradient = True
        return x + first + second + x.detach(), first

    x = leaf(1.0)
    total, first = wrap(function)(x)
    check(paddle.grad(total, x), [f32(1)])
    assert first.stop_gradient


@both_ways
def test_third_order(wrap):
    x = leaf(np.float64(2))
    y, seen = wrap(lambda x: x**4 + paddle.sin(x))(x), []
    for _ in range(3):
        (y,) = paddle.grad(y, x, create_graph=True)
        seen.append(y.item())
    np.testing.assert_allclose(seen, [32 + np.cos(2), 48 - np.sin(2), 48 - np.cos(2)])


@both_ways
def test_list_operands_and_unused_list_results(wrap):
    x, y = leaf([1.0, 2.0]), leaf([3.0])
    wrap(lambda x, y: paddle.concat([x, y, x]).split([3, 2])[0] * 2)(x, y).sum().backward()
    check([x.grad, y.grad], [f32([2, 2]), f32([2])])


@both_ways
def test_a_later_write_does_not_disturb_a_saved_operand(wrap):
    def function(x):
        y = x + 0
        square = y * y
        y.scale_(10)
        y[0] = 0
        return (square + y).sum()

    x = leaf([1.0, 2.0])
    wrap(function)(x).backward()
    check(x.grad, f32([2, 14]))


@both_ways
def test_a_weight_that_is_written_under_no_grad_still_gets_its_gradient(wrap):
    weight = leaf([5.0, -np.inf])

    def function(x):
        with paddle.no_grad():
            weight.clip_(-1, 1)
        return (x * weight).sum()

    wrap(function)(paddle.to_tensor([2.0, 3.0])).backward()
    check([weight, weight.grad], [f32([1, -1]), f32([2, 3])])


@both_ways
def test_backward_reuses_the_dropout_mask(wrap):
    x = leaf(np.ones(200, np.float32))
    out = wrap(paddle.nn.functional.dropout)(x)
    out.sum().backward()
    check(x.grad, out.numpy())
    assert 50 < np.count_nonzero(out.numpy()) < 150


def test_complex_gradients_follow_paddles_convention():
    x = leaf(np.complex64(3 + 4j))
    check(paddle.grad(x.abs(), x), [np.complex64(0.6 + 0.8j)])


def test_grad_inside_a_trace_adds_grad_ops_that_parse_and_run():
    def slope(x):
        return paddle.grad(paddle.tanh(x).sum(), x)[0]

    program = paddle.jit.trace(slope, paddle.static.InputSpec([None]))
    assert "tanh_grad" in op_names(program)
    compiled = paddle.jit.compile(paddle.pir.parse(str(program)))
    check(compiled(f32([0, 1])), 1 - np.tanh(f32([0, 1])) ** 2)


def test_options_of_grad():
    x, unused = leaf([1.0, 2.0]), leaf(0.0)
    inner = x * 2
    out = inner * x
    check(
        paddle.grad(out, [inner, x], paddle.to_tensor([1.0, 0.0]), retain_graph=True),
        [f32([1, 0]), f32([4, 0])],
    )
    check(paddle.grad(out, x, no_grad_vars=inner, retain_graph=True), [f32([2, 4])])
    with pytest.raises(GradientError, match="input 1 has no gradient"):
        paddle.grad(out, [x, unused], retain_graph=True)
    with pytest.raises(ShapeError, match="its gradient is"):
        paddle.grad(out, x, paddle.ones([3]))
    assert paddle.grad(out, [x, unused], allow_unused=True)[1] is None
    assert x.grad is None
    with pytest.raises(GradientError, match="retain_graph"):
        out.backward()


def test_grad_modes_nest_and_decorate():
    x = leaf(1.0)
    assert paddle.no_grad(lambda: x * 2)().stop_gradient
    with paddle.set_grad_enabled(False):
        with paddle.enable_grad():
            assert not (x * 2).stop_gradient
        assert not paddle.is_grad_enabled()
    assert paddle.is_grad_enabled()


def test_a_long_chain_needs_no_recursion():
    y = x = leaf(1.0)
    for _ in range(3000):
        y = y + x
    y.backward()
    assert x.grad.item() == 3001


def test_no_grad_covers_the_body_of_a_generator():
    @paddle.no_grad()
    def modes():
        yield paddle.is_grad_enabled()

    assert list(modes()) == [False]
    assert paddle.is_grad_enabled()


def test_set_grad_enabled_as_a_decorator_covers_only_the_calls():
    mode = paddle.set_grad_enabled(False)(paddle.is_grad_enabled)
    assert [paddle.is_grad_enabled(), mode(), mode()] == [True, False, False]
    assert paddle.is_grad_enabled()


def test_a_deep_copy_has_no_gradient():
    for x in leaf([1.0, 2.0]), paddle.create_parameter([2], "float32"):
        x.sum().backward()
        assert x.grad is not None
        assert copy.deepcopy(x).grad is None


def test_dropout_in_place_refuses_a_leaf():
    with pytest.raises(GradientError, match="leaf"):
        paddle.nn.functional.dropout(leaf([1.0, 2.0]), inplace=True)
