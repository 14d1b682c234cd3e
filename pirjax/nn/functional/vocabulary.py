"""Classifying among very many classes: by a tree, by clusters, or among a sample of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.dense import linear
from pirjax.nn.functional.nonlinearities import log_softmax
from pirjax.tensor import concat, logical_and, maximum, mean, ones_like, uniform, where, zeros
from pirjax.tensor.checks import require, require_rank

__all__ = ["adaptive_log_softmax_with_loss", "class_center_sample", "hsigmoid_loss"]


def hsigmoid_loss(
    input: TensorLike,
    label: TensorLike,
    num_classes: int,
    weight: TensorLike,
    bias: TensorLike | None = None,
    path_table: TensorLike | None = None,
    path_code: TensorLike | None = None,
    is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The hierarchical sigmoid loss: the logistic losses along each label's path in a tree.

    Args:
        input: [batch, features].
        label: Class indices, [batch] or [batch, 1].
        num_classes: The number of leaves, at least 2. By default they form a complete binary tree.
        weight: A row for each inner node, [nodes, features]. The default tree has `num_classes -
            1`.
        bias: A number for each inner node, [nodes, 1].
        path_table: For a tree of your own, the nodes on each sample's path, [batch, depth]. A
            negative number ends a path.
        path_code: The branch, 0 or 1, that is taken at each node of `path_table`.
        is_sparse: Has no effect: the gradient is always dense.

    Returns:
        [batch, 1].
    """
    require(num_classes >= 2, f"num_classes must be 2 or more, not {num_classes}")
    operands = input, label, weight, bias, path_table, path_code
    return _C_ops.hsigmoid_loss(*operands, num_classes, is_sparse)[0]


def adaptive_log_softmax(
    input: TensorLike,
    head_scores: TensorLike,
    tail_weights: Sequence[Sequence[TensorLike]],
    cutoffs: Sequence[int],
) -> Tensor:
    """Every class's log-probability. The head scores the first classes, and then the clusters."""
    head = log_softmax(head_scores)
    parts = [head[:, : cutoffs[0]]]
    for cluster, (projection, weight) in enumerate(tail_weights[: len(cutoffs) - 1], cutoffs[0]):
        within = log_softmax(linear(linear(input, projection), weight))
        parts.append(within + head[:, cluster, None])
    return concat(parts, 1)


def adaptive_log_softmax_with_loss(
    input: TensorLike,
    label: TensorLike,
    head_weight: TensorLike,
    tail_weights: Sequence[Sequence[TensorLike]],
    cutoffs: Sequence[int],
    head_bias: TensorLike | None = None,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """A softmax over frequent classes and clusters of rare ones, and its loss.

    Args:
        input: [batch, features], or [features] for one sample.
        label: Class indices, [batch], or 0-D for one sample.
        head_weight: Scores the frequent classes and then the clusters, [features, cutoffs[0] +
            clusters].
        tail_weights: For each cluster, a projection [features, hidden] and a weight [hidden,
            classes in the cluster].
        cutoffs: Where the frequent classes end, and then where each cluster ends. The last is the
            number of classes.
        head_bias: Is added to the head's scores, [cutoffs[0] + clusters].

    Returns:
        Each label's log-probability, and the loss, which is their negated mean.
    """
    input, label = as_tensor(input), as_tensor(label)
    require_rank(label, "label", 0, 1)
    require_rank(input, "input", label.ndim + 1)
    rows = input if label.ndim else input.unsqueeze(0)
    logs = adaptive_log_softmax(rows, linear(rows, head_weight, head_bias), tail_weights, cutoffs)
    own = _C_ops.index_sample(logs, label.reshape([-1, 1])).squeeze(1)
    return own if label.ndim else own.squeeze(0), -mean(own)


def class_center_sample(
    label: TensorLike, num_classes: int, num_samples: int, group: Any = None
) -> tuple[Tensor, Tensor]:
    """Choose a subset of the classes that includes every class in a batch.

    Args:
        label: Class indices, [batch].
        num_classes: How many classes there are to choose from.
        num_samples: How many to choose. There are more if the batch has more distinct classes.
        group: Must be None or False: the classes cannot be split among processes.

    Returns:
        The labels as indices into the chosen classes, and those classes: the batch's in ascending
        order, and then random others.
    """
    require(not group, "pirjax runs in one process, so there is no group", UnsupportedError)
    require(0 < num_samples <= num_classes, f"num_samples must be from 1 to {num_classes}")
    label = as_tensor(label)
    require_rank(label, "label", 1)
    require(
        logical_and(label >= 0, label < num_classes), f"a label is not from 0 to {num_classes - 1}"
    )
    is_used = _C_ops.scatter(zeros([num_classes], "int64"), label, ones_like(label, "int64"), True)
    draws = uniform([num_classes], "float32", min=0.0, max=1.0)
    order = where(is_used > 0, -1, draws).argsort(stable=True)
    renumbered = _C_ops.index_select(is_used.cumsum() - 1, label, 0)
    sampled = order[: maximum(is_used.sum(), num_samples)]
    return renumbered.astype(label.dtype), sampled.astype(label.dtype)
