"""Small inputs that stand for huge work are refused, and large ordinary ones scale."""

import cProfile
import functools
import pstats

import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit
from pirjax.errors import ShapeError
from pirjax.static import InputSpec


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ("*".join(["(a+b+c+d+e+f+g+h+i+j+k)"] * 5), "terms; the limit is 512"),
        ("%".join("abcdefghijklmnopqrstuvwxyz"), "the limit is"),
    ],
)
def test_a_size_that_multiplies_out(size, cause):
    with pytest.raises(ShapeError, match=cause):
        InputSpec([size])


@pytest.mark.parametrize(("size", "cause"), [(None, "is a product of"), (3, "is too large")])
def test_a_size_that_is_squared_again_and_again(size, cause):
    def squared(x):
        return functools.reduce(lambda y, _: paddle.outer(y, y).flatten(), range(64), x)

    with pytest.raises(ShapeError, match=cause):
        jit.trace(squared, InputSpec([size]))


@pytest.mark.parametrize(
    "make",
    [
        lambda x: paddle.zeros([2**31, 2**31]),
        lambda x: paddle.zeros([0, 2**40, 2**40]),
        lambda x: F.conv2d(x, x, padding=2**30, stride=2**30),
        lambda x: F.max_pool2d(x, 2**31 - 1, 2**31 - 1, 2**30 - 1),
        jit.to_static(lambda x: x.tile([2**31, 2**31]).sum(), [InputSpec([None] * 4)]),
    ],
)
def test_a_tensor_whose_bytes_cannot_be_counted(make):
    with pytest.raises(ShapeError, match="is too large"):
        make(paddle.ones([1, 1, 2, 2]))


def test_views_nest_deeper_than_calls():
    views = [paddle.zeros([2, 2])]
    for _ in range(1200):
        views.append(views[-1].T)
    views[-1].add_(paddle.ones([2, 2]))
    views[0].scale_(2)
    assert {tuple(view.flatten().tolist()) for view in views[::100]} == {(2, 2, 2, 2)}


JOINS = {
    "side by side": lambda xs: paddle.concat(xs, 1),
    "youngest first": lambda xs: paddle.concat(xs[::-1], 1),
    "end to end": lambda xs: paddle.concat(xs)[1:],
    "after a slice": lambda xs: paddle.stack([x[1:] for x in xs]),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", JOINS)
def test_inference_is_linear_in_the_number_of_open_batches(name):
    def calls(count):
        with cProfile.Profile() as profile:
            program = jit.trace(JOINS[name], [InputSpec([None, 2])] * count)
            assert jit.compile(paddle.pir.parse(str(program))).accepts([[3, 2]] * count)
        return pstats.Stats(profile).total_calls

    assert calls(200) < 5 * calls(50)
