"""Losses of sequences whose alignment with their labels is unknown."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.nn.functional.loss import reduced
from pirjax.tensor import cast, where

__all__ = ["ctc_loss", "rnnt_loss"]


def ctc_loss(
    log_probs: TensorLike,
    labels: TensorLike,
    input_lengths: TensorLike,
    label_lengths: TensorLike,
    blank: int = 0,
    reduction: str = "mean",
    norm_by_times: bool = False,
    zero_infinity: bool = False,
) -> Tensor:
    """The connectionist temporal classification loss of logits that are [steps, batch, classes].

    The mean is of the losses per label. `norm_by_times` divides only the gradient by the steps.
    """
    lengths = input_lengths, label_lengths
    losses = _C_ops.warpctc(log_probs, labels, *lengths, blank, norm_by_times).squeeze(1)
    if zero_infinity:
        losses = where(losses.isinf(), 0, losses)
    if reduction == "mean":
        losses = losses / cast(label_lengths, losses.dtype)
    return reduced(losses, reduction)


def rnnt_loss(
    input: TensorLike,
    label: TensorLike,
    input_lengths: TensorLike,
    label_lengths: TensorLike,
    blank: int = 0,
    fastemit_lambda: float = 0.001,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The transducer loss of log-probabilities that are [batch, steps, labels + 1, classes].

    The gradient for emitting a label is scaled by `1 + fastemit_lambda`.
    """
    losses = _C_ops.warprnnt(input, label, input_lengths, label_lengths, blank, fastemit_lambda)
    return reduced(losses, reduction)
