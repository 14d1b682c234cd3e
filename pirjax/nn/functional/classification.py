"""Cross entropy and the other losses for classification."""

from __future__ import annotations

from typing import Any

from pirjax import _C_ops
from pirjax.errors import ShapeError, UnsupportedError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.dense import label_smooth, one_hot
from pirjax.nn.functional.pointwise_losses import reduced
from pirjax.tensor import divide, equal, mean, not_equal, squeeze, transpose, where
from pirjax.tensor.arguments import axis_of, sizes
from pirjax.tensor.checks import require, require_least_rank, require_rank, require_shape
from pirjax.tensor.conventions import aliased

__all__ = [
    "cross_entropy",
    "dice_loss",
    "margin_cross_entropy",
    "nll_loss",
    "npair_loss",
    "softmax_with_cross_entropy",
]


def _with_class_axis(label: TensorLike, scores: Tensor, axis: int) -> Tensor:
    label = as_tensor(label)
    require(scores.ndim > 0, "a 0-D tensor has no axis of classes", ShapeError)
    require_rank(label, "label", scores.ndim - 1, scores.ndim)
    return label if label.ndim == scores.ndim else label.unsqueeze(axis)


def _as_indices(label: Tensor) -> Tensor:
    return label if label.dtype.label in ("int32", "int64") else label.astype("int64")


def _swapped(x: Tensor, axis: int) -> Tensor:
    """x with that axis and its last exchanged."""
    return x if axis == x.ndim - 1 else transpose(x, axis, -1)


@aliased()
def cross_entropy(
    input: TensorLike,
    label: TensorLike,
    weight: TensorLike | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    soft_label: bool = False,
    axis: int = -1,
    use_softmax: bool = True,
    label_smoothing: float = 0.0,
    name: str | None = None,
) -> Tensor:
    """The cross entropy of scores with their labels, which are classes or distributions.

    Args:
        input: Logits, with the classes along `axis`.
        label: Class indices, shaped like the input without `axis` or with size 1 there. With
            `soft_label`, probabilities in the input's shape.
        weight: A factor for each class's losses, [classes]. The mean is weighted by it too.
        ignore_index: A label that has no loss. If it is negative and there is no `weight`, such
            samples still count in the mean, as in Paddle.
        reduction: "mean" or "sum" of the samples' losses, or "none" to return each one.
        soft_label: The labels are distributions over the classes.
        axis: The axis of classes.
        use_softmax: If False, the input holds probabilities already.
        label_smoothing: The share, from 0 to 1, of each label that is spread over all classes.
    """
    require(not (soft_label and ignore_index > 0), "soft labels cannot have an ignore_index")
    input, given = as_tensor(input), as_tensor(label)
    label, axis = _with_class_axis(given, input, axis), axis_of(input, axis)
    classes, is_flat, is_smoothed = sizes(input)[axis], given.ndim < input.ndim, label_smoothing > 0
    is_hard = is_flat or not (soft_label or (is_smoothed and label.dtype.is_inexact))
    counts = None
    if is_hard:
        label = _as_indices(label)
        if is_smoothed or weight is not None or ignore_index >= 0:
            counts = not_equal(label, ignore_index)
    if is_smoothed:
        if counts is not None:
            chosen = _swapped(where(counts, label, 0), axis)
            require_shape(chosen, "label", [*sizes(chosen)[:-1], 1])
            label = _swapped(one_hot(chosen.squeeze(-1), classes), axis)
        label = label_smooth(_swapped(label.astype(input.dtype), axis), None, label_smoothing)
        label = _swapped(label, axis)
        label = label if counts is None else where(counts, label, 0)
    is_soft = bool(soft_label or is_smoothed)
    _, losses = _C_ops.cross_entropy_with_softmax(
        input, label, is_soft, use_softmax, True, ignore_index, axis
    )
    shares = counts.astype(losses.dtype) if counts is not None and ignore_index >= 0 else None
    if weight is not None:
        require_shape(weight, "weight", [classes])
        shares = _label_weights(as_tensor(weight), label, None if is_soft else counts, axis)
        losses = (losses.astype(shares.dtype) if is_soft else losses) * shares
    if reduction == "mean" and shares is not None:
        share = mean(shares)
        return divide(mean(losses), where(equal(share, 0), 1, share))
    if reduction == "none" and is_flat and not is_smoothed:
        return squeeze(losses, axis)
    return reduced(losses, reduction)


def _label_weights(weight: Tensor, label: Tensor, counts: Tensor | None, axis: int) -> Tensor:
    """Each class's weight, or 0 unless it counts. Without `counts`, the labels are soft."""
    if counts is None:
        expected = _C_ops.matmul(_swapped(label.astype(weight.dtype), axis), weight.unsqueeze(1))
        return _swapped(expected, axis)
    weights = _C_ops.gather_nd(weight, where(counts, label, 0).unsqueeze(-1))
    return _C_ops.multiply(weights, counts.astype(weight.dtype))


