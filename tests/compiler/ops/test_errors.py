"""What the ops refuse, eagerly and in programs, and where XLA's defaults would be wrong."""

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax.errors import (
    ArgumentError,
    DivisionByZeroError,
    DTypeError,
    OutOfRangeError,
    ShapeError,
)
from tests.helpers import RUNNERS, check, f32, i64, normal

X, IMAGES = normal(2, 3), normal(1, 2, 4, 4)
send_u_recv = paddle.geometric.send_u_recv


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.parametrize(
    ("function", "inputs", "error", "message"),
    [
        (paddle.add, [X, normal(4)], ShapeError, "3 and .*4 do not broadcast"),
        (paddle.add, [X, i64([1, 2, 3])], DTypeError, "float32 and int64 do not mix"),
        (
            paddle.matmul,
            [X, X],
            ShapeError,
            r"row length \(.*3\) must equal y's column length \(.*2\)",
        ),
        (F.relu, [i64([1])], DTypeError, "x must be floating-point, not int64"),
        (lambda x: x.sum(2), [X], OutOfRangeError, "axis 2 is out of range"),
        (lambda x: x.sum([0, -2]), [X], ArgumentError, "listed twice"),
        (lambda x: x.max(0), [X[:0]], ShapeError, "an extremum needs 1 or more"),
        (
            lambda x: x.reshape([4, -1]),
            [X],
            ShapeError,
            "6 elements cannot be split into rows of 4",
        ),
        (lambda x: x.reshape([-1, -1]), [X], ShapeError, "only one size may be -1"),
        (lambda x: x.expand([2, 4]), [X], ShapeError, "3 cannot be broadcast to size 4"),
        (lambda x: x.split(2, 1), [X], ShapeError, "3 cannot be cut into 2 equal parts"),
        (lambda x, y: paddle.concat([x, y]), [X, X.T], ShapeError, "sizes must match"),
        (lambda x: x[2], [X], ValueError, "index 2 is out of range"),
        (lambda x, i: x[i], [X, i64(-3)], OutOfRangeError, "index -3 is out of range"),
        (
            paddle.gather,
            [X, i64([0, 5])],
            OutOfRangeError,
            "index 5 is out of range for an axis of size 2",
        ),
        (send_u_recv, [X, i64([0]), i64([2])], OutOfRangeError, "dst_index 2 is out of range"),
        (send_u_recv, [X, i64([-1]), i64([0])], OutOfRangeError, "src_index -1 is out of range"),
        (paddle.floor_divide, [i64([1]), i64([0])], DivisionByZeroError, "divided by 0"),
        (
            F.conv2d,
            [IMAGES, normal(1, 3, 2, 2)],
            ShapeError,
            "2 channels, but the filter takes .*3",
        ),
        (F.conv2d, [IMAGES, normal(1, 2, 5, 5)], ShapeError, "4, but the window needs .*5"),
        (
            lambda x: F.max_pool2d(x, 2, data_format="HW"),
            [IMAGES],
            ArgumentError,
            "data_format must be one of",
        ),
    ],
)
def test_refusals(run, function, inputs, error, message):
    with pytest.raises(error, match=message):
        run(function, *inputs)


def test_a_message_has_the_rule_the_line_the_op_and_a_hint():
    def head(x, y):
        return paddle.matmul(x, y)

    specs = paddle.static.InputSpec(["batch", 256]), paddle.static.InputSpec([128, 256])
    with pytest.raises(ShapeError) as caught:
        paddle.jit.trace(head, *specs)
    assert str(caught.value).splitlines() == [
        "matmul: x's row length (256) must equal y's column length (128)",
        f"  at {__file__}:{head.__code__.co_firstlineno + 1}, in {head.__qualname__}",
        "    pd_op.matmul with x: [batch,256] float32; y: [128,256] float32",
        "  hint: y fits if transposed; pass transpose_y=True",
    ]


@pytest.mark.parametrize("run", RUNNERS)
def test_whole_quotients_are_exact(run):
    multiples = f32(np.arange(1, 3000) * 7)
    check(run(lambda x: (x / 7).ceil().astype("int64"), multiples), np.arange(1, 3000))


@pytest.mark.parametrize("reduce", [paddle.max, paddle.min])
def test_large_reductions_keep_a_nan(reduce):
    x = np.ones(10_000, np.float32)
    x[17] = np.nan
    assert np.isnan(reduce(paddle.to_tensor(x)).item())
