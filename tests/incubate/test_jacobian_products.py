import pytest

import pirjax as paddle
from pirjax.framework.decomposition import set_prim_eager_enabled
from pirjax.incubate.autograd import jvp, vjp


def tensor(*numbers):
    return paddle.to_tensor(numbers, "float32")


def test_both_products_of_a_matrix():
    matrix, x, v = tensor([1, 2], [3, 4]), tensor(1, 1), tensor(1, 10)
    assert [y.tolist() for y in jvp(matrix.matmul, x, v)] == [[3, 7], [21, 43]]
    assert [y.tolist() for y in vjp(matrix.matmul, x, v)] == [[3, 7], [31, 42]]
    assert x.stop_gradient


def test_each_argument_is_a_variable_of_its_own():
    x = tensor(2, 3).requires_grad_()
    _, products = vjp(lambda a, b, unused: a * b * b * x, [x, x, x])
    assert [y.tolist() for y in products] == [[8, 27], [16, 54], [0, 0]]


def test_a_result_that_depends_on_no_argument_has_zeros():
    _, products = jvp(lambda a: (a * a, tensor(5)), tensor(2, 3))
    assert [y.tolist() for y in products] == [[4, 6], [0]]


def test_nested_products_give_second_derivatives_that_have_gradients():
    weight = tensor(1, 2).requires_grad_()
    _, second = jvp(lambda x: jvp(lambda y: weight * y * y * y, x)[1], tensor(2, 3))
    assert second.tolist() == [12, 36]
    assert paddle.grad(second, weight)[0].tolist() == [12, 18]


def test_the_switch_for_primitives_takes_a_bool(capsys):
    set_prim_eager_enabled(True, print_flag=True)
    assert capsys.readouterr().out == "prim enabled: True\n"
    with pytest.raises(AssertionError, match="must be a bool"):
        set_prim_eager_enabled("on")
