import numpy as np
import pytest

import pirjax as paddle
from pirjax import sparse

INDICES, VALUES = [[1, 0, 1, 0], [2, 1, 2, 0]], [1.0, 2.0, 3.0, 4.0]
DENSE = np.float32([[4, 2, 0], [0, 0, 4]])


def test_repeated_coordinates_add_up():
    x = sparse.sparse_coo_tensor(INDICES, VALUES)
    assert (x.shape, x.dtype, x.nnz(), x.is_sparse()) == ([2, 3], paddle.float32, 4, True)
    np.testing.assert_array_equal(x.numpy(), DENSE, strict=True)
    merged = sparse.coalesce(x)
    assert merged.indices().tolist() == [[0, 0, 1], [0, 1, 2]]
    assert merged.values().tolist() == [4, 2, 4]


def test_a_transpose_keeps_the_order_of_the_values():
    x = sparse.transpose(sparse.sparse_coo_tensor(INDICES, VALUES), [1, 0])
    assert (x.shape, x.indices().tolist(), x.values().tolist()) == ([3, 2], INDICES[::-1], VALUES)


def test_a_product_has_gradients_for_both_factors():
    values = paddle.to_tensor(VALUES)
    y = paddle.to_tensor([[1.0, 2], [3, 4], [5, 6]], stop_gradient=False)
    product = sparse.matmul(sparse.sparse_coo_tensor(INDICES, values, stop_gradient=False), y)
    np.testing.assert_array_equal(product, DENSE @ y.numpy())
    product.backward()
    assert values.grad.tolist() == [11, 7, 11, 3]
    np.testing.assert_array_equal(y.grad, DENSE.T @ np.ones([2, 2]))


def test_a_product_of_batches():
    x = sparse.sparse_coo_tensor([[0, 1, 1, 0], *INDICES], VALUES, dtype="float64")
    y = np.arange(12.0).reshape(2, 3, 2)
    np.testing.assert_array_equal(sparse.matmul(x, paddle.to_tensor(y)), x.numpy() @ y)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x: sparse.sparse_coo_tensor([[0.5]], [1.0]), "must be integers"),
        (lambda x: sparse.sparse_coo_tensor(INDICES, [1.0]), "4 coordinates but 1 values"),
        (lambda x: sparse.sparse_coo_tensor(INDICES, VALUES, [6]), "must be 2 sizes"),
        (lambda x: sparse.sparse_coo_tensor(INDICES, VALUES, [3, 2]), "inside the shape"),
        (lambda x: sparse.transpose(x, [0, 0]), "each of the 2 axes once"),
        (lambda x: sparse.matmul(x, paddle.ones([2, 2])), "cannot be multiplied"),
        (lambda x: sparse.matmul(x, x), "a dense y"),
        (lambda x: sparse.coalesce(x.to_dense()), "must come from sparse_coo_tensor"),
    ],
)
def test_mistakes(call, words):
    with pytest.raises(paddle.errors.PirjaxError, match=words):
        call(sparse.sparse_coo_tensor(INDICES, VALUES))