@aliased()
def softmax_with_cross_entropy(
    logits: TensorLike,
    label: TensorLike,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: bool = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Any:
    """Each sample's cross entropy, with no reduction.

    Args:
        logits: Scores, with the classes along `axis`.
        label: Class indices, shaped like the logits without `axis` or with size 1 there. With
            `soft_label`, probabilities in the logits' shape.
        soft_label: The labels are distributions over the classes.
        ignore_index: A label whose loss is 0.
        numeric_stable_mode: Has no effect: the computation is always stable.
        return_softmax: Return the pair of the loss and the probabilities.
        axis: The axis of classes.

    Returns:
        The losses, shaped like the logits but with size 1 along `axis`.
    """
    label = _with_class_axis(label, as_tensor(logits), axis)
    label = label if soft_label else _as_indices(label)
    softmax, losses = _C_ops.cross_entropy_with_softmax(
        logits, label, soft_label, True, numeric_stable_mode, ignore_index, axis
    )
    return (losses, softmax) if return_softmax else losses


@aliased()
def nll_loss(
    input: TensorLike,
    label: TensorLike,
    weight: TensorLike | None = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The negated log-probability, along axis 1, of each label's class.

    Args:
        input: Log-probabilities, [batch, classes, ...].
        label: Class indices, [batch, ...].
        weight: A factor for each class's losses, [classes]. The mean is weighted by it too.
        ignore_index: A label that has no loss and does not count in the mean.
        reduction: "mean" or "sum" of the samples' losses, or "none" to return each one.
    """
    input, label = as_tensor(input), as_tensor(label)
    require_least_rank(input, "input", 2)
    require_rank(label, "label", input.ndim - 1, input.ndim)
    batch, _, *spatial = sizes(input)
    if label.ndim == input.ndim:
        label = label.reshape([batch, *spatial])
    if input.ndim in (2, 4):
        return _C_ops.nll_loss(input, label, weight, ignore_index, reduction)[0]
    rows, labels = input.flatten(2).unsqueeze(2), label.flatten(1).unsqueeze(1)
    losses, _ = _C_ops.nll_loss(rows, labels, weight, ignore_index, reduction)
    return losses.reshape([batch, *spatial]) if reduction == "none" else losses


@aliased()
def margin_cross_entropy(
    logits: TensorLike,
    label: TensorLike,
    margin1: float = 1.0,
    margin2: float = 0.5,
    margin3: float = 0.0,
    scale: float = 64.0,
    group: Any = None,
    return_softmax: bool = False,
    reduction: str | None = "mean",
) -> Any:
    """The cross entropy of scaled cosines, with margins against the label's, as in ArcFace.

    The label's cosine becomes `cos(margin1 * angle + margin2) - margin3`.

    Args:
        logits: Cosines from -1 to 1, [batch, classes].
        label: Class indices, [batch] or [batch, 1].
        margin1: Multiplies the label's angle.
        margin2: Is added to the label's angle, in radians.
        margin3: Is subtracted from the label's cosine.
        scale: Multiplies every cosine before the softmax.
        group: Must be None or False: the classes cannot be split among processes.
        return_softmax: Return the pair of the loss and the probabilities.
        reduction: "mean" or "sum" of the losses, or "none" or None to return them as [batch, 1].
    """
    require(not group, "pirjax runs in one process, so there is no group", UnsupportedError)
    cosines = as_tensor(logits)
    require_rank(cosines, "logits", 2)
    label = _with_class_axis(label, cosines, -1)
    own = _C_ops.index_sample(cosines, label)
    if (margin1, margin2) != (1, 0):
        own = _C_ops.cos(_C_ops.acos(own) * margin1 + margin2)
    is_own = one_hot(label.squeeze(-1), sizes(cosines)[1]) > 0
    scores = where(is_own, own - margin3, cosines) * scale
    losses, softmax = softmax_with_cross_entropy(scores, label, return_softmax=True)
    loss = reduced(losses, reduction or "none")
    return (loss, softmax) if return_softmax else loss


@aliased()
def dice_loss(
    input: TensorLike, label: TensorLike, epsilon: float = 1e-5, name: str | None = None
) -> Tensor:
    """One minus the mean Dice overlap of probabilities, along the last axis, with their classes.

    Args:
        input: Probabilities, [batch, ..., classes].
        label: Class indices, [batch, ..., 1].
        epsilon: Is added to the overlap's denominator.
    """
    input, label = as_tensor(input), as_tensor(label)
    require_least_rank(input, "input", 2)
    *leading, classes = sizes(input)
    require_shape(label, "label", [*leading, 1])
    truth, axes = one_hot(label.squeeze(-1), classes), list(range(1, input.ndim))
    return mean(1 - 2 * (input * truth).sum(axes) / (input.sum(axes) + truth.sum(axes) + epsilon))


def npair_loss(
    anchor: TensorLike, positive: TensorLike, labels: TensorLike, l2_reg: float = 0.002
) -> Tensor:
    """The cross entropy of each anchor's choice among the positives, plus a penalty on norms.

    Args:
        anchor: Embeddings, [batch, features].
        positive: An embedding of the same class as each anchor, [batch, features].
        labels: Each pair's class, [batch]. Every positive of an anchor's class is a right choice.
        l2_reg: A quarter of this multiplies the anchors' and the positives' mean squared norms.
    """
    anchor, positive = as_tensor(anchor), as_tensor(positive)
    require_rank(anchor, "anchor", 2)
    column = as_tensor(labels).reshape([sizes(anchor)[0], 1])
    is_alike = (column == column.T).astype(anchor.dtype)
    likeness = _C_ops.matmul(anchor, positive, False, True)
    entropy = cross_entropy(likeness, is_alike / is_alike.sum(1, keepdim=True), soft_label=True)
    squares = mean(anchor.square().sum(1)) + mean(positive.square().sum(1))
    return entropy + squares * (l2_reg / 4)
