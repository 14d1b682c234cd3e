"""Hinge, ranking and triplet losses, which reward one score for leading another by a margin."""

from __future__ import annotations

import functools
from collections.abc import Callable

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.dense import one_hot, pairwise_distance
from pirjax.nn.functional.pointwise_losses import reduced
from pirjax.tensor import cast, clip, equal, full, maximum, minimum, subtract, where, zeros
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_rank, require_shape
from pirjax.tensor.conventions import aliased

__all__ = [
    "cosine_embedding_loss",
    "hinge_embedding_loss",
    "margin_ranking_loss",
    "multi_label_margin_loss",
    "multi_label_soft_margin_loss",
    "multi_margin_loss",
    "soft_margin_loss",
    "triplet_margin_loss",
    "triplet_margin_with_distance_loss",
]

Distance = Callable[[Tensor, Tensor], Tensor]
_Triplet = tuple[TensorLike, TensorLike, TensorLike]
"""The anchors, the positives and the negatives."""


@aliased()
def margin_ranking_loss(
    input: TensorLike,
    other: TensorLike,
    label: TensorLike,
    margin: float = 0.0,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """Compute the loss `max(0, margin - label * (input - other))`.

    Args:
        input: The first score of each pair.
        other: The second score of each pair, which broadcasts with the first.
        label: 1 where the first should be higher, and -1 where the second should.
        margin: The lead at which the loss reaches 0.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    shortfall = subtract(other, input) * label
    if margin != 0:
        shortfall = shortfall + full([1], margin, shortfall.dtype)
    return reduced(_C_ops.relu(shortfall), reduction)


def _by_sign(label: TensorLike, if_alike: Tensor, if_unlike: Tensor, zero: TensorLike) -> Tensor:
    losses: Tensor = where(equal(label, 1), if_alike, where(equal(label, -1), if_unlike, zero))
    return losses


@aliased()
def hinge_embedding_loss(
    input: TensorLike,
    label: TensorLike,
    margin: float = 1.0,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The distance where the label is 1, and its shortfall from the margin where it is -1.

    Args:
        input: The distance within each pair, of any shape.
        label: 1 for a similar pair and -1 for a dissimilar one, in the input's shape.
        margin: The distance beyond which a dissimilar pair has no loss.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    x = as_tensor(input)
    return reduced(_by_sign(label, x, _C_ops.relu(margin - x), zeros([1], x.dtype)), reduction)


@aliased()
def cosine_embedding_loss(
    input1: TensorLike,
    input2: TensorLike,
    label: TensorLike,
    margin: float = 0,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """One minus the cosine where the label is 1, and its excess over the margin where it is -1.

    Args:
        input1: The first vector of each pair, [batch, features] or [features].
        input2: The second vector of each pair, in the same shape.
        label: 1 for a similar pair and -1 for a dissimilar one, [batch].
        margin: The cosine below which a dissimilar pair has no loss.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    a, b = as_tensor(input1), as_tensor(input2)
    require_rank(a, "input1", 1, 2)
    require_shape(b, "input2", sizes(a))
    require_rank(label, "label", 1)
    squares = (a.square().sum(-1) + 1e-11) * (b.square().sum(-1) + 1e-11)
    cosine = (a * b).sum(-1) / squares.sqrt()
    return reduced(_by_sign(label, 1 - cosine, (cosine - margin).clip(min=0), 0), reduction)


def triplet_margin_with_distance_loss(
    input: TensorLike,
    positive: TensorLike,
    negative: TensorLike,
    distance_function: Distance | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """`triplet_margin_loss` for any distance, by default the Euclidean.

    Args:
        input: The anchors, [batch, features].
        positive: A sample that should be near each anchor, in the same shape.
        negative: A sample that should be far from each anchor, in the same shape.
        distance_function: Takes two batches and returns their distances, [batch], none of them
            negative. None means `pairwise_distance`.
        margin: How much farther the negative must be for the loss to be 0. It must not be negative.
        swap: Measure the negative from the anchor or the positive, whichever is nearer.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """

    def checked(a: Tensor, b: Tensor) -> Tensor:
        distances = (distance_function or pairwise_distance)(a, b)
        require(distances >= 0, "distance_function must not give a negative distance or NaN")
        return distances

    return reduced(_triplet_losses((input, positive, negative), checked, margin, swap), reduction)


@aliased()
def triplet_margin_loss(
    input: TensorLike,
    positive: TensorLike,
    negative: TensorLike,
    margin: float = 1.0,
    p: float = 2,
    epsilon: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """How far the positive is from being nearer to the anchor than the negative by the margin.

    Args:
        input: The anchors, [batch, features].
        positive: A sample that should be near each anchor, in the same shape.
        negative: A sample that should be far from each anchor, in the same shape.
        margin: How much farther the negative must be for the loss to be 0. It must not be negative.
        p: The order of the norm that measures distances.
        epsilon: Is added to each difference before the norm is taken.
        swap: Measure the negative from the anchor or the positive, whichever is nearer.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    distance = functools.partial(pairwise_distance, p=p, epsilon=epsilon)
    return reduced(_triplet_losses((input, positive, negative), distance, margin, swap), reduction)


def _triplet_losses(triplet: _Triplet, distance: Distance, margin: float, swap: bool) -> Tensor:
    require(margin >= 0, f"margin must not be negative, but is {margin}")
    anchor, positive, negative = map(as_tensor, triplet)
    require_shape(positive, "positive", sizes(anchor))
    require_shape(negative, "negative", sizes(anchor))
    near, far = distance(anchor, positive), distance(anchor, negative)
    if swap:
        far = minimum(far, distance(positive, negative))
    return clip(near - far + margin, min=0)


@aliased()
def soft_margin_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The logistic loss `log(1 + exp(-label * input))`.

    Args:
        input: Scores of any shape.
        label: 1 or -1 for each score.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    input = as_tensor(input)
    require_shape(label, "label", sizes(input))
    return reduced(-_C_ops.logsigmoid(input * cast(label, input.dtype)), reduction)


@aliased()
def multi_label_soft_margin_loss(
    input: TensorLike,
    label: TensorLike,
    weight: TensorLike | None = None,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The binary cross entropy of logits, averaged over each sample's classes.

    Args:
        input: Logits, [batch, classes].
        label: 1 for each class that a sample has and 0 for the others, [batch, classes].
        weight: Factors that broadcast with the input, such as one for each class.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    input, label = as_tensor(input), as_tensor(label)
    require_shape(label, "label", sizes(input))
    losses = -(label * _C_ops.logsigmoid(input) + (1 - label) * _C_ops.logsigmoid(-input))
    return reduced(reduced(losses, "none", weight).mean(-1), reduction)


@aliased()
def multi_margin_loss(
    input: TensorLike,
    label: TensorLike,
    p: int = 1,
    margin: float = 1.0,
    weight: TensorLike | None = None,
    reduction: str = "mean",
    name: str | None = None,
) -> Tensor:
    """The hinge loss, to the power of p, of the label's score against each other class's.

    Args:
        input: Scores, [batch, classes].
        label: Class indices, [batch].
        p: The power of each hinge, usually 1 or 2.
        margin: The lead over another class at which the hinge reaches 0.
        weight: A factor for the samples of each class, [classes].
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    input = as_tensor(input)
    require_rank(input, "input", 2)
    batch, classes = sizes(input)
    label = as_tensor(label).reshape([batch])
    hinges = (margin - _C_ops.index_sample(input, label.unsqueeze(1)) + input).clip(min=0) ** p
    if weight is not None:
        require_shape(weight, "weight", [classes])
        weight = _C_ops.index_select(weight, label, 0)
    return reduced(where(one_hot(label, classes) > 0, 0, hinges).mean(1), reduction, weight)


@aliased()
def multi_label_margin_loss(
    input: TensorLike, label: TensorLike, reduction: str = "mean", name: str | None = None
) -> Tensor:
    """The hinge loss, with margin 1, of each labelled class against each other class.

    Args:
        input: Scores, [batch, classes].
        label: The indices of each sample's classes, [batch, classes]. A row ends at its first -1.
        reduction: "mean" or "sum" of the losses, or "none" to return each one.
    """
    input, label = as_tensor(input), as_tensor(label)
    require_rank(input, "input", 2)
    require_rank(label, "label", 2)
    is_end = equal(label, -1)
    counts = equal(is_end.astype("int32").cumsum(1), 0).unsqueeze(2)
    label = where(is_end, 0, label)
    is_labelled = (counts & (one_hot(label, sizes(input)[1]) > 0)).any(1, keepdim=True)
    hinges = maximum(1 - _C_ops.index_sample(input, label).unsqueeze(2) + input.unsqueeze(1), 0)
    return reduced(where(counts & ~is_labelled, hinges, 0).sum(1).mean(1), reduction)
