"""Greedy suppression over many tiles, against a loop that takes one box at a time."""

import jax
import numpy as np
import pytest

from pirjax import jit
from pirjax.static import InputSpec
from pirjax.testing import OpCase
from pirjax.testing.case import as_arrays, as_tensors
from tests.helpers import f32, i32

DEFAULTS = {
    "score_threshold": -0.5,
    "nms_top_k": -1,
    "keep_top_k": -1,
    "nms_threshold": 0.5,
    "nms_eta": 1.0,
    "background_label": -1,
}


def run(op, *operands, **attrs):
    case = OpCase(op, list(operands), attrs)
    return as_arrays(case.call(*as_tensors(case.operands)))


def scattered(rng, *shape):
    """Whole numbers, so that overlaps equal the threshold. Two empty boxes can overlap by NaN."""
    corners = rng.integers(0, 24, (*shape, 2))
    return f32(np.concatenate([corners, corners + rng.integers(0, 9, corners.shape)], -1))


def crowded(rng, *shape):
    """Most boxes are near copies of a few, so that whole tiles are rejected."""
    copies = 8 * scattered(rng, 12)[rng.integers(0, 12, shape)] + f32([0, 0, 20, 20])
    copies += rng.integers(0, 3, copies.shape)
    return np.where(rng.random((*shape, 1)) < 0.03, 8 * scattered(rng, *shape), copies)


def tied(rng, *shape):
    """Few values, with both zeros and NaN among them."""
    scores = f32(rng.integers(-12, 12, shape) / 16) * f32(rng.choice([-1, 1], shape))
    return np.where(rng.random(shape) < 0.01, np.nan, scores)


