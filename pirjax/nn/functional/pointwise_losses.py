"""Losses that compare each element with a label of its own, and how losses are reduced."""

from __future__ import annotations

import math

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.tensor import cast, divide, logical_not, mean, subtract, sum, where
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_choice, require_rank, require_shape
from pirjax.tensor.conventions import aliased

__all__ = [
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "gaussian_nll_loss",
    "kl_div",
    "l1_loss",
    "mse_loss",
    "poisson_nll_loss",
    "sigmoid_focal_loss",
    "smooth_l1_loss",
    "square_error_cost",
]

REDUCTIONS = ("mean", "sum", "none")


def reduced(losses: Tensor, reduction: str, weight: TensorLike | None = None) -> Tensor:
    """The mean of the weighted losses, their sum, or all of them."""
    require_choice("reduction", reduction, REDUCTIONS)
    if weight is not None:
        losses = losses * weight
    if reduction == "none":
        return losses
    return mean(losses) if reduction == "mean" else sum(losses)


@aliased()
def square_error_cost(input: TensorLike, label: TensorLike) -> Tensor:
    """The square of each difference.

    Args:
        input: Predictions of any shape.
        label: Targets that broadcast with the input.
    """
    return _C_ops.square(subtract(input, label))


@aliased()
def mse_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The squared error.

    Args:
        input: Predictions of any shape.
        label: Targets that broadcast with the input.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    return reduced(square_error_cost(input, label), reduction)


@aliased()
def l1_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The absolute error.

    Args:
        input: Predictions of any shape.
        label: Targets that broadcast with the input.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    return reduced(_C_ops.abs(subtract(input, label)), reduction)


@aliased()
def smooth_l1_loss(
    input: TensorLike,
    label: TensorLike,
    reduction: str = "mean",
    delta: float = 1.0,
    is_huber: bool = True,
    name: str | None = None,
) -> Tensor:
    """Half the squared error where it is small, and a linear loss beyond that.

    Args:
        input: Predictions of any shape.
        label: Targets in the input's shape.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
        delta: The size of error at which the loss turns linear.
        is_huber: If True, the linear part has slope `delta`. If False, the loss is divided by
            `delta`.
    """
    losses = _C_ops.huber_loss(input, label, delta)
    return reduced(losses if is_huber else losses / delta, reduction)


