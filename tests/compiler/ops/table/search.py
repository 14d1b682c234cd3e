"""Rows for sorting, for indexing with arrays, and for sizes that depend on data."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

X, CUBE = normal(3, 4), normal(2, 3, 4)
VALUES = i64([3, 1, 1, 3, 3, 7])
EVERYTHING = {"return_inverse": True, "return_counts": True}
# The second overlaps the first by 0.68, and the third overlaps only the second by more than 0.5.
BOXES = f32([[0, 0, 10, 10], [1, 1, 11, 11], [2, 2, 12, 12], [20, 20, 21, 21], [20, 20, 21, 21]])


def put(x, indices, value):
    x = x.copy()
    x[tuple(indices)] = value
    return x


ROWS = [
    Row("one_hot", [i64([[2, 0]])], {"num_classes": 3}, f32([[[0, 0, 1], [1, 0, 0]]])),
    Row("argsort", [X], {"axis": 0}, (np.sort(X, 0), np.argsort(X, 0))),
    Row(
        "argsort",
        [i64([1, 3, 1, 3])],
        {"descending": True, "stable": True},
        (i64([3, 3, 1, 1]), i64([1, 3, 0, 2])),
        label="ties",
    ),
    Row("nonzero", [CUBE > 0], want=np.argwhere),
    Row("nonzero", [np.zeros((2, 3), np.float32)], want=np.argwhere, label="none"),
    Row("nonzero", [normal(0, 3)], want=np.argwhere, label="empty"),
    Row("masked_select", [X, X > 0], want=X[X > 0]),
    Row("masked_select", [X, X[0] > 0], want=X[:, X[0] > 0].ravel(), label="broadcast"),
    Row("masked_select", [X, X > 9], want=f32([]), label="none"),
    Row(
        "unique",
        [VALUES],
        {"return_index": True, **EVERYTHING},
        tuple(np.unique(VALUES, True, True, True)),
    ),
    Row(
        "unique",
        [i32([[2, 1, 2], [0, 5, 0]])],
        {"axis": [1], **EVERYTHING, "dtype": "int32"},
        (i32([[1, 2], [5, 0]]), None, i32([1, 0, 1]), i32([1, 2])),
        label="columns",
    ),
    Row("unique", [f32(2.5)], EVERYTHING, (f32([2.5]), None, i64([0]), i64([1])), label="zero-dim"),
    Row("unique", [i64([])], want=i64([]), label="empty"),
    Row(
        "unique_consecutive",
        [VALUES],
        EVERYTHING,
        (i64([3, 1, 3, 7]), i64([0, 1, 1, 2, 2, 3]), i64([1, 2, 2, 1])),
    ),
    Row(
        "unique_consecutive",
        [i64([[1, 2], [1, 2], [0, 2]])],
        {"axis": [0]},
        i64([[1, 2], [0, 2]]),
        label="rows",
    ),
    Row("nms", [BOXES], {"threshold": 0.5}, i64([0, 2, 3])),
    Row("nms", [BOXES[:0]], {"threshold": 0.5}, i64([]), label="empty"),
    Row("gather_nd", [CUBE, i64([[[1, 2]], [[0, -1]]])], want=CUBE[[[1], [0]], [[2], [-1]]]),
    Row("gather_nd", [VALUES, i32([[5], [0]])], want=i64([7, 3]), label="int"),
    Row("index_put", [CUBE, [i64([0, 1]), i64([2, -3])], normal(4)], want=put),
    Row(
        "index_put",
        [f32([1, 2]), [i64([0, 0])], f32([10, 20])],
        {"accumulate": True},
        f32([31, 2]),
        label="add",
    ),
]
