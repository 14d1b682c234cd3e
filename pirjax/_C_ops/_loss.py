"""Generated from opdefs/loss.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "accuracy",
    "bce_loss",
    "bce_loss_",
    "cross_entropy_with_softmax",
    "cross_entropy_with_softmax_",
    "huber_loss",
    "kldiv_loss",
    "label_smooth",
    "log_loss",
    "nll_loss",
    "sigmoid_cross_entropy_with_logits",
    "sigmoid_cross_entropy_with_logits_",
]


def cross_entropy_with_softmax(
    input: TensorLike,
    label: TensorLike,
    soft_label: bool = False,
    use_softmax: bool = True,
    numeric_stable_mode: bool = True,
    ignore_index: int = -100,
    axis: int = -1,
) -> tuple[Tensor, Tensor]:
    """Take the softmax along an axis, and its cross entropy with classes or soft labels."""
    results = bind(
        "pd_op.cross_entropy_with_softmax",
        input,
        label,
        soft_label=soft_label,
        use_softmax=use_softmax,
        numeric_stable_mode=numeric_stable_mode,
        ignore_index=ignore_index,
        axis=axis,
    )
    return results[0], results[1]


def cross_entropy_with_softmax_(
    input: TensorLike,
    label: TensorLike,
    soft_label: bool = False,
    use_softmax: bool = True,
    numeric_stable_mode: bool = True,
    ignore_index: int = -100,
    axis: int = -1,
) -> tuple[Tensor, Tensor]:
    """`cross_entropy_with_softmax`, updating input in place."""
    results = bind(
        "pd_op.cross_entropy_with_softmax_",
        input,
        label,
        soft_label=soft_label,
        use_softmax=use_softmax,
        numeric_stable_mode=numeric_stable_mode,
        ignore_index=ignore_index,
        axis=axis,
    )
    return results[0], results[1]


def nll_loss(
    input: TensorLike,
    label: TensorLike,
    weight: TensorLike | None,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> tuple[Tensor, Tensor]:
    """Negate the log-probability, along axis 1, of each label's class."""
    results = bind(
        "pd_op.nll_loss",
        input,
        label,
        weight,
        ignore_index=ignore_index,
        reduction=reduction,
    )
    return results[0], results[1]


def sigmoid_cross_entropy_with_logits(
    x: TensorLike,
    label: TensorLike,
    pos_weight: TensorLike | None,
    normalize: bool = False,
    ignore_index: int = -100,
) -> Tensor:
    """Take the binary cross entropy of each logit with its label."""
    result: Tensor = bind(
        "pd_op.sigmoid_cross_entropy_with_logits",
        x,
        label,
        pos_weight,
        normalize=normalize,
        ignore_index=ignore_index,
    )[0]
    return result


def sigmoid_cross_entropy_with_logits_(
    x: TensorLike,
    label: TensorLike,
    pos_weight: TensorLike | None,
    normalize: bool = False,
    ignore_index: int = -100,
) -> Tensor:
    """`sigmoid_cross_entropy_with_logits`, updating x in place."""
    result: Tensor = bind(
        "pd_op.sigmoid_cross_entropy_with_logits_",
        x,
        label,
        pos_weight,
        normalize=normalize,
        ignore_index=ignore_index,
    )[0]
    return result


def bce_loss(input: TensorLike, label: TensorLike) -> Tensor:
    """Take the binary cross entropy of each probability, with no logarithm below -100."""
    result: Tensor = bind("pd_op.bce_loss", input, label)[0]
    return result


def bce_loss_(input: TensorLike, label: TensorLike) -> Tensor:
    """`bce_loss`, updating input in place."""
    result: Tensor = bind("pd_op.bce_loss_", input, label)[0]
    return result


def log_loss(input: TensorLike, label: TensorLike, epsilon: float) -> Tensor:
    """Take the binary cross entropy of each probability, adding epsilon in the logarithms.

    Args:
        input: Predicted probabilities, usually [batch, 1].
        label: Targets from 0 to 1, with the shape of the input.
        epsilon: A small number that keeps the logarithms finite at 0 and 1.

    Returns:
        One loss for each element.
    """
    result: Tensor = bind("pd_op.log_loss", input, label, epsilon=epsilon)[0]
    return result


def huber_loss(input: TensorLike, label: TensorLike, delta: float) -> Tensor:
    """Penalise each difference quadratically up to delta, and linearly beyond."""
    result: Tensor = bind("pd_op.huber_loss", input, label, delta=delta)[0]
    return result


def kldiv_loss(
    x: TensorLike,
    label: TensorLike,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """Take the Kullback-Leibler divergence of log-probabilities from their labels."""
    result: Tensor = bind(
        "pd_op.kldiv_loss",
        x,
        label,
        reduction=reduction,
        log_target=log_target,
    )[0]
    return result


def label_smooth(label: TensorLike, prior_dist: TensorLike | None, epsilon: float = 0.0) -> Tensor:
    """Mix a share epsilon of a prior, by default the uniform one, into the labels."""
    result: Tensor = bind("pd_op.label_smooth", label, prior_dist, epsilon=epsilon)[0]
    return result


def accuracy(
    x: TensorLike,
    indices: TensorLike,
    label: TensorLike,
) -> tuple[Tensor, Tensor, Tensor]:
    """Count the rows whose label is among their indices, which come from topk."""
    results = bind("pd_op.accuracy", x, indices, label)
    return results[0], results[1], results[2]
