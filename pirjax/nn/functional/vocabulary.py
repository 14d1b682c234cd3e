"""Classifying among very many classes: by a tree, by clusters, or among a sample of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax import _C_ops
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor, TensorLike, as_tensor
from pirjax.nn.functional.activation import log_softmax
from pirjax.nn.functional.dense import linear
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
    """The logistic losses along each label's path in a complete binary tree, or the given one.

    The gradient is dense whatever `is_sparse` says.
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
    """Each label's log-probability, and their negated mean. Each cutoff ends a cluster."""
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
    """The labels renumbered, and the classes: theirs in order, then others up to num_samples."""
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
