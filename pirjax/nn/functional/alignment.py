"""CTC and RNN-T: losses of sequences whose alignment with their labels is unknown."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.nn.functional.pointwise_losses import reduced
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
    """The connectionist temporal classification loss of a batch of sequences.

    Args:
        log_probs: Logits, [steps, batch, classes]. The softmax is applied here.
        labels: Each sequence's classes without blanks, padded to [batch, longest].
        input_lengths: How many steps of each sequence count, [batch].
        label_lengths: How many labels of each sequence count, [batch].
        blank: The class that stands for no label.
        reduction: "mean" averages each sequence's loss per label, "sum" adds the losses, and "none"
            returns them as [batch].
        norm_by_times: Divide each sequence's gradient, but not its loss, by its number of steps.
        zero_infinity: Replace infinite losses by 0. A sequence that is too short for its labels has
            a loss of 0 in any case.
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
    """The transducer (RNN-T) loss of a batch of sequences.

    Args:
        input: Log-probabilities, [batch, steps, longest + 1, classes]. No softmax is applied.
        label: Each sequence's classes without blanks, padded to [batch, longest].
        input_lengths: How many steps of each sequence count, [batch].
        label_lengths: How many labels of each sequence count, [batch].
        blank: The class that stands for no label.
        fastemit_lambda: The gradient for emitting a label is scaled by 1 plus this.
        reduction: "mean" or "sum" of the sequences' losses, or "none" to return them as [batch].
    """
    losses = _C_ops.warprnnt(input, label, input_lengths, label_lengths, blank, fastemit_lambda)
    return reduced(losses, reduction)
