"""Generated from opdefs/alignment.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "warpctc",
    "warprnnt",
]


def warpctc(
    logits: TensorLike,
    label: TensorLike,
    logits_length: TensorLike,
    labels_length: TensorLike,
    blank: int = 0,
    norm_by_times: bool = False,
) -> Tensor:
    """Take the CTC loss of logits, which are [steps, batch, classes]; it is 0 if nothing aligns."""
    result: Tensor = bind(
        "pd_op.warpctc",
        logits,
        label,
        logits_length,
        labels_length,
        blank=blank,
        norm_by_times=norm_by_times,
    )[0]
    return result


def warprnnt(
    input: TensorLike,
    label: TensorLike,
    input_lengths: TensorLike,
    label_lengths: TensorLike,
    blank: int = 0,
    fastemit_lambda: float = 0.0,
) -> Tensor:
    """Take the transducer loss of log-probabilities of [batch, steps, labels + 1, classes]."""
    result: Tensor = bind(
        "pd_op.warprnnt",
        input,
        label,
        input_lengths,
        label_lengths,
        blank=blank,
        fastemit_lambda=fastemit_lambda,
    )[0]
    return result
