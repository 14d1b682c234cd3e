"""Loss functions and layers."""

import numpy as np

from tests.helpers import f32, i32, i64, normal, positive
from tests.oracle.api.case import marked
from tests.oracle.api.table.activations import parameters_of


def _shares(*shape, axis=-1):
    weights = positive(*shape, seed=5)
    return weights / weights.sum(axis, keepdims=True)


ARRAYS = {
    "y": i64([3, 0, 1]),
    "holed": i64([3, -100, 1]),
    "grid": i64([[0, 2, 1, 1], [2, 0, 0, 1]]),
    "pixels": np.arange(2 * 7 * 9).reshape(2, 7, 9) % 4,
    "w": positive(4, seed=2),
    "soft": _shares(3, 4),
    "columns": _shares(2, 3, 4, axis=1),
    "bits": f32([[1, 0, 0, 1], [0, 0, 1, 0], [1, 1, 0, 0.25]]),
    "signs": i64([[1, -1, -1, 1], [-1, 1, 0, -1], [1, 1, -1, -1]]),
    "n": normal(3, 4, seed=7),
    "sets": i64([[3, 0, -1, 1], [-1, 2, 0, 0], [1, 1, 2, -1]]),
    "steps": normal(6, 3, 4),
    "words": i32([[1, 2, 2], [3, 1, 0], [1, 1, 1]]),
    "frames": i64([6, 4, 4]),
    "letters": i64([3, 2, 3]),
    "lattice": -positive(3, 6, 4, 5),
    "paths": i64([[0, 2, -1], [1, -1, 2], [2, 1, 0]]),
    "turns": i64([[1, 0, 0], [0, 1, 1], [1, 1, 0]]),
}
LINES = """
F.cross_entropy(m, y); F.cross_entropy(m, holed); F.cross_entropy(m, y, ignore_index=0); F.cross_entropy(m, y * 0, ignore_index=0)
F.cross_entropy(m, holed, w); F.cross_entropy(m, target=y[:, None], weight=w, ignore_index=1); F.cross_entropy(m, y, w, reduction="sum")
F.cross_entropy(m, y, reduction="none"); F.cross_entropy(m, y[:, None].astype("int32"), reduction="none"); F.cross_entropy(c, i0); F.cross_entropy(e, y[:0], ignore_index=1)
F.cross_entropy(x, grid, w[:3], 2, axis=1); F.cross_entropy(img, pixels, axis=-3, reduction="none"); F.cross_entropy(soft, y, use_softmax=False)
F.cross_entropy(m, soft, soft_label=True, reduction="none"); F.cross_entropy(m, soft, w, soft_label=True); F.cross_entropy(x, columns, soft_label=True, axis=1)
F.cross_entropy(m, y, label_smoothing=0.1); F.cross_entropy(m, y, w, reduction="none", label_smoothing=0.2); F.cross_entropy(m, soft, w, label_smoothing=0.1)
F.cross_entropy(m, y, soft_label=True, label_smoothing=0.3); F.cross_entropy(p, soft, soft_label=True, use_softmax=False)
[loose] F.cross_entropy(m, y, w.astype("float64"))  # It is computed in float32
[values] F.cross_entropy(m, y.astype("float32"))  # Paddle's gradient needs integer labels
F.softmax_with_cross_entropy(x, grid[:, None], ignore_index=1, axis=1); F.softmax_with_cross_entropy(m, soft, True)
[values] F.softmax_with_cross_entropy(m, y[:, None], return_softmax=True)  # Paddle has no gradient for the softmax
F.nll_loss(m, holed); F.nll_loss(m, y[:, None], w, 0, "sum"); F.nll_loss(x, grid, w[:3], reduction="none"); F.nll_loss(img, pixels, w)
F.dice_loss(soft, y[:, None]); F.dice_loss(x, grid[:, :3, None], 0.5); F.npair_loss(m, n, y % 2, 0.1)
[raises] F.cross_entropy(m, y + 1); F.cross_entropy(m, y - 1); F.cross_entropy(m, y, w[:3]); F.cross_entropy(m, soft); F.cross_entropy(m, y[:2])
[raises] F.cross_entropy(m, y + 1, label_smoothing=0.1); F.cross_entropy(m, y, reduction="max"); F.cross_entropy(s, i0); F.nll_loss(m, y + 1); nn.MSELoss("max")

F.mse_loss(m, c); F.mse_loss(s, d0, "none"); F.l1_loss(m, n, "sum"); F.l1_loss(m, m, "none"); F.square_error_cost(m, n); F.mse_loss(e, e)
F.smooth_l1_loss(m, n); F.smooth_l1_loss(m, n, "none", 0.5, False); F.log_loss(soft[:, :1], bits[:, :1], 0.01)
F.binary_cross_entropy(soft, bits, w); F.binary_cross_entropy(bits, bits.flip(0), reduction="none")
F.binary_cross_entropy_with_logits(m, bits); F.binary_cross_entropy_with_logits(m * 20, bits, p, "none", w)
F.sigmoid_focal_loss(m, bits); F.sigmoid_focal_loss(m, bits, w[:1], 0.6, 1.5, "mean")
F.kl_div(m, bits); F.kl_div(m, soft.astype("float64"), "batchmean"); F.kl_div(m, n, "none", True); F.kl_div(s, s * s, "batchmean")
F.poisson_nll_loss(m, p, full=True); F.poisson_nll_loss(p, bits, False, epsilon=0.1, reduction="none")
F.gaussian_nll_loss(m, n, p.detach(), True); F.gaussian_nll_loss(m, n, p[:, 0].detach(), epsilon=1.0, reduction="none")
[raises] F.binary_cross_entropy(p, bits); F.gaussian_nll_loss(m, n, n); F.gaussian_nll_loss(m, n, w); F.poisson_nll_loss(m, p[:, :1]); F.smooth_l1_loss(m, n[:1])

F.margin_ranking_loss(m, n, signs.astype("float32"), 0.3); F.margin_ranking_loss(s, s * 2, s, 1.0, "none"); F.hinge_embedding_loss(m, signs, 0.5, "none")
F.cosine_embedding_loss(m, n, signs[:, 2], -0.5, "none"); F.cosine_embedding_loss(c, w, signs[0, :1], reduction="none"); F.soft_margin_loss(m, signs)
F.triplet_margin_loss(m, p, n); F.triplet_margin_loss(m, p, n, 2.0, 1, 0.1, True, "none"); F.triplet_margin_with_distance_loss(m, p, n, swap=True)
F.triplet_margin_with_distance_loss(m, p, n, lambda u, v: (u - v).abs().max(1), 0.5, reduction="sum"); F.multi_label_soft_margin_loss(m, bits, w, "none")
F.multi_margin_loss(m, y); F.multi_margin_loss(m, y, 2, 0.5, w, "none"); F.multi_label_margin_loss(m, sets, "none")
[raises] F.multi_margin_loss(m, y + 1); F.multi_label_margin_loss(m, sets - 1); F.triplet_margin_loss(m, p, n[:1]); F.triplet_margin_with_distance_loss(m, p, n, lambda u, v: u - v)

F.ctc_loss(steps, words, frames, letters); F.ctc_loss(steps, words % 3, frames, letters - 2, 3, "none", True, True)
F.rnnt_loss(lattice, words, frames.astype("int32"), letters.astype("int32")); F.rnnt_loss(lattice, words, frames.astype("int32"), letters.astype("int32"), 4, 0.5, "none")
F.hsigmoid_loss(m, y, 4, n, c[:3, None]); F.hsigmoid_loss(m, y, 3, n, None, paths, turns); nn.HSigmoidLoss(4, 6) <- m * 30, y[:, None]
F.adaptive_log_softmax_with_loss(m, y, n.T, [[p.T, soft[:, :3]]], [2, 5], c[:3]); F.adaptive_log_softmax_with_loss(c, i0, n.T, [[p.T, soft]], [2, 6])
F.class_center_sample(y, 6, 2)
[types] F.class_center_sample(j.abs(), 9, 6)
[raises] F.ctc_loss(steps, words, frames, letters, 4); F.adaptive_log_softmax_with_loss(m, y + 3, n.T, [[p.T, soft]], [2, 6]); nn.AdaptiveLogSoftmaxWithLoss(4, 5, [3, 2])

nn.CrossEntropyLoss(paddle.to_tensor([1.0, 2, 3, 4]), 0) <- m, target=y; nn.BCEWithLogitsLoss(reduction="sum") <- m, bits; nn.KLDivLoss("batchmean") <- m, soft
nn.CTCLoss(reduction="sum") <- steps, words, frames, letters, True; nn.TripletMarginLoss(swap=True) <- m, p, n; nn.HuberLoss(delta=0.3) <- m, n
"""

