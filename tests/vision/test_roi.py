"""What the table's rows do not reach: hostile boxes, memory, the layers and higher orders."""

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from pirjax.vision.ops import RoIAlign, RoIPool, roi_align, roi_pool
from tests.compiler.ops.table import references
from tests.helpers import check, f32, i32, leaf, normal

MAPS, GOOD = normal(1, 2, 10, 12), [1.5, 2.5, 9.5, 7.5]
OPS = {
    "adaptive": lambda *inputs: roi_align(*inputs, 3),
    "ratio-2": lambda *inputs: roi_align(*inputs, 3, sampling_ratio=2),
    "pool": lambda *inputs: roi_pool(*inputs, 3),
}
every_op = pytest.mark.parametrize("op", OPS.values(), ids=OPS)


@every_op
def test_hostile_boxes_end_and_leave_the_others_alone(op):
    nan, inf = np.nan, np.inf
    hostile = [
        [0, 0, 1e9, 1e9],
        [-1e9, -1e9, 1e9, 1e9],
        [1e9, 1e9, 0, 0],
        [-inf, 0, inf, inf],
        [0, 0, 3e38, 3e38],
    ]
    boxes = f32([GOOD, [nan, 1, 5, 5], [1, 1, 5, nan], *hostile])
    x = leaf(MAPS)
    out = paddle.jit.to_static(op)(x, boxes, i32([len(boxes)]))
    out.sum().backward()
    check(out[:1], op(MAPS, boxes[:1], i32([1])).numpy())
    check(out[1:3], np.zeros((2, 2, 3, 3), np.float32))
    assert np.isfinite(out.numpy()).all()
    assert np.isfinite(x.grad.numpy()).all()


def test_adaptive_sampling_has_no_cap():
    """A bin of a billion samples a side, one to a pixel, averages the map with zeros."""
    ones, side = np.ones((1, 1, 10, 12)), 1e9
    out = roi_align(ones, np.array([[0, 0, side, side]]), i32([1]), 1)
    np.testing.assert_allclose(out.item() * side**2, 11 * 13, rtol=1e-6)


def test_whole_number_sides_get_the_right_sample_count():
    sides = np.arange(1, 201)
    boxes, maps = (
        f32(np.stack([0 * sides, 0 * sides, sides, 0 * sides + 1], 1)),
        normal(1, 1, 2, 201),
    )
    want = references.roi_align(maps, boxes, None, (1, 7))
    run = paddle.jit.to_static(lambda x, boxes: roi_align(x, boxes, None, (1, 7), aligned=False))
    check(run(maps, boxes), want)


def test_an_infinite_pixel_reaches_only_the_bins_that_touch_it():
    maps = np.zeros((1, 1, 1, 12), np.float32)
    maps[..., 5] = np.inf
    out = roi_align(maps, f32([[0, 0, 12, 1]]), i32([1]), (1, 3)).numpy().ravel()
    assert np.isfinite(out).tolist() == [True, False, True]


@every_op
def test_scratch_does_not_grow_with_samples_or_much_with_boxes(op):
    def scratch(count):
        inputs = normal(1, 64, 20, 20), np.zeros((count, 4), np.float32), i32([count])
        fn, _ = paddle.jit.to_jax(paddle.jit.trace(op, *inputs))
        step = jax.jit(jax.value_and_grad(lambda *inputs: (fn({}, *inputs) ** 2).sum()))
        return step.lower(*inputs).compile().memory_analysis().temp_size_in_bytes

    output_bytes = 1000 * 64 * 3 * 3 * 4
    assert scratch(2000) - scratch(1000) <= 4 * output_bytes  # 16 taps a bin would take 16.


@every_op
def test_second_order(op):
    x, boxes = leaf(MAPS.astype(float)), np.array([GOOD])
    direction = normal(*MAPS.shape, seed=1, dtype=float)

    def gradient(x):
        return paddle.grad((op(x, boxes, i32([1])) ** 2).sum(), x, create_graph=True)[0]

    (got,) = paddle.grad(gradient(x), x, paddle.to_tensor(direction))
    ahead, behind = (gradient(leaf(x.numpy() + step * direction)).numpy() for step in (1e-6, -1e-6))
    check(got, (ahead - behind) / 2e-6, 1e-6)


def test_the_layers():
    inputs = MAPS, f32([GOOD]), i32([1])
    check(RoIAlign((2, 3), 0.5)(*inputs, aligned=False), references.roi_align(*inputs, (2, 3), 0.5))
    check(RoIPool(2)(*inputs), references.roi_pool(*inputs, (2, 2))[0])


@every_op
@pytest.mark.parametrize(
    ("boxes", "counts", "error", "message"),
    [
        (f32([GOOD]), i32([2]), ArgumentError, "boxes_num adds up to 2, but there are 1 boxes"),
        (f32([GOOD]), i32([1, 0]), ShapeError, "boxes_num has 2 entries, but x has 1 images"),
        (f32([[0, *GOOD]]), i32([1]), ShapeError, "a box has 5 coordinates"),
        (np.array([GOOD]), i32([1]), DTypeError, "float32 and float64"),
    ],
)
def test_bad_input(op, boxes, counts, error, message):
    with pytest.raises(error, match=message):
        op(MAPS, boxes, counts)