def overlaps(box, others):
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    shared = sides.prod(1)
    union = (box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(1) - shared
    with np.errstate(all="ignore"):
        return np.where((sides < 0).any(1), 0, shared / union)


def greedy(boxes, order, threshold, eta):
    kept, threshold = [], boxes.dtype.type(np.float32(threshold))
    for position in order:
        if (overlaps(boxes[position], boxes[kept]) <= threshold).all():
            kept.append(position)
            threshold *= np.float32(eta) if threshold > 0.5 else 1
    return kept


def detections(boxes, scores, attrs):
    """Pairs of label and position, by label and then by score. `boxes` is [classes, n, 4]."""
    found = []
    for label, row in enumerate(scores):
        order = [i for i in np.argsort(-row, stable=True) if row[i] > attrs["score_threshold"]]
        order = order if attrs["nms_top_k"] < 0 else order[: attrs["nms_top_k"]]
        if label != attrs["background_label"]:
            kept = greedy(boxes[label], order, attrs["nms_threshold"], attrs["nms_eta"])
            found += [(label, position) for position in kept]
    if attrs["keep_top_k"] >= 0:
        best = set(sorted(found, key=lambda pair: -scores[pair])[: attrs["keep_top_k"]])
        found = [pair for pair in found if pair in best]
    return found


def assert_detects(results, boxes, scores, attrs):
    out, index, lengths = results
    want = [
        detections(np.broadcast_to(own, (len(rows), *own.shape)), rows, attrs)
        for own, rows in zip(boxes, scores)
    ]
    assert lengths.tolist() == list(map(len, want))
    count, found = scores.shape[2], lengths.sum()
    assert list(zip(out[:found, 0].tolist(), index[:found, 0].tolist())) == [
        (label, image * count + position)
        for image, pairs in enumerate(want)
        for label, position in pairs
    ]


@pytest.mark.parametrize(
    ("shape", "dtype", "attrs"),
    [
        ((3, 700), "float32", {}),
        ((1, 1500), "float32", {"nms_top_k": 900, "nms_threshold": 0.25}),
        ((9, 640), "float32", {"nms_top_k": 70, "keep_top_k": 300, "background_label": 0}),
        ((3, 900), "float32", {"nms_top_k": 500, "nms_threshold": 0.9, "nms_eta": 0.995}),
        ((2, 600), "float64", {"keep_top_k": 200, "nms_threshold": 0.75, "nms_eta": 0.9}),
        ((40, 9), "float32", {"nms_top_k": 5, "keep_top_k": 150}),
    ],
)
def test_classes_that_share_boxes(shape, dtype, attrs):
    rng, attrs = np.random.default_rng(0), DEFAULTS | attrs
    boxes = np.stack([make(rng, shape[1]) for make in (scattered, crowded, crowded)]).astype(dtype)
    scores = tied(rng, 3, *shape).astype(dtype)
    scores[2] = rng.random(shape, np.float32) - 0.8
    assert_detects(run("multiclass_nms3", boxes, scores, None, **attrs), boxes, scores, attrs)


@pytest.mark.parametrize("make", [scattered, crowded])
def test_classes_with_their_own_boxes(make):
    rng, attrs = np.random.default_rng(1), DEFAULTS | {"nms_top_k": 400, "keep_top_k": 350}
    boxes, scores = make(rng, 600, 3), tied(rng, 600, 3)
    _, index, _ = run("multiclass_nms3", boxes, scores, i32([600]), **attrs)
    want = sorted(detections(boxes.swapaxes(0, 1), scores.T, attrs))
    assert index[:, 0].tolist() == [3 * position + label for label, position in want]


def test_an_export_serves_any_number_of_boxes():
    rng = np.random.default_rng(2)
    attrs = DEFAULTS | {"nms_top_k": 400, "nms_threshold": 0.7, "nms_eta": 0.99}
    case = OpCase("multiclass_nms3", attrs=attrs)
    specs = InputSpec([1, "n", 4]), InputSpec([1, 2, "n"])
    exported = jit.export(jit.trace(lambda *inputs: case.call(*inputs, None), *specs))
    for count in 5, 704:
        inputs = crowded(rng, 1, count), tied(rng, 1, 2, count)
        with jax.enable_x64(True):
            results, _ = exported.call(*inputs)
        assert_detects([np.asarray(x) for x in results], *inputs, attrs)


@pytest.mark.parametrize("make", [scattered, crowded])
@pytest.mark.parametrize(("eta", "limit"), [(1, -1), (1, 40), (0.995, 200)])
def test_proposals_prefer_the_last_of_equal_scores(make, eta, limit):
    rng = np.random.default_rng(3)
    anchors, scores = make(rng, 1400), np.nan_to_num(tied(rng, 1400)) + 1
    operands = scores.reshape(1, -1, 1, 1), np.zeros((1, 5600, 1, 1), "float32"), f32([[999, 999]])
    attrs = {"pre_nms_top_n": 1200, "post_nms_top_n": limit, "nms_thresh": 0.7, "eta": eta}
    rois, _, _ = run(
        "generate_proposals", *operands, anchors, anchors, min_size=1, pixel_offset=False, **attrs
    )
    best = np.argsort(-scores, stable=True)[:1200]
    order = [i for i in best if (anchors[i, 2:] - anchors[i, :2] >= 1).all()]
    kept = greedy(anchors, sorted(order, key=lambda i: (-scores[i], -i)), 0.7, eta)
    np.testing.assert_array_equal(rois, anchors[kept if limit < 0 else kept[:limit]])


def chained(_, count):
    """Each box suppresses only the next, so a box's fate depends on all before it."""
    return f32(np.arange(count)[:, None] * [1, 0, 1, 0] + [0, 0, 4, 4])


@pytest.mark.parametrize("make", [scattered, crowded, chained])
@pytest.mark.parametrize("count", [31, 32, 700])
def test_nms_is_not_suppressed_by_nan(make, count):
    boxes = make(np.random.default_rng(4), count)
    boxes[5::97, 1] = np.nan
    kept = []
    for position, box in enumerate(boxes):
        if not (overlaps(box, boxes[kept]) > 0.5).any():
            kept.append(position)
    (got,) = run("nms", boxes, threshold=0.5)
    assert got.tolist() == kept
