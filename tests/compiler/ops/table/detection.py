"""Rows for the detection ops. The expected values are literal."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32

# The second box overlaps the first by 0.8, and the third overlaps neither.
BOXES = f32([[0, 0, 10, 10], [0, 0, 10, 8], [20, 20, 30, 30]])
SCORES = f32([[[0.9, 0.8, 0.3], [0.05, 0.6, 0.7]]])
NMS = {"score_threshold": 0.1, "nms_top_k": -1, "keep_top_k": 3, "background_label": -1}
MAP, IMAGE = np.zeros((1, 1, 1, 2), np.float32), np.zeros((1, 1, 10, 20), np.float32)
VARIANCES = [0.1, 0.1, 0.2, 0.2]
PROPOSING = {"pre_nms_top_n": 5, "post_nms_top_n": 2, "nms_thresh": 0.5, "eta": 1}


def detections(*found):
    return f32([[label, score, *BOXES[box]] for label, score, box in found])


def with_variances(boxes):
    return f32(boxes), np.broadcast_to(f32(VARIANCES), np.shape(boxes))


def proposing(*image):
    """The deltas are 0, so that the boxes are the anchors."""
    scores, deltas = SCORES[:, :1, None], np.zeros((1, 4, 1, 3), np.float32)
    return [scores, deltas, f32([image]), BOXES, np.ones_like(BOXES)]


ROWS = [
    Row(
        "multiclass_nms3",
        [BOXES[None], SCORES],
        NMS,
        (detections((0, 0.9, 0), (1, 0.7, 2), (1, 0.6, 1)), i32([[0], [2], [1]]), i32([3])),
    ),
    Row(
        "multiclass_nms3",
        [np.stack([BOXES, BOXES], 1), SCORES[0].T, i32([1, 2])],
        NMS | {"nms_top_k": 1},
        (detections((0, 0.9, 0), (0, 0.8, 1), (1, 0.7, 2)), i32([[0], [2], [5]]), i32([1, 2])),
        label="boxes-per-class",
    ),
    Row(
        "legacy.multiclass_nms",
        [BOXES[None], SCORES],
        NMS | {"score_threshold": 0.95},
        (f32([[-1]]), i32([1])),
    ),
    Row(
        "matrix_nms",
        [BOXES[None], SCORES[:, :1]],
        NMS,
        (detections((0, 0.9, 0), (0, 0.3, 2), (0, 0.16, 1)), i32([[0], [2], [1]]), i32([3])),
    ),
    Row(
        "generate_proposals",
        proposing(25, 40),
        PROPOSING | {"min_size": 2, "pixel_offset": False},
        (f32([[0, 0, 10, 10], [20, 20, 30, 25]]), f32([[0.9], [0.3]]), i32([2])),
    ),
    Row(
        "legacy.generate_proposals",
        proposing(25, 40, 2),
        PROPOSING | {"min_size": 4},
        (BOXES[:1], f32([[0.9]]), i32([1])),
    ),
    Row(
        "collect_fpn_proposals",
        [[BOXES[:2], BOXES[2:]], [f32([[0.1], [0.9]]), f32([[0.5]])], [i32([1, 1]), i32([1, 0])]],
        {"post_nms_topn": 2},
        (BOXES[[2, 1]], i32([1, 1])),
    ),
    Row(
        "distribute_fpn_proposals",
        [BOXES, i32([2, 1])],
        {
            "min_level": 2,
            "max_level": 4,
            "refer_level": 3,
            "refer_scale": 10,
            "pixel_offset": False,
        },
        (
            [BOXES[[1]], BOXES[[0, 2]], BOXES[:0]],
            [i32([1, 0]), i32([1, 1]), i32([0, 0])],
            i32([[1], [0], [2]]),
        ),
    ),
    Row(
        "box_coder",
        [BOXES[:1], None, BOXES[1:]],
        {"variance": VARIANCES},
        f32([[[0, -1, 0, 5 * np.log(0.8)]], [[20, 20, 0, 0]]]),
    ),
    Row(
        "box_coder",
        [BOXES[:1], f32([VARIANCES]), f32([[[0, -1, 0, 5 * np.log(0.8)]], [[20, 20, 0, 0]]])],
        {"code_type": "decode_center_size"},
        BOXES[1:, None],
        label="decode",
    ),
    Row("box_clip", [BOXES - 1, f32([[17, 50, 2]])], want=np.clip(BOXES - 1, 0, f32([24, 8] * 2))),
    Row(
        "legacy.box_clip",
        [BOXES, f32([[10, 8, 1], [50, 80, 2]]), i32([2, 1])],
        want=f32([[0, 0, 7, 9], [0, 0, 7, 8], [20, 20, 30, 24]]),
    ),
    Row("legacy.iou_similarity", [BOXES[:2], BOXES], want=f32([[1, 0.8, 0], [0.8, 1, 0]])),
    Row(
        "yolo_box",
        [
            f32([[0, 0], [0, 0], [0, 0], [np.log(8), 0], [0, -9], [0, 0]])[None, :, None],
            i32([[32, 128]]),
        ],
        {"anchors": [10, 6]},
        (f32([[[22, 0, 42, 31], [0, 0, 0, 0]]]), f32([[[0.25], [0]]])),
    ),
    Row(
        "psroi_pool",
        [
            np.arange(48, dtype=np.float32).reshape(1, 4, 3, 4),
            f32([[0, 0, 2, 1], [9, 9, 9, 9]]),
            i32([2]),
        ],
        {"pooled_width": 2, "output_channels": 2},
        f32([[[[2.5, 15.5]], [[26.5, 39.5]]], [[[0, 0]], [[0, 0]]]]),
    ),
    Row(
        "prior_box",
        [MAP, IMAGE],
        {"min_sizes": [4], "max_sizes": [36], "variances": VARIANCES},
        with_variances(
            [[[[0.15, 0.3, 0.35, 0.7], [0, 0, 0.55, 1]], [[0.65, 0.3, 0.85, 0.7], [0.45, 0, 1, 1]]]]
        ),
    ),
    Row(
        "legacy.density_prior_box",
        [MAP[..., :1], IMAGE[..., :10]],
        {
            "variances": VARIANCES,
            "fixed_sizes": [2],
            "fixed_ratios": [4],
            "densities": [2],
            "flatten_to_2d": True,
        },
        with_variances([[x, y, x + 0.4, y + 0.1] for y in (0.2, 0.7) for x in (0.05, 0.55)]),
    ),
    Row(
        "anchor_generator",
        [MAP],
        {"anchor_sizes": [32], "aspect_ratios": [0.5], "variances": VARIANCES},
        with_variances([[[[-15, -4, 30, 19]], [[1, -4, 46, 19]]]]),
    ),
]

NOT_COMPARED = {
    **{str(row): "Paddle 3 has no such op" for row in ROWS if row.op.startswith("legacy.")},
    "box_clip": "Paddle's kernel needs LoD, which an eager tensor cannot have",
    "anchor_generator": "Paddle's eager function fails; tests/oracle/test_detection.py runs a program",
}
