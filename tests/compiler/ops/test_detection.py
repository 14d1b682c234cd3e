"""The detection ops in exports, with nothing to work on, and with bad operands."""

import jax
import numpy as np
import pytest

from pirjax import jit
from pirjax.errors import ArgumentError, ShapeError
from pirjax.static import InputSpec
from pirjax.testing import OpCase
from pirjax.testing.case import as_arrays, as_tensors
from tests.compiler.ops.table.detection import BOXES, NMS, ROWS, SCORES
from tests.helpers import check, f32, i32

CASES = {str(row): row for row in ROWS}


def call(name, operands=None, **attrs):
    row = CASES[name]
    case = OpCase(row.op, operands or row.operands, row.attrs | attrs)
    return as_arrays(case.call(*as_tensors(case.operands)))


def padded(x, rows):
    return np.pad(x, [(0, rows - len(x)), (0, 0)])


@pytest.mark.parametrize("name", ["multiclass_nms3", "matrix_nms"])
def test_an_export_pads_the_detections(name):
    case = OpCase(name, attrs=NMS | {"nms_top_k": 2})
    absent = [None] * (len(case.opdef.tensors) - 2)
    specs = InputSpec(["batch", "n", 4]), InputSpec(["batch", 2, "n"])
    exported = jit.export(jit.trace(lambda *inputs: case.call(*inputs, *absent), *specs))
    inputs = np.stack([BOXES] * 3), SCORES * f32([1, 0, 0.15])[:, None, None]
    with jax.enable_x64(True):
        (out, index, lengths), status = exported.call(*inputs)
    want = call(name, inputs, **case.attrs)
    check([out, index, lengths], [padded(want[0], 9), padded(want[1], 9), want[2]])
    assert (int(status["S0"]), bool(status["ok"])) == (len(want[0]), True)
    assert 3 < len(want[0]) < 9


def test_an_export_gives_each_level_its_own_size():
    row = CASES["distribute_fpn_proposals"]
    program = jit.trace(row.call, InputSpec(["n", 4]), InputSpec(["batch"], "int32"))
    with jax.enable_x64(True):
        (parts, lengths, places), status = jit.export(program, bounds={"S2": 1}).call(*row.operands)
    check(parts, list(map(padded, row.want[0], (3, 3, 1))))
    check([lengths, places], list(row.want[1:]))
    assert [int(status[name]) for name in ("S0", "S1", "S2", "ok")] == [1, 2, 0, True]


@pytest.mark.parametrize(
    ("name", "operands", "shapes"),
    [
        ("multiclass_nms3", [BOXES[None, :0], SCORES[..., :0]], [(0, 6), (0, 1), (1,)]),
        ("matrix_nms", [BOXES[None][:0], SCORES[:0]], [(0, 6), (0, 1), (0,)]),
        ("distribute_fpn_proposals", [BOXES[:0], i32([0])], [(0, 4)] * 3 + [(1,)] * 3 + [(0, 1)]),
        ("collect_fpn_proposals", [[BOXES[:0]], [BOXES[:0, :1]]], [(0, 4), (1,)]),
    ],
)
def test_no_boxes_give_empty_results(name, operands, shapes):
    results = jax.tree.leaves(call(name, operands))
    assert [x.shape for x in results] == shapes
    assert not any(x.any() for x in results)


def test_collecting_counts_an_image_without_boxes():
    operands = [[BOXES], [f32([[0.1], [0.2], [0.3]])], [i32([0, 0, 3])]]
    check(call("collect_fpn_proposals", operands), [BOXES[[2, 1]], i32([0, 0, 2])])


@pytest.mark.parametrize(
    ("name", "operands", "attrs", "error", "message"),
    [
        ("multiclass_nms3", [np.tile(BOXES, 2)[None], SCORES], {}, ShapeError, "has 8 numbers"),
        ("matrix_nms", [BOXES[None, :2], SCORES], {}, ShapeError, "size 2 where the other has 3"),
        ("distribute_fpn_proposals", None, {"max_level": 1}, ArgumentError, "below min_level"),
        ("legacy.box_clip", [BOXES, f32([[9, 9, 1]]), i32([2])], {}, ArgumentError, "adds up to 2"),
        ("box_clip", [BOXES, f32([[9, 9, 1]] * 2)], {}, ShapeError, "im_info has 2 rows"),
        ("box_coder-decode", None, {"variance": [1] * 4}, ArgumentError, "not both"),
        ("prior_box", None, {"variances": []}, ArgumentError, "must be 4 numbers"),
        ("prior_box", None, {"max_sizes": [3]}, ArgumentError, "above each of min_sizes"),
        ("yolo_box", None, {"iou_aware": True}, ShapeError, "6 channels, but .* need 7"),
        ("psroi_pool", None, {"pooled_height": 2}, ShapeError, "4 channels, but needs 8"),
    ],
)
def test_bad_operands_and_attributes_raise(name, operands, attrs, error, message):
    with pytest.raises(error, match=message):
        call(name, operands, **attrs)
