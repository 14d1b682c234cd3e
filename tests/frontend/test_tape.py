"""What the gradient tape keeps alive."""

import weakref

import pytest

import pirjax as paddle
from tests.helpers import check, f32, leaf


@pytest.mark.parametrize(
    ("function", "slope"),
    [(lambda y: y + y, 2), (lambda y: paddle.ones([1]) - y, -1), (lambda y: y.scale(3, 1), 3)],
    ids=["add", "subtract", "scale"],
)
def test_a_linear_op_lets_go_of_its_operands(function, slope):
    x = leaf(f32([1, 2]))
    square = x * x
    array, out = weakref.ref(square.payload), function(square)
    del square
    assert array() is None
    (first,) = paddle.grad(out, x, create_graph=True)
    check([first, *paddle.grad(first, x)], [f32([2, 4]) * slope, f32([2, 2]) * slope])


def test_a_gradient_of_another_shape_is_still_refused():
    out = leaf(f32([1, 2])) + leaf(f32([3, 4]))
    out.register_hook(lambda gradient: paddle.ones([3]))
    with pytest.raises(ValueError, match="shape"):
        out.sum().backward()
