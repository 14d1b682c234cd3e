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

    Args:
        weight: Factors that broadcast with the losses. The mean is still over their number.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `binary_cross_entropy` with the layer's settings.

        Args:
            input: Probabilities of the positive class, of any shape.
            label: Targets from 0 to 1, in the same shape.
        """
        return F.binary_cross_entropy(
            input,
            label,
            weight=self.weight,
            reduction=self.reduction,
            name=self.name,
        )


class BCEWithLogitsLoss(LossLayer):
    """`binary_cross_entropy` of the sigmoid, computed without overflow.

    This is `nn.functional.binary_cross_entropy_with_logits` as a layer.

    Args:
        weight: Factors that broadcast with the losses. The mean is still over their number.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
        pos_weight: Multiplies the positive labels' part of the loss, usually [classes] for the last
            axis.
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
        """Call `binary_cross_entropy_with_logits` with the layer's settings.

        Args:
            logit: Scores for the positive class, of any shape.
            label: Targets from 0 to 1, in the same shape.
        """
        return F.binary_cross_entropy_with_logits(
            logit,
            label,
            weight=self.weight,
            reduction=self.reduction,
            pos_weight=self.pos_weight,
            name=self.name,
        )


class CTCLoss(LossLayer):
    """The connectionist temporal classification loss of a batch of sequences.

    This is `nn.functional.ctc_loss` as a layer.

    Args:
        blank: The class that stands for no label.
        reduction: "mean" averages each sequence's loss per label, "sum" adds the losses, and "none"
            returns them as [batch].
        zero_infinity: Replace infinite losses by 0. A sequence that is too short for its labels has
            a loss of 0 in any case.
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
        """Call `ctc_loss` with the layer's settings.

        Args:
            log_probs: Logits, [steps, batch, classes]. The softmax is applied here.
            labels: Each sequence's classes without blanks, padded to [batch, longest].
            input_lengths: How many steps of each sequence count, [batch].
            label_lengths: How many labels of each sequence count, [batch].
            norm_by_times: Divide each sequence's gradient, but not its loss, by its number of
                steps.
        """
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

    Args:
        margin: The cosine below which a dissimilar pair has no loss.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `cosine_embedding_loss` with the layer's settings.

        Args:
            input1: The first vector of each pair, [batch, features] or [features].
            input2: The second vector of each pair, in the same shape.
            label: 1 for a similar pair and -1 for a dissimilar one, [batch].
        """
        return F.cosine_embedding_loss(
            input1,
            input2,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class CrossEntropyLoss(LossLayer):
    """The cross entropy of scores with their labels, which are classes or distributions.

    This is `nn.functional.cross_entropy` as a layer.

    Args:
        weight: A factor for each class's losses, [classes]. The mean is weighted by it too.
        ignore_index: A label that has no loss. If it is negative and there is no `weight`, such
            samples still count in the mean, as in Paddle.
        reduction: "mean" or "sum" of the samples' losses, or "none" to return each one.
        soft_label: The labels are distributions over the classes.
        axis: The axis of classes.
        use_softmax: If False, the input holds probabilities already.
        label_smoothing: The share, from 0 to 1, of each label that is spread over all classes.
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
        """Call `cross_entropy` with the layer's settings.

        Args:
            input: Logits, with the classes along `axis`.
            label: Class indices, shaped like the input without `axis` or with size 1 there. With
                `soft_label`, probabilities in the input's shape.
        """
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
    """The negative log-likelihood of labels under normal distributions.

    This is `nn.functional.gaussian_nll_loss` as a layer.

    Args:
        full: Add the constant `log(2 * pi) / 2`.
        epsilon: The least variance that is used.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `gaussian_nll_loss` with the layer's settings.

        Args:
            input: The predicted means, of any shape.
            label: The observed values, which broadcast with the input.
            variance: The predicted variances, in the input's shape. Its last axis may have size 1
                or be left out.
        """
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

    Args:
        margin: The distance beyond which a dissimilar pair has no loss.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `hinge_embedding_loss` with the layer's settings.

        Args:
            input: The distance within each pair, of any shape.
            label: 1 for a similar pair and -1 for a dissimilar one, in the input's shape.
        """
        return F.hinge_embedding_loss(
            input,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class KLDivLoss(LossLayer):
    """The Kullback-Leibler divergence `label * (log(label) - input)`.

    This is `nn.functional.kl_div` as a layer.

    Args:
        reduction: "mean" or "sum" over all elements, "batchmean" for the sum divided by the batch
            size, or "none" to return each one.
        log_target: The labels are log-probabilities too.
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
        """Call `kl_div` with the layer's settings.

        Args:
            input: Log-probabilities, [batch, ...].
            label: Probabilities in the input's shape.
        """
        return F.kl_div(input, label, reduction=self.reduction, log_target=self.log_target)


class L1Loss(LossLayer):
    """The absolute error.

    This is `nn.functional.l1_loss` as a layer.

    Args:
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `l1_loss` with the layer's settings.

        Args:
            input: Predictions of any shape.
            label: Targets that broadcast with the input.
        """
        return F.l1_loss(input, label, reduction=self.reduction, name=self.name)


class MSELoss(LossLayer):
    """The squared error.

    This is `nn.functional.mse_loss` as a layer.

    Args:
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """

    reduction: str
    _reduction = synonym("reduction")

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__(reduction=reduction)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `mse_loss` with the layer's settings.

        Args:
            input: Predictions of any shape.
            label: Targets that broadcast with the input.
        """
        return F.mse_loss(input, label, reduction=self.reduction)


class MarginRankingLoss(LossLayer):
    """Compute the loss `max(0, margin - label * (input - other))`.

    This is `nn.functional.margin_ranking_loss` as a layer.

    Args:
        margin: The lead at which the loss reaches 0.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `margin_ranking_loss` with the layer's settings.

        Args:
            input: The first score of each pair.
            other: The second score of each pair, which broadcasts with the first.
            label: 1 where the first should be higher, and -1 where the second should.
        """
        return F.margin_ranking_loss(
            input,
            other,
            label,
            margin=self.margin,
            reduction=self.reduction,
            name=self.name,
        )


class MultiLabelMarginLoss(LossLayer):
    """The hinge loss, with margin 1, of each labelled class against each other class.

    This is `nn.functional.multi_label_margin_loss` as a layer.

    Args:
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `multi_label_margin_loss` with the layer's settings.

        Args:
            input: Scores, [batch, classes].
            label: The indices of each sample's classes, [batch, classes]. A row ends at its first
                -1.
        """
        return F.multi_label_margin_loss(input, label, reduction=self.reduction, name=self.name)


class MultiLabelSoftMarginLoss(LossLayer):
    """The binary cross entropy of logits, averaged over each sample's classes.

    This is `nn.functional.multi_label_soft_margin_loss` as a layer.

    Args:
        weight: Factors that broadcast with the input, such as one for each class.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `multi_label_soft_margin_loss` with the layer's settings.

        Args:
            input: Logits, [batch, classes].
            label: 1 for each class that a sample has and 0 for the others, [batch, classes].
        """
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

    Args:
        p: The power of each hinge, usually 1 or 2.
        margin: The lead over another class at which the hinge reaches 0.
        weight: A factor for the samples of each class, [classes].
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `multi_margin_loss` with the layer's settings.

        Args:
            input: Scores, [batch, classes].
            label: Class indices, [batch].
        """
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

    Args:
        weight: A factor for each class's losses, [classes]. The mean is weighted by it too.
        ignore_index: A label that has no loss and does not count in the mean.
        reduction: "mean" or "sum" of the samples' losses, or "none" to return each one.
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
        """Call `nll_loss` with the layer's settings.

        Args:
            input: Log-probabilities, [batch, classes, ...].
            label: Class indices, [batch, ...].
        """
        return F.nll_loss(
            input,
            label,
            weight=self.weight,
            ignore_index=self.ignore_index,
            reduction=self.reduction,
            name=self.name,
        )


class PoissonNLLLoss(LossLayer):
    """The negative log-likelihood of counts under Poisson distributions.

    This is `nn.functional.poisson_nll_loss` as a layer.

    Args:
        log_input: If True, the loss is `exp(input) - label * input`; if False, `input - label *
            log(input + epsilon)`.
        full: Add Stirling's approximation of `log(label!)` where the label exceeds 1.
        epsilon: A positive number that keeps the logarithm of a rate of 0 finite.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `poisson_nll_loss` with the layer's settings.

        Args:
            input: The predicted rates or, with `log_input`, their logarithms.
            label: The observed counts, in the input's shape.
        """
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
    """The transducer (RNN-T) loss of a batch of sequences.

    This is `nn.functional.rnnt_loss` as a layer.

    Args:
        blank: The class that stands for no label.
        fastemit_lambda: The gradient for emitting a label is scaled by 1 plus this.
        reduction: "mean" or "sum" of the sequences' losses, or "none" to return them as [batch].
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
        """Call `rnnt_loss` with the layer's settings.

        Args:
            input: Log-probabilities, [batch, steps, longest + 1, classes]. No softmax is applied.
            label: Each sequence's classes without blanks, padded to [batch, longest].
            input_lengths: How many steps of each sequence count, [batch].
            label_lengths: How many labels of each sequence count, [batch].
        """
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
    """Half the squared error where it is small, and a linear loss beyond that.

    This is `nn.functional.smooth_l1_loss` as a layer.

    Args:
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
        delta: The size of error at which the loss turns linear.
        is_huber: If True, the linear part has slope `delta`. If False, the loss is divided by
            `delta`.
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
        """Call `smooth_l1_loss` with the layer's settings.

        Args:
            input: Predictions of any shape.
            label: Targets in the input's shape.
        """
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
    """The logistic loss `log(1 + exp(-label * input))`.

    This is `nn.functional.soft_margin_loss` as a layer.

    Args:
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """

    reduction: str
    name: str | None
    _reduction = synonym("reduction")
    _name = synonym("name")

    def __init__(self, reduction: str = "mean", name: str | None = None) -> None:
        super().__init__(reduction=reduction, name=name)

    @aliased()
    def forward(self, input: TensorLike, label: TensorLike) -> Tensor:
        """Call `soft_margin_loss` with the layer's settings.

        Args:
            input: Scores of any shape.
            label: 1 or -1 for each score.
        """
        return F.soft_margin_loss(input, label, reduction=self.reduction, name=self.name)


class TripletMarginLoss(LossLayer):
    """How far the positive is from being nearer to the anchor than the negative by the margin.

    This is `nn.functional.triplet_margin_loss` as a layer.

    Args:
        margin: How much farther the negative must be for the loss to be 0. It must not be negative.
        p: The order of the norm that measures distances.
        epsilon: Is added to each difference before the norm is taken.
        swap: Measure the negative from the anchor or the positive, whichever is nearer.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `triplet_margin_loss` with the layer's settings.

        Args:
            input: The anchors, [batch, features].
            positive: A sample that should be near each anchor, in the same shape.
            negative: A sample that should be far from each anchor, in the same shape.
        """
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

    Args:
        distance_function: Takes two batches and returns their distances, [batch], none of them
            negative. None means `pairwise_distance`.
        margin: How much farther the negative must be for the loss to be 0. It must not be negative.
        swap: Measure the negative from the anchor or the positive, whichever is nearer.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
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
        """Call `triplet_margin_with_distance_loss` with the layer's settings.

        Args:
            input: The anchors, [batch, features].
            positive: A sample that should be near each anchor, in the same shape.
            negative: A sample that should be far from each anchor, in the same shape.
        """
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
