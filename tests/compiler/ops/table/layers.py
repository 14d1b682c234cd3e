"""Rows for the ops behind activation layers, dense layers and the losses of sequences."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

X, Y = normal(2, 4), normal(2, 3)
P = f32([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]])


def swiglu(x, y):
    x, y = np.split(x, 2, -1) if y is None else (x, y)
    return x / (1 + np.exp(-x)) * y


def softplus(*logits):
    return np.logaddexp(0, f32(logits))


ROWS = [
    Row("rrelu", [f32([-2, 3])], {"lower": 0.1, "upper": 0.3, "is_test": True}, f32([-0.4, 3])),
    Row("rrelu_grad", [X, X + 1, X + 2], want=lambda x, slopes, gradient: slopes * gradient),
    Row("swiglu", [X], want=swiglu),
    Row(
        "linear_v2",
        [X, normal(3, 4), normal(3)],
        {"transpose_weight": True},
        lambda x, weight, bias: x @ weight.T + bias,
    ),
    Row(
        "bilinear",
        [X, Y, normal(2, 4, 3), normal(1, 2)],
        want=lambda x, y, weight, bias: np.einsum("ni,kij,nj->nk", x, weight, y) + bias,
    ),
    Row(
        "embedding_with_scaled_gradient",
        [i64([1, 1, 1]), Y],
        want=Y[[1, 1, 1]],
        want_grads={"weight": f32([[0] * 3, [1] * 3])},
    ),
    # Class 0 turns right at the root and is there; class 2 turns left, then right at node 1.
    Row(
        "hsigmoid_loss",
        [f32([[1], [3]]), i64([0, 2]), f32([[0.5], [-1]])],
        {"num_classes": 3},
        f32([[softplus(-0.5, 0).sum()], [softplus(1.5, 3).sum()]]),
    ),
    # Label 1 in two steps is 1 1, or a blank and 1 in either order.
    Row(
        "warpctc",
        [np.log(P)[:, None], i32([[1]]), i64([2]), i64([1])],
        want=-np.log(f32([[0.3 * 0.6 + 0.5 * 0.6 + 0.3 * 0.1]])),
    ),
    # Two blanks, the last at the end, and label 2 in either step.
    Row(
        "warprnnt",
        [np.log(np.stack([P, P[::-1]]))[None], i32([[2]]), i32([2]), i32([1])],
        want=-np.log(f32([0.2 * 0.1 * 0.5 + 0.5 * 0.3 * 0.5])),
    ),
]

NOT_COMPARED = {"rrelu_grad": "Paddle has no function for it; the row of rrelu runs it"}
