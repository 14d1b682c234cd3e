"""What Paddle has in `paddle.nn.layer.loss`.

Generated from layers.yaml and pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.margins import Distance
from pirjax.nn.layer.bases import LossLayer, synonym
from pirjax.nn.layer.vocabulary import AdaptiveLogSoftmaxWithLoss, HSigmoidLoss
from pirjax.tensor.checks import require
from pirjax.tensor.conventions import aliased

__all__ = [
    "AdaptiveLogSoftmaxWithLoss",
    "BCELoss",
    "BCEWithLogitsLoss",
    "CTCLoss",
    "CosineEmbeddingLoss",
    "CrossEntropyLoss",
    "GaussianNLLLoss",
    "HSigmoidLoss",
    "HingeEmbeddingLoss",
    "HuberLoss",
    "KLDivLoss",
    "L1Loss",
    "Layer",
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


class BCELoss(LossLayer):
    """The cross entropy of probabilities with labels from 0 to 1.

    This is `nn.functional.binary_cross_entropy` as a layer.
    """

    weight: TensorLike | None
    reduction: str
    name: str | None
    _weight = synonym("weight")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        weight: TensorLike | None = None,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(weight=weight, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `binary_cross_entropy` with the layer's settings."""
        return F.binary_cross_entropy(
            input,
            label,
            weight=self.weight,
            reduction=self.reduction,
            name=self.name,
        )


