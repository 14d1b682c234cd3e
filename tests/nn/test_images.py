"""What Paddle cannot check of the functions on images: its defects, random draws, and programs."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import ShapeError
from pirjax.nn import functional as F
from tests.helpers import check, i64, leaf, normal

IMAGES = normal(2, 3, 5, 4)


@pytest.mark.parametrize("mode", ["to_static", "static"])
def test_a_program_updates_the_running_statistics(mode):
    layer = nn.BatchNorm2D(3, momentum=0.5)
    if mode == "to_static":
        step = paddle.jit.to_static(layer)
        for _ in range(2):
            step(paddle.to_tensor(IMAGES))
    else:
        with paddle.static.program_guard(program := paddle.static.Program()):
            out = layer(paddle.static.data("x", [-1, 3, 5, 4]))
        for _ in range(2):
            paddle.static.Executor().run(program, {"x": IMAGES}, [out])
    check(layer._mean.numpy(), 0.75 * IMAGES.mean((0, 2, 3)))
    check(layer._variance.numpy(), 0.25 + 0.75 * IMAGES.var((0, 2, 3)))


def test_a_lone_bias_of_batch_norm_gets_its_gradient():
    layer = nn.BatchNorm2D(3, weight_attr=False)
    layer(paddle.to_tensor(IMAGES)).backward()
    assert layer.bias.grad.tolist() == [40] * 3


def test_a_normalised_sum_does_not_depend_on_the_input():
    x = leaf(IMAGES)
    F.group_norm(x, 1).backward()
    check(x.grad.numpy(), 0 * IMAGES)


def test_a_window_of_zeros_has_no_gradient():
    x = leaf([[[0.0, 0, 3, 4]]])
    F.lp_pool1d(x, 2, 2).backward()
    check(x.grad.numpy(), np.float32([[[0, 0, 0.6, 0.8]]]))


def test_a_mask_does_not_change_the_padding():
    out, mask = F.max_pool2d(IMAGES, 3, 2, "SAME", return_mask=True)
    check(out.numpy(), F.max_pool2d(IMAGES, 3, 2, "SAME").numpy())
    assert mask.shape == [2, 3, 3, 2]


def test_resizing_follows_the_data_format():
    assert F.interpolate(IMAGES, [2, 2], mode="area", data_format="NHWC").shape == [2, 2, 2, 4]
    doubled = F.interpolate(IMAGES, None, 2, data_format="NHWC", recompute_scale_factor=True)
    assert doubled.shape == [2, 6, 10, 4]


def test_fractional_bins_are_random_and_the_gradient_follows_them():
    paddle.seed(0)
    masks = set()
    for _ in range(8):
        x = leaf(np.arange(7.0).reshape(1, 1, 1, 7))
        out, mask = F.fractional_max_pool2d(x, [1, 5], return_mask=True)
        out.backward()
        assert np.flatnonzero(x.grad.numpy()).tolist() == mask.numpy().ravel().tolist()
        masks.add(mask.numpy().tobytes())
    assert len(masks) > 1


def test_filters_start_with_paddles_spread():
    paddle.seed(0)
    assert nn.Conv2D(32, 64, 3, groups=2).weight.numpy().std() == pytest.approx(
        (2 / 288) ** 0.5, 0.05
    )
    limit = (6 / (9 * 96)) ** 0.5
    assert nn.Conv2DTranspose(32, 64, 3).weight.numpy().max() == pytest.approx(limit, 0.01)


def test_neighbours_are_drawn_evenly_or_all_taken():
    paddle.seed(0)
    graph = np.tile(np.arange(3), 300), np.arange(301) * 3
    drawn, _ = paddle.geometric.sample_neighbors(*graph, np.arange(300), 1)
    assert np.bincount(drawn.numpy()).tolist() == pytest.approx([100] * 3, abs=30)
    assert paddle.geometric.sample_neighbors(*graph, i64([7]))[0].tolist() == [0, 1, 2]


def test_segments_of_nothing():
    assert paddle.geometric.segment_max(normal(0, 2), i64([])).shape == [0, 2]


def test_windows_that_would_lie_wholly_in_the_padding_are_refused():
    x = paddle.zeros([1, 1, 0])
    with pytest.raises(ShapeError, match="height or width is 0"):
        F.max_pool1d(x, 2, 1, 1, return_mask=True)
    with pytest.raises(ShapeError, match="height or width is 0"):
        F.conv1d_transpose(x, paddle.ones([1, 1, 3]))
