"""What Paddle cannot be the oracle of: random draws, its defects, and its GPU-only ops."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import OutOfRangeError
from pirjax.nn import functional as F
from tests.helpers import check, f32, i32, i64, leaf, normal, run_compiled

X = normal(3, 4)
LOGS = X - np.log(np.exp(X).sum(1, keepdims=True))


def gradient(function, values):
    x = leaf(values)
    return paddle.grad(function(x).sum(), x)[0]


@pytest.mark.parametrize("drop", [F.alpha_dropout, F.feature_alpha_dropout])
def test_alpha_dropout_keeps_mean_and_variance(drop):
    paddle.seed(0)
    out = drop(normal(100, 100, 2), 0.3).numpy()
    assert abs(out.mean()) < 0.05
    assert abs(out.var() - 1) < 0.05
    is_dropped = out == np.median(out[np.isclose(out, -1.0595, atol=1e-4)])
    assert abs(is_dropped.mean() - 0.3) < 0.03
    assert (is_dropped[..., 0] == is_dropped[..., 1]).all() == (drop is F.feature_alpha_dropout)


def test_dropout_takes_whole_channels():
    ones = np.ones((8, 2, 2, 8), np.float32)
    out = F.dropout2d(ones, data_format="NHWC").numpy()
    assert set(out.sum((1, 2)).ravel()) == {0, 8}
    x = paddle.ones([64, 2])
    assert F.dropout1d(x, inplace=True) is x
    assert set(x.numpy().sum(1)) == {0, 4}


def test_rrelu_reuses_its_slopes_for_the_gradient():
    x = leaf(-np.ones(200, np.float32))
    out = F.rrelu(x, 0.2, 0.4)
    (slopes,) = paddle.grad(out.sum(), x)
    check(slopes, -out.numpy())
    assert 0.2 <= slopes.numpy().min() < 0.22
    assert 0.38 < slopes.numpy().max() <= 0.4


def test_gumbel_softmax_samples_the_distribution_and_has_the_soft_gradient():
    x = leaf(np.log(f32([[0.2] * 2000, [0.8] * 2000])))
    paddle.seed(1)
    soft = F.gumbel_softmax(x, 0.5, axis=0).numpy()
    paddle.seed(1)
    hard = F.gumbel_softmax(x, 0.5, True, 0)
    check(hard, f32(soft > 0.5))
    assert abs(hard.numpy()[1].mean() - 0.8) < 0.03
    check(paddle.grad(hard[0].sum(), x)[0][0], soft[0] * soft[1] / 0.5)


def test_smoothing_heeds_ignore_index_and_axis():
    want = -(0.8 * LOGS[[0, 2], [3, 0]] + 0.2 * LOGS[[0, 2]].mean(1)).mean()
    check(F.cross_entropy(X.T, i64([3, 1, 0]), ignore_index=1, axis=0, label_smoothing=0.2), want)


def test_soft_labels_need_not_add_up_to_one():
    soft = np.full((3, 4), 0.5, np.float32)
    found = gradient(lambda x: F.cross_entropy(x, soft, ignore_index=0, soft_label=True), X)
    check(found, (2 * np.exp(LOGS) - soft) / 3)


def test_nll_loss_ignores_pixels():
    check(
        F.nll_loss(X.reshape(1, 3, 2, 2), i64([[[2, 0], [2, 1]]]), None, 2),
        -X[[0, 1], [1, 3]].mean(),
    )


def test_large_scores_are_not_cut_off():
    check(F.log_softmax(f32([0, 100])), f32([-100, 0]))
    check(F.soft_margin_loss(f32([-200]), f32([1])), f32(200))


def test_a_negative_margin_adds_nothing():
    check(F.multi_margin_loss(f32([[5, 0]]), i64([0]), margin=-1.0), f32(0))


def test_the_variance_has_a_gradient():
    check(gradient(lambda v: F.gaussian_nll_loss(f32([3]), f32([1]), v), f32([1])), f32([-1.5]))


def test_normalize_has_the_true_gradient_with_a_large_epsilon():
    found = gradient(lambda x: F.normalize(x, 1, 0, 2.0)[0], f32([1, 3]))
    check(found, f32([3, -1]) / 16)


def test_the_triplet_layer_uses_its_distance():
    loss = paddle.nn.TripletMarginWithDistanceLoss(lambda a, b: (a - b) ** 2)
    check(loss(f32([0]), f32([3]), f32([2])), f32(6))


def test_margin_cross_entropy_widens_the_labels_angle():
    cosines = f32([[0.6, 0.8]])
    scores = 2 * f32([np.cos(1.5 * np.arccos(0.6) + 0.25) - 0.125, 0.8])
    shares = np.exp(scores) / np.exp(scores).sum()
    loss, softmax = F.margin_cross_entropy(
        cosines, i64([0]), 1.5, 0.25, 0.125, 2.0, return_softmax=True, reduction=None
    )
    check([loss, softmax], [-np.log(shares[None, :1]), shares[None]])


def test_the_adaptive_layer_predicts_the_likeliest_class():
    layer = paddle.nn.AdaptiveLogSoftmaxWithLoss(4, 5, [2], div_value=2.0)
    check(layer.predict(X), layer.log_prob(X).numpy().argmax(1))


@pytest.mark.slow
def test_ctc_without_labels_and_with_a_bad_one():
    operands = X[:, None], i32([[4]]), i64([3])
    check(F.ctc_loss(*operands, i64([0]), reduction="sum"), -LOGS[:, 0].sum())
    with pytest.raises(OutOfRangeError, match="label 4"):
        run_compiled(F.ctc_loss, *operands, i64([1]))


def test_padding_a_0d_tensor_copies_it():
    check(F.pad(f32(2), []), f32(2))
