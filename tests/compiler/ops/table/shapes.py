"""Rows for ops that create, rearrange and index tensors."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

X, CUBE, SIZES = normal(2, 3), normal(4, 5, 6), i64([8, 3, 5, 7])
END = 2**31 - 1
NODES = f32([[0, 2, 3], [1, 4, 5], [2, 6, 7]])
EDGES = [i64([0, 1, 2, 0]), i64([1, 2, 1, 0])]


def assigned(index):
    def reference(x, values):
        x = x.copy()
        x[index] = values
        return x

    return reference


def sliced(axes, starts, ends, **more):
    return {"axes": axes, "starts": starts, "ends": ends, **more}


ROWS = [
    Row("assert", [np.array([True]), None], want=()),
    Row("builtin.barrier", [X, f32([np.nan, 1])], want=X),
    Row("builtin.overwrite", [f32([1]), f32([5])], want=f32([1]), want_grads={"replaced": [1]}),
    Row("builtin.slice", [[X, CUBE]], {"index": 1}, CUBE),
    Row("full", [], {"shape": [2, 3], "value": 1.5}, np.full((2, 3), 1.5, np.float32)),
    Row(
        "full",
        [],
        {"shape": [], "value": 2**60 + 1, "dtype": "int64"},
        i64(2**60 + 1),
        label="exact",
    ),
    Row(
        "full",
        [],
        {"shape": [100], "value": -np.inf},
        np.full(100, -np.inf, np.float32),
        label="infinite",
    ),
    Row("full_int_array", [], {"value": [1, -1, 2**40]}, i64([1, -1, 2**40])),
    Row(
        "full_with_tensor",
        [f32([2.5])],
        {"shape": [2, 2], "dtype": "float64"},
        np.full((2, 2), 2.5),
    ),
    Row("full_like", [X], {"value": 7, "dtype": "int32"}, np.full((2, 3), 7, np.int32)),
    Row(
        "assign_value",
        [],
        {"shape": [2, 2], "dtype": "float32", "values": [1, 2.5, np.nan, -0.0]},
        f32([[1, 2.5], [np.nan, 0]]),
    ),
    Row(
        "assign_value_",
        [i64([0, 0])],
        {"shape": [2], "dtype": "int64", "values": [4, 5]},
        i64([4, 5]),
    ),
    Row("arange", [i64([2]), i64([9]), i64([3])], want=i64([2, 5, 8])),
    Row(
        "arange", [i64([3]), i64([0]), i64([-1])], {"dtype": "int32"}, i32([3, 2, 1]), label="down"
    ),
    Row(
        "arange",
        [f32([0]), f32([1]), f32([0.25])],
        {"dtype": "float32"},
        f32([0, 0.25, 0.5, 0.75]),
        label="float",
    ),
    Row("shape64", [CUBE], want=i64([4, 5, 6])),
    Row("shape", [X], want=i32([2, 3])),
    Row("shape64", [f32(1)], want=i64([]), label="zero-dim"),
    Row("numel", [CUBE], want=i64(120)),
    Row("reshape", [CUBE], {"shape": [0, -1, 3]}, CUBE.reshape(4, 10, 3)),
    Row("reshape", [i64([7])], {"shape": []}, i64(7), label="zero-dim"),
    Row("reshape", [normal(0, 3)], {"shape": [3, 0]}, normal(3, 0), label="empty"),
    Row("reshape", [normal(0, 3, 4)], {"shape": [0, -1, 2]}, normal(0, 6, 2), label="empty-free"),
    Row("flatten", [CUBE], {"start_axis": 1, "stop_axis": -1}, CUBE.reshape(4, 30)),
    Row("flatten", [f32(2)], {"start_axis": 0, "stop_axis": -1}, f32([2]), label="zero-dim"),
    Row("squeeze", [normal(1, 3, 1)], {"axis": [-1]}, lambda x: x[..., 0]),
    Row("squeeze", [i64([[5]])], want=i64(5), label="all"),
    Row("unsqueeze", [X], {"axis": [0, -1, 1]}, X[None, None, :, :, None]),
    Row("transpose", [CUBE], {"perm": [2, 0, -2]}, CUBE.transpose(2, 0, 1)),
    Row("expand", [normal(3, 1)], {"shape": [2, -1, 4]}, lambda x: np.broadcast_to(x, (2, 3, 4))),
    Row("expand", [i64([5])], {"shape": [3]}, i64([5, 5, 5]), label="int"),
    Row("tile", [X], {"repeat_times": [2, 1, 3]}, np.tile(X, (2, 1, 3))),
    Row(
        "concat", [[X, normal(2, 4), normal(2, 0)]], {"axis": -1}, lambda xs: np.concatenate(xs, 1)
    ),
    Row("concat", [[SIZES, i64([1])]], want=np.concatenate, label="int"),
    Row("stack", [[X, 2 * X]], {"axis": -1}, lambda xs: np.stack(xs, -1)),
    Row("stack", [[i64(3), i64(4)]], want=i64([3, 4]), label="zero-dim"),
    Row("split", [CUBE], {"sections": [1, -1, 2], "axis": 2}, np.split(CUBE, [1, 4], 2)),
    Row("split", [SIZES], {"sections": [3, 1], "axis": 0}, np.split(SIZES, [3]), label="int"),
    Row("split_with_num", [CUBE], {"num": 2, "axis": -1}, np.split(CUBE, 2, 2)),
    Row("split_with_num", [SIZES], {"num": 4, "axis": 0}, np.split(SIZES, 4), label="int"),
    Row("slice", [CUBE], sliced([0, 2], [1, -4], [END, -1]), CUBE[1:, :, -4:-1]),
    Row("slice", [CUBE], sliced([1], [-99], [99]), CUBE, label="clamped"),
    Row("slice", [CUBE], sliced([1], [3], [2]), CUBE[:, 3:2], label="empty"),
    Row(
        "slice",
        [CUBE],
        sliced([0, 1], [-1, 2], [END, 3], decrease_axis=[0, 1]),
        CUBE[-1, 2],
        label="index",
    ),
    Row("slice", [SIZES], sliced([0], [2], [3], decrease_axis=[0]), i64(5), label="int"),
    Row(
        "strided_slice",
        [CUBE],
        sliced([1, 2], [0, -2], [END, 0], strides=[2, -3]),
        CUBE[:, ::2, -2:0:-3],
    ),
    Row(
        "strided_slice",
        [SIZES],
        sliced([0], [-1], [-END], strides=[-1]),
        SIZES[::-1],
        label="reversed",
    ),
    Row(
        "set_value_with_tensor",
        [CUBE, normal(3)],
        sliced([0, 2], [1, 0], [2, END], steps=[1, 2], decrease_axes=[0]),
        assigned(np.s_[1, :, ::2]),
    ),
    Row(
        "set_value_with_tensor",
        [X, normal(2, 1)],
        sliced([1], [0], [1], steps=[1], decrease_axes=[1], none_axes=[2]),
        assigned(np.s_[:, 0, None]),
        label="new-axis",
    ),
    Row("gather", [CUBE, i64([4, 0, 0, -1])], {"axis": 1}, CUBE[:, [4, 0, 0, -1]]),
    Row("gather", [SIZES, i32(2)], want=i64(5), label="zero-dim"),
    Row("gather", [X, i64([[1], [0]])], want=X[::-1], label="column"),
    Row("send_u_recv", [NODES, *EDGES], want=f32([[0, 2, 3], [2, 8, 10], [1, 4, 5]])),
    Row(
        "send_u_recv",
        [NODES, *EDGES],
        {"reduce_op": "MEAN", "out_size": [4]},
        (f32([[0, 2, 3], [1, 4, 5], [1, 4, 5], [0, 0, 0]]), i32([1, 2, 1, 0])),
        label="mean",
    ),
    Row(
        "send_u_recv",
        [i64([-3, -4]), i64([0, 1]), i64([0, 0])],
        {"reduce_op": "MEAN"},
        i64([-3, 0]),
        label="int-mean",
    ),
    Row(
        "send_u_recv",
        [-NODES, *EDGES],
        {"reduce_op": "MAX", "out_size": [4]},
        -f32([[0, 2, 3], [0, 2, 3], [1, 4, 5], [0, 0, 0]]),
        label="max",
    ),
    Row(
        "send_u_recv",
        [f32([1, 1, 4]), i32([0, 1, 2]), i32([2, 2, 2])],
        {"reduce_op": "MIN"},
        f32([0, 0, 1]),
        want_grads={"x": [1, 1, 0]},
        label="tie",
    ),
    Row("send_u_recv", [NODES, i64([]), i64([])], want=0 * NODES, label="no-edges"),
]

NOT_COMPARED = {
    "assert": "Paddle has it in static mode only",
    "builtin.slice": "Paddle has no function for it",
    "builtin.barrier": "it is pirjax's own",
    "builtin.overwrite": "it is pirjax's own",
    "share_data_": "Paddle has it in static mode only",
    "assign_value": "Paddle has it in static mode only",
    "split_with_num": "Paddle's op takes no negative axis; test_api compares the public function",
}
GRADIENT_NOT_COMPARED = {"full_with_tensor": "Paddle has no gradient for it on a CPU"}
