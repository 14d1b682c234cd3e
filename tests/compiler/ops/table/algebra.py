"""Rows for running sums, norms, diagonals and products of matrices."""

from functools import partial

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i64, normal

X, Y, CUBE = normal(2, 3), normal(3, seed=1), normal(2, 3, 2)
LENGTHS = np.linalg.norm(X, axis=1, keepdims=True)

ATTENDING = [normal(2, 3, 4), normal(2, 5, 4), normal(2, 5, 6)]


def attention(query, key, value, biases, scale=1.0):
    weights = np.exp(query @ key.swapaxes(-1, -2) * scale + sum(biases))
    return weights / weights.sum(-1, keepdims=True) @ value


ROWS = [
    Row(
        "gpu.attention",
        [*ATTENDING, [normal(2, 1, 5), normal(3, 5)]],
        {"scale": 0.5},
        partial(attention, scale=0.5),
    ),
    *(
        Row(
            "gpu.attention",
            [normal(2, queries, 4, seed=1), *ATTENDING[1:]],
            {"is_causal": True},
            lambda q, k, v, _: attention(q, k, v, [np.triu(f32([[-np.inf] * 5] * q.shape[1]), 1)]),
            label=f"causal-{queries}",
        )
        for queries in (3, 5, 7)
    ),
    Row(
        "cpu.softmax_matmul",
        [normal(2, 3, 4), normal(4, 5)],
        want=lambda x, y: np.exp(x) / np.exp(x).sum(-1, keepdims=True) @ y,
    ),
    Row("cumsum", [X], {"axis": 1}, partial(np.cumsum, axis=1)),
    Row(
        "cumprod", [f32([2, 3, 4])], {"dim": 0, "exclusive": True, "reverse": True}, f32([12, 4, 1])
    ),
    Row("increment", [i64([2**40])], {"value": 2}, i64([2**40 + 2])),
    Row("mean_all", [X], want=np.mean),
    Row("amax", [X], {"axis": [1]}, X.max(1)),
    Row("amin", [X], {"keepdim": True}, X.min(keepdims=True)),
    Row("logsumexp", [X], {"axis": [1]}, np.log(np.exp(X).sum(1))),
    Row("p_norm", [X], {"porder": 3, "axis": 1}, np.linalg.norm(X, 3, 1)),
    Row("frobenius_norm", [CUBE], {"axis": [1, 2]}, np.linalg.norm(CUBE, axis=(1, 2))),
    Row("squared_l2_norm", [X], want=f32([(X * X).sum()])),
    Row("dist", [X, Y], {"p": 1}, np.abs(X - Y).sum()),
    Row("norm", [X], {"axis": 1}, (X / LENGTHS, LENGTHS)),
    Row("tril", [X], want=np.tril),
    Row("triu", [CUBE], {"diagonal": -1}, np.triu(CUBE, -1)),
    Row("eye", [], {"num_rows": 2, "num_columns": 3}, f32(np.eye(2, 3))),
    Row("diagonal", [CUBE], {"offset": -1, "axis1": 1, "axis2": 2}, np.diagonal(CUBE, -1, 1, 2)),
    Row("trace", [X], {"offset": 1}, np.trace(X, 1)),
    Row(
        "diag",
        [f32([1, 2])],
        {"offset": 1, "padding_value": 9},
        f32([[9, 1, 9], [9, 9, 2], [9] * 3]),
    ),
    Row("bmm", [CUBE, normal(2, 2, 4)], want=np.matmul),
    Row("mv", [X, Y], want=np.matmul),
    Row("dot", [X, 2 * X], want=2 * (X * X).sum(1)),
    Row("addmm", [Y[:2], X, CUBE[0]], {"beta": 2, "alpha": 3}, 2 * Y[:2] + 3 * X @ CUBE[0]),
    Row("einsum", [[CUBE, X]], {"equation": "...jk,...j->k..."}, np.einsum("ijk,ij->ki", CUBE, X)),
    Row(
        "baddbmm",
        [CUBE[:, :1], CUBE, normal(2, 2, 2)],
        {"beta": 2},
        lambda a, x, y: 2 * a + x @ y,
    ),
    Row("einsum", [[X, Y, X]], {"equation": "ij,j,kj->ki"}, X * Y @ X.T, label="chain"),
    Row("einsum", [[X, Y]], {"equation": "ij,j->i"}, X @ Y, label="pair"),
    Row("multi_dot", [[Y, CUBE[0], X]], want=Y @ CUBE[0] @ X),
    Row("kron", [X, Y[:2]], want=np.kron),
    Row("cross", [X, normal(2, 3, seed=2)], {"axis": 1}, np.cross),
    Row(
        "renorm",
        [f32([[3, 4], [1, 0]])],
        {"p": 2, "axis": 0, "max_norm": 2},
        f32([[1.2, 1.6], [1, 0]]),
    ),
]

NOT_COMPARED = {
    "einsum": "Paddle's op takes no `...`",
    "einsum-chain": "Paddle's op takes two operands at most",
}
