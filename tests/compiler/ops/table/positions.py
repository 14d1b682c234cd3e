"""Rows for ops that read, write, rank and reorder elements by position."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

X, SIZES = normal(2, 3), i64([8, 3, 5, 7])
GRID = f32([[1, 6, 3], [5, 2, 4]])
MASK = np.array([[True, False, True], [False, False, True]])

ROWS = [
    Row(
        "set_value",
        [i64([[1, 2, 3], [4, 5, 6]])],
        {"starts": [0], "ends": [3], "steps": [2], "axes": [1], "shape": [2], "values": [8, 9]},
        i64([[8, 2, 9], [8, 5, 9]]),
    ),
    Row("crop", [X], {"shape": [1, -1], "offsets": [1, 1]}, X[1:, 1:]),
    Row("index_select", [X, i64([2, 0])], {"axis": 1}, X[:, [2, 0]]),
    Row("index_sample", [GRID, i32([[2, 2], [0, 1]])], want=f32([[3, 3], [5, 2]])),
    Row("take_along_axis", [GRID, i64([[1, 0]])], {"axis": 0}, f32([[5, 6]])),
    Row("scatter", [f32([1, 2, 3]), i64([2, 0, 2]), f32([7, 8, 9])], want=f32([8, 2, 9])),
    Row(
        "scatter_nd_add",
        [GRID, i64([[0, 1], [1, 2], [0, 1]]), f32([10, 20, 30])],
        want=f32([[1, 46, 3], [5, 2, 24]]),
    ),
    Row(
        "index_add",
        [GRID, i64([2, 2]), f32([[10, 20], [30, 40]])],
        {"axis": 1},
        f32([[1, 6, 33], [5, 2, 74]]),
    ),
    Row(
        "put_along_axis",
        [GRID, i64([[0, 0], [2, 1]]), f32([[2, 3], [4, 5]])],
        {"axis": 1, "reduce": "mul"},
        f32([[6, 6, 3], [5, 10, 16]]),
    ),
    Row(
        "index_put",
        [GRID, [MASK], f32([7, 8, 9])],
        want=f32([[7, 6, 8], [5, 2, 9]]),
        label="mask",
    ),
    Row("topk", [GRID], {"k": 2}, (f32([[6, 3], [5, 4]]), i64([[1, 2], [0, 2]]))),
    Row("kthvalue", [GRID], {"k": 2}, (f32([3, 4]), i64([2, 2]))),
    Row("searchsorted", [f32([1, 3, 3, 5]), GRID], want=i64([[0, 4, 1], [3, 1, 3]])),
    Row("unstack", [X], {"axis": 1, "num": 3}, list(X.T)),
    Row("unbind", [SIZES], want=[np.asarray(size) for size in SIZES]),
    Row("flip", [X], {"axis": [-1]}, X[:, ::-1]),
    Row("reverse", [SIZES], {"axis": [0]}, SIZES[::-1]),
    Row("roll", [X], {"shifts": [1, -1], "axis": [0, 1]}, np.roll(X, (1, -1), (0, 1))),
    Row("expand_as", [X[0], GRID], {"target_shape": [-1, 3]}, X[[0, 0]]),
    Row("broadcast_tensors", [[X[0], X[:, :1]]], want=[X[[0, 0]], X[:, [0, 0, 0]]]),
    Row("meshgrid", [[X[:, 0], X[0]]], want=[X[:, [0, 0, 0]], X[[0, 0]]]),
    Row("repeat_interleave", [X], {"repeats": 2, "axis": 1}, X.repeat(2, 1)),
    Row(
        "repeat_interleave_with_tensor_index",
        [X, i64([2, 0, 3])],
        {"axis": 1},
        X[:, [0, 0, 2, 2, 2]],
    ),
    Row("sequence_mask", [i64([1, 3, 0])], want=i64([[1, 0, 0], [1, 1, 1], [0, 0, 0]])),
    Row(
        "dist_op.reshard",
        [X],
        {"process_ids": [0], "mesh_shape": [1], "dim_names": ["x"], "axes": [0]},
        X,
    ),
    Row("assign_out_", [X, f32([0])], want=X),
    *(Row(op, [X], {"dst_place_type": 0}, X) for op in ("memcpy", "memcpy_h2d", "memcpy_d2h")),
    Row(
        "full_batch_size_like",
        [X],
        {"shape": [-1, 2], "dtype": "int64", "value": 7, "input_dim_idx": 1},
        np.full((3, 2), 7),
    ),
    Row("full_", [f32([1, 2])], {"shape": [2], "value": 5}, f32([5, 5])),
    Row("empty", [], {"shape": [2, 3]}, 0 * GRID),
    Row("empty_like", [X], {"dtype": "int32"}, np.zeros((2, 3), np.int32)),
    Row("is_empty", [X], want=np.array(False)),
    Row("linspace", [f32([1]), f32([0]), i32([5])], {"dtype": "float32"}, f32([4, 3, 2, 1, 0]) / 4),
]

NOT_COMPARED = {
    **dict.fromkeys(["empty", "empty_like"], "Paddle leaves the elements undefined"),
    "dist_op.reshard": "Paddle has it only in a program that it has partitioned",
    "memcpy": "Paddle has it in static mode only",
}
GRADIENT_NOT_COMPARED = {
    "scatter": "Paddle also gives a gradient to an update that a later one overwrites",
    "assign_out_": "it would write to a leaf that wants its gradient",
    **dict.fromkeys(["memcpy_h2d", "memcpy_d2h"], "Paddle has no gradient for it"),
}
