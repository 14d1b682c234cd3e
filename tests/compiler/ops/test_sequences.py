"""What the table cannot say about sequence, loss and optimizer ops: errors, dropout, updates."""

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, OutOfRangeError, ShapeError
from pirjax.frontend import bind
from tests.helpers import check, f32, i32, i64, leaf, normal

ROWS = normal(3, 2)
ZERO = np.zeros((2, 1, 1), np.float32)
IDENTITY_WEIGHTS = [f32([[1]]), f32([[0]])] * 2 + [f32([0])] * 4


def two_layers(x, lengths=None, **attrs):
    """Each layer passes a positive input on as it is."""
    attrs |= {"mode": "RNN_RELU", "hidden_size": 1, "num_layers": 2, "dropout_prob": 0.5}
    return bind("pd_op.rnn_", x, [ZERO], IDENTITY_WEIGHTS, lengths, None, **attrs)[0]


@pytest.mark.parametrize(
    ("op", "operands", "error", "message"),
    [
        ("pd_op.embedding", [i64([-2]), ROWS], OutOfRangeError, "id -2 is out of range"),
        ("legacy.sequence_pool", [ROWS, i32([1, 1])], ArgumentError, "to 2, but there are 3 rows"),
        ("legacy.sequence_reverse", [ROWS, i32([4, -1])], ArgumentError, "negative length -1"),
        ("legacy.sequence_unpad", [ROWS, i64([1, 3, 0])], ArgumentError, "3, but must be from 0"),
        ("legacy.sequence_expand", [ROWS, [3], ROWS, [3], None], ArgumentError, "out_rows goes"),
        ("legacy.gru", [ROWS, i32([3]), None, ROWS, None], ShapeError, "weight has size 2 along"),
        ("pd_op.gather_tree", [i64([[[0]], [[1]]])] * 2, OutOfRangeError, "parent 1 is out of"),
        ("pd_op.nll_loss", [ROWS, i64([0, 2, 1]), None], OutOfRangeError, "label 2 is out of"),
        ("pd_op.bce_loss", [f32([2]), f32([1])], ArgumentError, "must hold probabilities"),
    ],
)
def test_bad_operands_raise(op, operands, error, message):
    with pytest.raises(error, match=message):
        bind(op, *operands)


def test_rnn_differentiates_with_the_masks_that_it_drew():
    x = leaf(np.ones((40, 1, 1), np.float32))
    out = two_layers(x)
    assert set(out.numpy().flat) == {0, 2}
    check(paddle.grad(out.sum(), [x])[0], out)


def test_rnn_needs_no_key_at_inference():
    x = np.ones((3, 1, 1), np.float32)
    function, params = paddle.jit.to_jax(paddle.jit.trace(lambda x: two_layers(x, is_test=True), x))
    check(jax.jit(function)(params, x), x)


def test_a_master_copy_keeps_steps_too_small_for_the_parameter():
    param, master = paddle.ones([1], "float16"), paddle.ones([1])
    for _ in range(4):
        paddle._C_ops.sgd_(param, f32(2**-13), np.float16([1]), master, True)
    check(master, f32([1 - 2**-11]))
    check(param, np.float16([1 - 2**-11]))


def test_im2sequence_of_an_empty_image_gives_its_padding():
    attrs = {"kernels": [2, 3], "strides": [2, 1], "paddings": [1, 0, 2, 3]}
    out, _ = bind("legacy.im2sequence", np.zeros((1, 1, 0, 3), np.float32), **attrs)
    assert out.tolist() == [[0] * 6] * 4
