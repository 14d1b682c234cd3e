"""The detection ops against Paddle: every result, in Paddle's order."""

import jax
import numpy as np
import pytest

import pirjax
from pirjax.testing import OpCase
from tests.helpers import check, f32, i32, normal
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

RNG = np.random.default_rng(0)
VARIANCES = [0.1, 0.15, 0.2, 0.25]
CASES = {}


def add(op, operands, common, **variants):
    for label, attrs in variants.items():
        CASES[f"{op}-{label}"] = OpCase(op, operands, common | attrs)


def boxes(*shape, shortest=1, longest=25):
    corner = RNG.uniform(0, 30, (*shape, 2))
    return f32(np.concatenate([corner, corner + RNG.uniform(shortest, longest, corner.shape)], -1))


def distinct(*shape):
    return f32((RNG.permutation(np.prod(shape)).reshape(shape) + 0.5) / np.prod(shape))


def tied(*shape):
    return f32(RNG.integers(0, 8, shape) / 8)


def wide(*arrays):
    return [x.astype(np.float64) for x in arrays]


NMS = {"score_threshold": 0.25, "nms_top_k": -1, "keep_top_k": -1}
LIMITS = {"nms_top_k": 20, "keep_top_k": 25, "background_label": 2}
# Whole numbers make overlaps equal to the threshold; some boxes are empty, and some inverted.
ROUGH = np.round(boxes(3, 60, shortest=-2, longest=12) / 3)
add(
    "multiclass_nms3",
    [ROUGH, tied(3, 4, 60) * f32([1, 0, 1])[:, None, None], None],
    NMS,
    all={"nms_threshold": 0.25},
    limited=LIMITS | {"normalized": False, "nms_threshold": 0.5},
    nothing={"score_threshold": 1},
    none_wanted={"keep_top_k": 0},
)
add(
    "multiclass_nms3",
    [*wide(boxes(2, 200), distinct(2, 3, 200)), None],
    NMS,
    adaptive={"nms_threshold": 0.9, "nms_eta": 0.97, "background_label": -1},
)
add(
    "multiclass_nms3",
    [boxes(2, 2500), tied(2, 3, 2500) * f32([1, 0.4])[:, None, None], None],
    NMS,
    many_then_few={"keep_top_k": 90},
)
add(
    "multiclass_nms3",
    [boxes(70, 4), tied(70, 4), i32([30, 0, 40])],
    NMS,
    per_class={"normalized": False},
    per_class_limited=LIMITS,
)
add(
    "matrix_nms",
    [boxes(2, 400), distinct(2, 3, 400)],
    NMS,
    linear={"post_threshold": 0.1},
    limited=LIMITS | {"normalized": False},
    gaussian={"use_gaussian": True, "gaussian_sigma": 1.5, "nms_top_k": 256, "keep_top_k": 150},
    nothing={"post_threshold": 1},
)
add("matrix_nms", wide(ROUGH, distinct(3, 2, 60)), NMS, rough={"post_threshold": 0.01})

PROPOSING = {"pre_nms_top_n": 90, "post_nms_top_n": 20, "nms_thresh": 0.6, "min_size": 3, "eta": 1}
add(
    "generate_proposals",
    [
        distinct(3, 4, 5, 7),
        3 * normal(3, 16, 5, 7),
        f32([[40, 50], [2, 2], [45, 30]]),
        boxes(5, 7, 4),
        distinct(5, 7, 4, 4),
    ],
    PROPOSING,
    limited={},
    adaptive={"pre_nms_top_n": 0, "post_nms_top_n": -1, "eta": 0.98, "nms_thresh": 0.9},
    continuous={"pixel_offset": False, "min_size": 0, "post_nms_top_n": 500},
    unsuppressed={"pre_nms_top_n": -1, "nms_thresh": 0},
)
# Paddle's first sort is stable only for so few anchors.
add(
    "generate_proposals",
    [tied(1, 3, 2, 2), normal(1, 12, 2, 2), f32([[40, 50]]), boxes(12), distinct(12, 4)],
    PROPOSING,
    ties={},
)
add(
    "collect_fpn_proposals",
    [[boxes(30), boxes(25)], [tied(30, 1), tied(25, 1)], [i32([10, 20]), i32([20, 5])]],
    {},
    some={"post_nms_topn": 30},
    all={"post_nms_topn": 99},
)
SQUARES = f32([[0, 0, side, side] for n in range(3, 11) for side in (2**n * 7 - 1, 2**n * 7)])
add(
    "distribute_fpn_proposals",
    [np.concatenate([SQUARES, boxes(44, shortest=-50, longest=700)]), i32([25, 0, 35])],
    {"min_level": 2, "max_level": 5, "refer_level": 4, "refer_scale": 224, "pixel_offset": True},
    pixels={},
    continuous={"pixel_offset": False, "min_level": 1, "max_level": 11},
    one_level={"min_level": 5},
)

