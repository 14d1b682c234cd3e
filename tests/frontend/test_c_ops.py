"""Where `_C_ops` does more than bind its arguments to an op, as Paddle's functions do."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import _C_ops
from pirjax.errors import DTypeError, GradientError, ShapeError
from tests.helpers import RUNNERS, check, f32, i32, i64, leaf, normal, op_names

every_mode = pytest.mark.parametrize("run", RUNNERS)
X, Y = normal(2, 3), normal(3, 4)


@every_mode
def test_einsum_also_gives_two_lists_with_an_item_for_each_operand(run):
    out, caches, shapes = run(lambda x, y: _C_ops.einsum([x, y], "ij,jk->ik"), X, Y)
    check(out, X @ Y)
    assert [x.shape for x in caches + shapes] == [[0], [0], [2, 3], [3, 4]]


@every_mode
def test_add_n_takes_ranks_0_and_1_together(run):
    check(run(lambda *xs: _C_ops.add_n(xs), f32(1), f32([2]), f32(4)), f32([7]))


def test_add_n_does_not_broadcast():
    with pytest.raises(ShapeError, match="sizes must match"):
        _C_ops.add_n([f32(1), f32([2, 3])])


def test_the_gradients_of_such_a_sum_are_saved_with_their_ranks(tmp_path):
    class Gradients(paddle.nn.Layer):
        def forward(self, a, b):
            return paddle.grad(paddle.add_n([a, b]).square(), [a, b])

    specs = [paddle.static.InputSpec([]), paddle.static.InputSpec([1])]
    paddle.jit.save(Gradients(), str(tmp_path / "m"), specs)
    check(list(paddle.jit.load(str(tmp_path / "m"))(f32(1), f32([2]))), [f32(6), f32([6])])


@every_mode
def test_full_takes_tensors(run):
    def function(x, sizes, value):
        return [
            _C_ops.full([x.shape[0], 1], 2, "int32", paddle.CPUPlace()),
            _C_ops.full(sizes.reshape([2]), value, "float64", paddle.CPUPlace()),
        ]

    check(run(function, X, i64([1, 2]), f32([0.5])), [i32([[2], [2]]), np.full((1, 2), 0.5)])


@every_mode
def test_an_int_stands_for_an_int_array(run):
    check(run(lambda x: _C_ops.nansum(_C_ops.unsqueeze(x, 0), 1), X), X.sum(0)[None])


def test_an_int_does_not_stand_for_a_plain_list():
    with pytest.raises(DTypeError, match="list of int"):
        _C_ops.transpose(f32([1]), 0)


@every_mode
@pytest.mark.parametrize(("is_test", "want"), [(False, [[1], [2]]), (True, [[0], [3]])])
def test_batch_norm_updates_its_statistics_in_training(run, is_test, want):
    def function(x):
        statistics = [paddle.zeros([1]), paddle.full([1], 3.0)]
        _C_ops.batch_norm(x, *statistics, None, None, is_test, 0.5)
        return statistics

    check(run(function, f32([[1], [3]])), list(f32(want)))


def test_an_optimizer_op_updates_a_parameter_while_gradients_are_on():
    weight = paddle.create_parameter([2], "float32", is_bias=True)

    def step(gradient):
        return _C_ops.sgd_(weight, f32([0.5]), gradient, None)[0]

    assert step(leaf([2.0, 4.0])) is weight
    assert weight.is_leaf
    assert not weight.stop_gradient
    program = paddle.jit.trace(step, f32([2, 4]))
    assert "builtin.set_parameter" in op_names(program)
    paddle.jit.compile(program)(f32([2, 4]))
    check(weight, f32([-2, -4]))


def test_filling_ops_may_overwrite_a_leaf_and_others_may_not():
    x = leaf([1.0, 2.0])
    check(_C_ops.full_(x, [2], 3), f32([3, 3]))
    check(_C_ops.assign_value_(x, [2], "float32", [4, 5]), f32([4, 5]))
    assert x.is_leaf
    assert not x.stop_gradient
    with pytest.raises(GradientError, match="leaf"):
        _C_ops.exp_(x)


@every_mode
def test_the_gradient_of_dropout_in_place_has_its_mask(run):
    def function(x):
        x.stop_gradient = False
        y = x + 0
        assert _C_ops.dropout_(y, None, 0.5, False, "upscale_in_train") is y
        return y, *paddle.grad(y, x)

    y, gradient = run(function, np.ones(64, np.float32))
    assert set(y.tolist()) == {0, 2}
    check(gradient, y)
