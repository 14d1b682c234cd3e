"""Loss layers."""

from __future__ import annotations

from typing import Any

from pirjax.frontend import TensorLike
from pirjax.nn import functional as F
from pirjax.nn.functional.loss import REDUCTIONS
from pirjax.nn.layers.bases import FunctionLayer
from pirjax.tensor.checks import require, require_choice

__all__ = [
    "BCELoss",
    "BCEWithLogitsLoss",
    "CTCLoss",
    "CosineEmbeddingLoss",
    "CrossEntropyLoss",
    "GaussianNLLLoss",
    "HingeEmbeddingLoss",
    "HuberLoss",
    "KLDivLoss",
    "L1Loss",
    "MSELoss",
    "MarginRankingLoss",
    "MultiLabelMarginLoss",
    "MultiLabelSoftMarginLoss",
    "MultiMarginLoss",
    "NLLLoss",
    "PoissonNLLLoss",
    "RNNTLoss",
    "SmoothL1Loss",
    "SoftMarginLoss",
    "TripletMarginLoss",
    "TripletMarginWithDistanceLoss",
]


class _Loss(FunctionLayer):
    """It checks its settings at once, and does not print them."""

    _reductions: tuple[str, ...] = REDUCTIONS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        require_choice("reduction", self.reduction, self._reductions)
        self._check()

    def _check(self) -> None:
        """Raise if another setting is wrong."""

    def extra_repr(self) -> str:
        return ""


class CrossEntropyLoss(_Loss, function=F.cross_entropy, inputs=2): ...


class NLLLoss(_Loss, function=F.nll_loss, inputs=2): ...


class MSELoss(_Loss, function=F.mse_loss, inputs=2, takes="reduction"): ...


class L1Loss(_Loss, function=F.l1_loss, inputs=2): ...


class SmoothL1Loss(_Loss, function=F.smooth_l1_loss, inputs=2): ...


class BCELoss(_Loss, function=F.binary_cross_entropy, inputs=2): ...


class BCEWithLogitsLoss(_Loss, function=F.binary_cross_entropy_with_logits, inputs=2): ...


class GaussianNLLLoss(_Loss, function=F.gaussian_nll_loss, inputs=3): ...


class MarginRankingLoss(_Loss, function=F.margin_ranking_loss, inputs=3): ...


class HingeEmbeddingLoss(_Loss, function=F.hinge_embedding_loss, inputs=2): ...


class TripletMarginLoss(_Loss, function=F.triplet_margin_loss, inputs=3, p=2.0): ...


class TripletMarginWithDistanceLoss(
    _Loss, function=F.triplet_margin_with_distance_loss, inputs=3
): ...


class SoftMarginLoss(_Loss, function=F.soft_margin_loss, inputs=2): ...


class MultiLabelSoftMarginLoss(_Loss, function=F.multi_label_soft_margin_loss, inputs=2): ...


class MultiMarginLoss(_Loss, function=F.multi_margin_loss, inputs=2): ...


class MultiLabelMarginLoss(_Loss, function=F.multi_label_margin_loss, inputs=2): ...


class KLDivLoss(_Loss, function=F.kl_div, inputs=2, takes="reduction log_target"):
    _reductions = (*REDUCTIONS, "batchmean")


class PoissonNLLLoss(_Loss, function=F.poisson_nll_loss, inputs=2):
    def _check(self) -> None:
        require(self.epsilon > 0, f"epsilon must be positive, not {self.epsilon}")


class CosineEmbeddingLoss(_Loss, function=F.cosine_embedding_loss, inputs=3):
    def _check(self) -> None:
        require(-1 <= self.margin <= 1, f"margin must lie between -1 and 1, not {self.margin}")


class CTCLoss(_Loss, function=F.ctc_loss, inputs=4, takes="blank reduction zero_infinity"):
    def forward(
        self,
        log_probs: TensorLike,
        labels: TensorLike,
        input_lengths: TensorLike,
        label_lengths: TensorLike,
        norm_by_times: bool = False,
    ) -> Any:
        inputs = log_probs, labels, input_lengths, label_lengths
        return super().forward(*inputs, norm_by_times=norm_by_times)


class RNNTLoss(_Loss, function=F.rnnt_loss, inputs=4): ...


HuberLoss = SmoothL1Loss
