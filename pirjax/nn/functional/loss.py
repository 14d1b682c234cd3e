"""What Paddle has in `paddle.nn.functional.loss`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.nn.functional import adaptive_log_softmax_with_loss as adaptive_log_softmax_with_loss
from pirjax.nn.functional import binary_cross_entropy as binary_cross_entropy
from pirjax.nn.functional import (
    binary_cross_entropy_with_logits as binary_cross_entropy_with_logits,
)
from pirjax.nn.functional import cosine_embedding_loss as cosine_embedding_loss
from pirjax.nn.functional import cross_entropy as cross_entropy
from pirjax.nn.functional import ctc_loss as ctc_loss
from pirjax.nn.functional import dice_loss as dice_loss
from pirjax.nn.functional import gaussian_nll_loss as gaussian_nll_loss
from pirjax.nn.functional import hinge_embedding_loss as hinge_embedding_loss
from pirjax.nn.functional import hsigmoid_loss as hsigmoid_loss
from pirjax.nn.functional import kl_div as kl_div
from pirjax.nn.functional import l1_loss as l1_loss
from pirjax.nn.functional import log_loss as log_loss
from pirjax.nn.functional import margin_cross_entropy as margin_cross_entropy
from pirjax.nn.functional import margin_ranking_loss as margin_ranking_loss
from pirjax.nn.functional import mse_loss as mse_loss
from pirjax.nn.functional import multi_label_margin_loss as multi_label_margin_loss
from pirjax.nn.functional import multi_label_soft_margin_loss as multi_label_soft_margin_loss
from pirjax.nn.functional import multi_margin_loss as multi_margin_loss
from pirjax.nn.functional import nll_loss as nll_loss
from pirjax.nn.functional import npair_loss as npair_loss
from pirjax.nn.functional import poisson_nll_loss as poisson_nll_loss
from pirjax.nn.functional import rnnt_loss as rnnt_loss
from pirjax.nn.functional import sigmoid_focal_loss as sigmoid_focal_loss
from pirjax.nn.functional import smooth_l1_loss as smooth_l1_loss
from pirjax.nn.functional import soft_margin_loss as soft_margin_loss
from pirjax.nn.functional import softmax_with_cross_entropy as softmax_with_cross_entropy
from pirjax.nn.functional import square_error_cost as square_error_cost
from pirjax.nn.functional import triplet_margin_loss as triplet_margin_loss
from pirjax.nn.functional import (
    triplet_margin_with_distance_loss as triplet_margin_with_distance_loss,
)
