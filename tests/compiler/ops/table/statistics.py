"""Rows for ranges, triangles, draws, running extrema, medians and counts."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64

GRID = f32([[1, 6, 3, 8], [5, 2, 4, 0]])
MANY = np.ones(2000, np.float32)


def has_moments(mean, variance):
    return lambda x: abs(x.mean() / mean - 1) < 0.1 and abs(x.var() / variance - 1) < 0.3


ROWS = [
    Row("range_v2", [i64([1]), i64([7]), i64([3])], {"dtype": "int64"}, i64([1, 4, 7])),
    Row("logspace", [f32([0]), f32([2]), i32([3]), f32([3])], {"dtype": "float32"}, f32([1, 3, 9])),
    Row("diag_embed", [f32([1, 2])], {"offset": -1}, np.diag(f32([1, 2]), -1)),
    Row(
        "tril_indices",
        [],
        {"rows": 4, "cols": 3, "offset": 1, "dtype": "int64"},
        i64(np.tril_indices(4, 1, 3)),
    ),
    Row(
        "triu_indices",
        [],
        {"row": 2, "col": 4, "offset": 1, "dtype": "int32"},
        i32(np.triu_indices(2, 1, 4)),
    ),
    Row("binomial", [MANY * 40, MANY * 0.25], holds=has_moments(10, 7.5)),
    Row("poisson", [MANY * 3], holds=has_moments(3, 3)),
    Row("standard_gamma", [MANY * 2], holds=has_moments(2, 2)),
    Row("exponential_", [MANY], {"lam": 2}, holds=has_moments(0.5, 0.25)),
    Row("random", [MANY], {"from": -1, "to": 2}, holds=lambda x: {*x} == {-1, 0, 1}),
    Row("reduce_as", [GRID, GRID[:, :1]], want=f32([[18], [11]])),
    Row(
        "nansum",
        [f32([[1, np.nan], [2, 4]])],
        {"axis": [1]},
        f32([1, 6]),
        want_grads={"x": f32([[1, 0], [1, 1]])},
    ),
    Row("var", [GRID], {"axis": [1]}, lambda x: x.var(1, ddof=1)),
    Row("std", [GRID], {"unbiased": False, "correction": 0}, np.std),
    Row("logcumsumexp", [GRID], want=lambda x: np.log(np.exp(x).cumsum(-1))),
    Row("cummax", [GRID[0]], want=(f32([1, 6, 6, 8]), i64([0, 1, 1, 3]))),
    Row("cummin", [i64([5, 2, 2, 3])], want=(i64([5, 2, 2, 2]), i64([0, 1, 2, 2]))),
    Row("mode", [i64([3, 1, 3, 1, 2])], want=(i64(1), i64(3))),
    Row("median", [GRID], {"axis": [1]}, (f32([[4.5], [3]]), i64([[[2, 1]], [[1, 2]]]))),
    Row("nanmedian", [f32([4, np.nan, 1])], {"mode": "min"}, (f32([1]), i64([2]))),
    Row("bincount", [i64([1, 3, 1]), f32([1, 2, 4])], {"minlength": 2}, f32([0, 5, 0, 2])),
    Row("histogram", [GRID], {"bins": 2, "min": 1, "max": 6}, i64([3, 3])),
]

GRADIENT_NOT_COMPARED = {"diag_embed": "Paddle has no gradient for it"}
