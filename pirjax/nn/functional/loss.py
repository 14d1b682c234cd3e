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
    """The square of each difference."""
    return _C_ops.square(subtract(input, label))


@aliased()
def mse_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The squared error."""
    return reduced(square_error_cost(input, label), reduction)


@aliased()
def l1_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The absolute error."""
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
    """Half the squared error up to delta, then linear; divided by delta unless `is_huber`."""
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
    """The cross entropy of probabilities with labels from 0 to 1."""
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
    """`binary_cross_entropy` of the sigmoid. `pos_weight` scales the positive labels' part."""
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
    """Binary cross entropy, scaled by the wrong answer's probability to the power of gamma."""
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
    """The Kullback-Leibler divergence of log-probabilities from labels. It may be a `batchmean`."""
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
    """The negative log-likelihood of counts, given rates. `full` adds Stirling's `log(label!)`."""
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
    """The negative log-likelihood given means and variances. `full` adds the constant."""
    input, variance = as_tensor(input), as_tensor(variance)
    if variance.ndim == input.ndim - 1:
        variance = variance.unsqueeze(-1)
    require_shape(variance, "variance", [*sizes(input)[:-1], *sizes(variance)[-1:]][: input.ndim])
    require(logical_not(variance < 0), "variance must not be negative")
    variance = variance.clip(min=epsilon)
    losses = (variance.log() + square_error_cost(input, label) / variance) / 2
    return reduced(losses + math.log(2 * math.pi) / 2 if full else losses, reduction)