_LAYERS = """
AdaptiveLogSoftmaxWithLoss BCELoss BCEWithLogitsLoss CTCLoss CosineEmbeddingLoss CrossEntropyLoss
GaussianNLLLoss HSigmoidLoss HingeEmbeddingLoss KLDivLoss L1Loss MSELoss MarginRankingLoss
MultiLabelMarginLoss MultiLabelSoftMarginLoss MultiMarginLoss NLLLoss PoissonNLLLoss RNNTLoss
SmoothL1Loss SoftMarginLoss TripletMarginLoss TripletMarginWithDistanceLoss
"""


@marked("eager", why="it has no tensors")
def case_layers_have_paddles_parameters(paddle):
    return [f"{name} {parameters_of(getattr(paddle.nn, name))}" for name in _LAYERS.split()]


def case_loss_made_inside_forward(paddle, m, y, w):
    loss = paddle.nn.CrossEntropyLoss(w * 2)
    loss.reduction = "none"
    return loss(m, y)


def case_adaptive_layer(paddle, m, y):
    half = paddle.nn.initializer.Constant(0.5)
    layer = paddle.nn.AdaptiveLogSoftmaxWithLoss(4, 7, [1, 3], half, half, 2.0, True)
    return [layer(m, y), layer.log_prob(m), list(layer.state_dict())]
