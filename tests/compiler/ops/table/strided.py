"""Rows for ops that address elements by their place in memory, on a diagonal or in a list."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

X, Y = normal(2, 3), normal(2, 3, seed=1)

ROWS = [
    Row("as_strided", [X], {"dims": [2, 2], "stride": [1, 3], "offset": 0}, X[:, :2].T),
    Row("tensor_unfold", [X], {"axis": 1, "size": 2, "step": 1}, X[:, [[0, 1], [1, 2]]]),
    Row("view_dtype", [i32([[1, -2], [3, 4]])], {"dtype": "int16"}, lambda x: x.view(np.int16)),
    Row(
        "fill_diagonal",
        [f32([[1, 2, 3], [4, 5, 6]])],
        {"value": 9, "offset": 1},
        f32([[1, 9, 3], [4, 5, 9]]),
    ),
    Row(
        "fill_diagonal_tensor",
        [f32([[1, 2, 3], [4, 5, 6]]), f32([[8, 9]])],
        {"offset": 1},
        f32([[1, 8, 3], [4, 5, 9]]),
    ),
    Row("multiplex", [[X, Y], i32([[1], [0]])], want=np.stack([Y[0], X[1]])),
    Row(
        "shard_index",
        [i64([[1], [4], [6]])],
        {"index_num": 7, "nshards": 2, "shard_id": 1},
        i64([[-1], [0], [2]]),
    ),
]
GRADIENT_NOT_COMPARED = {
    "tensor_unfold": "Paddle does not add up the gradients of overlapping windows",
    "fill_diagonal_tensor": "Paddle has no gradient for y",
}
