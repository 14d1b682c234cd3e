"""Sizes and positions that come from data, and what the ops that take them refuse."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import _C_ops
from pirjax.errors import ArgumentError, DivisionByZeroError, OutOfRangeError, ShapeError
from pirjax.static import InputSpec
from tests.helpers import check, f32, i32, i64, run_compiled, run_eager, run_symbolic

X = f32([[1, 6, 3], [5, 2, 4]])


def parsed(op, *specs):
    """A program as a file would have it: without the casts that a call adds."""
    text = str(paddle.jit.trace(paddle.multiply, *specs)).replace("multiply", op)
    return paddle.pir.parse(text)


def test_integers_in_a_program_divide_toward_zero():
    x, y = i64([7, -7, 2**60 + 1]), i64([2, 2, -1])
    divide = paddle.jit.compile(parsed("divide", x, y))
    check(np.ravel(divide(x, y)), i64([3, -3, -(2**60) - 1]))
    with pytest.raises(DivisionByZeroError):
        divide(x, 0 * y)


def test_a_single_size_may_be_a_float_tensor():
    check(run_compiled(lambda n: _C_ops.eye(n, -1), f32([2])), f32([[1, 0], [0, 1]]))


def test_counts_decide_sizes_anew_in_every_call():
    def function(x, counts):
        repeated = _C_ops.repeat_interleave_with_tensor_index(x, counts, 0)
        return repeated, _C_ops.sequence_mask(counts)

    specs = InputSpec([None]), InputSpec([None], "int64")
    compiled = paddle.jit.compile(paddle.jit.trace(function, *specs))
    for counts in i64([2, 0, 1]), i64([0, 0, 4]):
        repeated, mask = compiled(X[0], counts)
        check(repeated, X[0].repeat(counts))
        check(mask, i64(np.arange(counts.max()) < counts[:, None]))


def test_k_shifts_and_offsets_may_depend_on_data():
    def function(x, n):
        return _C_ops.topk(x, n)[0], _C_ops.roll(x, [n], [1]), _C_ops.crop(x, [1, 1], [0, n])

    check(
        list(run_symbolic(function, X, i32(2))), [f32([[6, 3], [5, 4]]), X[:, [1, 2, 0]], X[:1, 2:]]
    )


def test_a_shape_stays_known_through_a_write():
    def function(x):
        shape = paddle.shape(x)
        shape[1] = 5
        return paddle.zeros(shape)

    (out,) = paddle.jit.trace(function, InputSpec(["batch", 3])).outputs
    assert list(map(str, out.meta.shape)) == ["batch", "5"]


@pytest.mark.parametrize(
    ("function", "inputs", "error", "message"),
    [
        (lambda x: _C_ops.topk(x, 4), [X], ShapeError, "has 3 elements, but k is 4"),
        (_C_ops.index_sample, [X, i64([[0], [-1]])], OutOfRangeError, "index -1 is out of range"),
        (_C_ops.scatter, [X, i64([2]), X[:1]], OutOfRangeError, "index 2 is out of range"),
        (_C_ops.scatter, [X, i64([0, 1]), X[:1]], ShapeError, "1 rows, but index lists 2"),
        (
            lambda x, mask, value: _C_ops.index_put(x, [mask], value),
            [X, X > 3, X[0, :2]],
            ShapeError,
            "a mask holds at 3 positions",
        ),
        (lambda x: _C_ops.crop(x, [2, 2], [0, 2]), [X], ShapeError, "the crop reaches to 4"),
        (lambda x: _C_ops.unstack(x, 0, 3), [X], ShapeError, "has size 2, but num is 3"),
        (
            lambda x, counts: _C_ops.repeat_interleave_with_tensor_index(x, counts, 0),
            [X, i64([3, -1])],
            ArgumentError,
            "cannot be repeated -1 times",
        ),
        (lambda x: _C_ops.einsum([x, x], "ij,ji"), [X], ShapeError, "label j stands for both"),
        (lambda x: _C_ops.einsum([x], "ij->k"), [X], ArgumentError, "each must be an operand's"),
        (_C_ops.inverse, [f32([[1, 2], [2, 4]])], ArgumentError, "matrix 0 is singular"),
        (lambda x: _C_ops.multinomial(x, 2), [f32([0, 1])], ArgumentError, "too few positive"),
    ],
)
def test_refused(function, inputs, error, message):
    with pytest.raises(error, match=message):
        run_eager(function, *inputs)