@aliased()
def binary_cross_entropy(
    input: TensorLike,
    label: TensorLike,
    weight: TensorLike | None = None,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The cross entropy of probabilities with labels from 0 to 1.

    Args:
        input: Probabilities of the positive class, of any shape.
        label: Targets from 0 to 1, in the same shape.
        weight: Factors that broadcast with the losses. The mean is still over their number.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    return reduced(_C_ops.bce_loss(input, label), reduction, weight)


@aliased()
def binary_cross_entropy_with_logits(
    logit: TensorLike,
    label: TensorLike,
    weight: TensorLike | None = None,
    reduction: str = "mean",
    pos_weight: TensorLike | None = None,
    name: str | None = None,
) -> Tensor:
    """`binary_cross_entropy` of the sigmoid, computed without overflow.

    Args:
        logit: Scores for the positive class, of any shape.
        label: Targets from 0 to 1, in the same shape.
        weight: Factors that broadcast with the losses. The mean is still over their number.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
        pos_weight: Multiplies the positive labels' part of the loss, usually [classes] for the last
            axis.
    """
    if pos_weight is not None:
        pos_weight = label * (as_tensor(pos_weight) - 1) + 1
    losses = _C_ops.sigmoid_cross_entropy_with_logits(logit, label, pos_weight)
    return reduced(losses, reduction, weight)


@aliased()
def sigmoid_focal_loss(
    logit: TensorLike,
    label: TensorLike,
    normalizer: TensorLike | None = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: str = "sum",
    name: str | None = None,
) -> Tensor:
    """Binary cross entropy, scaled by the wrong answer's probability to the power of gamma.

    Args:
        logit: Scores for the positive class, of any shape.
        label: Targets from 0 to 1, in the same shape.
        normalizer: A tensor of one element that divides the losses, such as the number of
            positives.
        alpha: The weight of positive labels. Negative ones get `1 - alpha`.
        gamma: The larger it is, the less easy samples count. With 0, all count alike.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    label, positive = as_tensor(label), _C_ops.sigmoid(logit)
    wrong = positive * (1 - label) + (1 - positive) * label
    balance = label * alpha + (1 - label) * (1 - alpha)
    losses = balance * wrong**gamma * _C_ops.sigmoid_cross_entropy_with_logits(logit, label, None)
    if normalizer is not None:
        require_rank(normalizer, "normalizer", 0, 1)
        losses = divide(losses, normalizer)
    return reduced(losses, reduction)


@aliased()
def kl_div(
    input: TensorLike,
    label: TensorLike,
    reduction: str = "mean",
    log_target: bool = False,
    name: str | None = None,
) -> Tensor:
    """The Kullback-Leibler divergence `label * (log(label) - input)`.

    Args:
        input: Log-probabilities, [batch, ...].
        label: Probabilities in the input's shape.
        reduction: "mean" or "sum" over all elements, "batchmean" for the sum divided by the batch
            size, or "none" to return each one.
        log_target: The labels are log-probabilities too.
    """
    require_choice("reduction", reduction, (*REDUCTIONS, "batchmean"))
    input, label = as_tensor(input), as_tensor(label)
    if {input.dtype.label, label.dtype.label} == {"float32", "float64"}:
        input, label = cast(input, "float64"), cast(label, "float64")
    losses = _C_ops.kldiv_loss(input, label, "none", log_target)
    if reduction != "batchmean":
        return reduced(losses, reduction)
    return divide(sum(losses), sizes(losses)[0]) if losses.ndim else losses


@aliased()
def poisson_nll_loss(
    input: TensorLike,
    label: TensorLike,
    log_input: bool = True,
    full: bool = False,
    epsilon: float = 1e-8,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The negative log-likelihood of counts under Poisson distributions.

    Args:
        input: The predicted rates or, with `log_input`, their logarithms.
        label: The observed counts, in the input's shape.
        log_input: If True, the loss is `exp(input) - label * input`; if False, `input - label *
            log(input + epsilon)`.
        full: Add Stirling's approximation of `log(label!)` where the label exceeds 1.
        epsilon: A positive number that keeps the logarithm of a rate of 0 finite.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    require(epsilon > 0, f"epsilon must be positive, not {epsilon}")
    input, label = as_tensor(input), as_tensor(label)
    require_shape(label, "label", sizes(input))
    losses = input.exp() - label * input if log_input else input - label * (input + epsilon).log()
    if full:
        count = label.clip(min=1)
        stirling = count * count.log() - count + (2 * math.pi * count).log() / 2
        losses = losses + where(label > 1, stirling, 0)
    return reduced(losses, reduction)


@aliased()
def gaussian_nll_loss(
    input: TensorLike,
    label: TensorLike,
    variance: TensorLike,
    full: bool = False,
    epsilon: float = 1e-6,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The negative log-likelihood of labels under normal distributions.

    Args:
        input: The predicted means, of any shape.
        label: The observed values, which broadcast with the input.
        variance: The predicted variances, in the input's shape. Its last axis may have size 1 or be
            left out.
        full: Add the constant `log(2 * pi) / 2`.
        epsilon: The least variance that is used.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    input, variance = as_tensor(input), as_tensor(variance)
    if variance.ndim == input.ndim - 1:
        variance = variance.unsqueeze(-1)
    require_shape(variance, "variance", [*sizes(input)[:-1], *sizes(variance)[-1:]][: input.ndim])
    require(logical_not(variance < 0), "variance must not be negative")
    variance = variance.clip(min=epsilon)
    losses = (variance.log() + square_error_cost(input, label) / variance) / 2
    return reduced(losses + math.log(2 * math.pi) / 2 if full else losses, reduction)