DECODE = {"code_type": "decode_center_size"}
add("box_coder", [boxes(5), distinct(5, 4), boxes(3)], {}, encode={"box_normalized": False})
add("box_coder", [boxes(5), None, boxes(3, shortest=-9)], {}, encode_plain={})
add("box_coder", [boxes(5), distinct(5, 4), normal(5, 3, 4)], DECODE, rows={"axis": 1})
add(
    "box_coder",
    [boxes(5), None, normal(5, 5, 4)],
    DECODE,
    decode_plain={},
    decode_pixels={"variance": VARIANCES, "box_normalized": False, "axis": 1},
)
add(
    "prior_box",
    [normal(1, 2, 3, 5), normal(1, 3, 31, 47)],
    {"min_sizes": [4, 9.5], "aspect_ratios": [2, 1, 0.5, 3], "variances": VARIANCES},
    flipped={"max_sizes": [8, 20], "step_w": 5},
    ordered={"max_sizes": [8, 20], "min_max_aspect_ratios_order": True, "clip": False},
    stepped={"flip": False, "step_w": 8, "step_h": 6.5, "offset": 0.2},
)
add(
    "anchor_generator",
    [normal(1, 2, 3, 5)],
    {"anchor_sizes": [32, 100], "aspect_ratios": [0.5, 1, 2, 0.7], "variances": VARIANCES},
    square={},
    oblong={"stride": [16, 10], "offset": 0.1},
)
SIZES, YOLO = i32([[100, 160], [75, 50]]), {"anchors": [10, 13, 60, 30], "class_num": 3}
add(
    "yolo_box",
    [normal(2, 16, 3, 5), SIZES],
    YOLO,
    clipped={"conf_thresh": 0.4},
    scaled={"clip_bbox": False, "scale_x_y": 1.2, "downsample_ratio": 8},
)
add(
    "yolo_box",
    [normal(2, 18, 3, 5), SIZES],
    YOLO,
    iou_aware={"iou_aware": True, "iou_aware_factor": 0.3, "conf_thresh": 0.4},
)
add(
    "psroi_pool",
    [normal(3, 42, 14, 11), np.round(2 * boxes(40, shortest=-3)) / 2 - 8, i32([15, 0, 25])],
    {"output_channels": 2, "pooled_height": 7, "pooled_width": 3},
    whole={},
    scaled={"spatial_scale": 0.3},
)


def through_a_program(paddle, op, x, attrs):
    with paddle.pir_utils.IrGuard(), paddle.static.program_guard(paddle.static.Program()):
        results = op(paddle.static.data("x", x.shape, x.dtype), *attrs)
        return paddle.static.Executor().run(feed={"x": x}, fetch_list=list(results))


def run(paddle, name):
    case = CASES[name]
    op = getattr(paddle._C_ops, case.op)
    attrs = [a.convert(case.attrs.get(a.name, a.default)) for a in case.opdef.attrs]
    attrs = [list(value) if isinstance(value, tuple) else value for value in attrs]
    if case.op == "anchor_generator" and paddle is not pirjax:  # Its eager function fails.
        return through_a_program(paddle, op, *case.operands, attrs)
    results = op(*jax.tree.map(paddle.to_tensor, case.operands), *attrs)
    return [np.array(tensor.numpy()) for tensor in jax.tree.leaves(results)]


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, run)


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_paddle(name, paddles):
    check(run(pirjax, name), paddles[name])
