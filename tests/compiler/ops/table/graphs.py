"""Rows for the ops on a graph's edges, segments and neighbours."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

NODES, EDGES = normal(3, 2), [i64([0, 1, 2, 0]), i64([1, 2, 1, 0])]
ROW, COLPTR = i64([3, 7, 0, 9, 1, 4, 2]), i64([0, 2, 2, 7])

ROWS = [
    Row(
        "send_ue_recv",
        [f32([[1, 2], [3, 4], [5, 6]]), f32([[1], [2], [3], [4]]), *EDGES],
        {"message_op": "MUL"},
        f32([[4, 8], [16, 20], [6, 8]]),
    ),
    Row("send_uv", [NODES, normal(3, 1), *EDGES], want=lambda x, y, src, dst: x[src] + y[dst]),
    Row(
        "segment_pool",
        [NODES, i32([0, 0, 2])],
        {"pooltype": "MEAN"},
        np.stack([NODES[:2].mean(0), 0 * NODES[0], NODES[2]]),
    ),
    Row(
        "reindex_graph",
        [i64([5, 1]), i64([8, 1, 4, 8]), i32([1, 3])],
        want=(i64([2, 1, 3, 2]), i64([0, 1, 1, 1]), i64([5, 1, 8, 4])),
    ),
    Row(
        "graph_sample_neighbors",
        [ROW, COLPTR, i64([2, 1, 0])],
        {"sample_size": 3, "return_eids": False, "flag_perm_buffer": False},
        holds=lambda out, counts, _: (
            counts.tolist() == [3, 0, 2]
            and len(set(out[:3]) & set(ROW[2:])) == 3
            and out[3:].tolist() == [3, 7]
        ),
    ),
    Row(
        "weighted_sample_neighbors",
        [ROW, COLPTR, f32([1, 1, 1e-9, 1e9, 1e-9, 1e9, 1e-9]), i64([2]), 2 * ROW],
        {"sample_size": 2, "return_eids": True},
        holds=lambda out, counts, ids: sorted(out) == [4, 9] and (ids == 2 * out).all(),
    ),
]
