"""Rows for losses and metrics."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64

P = f32([[0.5, 0.25, 0.25], [0.1, 0.2, 0.7]])
SOFT = f32([[0, 0.5, 0.5], [1, 0, 0]])
BINARY = -SOFT * np.log(P) - (1 - SOFT) * np.log(1 - P)

ROWS = [
    Row(
        "cross_entropy_with_softmax",
        [np.log(P) + 3, i64([[1], [-100]])],
        want=(P, f32([[np.log(4)], [0]])),
    ),
    Row("legacy.cross_entropy", [P, SOFT], {"soft_label": True}, np.log(f32([[4], [10]]))),
    Row("nll_loss", [-P, i64([0, 2]), f32([1, 2, 3])], want=(f32(2.6 / 4), f32(4))),
    Row("sigmoid_cross_entropy_with_logits", [np.log(P / (1 - P)), SOFT], want=BINARY),
    Row("bce_loss", [P, SOFT], want=BINARY),
    Row(
        "log_loss",
        [f32([[0], [0.75]]), f32([[1], [0]])],
        {"epsilon": 0.25},
        -np.log(f32([[0.25], [0.5]])),
    ),
    Row("huber_loss", [f32([1, 5]), f32([2, 1])], {"delta": 2}, (f32([0.5, 6]), f32([1, -4]))),
    Row("kldiv_loss", [np.log(P), SOFT], {"reduction": "batchmean"}, f32(np.log(20) / 2)),
    Row("label_smooth", [SOFT], {"epsilon": 0.3}, 0.7 * SOFT + 0.1),
    Row(
        "accuracy",
        [P[:, :2], i64([[0, 1], [2, 1]]), i64([[1], [0]])],
        want=(f32(0.5), i32(1), i32(2)),
    ),
]

NOT_COMPARED = {"legacy.cross_entropy": "Paddle 3 has no such op"}
GRADIENT_NOT_COMPARED = {
    "cross_entropy_with_softmax": "Paddle has none for the first result",
    "sigmoid_cross_entropy_with_logits": "Paddle's is wrong at a logit of 0",
}
