import numpy as np

import pirjax as paddle
from pirjax.optimizer.inverse_hessian import InverseHessian


def bfgs(moves, changes, scale):
    estimate = scale * np.eye(6)
    for move, change in zip(moves, changes):
        projection = np.eye(6) - np.outer(move, change) / (move @ change)
        estimate = projection @ estimate @ projection.T + np.outer(move, move) / (move @ change)
    return estimate


def test_it_is_the_bfgs_update_as_the_history_grows_slides_and_is_restored():
    rng = np.random.default_rng(0)
    moves, vector = rng.normal(size=(12, 6)), rng.normal(size=6)
    changes = moves * rng.uniform(0.5, 2, moves.shape)
    history = {
        "old_sk": list(map(paddle.to_tensor, moves)),
        "old_yk": list(map(paddle.to_tensor, changes)),
        "ro": 1 / (moves * changes).sum(1),
    }
    estimate = InverseHessian()
    for start, end in [(0, 0), (0, 1), (0, 2), (0, 10), (1, 11), (1, 11), (2, 12), (0, 5)]:
        state = {key: items[start:end] for key, items in history.items()} | {"H_diag": 0.7}
        expected = bfgs(moves[start:end], changes[start:end], 0.7) @ vector
        np.testing.assert_allclose(estimate.times(paddle.to_tensor(vector), state, 10), expected)