class BCEWithLogitsLoss(LossLayer):
    """`binary_cross_entropy` of the sigmoid. `pos_weight` scales the positive labels' part.

    This is `nn.functional.binary_cross_entropy_with_logits` as a layer.
    """

    weight: TensorLike | None
    reduction: str
    pos_weight: TensorLike | None
    name: str | None
    _weight = synonym("weight")
    _reduction = synonym("reduction")
    _pos_weight = synonym("pos_weight")
    _name = synonym("name")

    def __init__(
        self,
        weight: TensorLike | None = None,
        reduction: str = "mean",
        pos_weight: TensorLike | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(weight=weight, reduction=reduction, pos_weight=pos_weight, name=name)

    @aliased()
    def forward(self, logit: TensorLike, label: TensorLike) -> Tensor:
        """Call `binary_cross_entropy_with_logits` with the layer's settings."""
        return F.binary_cross_entropy_with_logits(
            logit,
            label,
            weight=self.weight,
            reduction=self.reduction,
            pos_weight=self.pos_weight,
            name=self.name,
        )


class CTCLoss(LossLayer):
    """The connectionist temporal classification loss of logits that are [steps, batch, classes].

    This is `nn.functional.ctc_loss` as a layer.
    """

    blank: int
    reduction: str
    zero_infinity: bool
    _blank = synonym("blank")
    _reduction = synonym("reduction")
    _zero_infinity = synonym("zero_infinity")

    def __init__(
        self,
        blank: int = 0,
        reduction: str = "mean",
        zero_infinity: bool = False,
    ) -> None:
        super().__init__(blank=blank, reduction=reduction, zero_infinity=zero_infinity)

    @aliased()
    def forward(
        self,
        log_probs: TensorLike,
        labels: TensorLike,
        input_lengths: TensorLike,
        label_lengths: TensorLike,
        norm_by_times: bool = False,
    ) -> Tensor:
        """Call `ctc_loss` with the layer's settings."""
        return F.ctc_loss(
            log_probs,
            labels,
            input_lengths,
            label_lengths,
            blank=self.blank,
            reduction=self.reduction,
            zero_infinity=self.zero_infinity,
            norm_by_times=norm_by_times,
        )


class CosineEmbeddingLoss(LossLayer):
    """One minus the cosine where the label is 1, and its excess over the margin where it is -1.

    This is `nn.functional.cosine_embedding_loss` as a layer.
    """

    margin: float
    reduction: str
    name: str | None
    _margin = synonym("margin")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, margin: float = 0, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(margin=margin, reduction=reduction, name=name)
        require(-1 <= margin <= 1, f"margin must lie between -1 and 1, not {margin}")

    @aliased()
    def forward(self, input1: TensorLike, input2: TensorLike, label: TensorLike) -> Tensor:
        """Call `cosine_embedding_loss` with the layer's settings."""
        return F.cosine_embedding_loss(
            input1,
            input2,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class CrossEntropyLoss(LossLayer):
    """The cross entropy of logits, or of probabilities without `use_softmax`, with their labels.

    This is `nn.functional.cross_entropy` as a layer.
    """

    weight: TensorLike | None
    ignore_index: int
    reduction: str
    soft_label: bool
    axis: int
    use_softmax: bool
    label_smoothing: float
    name: str | None
    _weight = synonym("weight")
    _ignore_index = synonym("ignore_index")
    _reduction = synonym("reduction")
    _soft_label = synonym("soft_label")
    _axis = synonym("axis")
    _use_softmax = synonym("use_softmax")
    _label_smoothing = synonym("label_smoothing")
    _name = synonym("name")

    def __init__(
        self,
        weight: TensorLike | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        soft_label: bool = False,
        axis: int = -1,
        use_softmax: bool = True,
        label_smoothing: float = 0.0,
        name: str | None = None,
    ) -> None:
        super().__init__(
            weight=weight,
            ignore_index=ignore_index,
            reduction=reduction,
            soft_label=soft_label,
            axis=axis,
            use_softmax=use_softmax,
            label_smoothing=label_smoothing,
            name=name,
        )

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `cross_entropy` with the layer's settings."""
        return F.cross_entropy(
            input,
            label,
            weight=self.weight,
            ignore_index=self.ignore_index,
            reduction=self.reduction,
            soft_label=self.soft_label,
            axis=self.axis,
            use_softmax=self.use_softmax,
            label_smoothing=self.label_smoothing,
            name=self.name,
        )


class GaussianNLLLoss(LossLayer):
    """The negative log-likelihood given means and variances. `full` adds the constant.

    This is `nn.functional.gaussian_nll_loss` as a layer.
    """

    full: bool
    epsilon: float
    reduction: str
    name: str | None
    _full = synonym("full")
    _epsilon = synonym("epsilon")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        full: bool = False,
        epsilon: float = 1e-06,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(full=full, epsilon=epsilon, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike, variance: TensorLike) -> Tensor:
        """Call `gaussian_nll_loss` with the layer's settings."""
        return F.gaussian_nll_loss(
            input,
            label,
            variance,
            full=self.full,
            epsilon=self.epsilon,
            reduction=self.reduction,
            name=self.name,
        )


class HingeEmbeddingLoss(LossLayer):
    """The distance where the label is 1, and its shortfall from the margin where it is -1.

    This is `nn.functional.hinge_embedding_loss` as a layer.
    """

    margin: float
    reduction: str
    name: str | None
    _margin = synonym("margin")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        margin: float = 1.0,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(margin=margin, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `hinge_embedding_loss` with the layer's settings."""
        return F.hinge_embedding_loss(
            input,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class KLDivLoss(LossLayer):
    """The Kullback-Leibler divergence of log-probabilities from labels. It may be a `batchmean`.

    This is `nn.functional.kl_div` as a layer.
    """

    _reductions = (*LossLayer._reductions, "batchmean")
    reduction: str
    log_target: bool
    _reduction = synonym("reduction")
    _log_target = synonym("log_target")

    def __init__(self, reduction: str = "mean", log_target: bool = False) -> None:
        super().__init__(reduction=reduction, log_target=log_target)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `kl_div` with the layer's settings."""
        return F.kl_div(input, label, reduction=self.reduction, log_target=self.log_target)


class L1Loss(LossLayer):
    """The absolute error.

    This is `nn.functional.l1_loss` as a layer.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `l1_loss` with the layer's settings."""
        return F.l1_loss(input, label, reduction=self.reduction, name=self.name)


class MSELoss(LossLayer):
    """The squared error.

    This is `nn.functional.mse_loss` as a layer.
    """

    reduction: str
    _reduction = synonym("reduction")

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__(reduction=reduction)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `mse_loss` with the layer's settings."""
        return F.mse_loss(input, label, reduction=self.reduction)


class MarginRankingLoss(LossLayer):
    """How far input is from exceeding other by the margin, or the reverse where the label is -1.

    This is `nn.functional.margin_ranking_loss` as a layer.
    """

    margin: float
    reduction: str
    name: str | None
    _margin = synonym("margin")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        margin: float = 0.0,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(margin=margin, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, other: TensorLike, label: TensorLike) -> Tensor:
        """Call `margin_ranking_loss` with the layer's settings."""
        return F.margin_ranking_loss(
            input,
            other,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class MultiLabelMarginLoss(LossLayer):
    """The hinge loss of each labelled class against each other class. A row's labels end at -1.

    This is `nn.functional.multi_label_margin_loss` as a layer.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `multi_label_margin_loss` with the layer's settings."""
        return F.multi_label_margin_loss(input, label, reduction=self.reduction, name=self.name)


class MultiLabelSoftMarginLoss(LossLayer):
    """The binary cross entropy of logits, averaged over each sample's classes.

    This is `nn.functional.multi_label_soft_margin_loss` as a layer.
    """

    weight: TensorLike | None
    reduction: str
    name: str | None
    _weight = synonym("weight")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        weight: TensorLike | None = None,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(weight=weight, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `multi_label_soft_margin_loss` with the layer's settings."""
        return F.multi_label_soft_margin_loss(
            input,
            label,
            weight=self.weight,
            reduction=self.reduction,
            name=self.name,
        )


class MultiMarginLoss(LossLayer):
    """The hinge loss, to the power of p, of the label's score against each other class's.

    This is `nn.functional.multi_margin_loss` as a layer.
    """

    p: int
    margin: float
    weight: TensorLike | None
    reduction: str
    name: str | None
    _p = synonym("p")
    _margin = synonym("margin")
    _weight = synonym("weight")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        p: int = 1,
        margin: float = 1.0,
        weight: TensorLike | None = None,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(p=p, margin=margin, weight=weight, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `multi_margin_loss` with the layer's settings."""
        return F.multi_margin_loss(
            input,
            label,
            p=self.p,
            margin=self.margin,
            weight=self.weight,
            reduction=self.reduction,
            name=self.name,
        )


class NLLLoss(LossLayer):
    """The negated log-probability, along axis 1, of each label's class.

    This is `nn.functional.nll_loss` as a layer.
    """

    weight: TensorLike | None
    ignore_index: int
    reduction: str
    name: str | None
    _weight = synonym("weight")
    _ignore_index = synonym("ignore_index")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        weight: TensorLike | None = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(weight=weight, ignore_index=ignore_index, reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `nll_loss` with the layer's settings."""
        return F.nll_loss(
            input,
            label,
            weight=self.weight,
            ignore_index=self.ignore_index,
            reduction=self.reduction,
            name=self.name,
        )


class PoissonNLLLoss(LossLayer):
    """The negative log-likelihood of counts, given rates. `full` adds Stirling's `log(label!)`.

    This is `nn.functional.poisson_nll_loss` as a layer.
    """

    log_input: bool
    full: bool
    epsilon: float
    reduction: str
    name: str | None
    _log_input = synonym("log_input")
    _full = synonym("full")
    _epsilon = synonym("epsilon")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        log_input: bool = True,
        full: bool = False,
        epsilon: float = 1e-08,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(
            log_input=log_input,
            full=full,
            epsilon=epsilon,
            reduction=reduction,
            name=name,
        )
        require(epsilon > 0, f"epsilon must be positive, not {epsilon}")

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `poisson_nll_loss` with the layer's settings."""
        return F.poisson_nll_loss(
            input,
            label,
            log_input=self.log_input,
            full=self.full,
            epsilon=self.epsilon,
            reduction=self.reduction,
            name=self.name,
        )


class RNNTLoss(LossLayer):
    """The transducer loss of log-probabilities that are [batch, steps, labels + 1, classes].

    This is `nn.functional.rnnt_loss` as a layer.
    """

    blank: int
    fastemit_lambda: float
    reduction: str
    name: str | None
    _blank = synonym("blank")
    _fastemit_lambda = synonym("fastemit_lambda")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        blank: int = 0,
        fastemit_lambda: float = 0.001,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(
            blank=blank,
            fastemit_lambda=fastemit_lambda,
            reduction=reduction,
            name=name,
        )

    @aliased()
    def forward(
        self,
        input: TensorLike,
        label: TensorLike,
        input_lengths: TensorLike,
        label_lengths: TensorLike,
    ) -> Tensor:
        """Call `rnnt_loss` with the layer's settings."""
        return F.rnnt_loss(
            input,
            label,
            input_lengths,
            label_lengths,
            blank=self.blank,
            fastemit_lambda=self.fastemit_lambda,
            reduction=self.reduction,
            name=self.name,
        )


class SmoothL1Loss(LossLayer):
    """Half the squared error up to delta, then linear; divided by delta unless `is_huber`.

    This is `nn.functional.smooth_l1_loss` as a layer.
    """

    reduction: str
    delta: float
    is_huber: bool
    name: str | None
    _reduction = synonym("reduction")
    _delta = synonym("delta")
    _is_huber = synonym("is_huber")
    _name = synonym("name")

    def __init__(
        self,
        reduction: str = "mean",
        delta: float = 1.0,
        is_huber: bool = True,
        name: str | None = None,
    ) -> None:
        super().__init__(reduction=reduction, delta=delta, is_huber=is_huber, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `smooth_l1_loss` with the layer's settings."""
        return F.smooth_l1_loss(
            input,
            label,
            reduction=self.reduction,
            delta=self.delta,
            is_huber=self.is_huber,
            name=self.name,
        )


HuberLoss = SmoothL1Loss


class SoftMarginLoss(LossLayer):
    """The logistic loss of scores, for labels of 1 and -1.

    This is `nn.functional.soft_margin_loss` as a layer.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `soft_margin_loss` with the layer's settings."""
        return F.soft_margin_loss(input, label, reduction=self.reduction, name=self.name)


class TripletMarginLoss(LossLayer):
    """How far the positive is from being nearer than the negative by the margin.

    This is `nn.functional.triplet_margin_loss` as a layer.
    """

    margin: float
    p: float
    epsilon: float
    swap: bool
    reduction: str
    name: str | None
    _margin = synonym("margin")
    _p = synonym("p")
    _epsilon = synonym("epsilon")
    _swap = synonym("swap")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        margin: float = 1.0,
        p: float = 2.0,
        epsilon: float = 1e-06,
        swap: bool = False,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(
            margin=margin,
            p=p,
            epsilon=epsilon,
            swap=swap,
            reduction=reduction,
            name=name,
        )

    @aliased()
    def forward(self, input: TensorLike, positive: TensorLike, negative: TensorLike) -> Tensor:
        """Call `triplet_margin_loss` with the layer's settings."""
        return F.triplet_margin_loss(
            input,
            positive,
            negative,
            margin=self.margin,
            p=self.p,
            epsilon=self.epsilon,
            swap=self.swap,
            reduction=self.reduction,
            name=self.name,
        )


class TripletMarginWithDistanceLoss(LossLayer):
    """`triplet_margin_loss` for any distance, by default the Euclidean.

    This is `nn.functional.triplet_margin_with_distance_loss` as a layer.
    """

    distance_function: Distance | None
    margin: float
    swap: bool
    reduction: str
    name: str | None
    _distance_function = synonym("distance_function")
    _margin = synonym("margin")
    _swap = synonym("swap")
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(
        self,
        distance_function: Distance | None = None,
        margin: float = 1.0,
        swap: bool = False,
        reduction: str = "mean",
        name: str | None = None,
    ) -> None:
        super().__init__(
            distance_function=distance_function,
            margin=margin,
            swap=swap,
            reduction=reduction,
            name=name,
        )

    @aliased()
    def forward(self, input: TensorLike, positive: TensorLike, negative: TensorLike) -> Tensor:
        """Call `triplet_margin_with_distance_loss` with the layer's settings."""
        return F.triplet_margin_with_distance_loss(
            input,
            positive,
            negative,
            distance_function=self.distance_function,
            margin=self.margin,
            swap=self.swap,
            reduction=self.reduction,
            name=self.name,
        )
