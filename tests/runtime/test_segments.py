"""Sizes that depend on data, in compiled programs."""

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit
from pirjax.errors import OutOfRangeError
from pirjax.static import InputSpec
from pirjax.vision.ops import nms
from tests.helpers import RUNNERS, check, f32, i64, leaf, normal

every_mode = pytest.mark.parametrize("run", RUNNERS)
CUBE = normal(2, 3, 4)
INDICES = [
    CUBE > 0,
    CUBE > 9,
    CUBE[..., 0] > 0,
    np.s_[:, [True, False, True]],
    np.s_[[1, 0], :, [3, -1]],
    np.s_[:, [[0], [2]], [1, 3]],
    np.s_[1:, 1, [0, 2]],
    np.s_[None, ..., [3, 1]],
    np.s_[[]],
    True,
]


@every_mode
@pytest.mark.parametrize("index", INDICES, ids=range(len(INDICES)))
def test_indexing_with_arrays_follows_numpy(run, index):
    def read_and_write(x):
        negated, zeroed = x.clone(), x.clone()
        negated[index] = -x[index]
        zeroed[index] = 0
        return [x[index], negated, zeroed]

    negated, zeroed = CUBE.copy(), CUBE.copy()
    negated[index] *= -1
    zeroed[index] = 0
    check(run(read_and_write, CUBE), [CUBE[index], negated, zeroed])


@every_mode
def test_a_mask_must_fit(run):
    with pytest.raises(ValueError, match="must match"):
        run(lambda x, mask: x[mask], CUBE, np.array([True]))
    with pytest.raises(OutOfRangeError, match="index 3"):
        run(lambda x: x[[0, 1], [3, 0]], CUBE)


def test_an_integer_is_applied_before_the_arrays():
    check(paddle.to_tensor(CUBE)[1, :, [3, 0]], CUBE[1][:, [3, 0]])


def test_what_follows_sees_the_exact_size_without_recompiling():
    def function(x):
        kept = paddle.exp(x)[x > 0]
        return [paddle.nn.functional.softmax(kept), kept.sum() * kept.shape[0]]

    run, counts = jit.compile(jit.trace(function, InputSpec([None]))), []
    for x in f32([1, -1, 2]), f32([-1, 3, 4]), f32([1, -1, -2]), f32([-1, -1, -1]):
        check(run(x), [t.numpy() for t in function(paddle.to_tensor(x))])
        counts.append(run.compilations)
    assert counts == [2, 2, 2, 2]


@every_mode
def test_tensors_as_sizes(run):
    def function(x, n):
        return [x[:n], x.reshape([n, -1]), paddle.arange(n * 2), paddle.ones([n]).tile([n])]

    x = normal(6)
    check(run(function, x, i64(2)), [x[:2], x.reshape(2, 3), i64([0, 1, 2, 3]), f32([1] * 4)])


@pytest.mark.parametrize("values", [[1, -2, 3], [-1, -2, -3]])
def test_gradients_cross_segments(values):
    def function(x):
        kept = x.masked_select(x > 0)
        return (kept[kept < 9] ** 3).sum() + x.sum()

    want = np.where(f32(values) > 0, 3 * f32(values) ** 2, 0) + 1
    program, x = jit.trace(function, InputSpec([None])), leaf(f32(values))
    for run in function, jit.compile(program):
        check(paddle.grad(run(x), x), [want])
    fn, params = jit.to_jax(program)
    check(jax.grad(lambda x: fn(params, x))(f32(values)), want)
    check(jit.to_static(lambda x: paddle.grad(function(x), x), full_graph=True)(x), [want])


def test_a_float_that_is_read_as_a_size_keeps_its_gradient():
    n = leaf(3.0)
    check(
        paddle.grad(jit.to_static(lambda n: paddle.arange(n).sum() + n * 2, full_graph=True)(n), n),
        [f32(2)],
    )


def test_a_call_keeps_more_segments_than_the_cache_s_size():
    def function(x):
        for limit in range(3):
            x = x[x > limit]
        return x

    x = f32([0, 1, 2, 3])
    run = jit.compile(jit.trace(function, InputSpec([4])), cache_size=1)
    check(run(x), f32([3]))
    count = run.compilations
    check(run(x), f32([3]))
    assert run.compilations == count > 2


def test_segments_draw_different_numbers():
    first, second = jit.to_static(lambda n: (paddle.rand([4]), paddle.rand([n])), full_graph=True)(
        i64(4)
    )
    assert (first != second).all()


@every_mode
def test_nms_with_scores_and_categories(run):
    boxes = f32(
        [[0, 0, 10, 10], [1, 1, 11, 11], [0, 0, 10, 10], [-30, -30, -20, -20], [0, 0, 9, 9]]
    )

    def function(boxes, scores, kinds):
        return [
            nms(boxes, 0.5),
            nms(boxes, 0.5, scores),
            nms(boxes, 0.5, scores, kinds, [0, 1]),
            nms(boxes, 0.5, scores, kinds, [0, 1, 2], 2),
        ]

    inputs = boxes, f32([0.1, 0.9, 0.5, 0.3, 0.7]), i64([0, 0, 1, 1, 2])
    check(run(function, *inputs), [i64([0, 3]), i64([1, 3]), i64([1, 2, 3]), i64([1, 4])])
    check(run(function, *(x[:0] for x in inputs)), [i64([])] * 4)
