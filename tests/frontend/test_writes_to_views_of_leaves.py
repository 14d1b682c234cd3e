"""A view of a leaf may be written to, though the leaf itself may not. The numbers are Paddle's."""

import pytest

import pirjax as paddle
from pirjax.errors import GradientError
from tests.helpers import leaf


def fill_transpose(row):
    base = paddle.ones([2, 2])
    base.stop_gradient = False
    view = base.t()
    view[0] = row
    view[1, 0] = row[0] * 2
    return view.t()


@pytest.mark.parametrize(
    "wrap",
    [lambda f: f, paddle.jit.to_static, paddle.jit.to_static(full_graph=True)],
    ids=["eager", "to_static", "full_graph"],
)
def test_the_view_has_the_history_of_what_is_written(wrap):
    function = wrap(fill_transpose)
    for _ in range(2):
        matrix = function(row := leaf([2.0, 3.0]))
        matrix.square().sum().backward()
        assert (matrix.tolist(), row.grad.tolist()) == ([[2, 4], [3, 1]], [20, 6])


def test_the_leaf_gets_the_elements_and_stays_a_leaf():
    base = leaf([[1.0, 1.0], [1.0, 1.0]])
    base[0].add_(leaf([2.0, 3.0])).square().sum().backward()
    assert base.is_leaf
    assert (base.tolist(), base.grad.tolist()) == ([[3, 4], [1, 1]], [[6, 8], [0, 0]])
    with pytest.raises(GradientError, match="a leaf tensor"):
        base[0] = 0
