"""`Metric` and its subclasses. `compute` is made of ops, and `update` counts in NumPy."""

from __future__ import annotations

import abc
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pirjax import _C_ops, tensor
from pirjax.errors import ArgumentError, ShapeError, UnsupportedError, UsageError
from pirjax.frontend import Tensor

__all__ = ["Accuracy", "Auc", "Metric", "Precision", "Recall", "accuracy"]


class Metric(abc.ABC):
    """The base of metrics. For each batch, `Model` gives what `compute` returns to `update`."""

    def compute(self, *args: Any) -> Any:
        """Reduce the network's outputs and the labels, with ops. By default they pass unchanged."""
        return args

    @abc.abstractmethod
    def update(self, *args: Any, **kwargs: Any) -> Any:
        """Count a batch, which `Model` passes as NumPy arrays."""
        ...

    @abc.abstractmethod
    def accumulate(self) -> Any:
        """The value over all batches since `reset`: a number, or a list of one for each name."""
        ...

    @abc.abstractmethod
    def reset(self) -> None:
        """Forget all batches."""
        ...

    @abc.abstractmethod
    def name(self) -> Any:
        """The value's key in the logs, or a list of keys."""
        ...


class Accuracy(Metric):
    """The share of samples whose label is among the `k` highest scores.

    Args:
        topk: Each `k` to report. With several, the values are lists.
        name: The key in the logs, "acc" by default. It gets `_top{k}` if any `k` is above 1.
        *args: For the next base class of a subclass.
        **kwargs: Likewise.
    """

    total: list[float]
    count: list[int]

    def __init__(
        self, topk: Sequence[int] = (1,), name: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.topk, self.maxk = topk, max(topk)
        UsageError.unless_counts(topk=min(topk))
        name = name or "acc"
        self._name = [name] if self.maxk == 1 else [f"{name}_top{k}" for k in topk]
        self.reset()

    def compute(self, pred: Tensor, label: Tensor, *args: Any) -> Tensor:
        """Mark with 1.0 the label's place among each sample's best classes, as [..., maxk].

        Args:
            pred: Scores, [..., classes].
            label: Classes as [batch] or [..., 1], or one-hot rows.
            *args: Further labels, which are not used.
        """
        best = tensor.argsort(pred, descending=True)[..., : self.maxk]
        if label.ndim == 1:
            label = label.unsqueeze(-1)
        elif label.shape[-1] != 1:
            label = label.argmax(-1, keepdim=True)
        return (best == label.astype(best.dtype)).astype("float32")

    def update(self, correct: Any, *args: Any) -> Any:
        """Count a batch, and return its own accuracy.

        Args:
            correct: What `compute` has returned.
            *args: Not used.
        """
        marks = _as_array(correct, "correct")
        samples = int(np.prod(marks.shape[:-1]))
        hits = [float(marks[..., :k].sum(dtype=np.float64)) for k in self.topk]
        self.total = [total + more for total, more in zip(self.total, hits)]
        self.count = [count + samples for count in self.count]
        return _unless_single([_ratio(each, samples) for each in hits])

    def accumulate(self) -> Any:
        return _unless_single(list(map(_ratio, self.total, self.count)))

    def reset(self) -> None:
        self.total, self.count = [0.0] * len(self.topk), [0] * len(self.topk)

    def name(self) -> list[str]:
        return self._name


class Precision(Metric):
    """For two classes: the share of the samples predicted as 1 that are labelled 1.

    Args:
        name: The key in the logs.
        *args: For the next base class of a subclass.
        **kwargs: Likewise.
    """

    def __init__(self, name: str = "precision", *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._name = name
        self.tp = self.fp = 0

    def update(self, preds: Any, labels: Any) -> None:
        """Count a batch.

        Args:
            preds: Each sample's probability of class 1. From 0.5 on it counts as 1.
            labels: Each sample's 0 or 1.
        """
        scores, labels = _paired(_as_array(preds, "preds"), labels)
        chosen = labels[np.floor(scores + 0.5) == 1]
        self.tp += int((chosen == 1).sum())
        self.fp += int((chosen != 1).sum())

    def accumulate(self) -> float:
        return _ratio(self.tp, self.tp + self.fp)

    def reset(self) -> None:
        self.tp = self.fp = 0

    def name(self) -> str:
        return self._name


class Recall(Metric):
    """For two classes: the share of the samples labelled 1 that are predicted as 1.

    Args:
        name: The key in the logs.
        *args: For the next base class of a subclass.
        **kwargs: Likewise.
    """

    def __init__(self, name: str = "recall", *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._name = name
        self.tp = self.fn = 0

    def update(self, preds: Any, labels: Any) -> None:
        """Count a batch.

        Args:
            preds: Each sample's probability of class 1. Above 0.5 it counts as 1.
            labels: Each sample's 0 or 1.
        """
        scores, labels = _paired(_as_array(preds, "preds"), labels)
        chosen = np.rint(scores[labels == 1])
        self.tp += int((chosen == 1).sum())
        self.fn += int((chosen != 1).sum())

    def accumulate(self) -> float:
        return _ratio(self.tp, self.tp + self.fn)

    def reset(self) -> None:
        self.tp = self.fn = 0

    def name(self) -> str:
        return self._name


class Auc(Metric):
    """For two classes: the area under the ROC curve, from histograms of the probabilities.

    Args:
        curve: Must be "ROC".
        num_thresholds: How many steps lie between the probabilities 0 and 1.
        name: The key in the logs.
        *args: For the next base class of a subclass.
        **kwargs: Likewise.
    """

    def __init__(
        self,
        curve: str = "ROC",
        num_thresholds: int = 4095,
        name: str = "auc",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        if curve != "ROC":
            raise UnsupportedError(f"Auc measures the curve 'ROC', not {curve!r}")
        UsageError.unless_counts(num_thresholds=num_thresholds)
        self._num_thresholds, self._name = num_thresholds, name
        self._stat_pos, self._stat_neg = np.zeros((2, num_thresholds + 1))

    def update(self, preds: Any, labels: Any) -> None:
        """Count a batch.

        Args:
            preds: The probabilities of the classes 0 and 1, [batch, 2].
            labels: Each sample's 0 or 1.
        """
        preds = _as_array(preds, "preds")
        if preds.ndim != 2 or preds.shape[1] < 2:
            raise ShapeError(f"Auc needs preds of the shape [batch, 2], not {list(preds.shape)}")
        scores, labels = _paired(preds[:, 1], labels)
        bins = np.trunc(scores * self._num_thresholds)
        are_probabilities = ((bins >= 0) & (bins <= self._num_thresholds)).all()
        UsageError.unless(are_probabilities, "Auc needs preds from 0 to 1", hint="apply a softmax")
        np.add.at(self._stat_pos, bins[labels != 0].astype(int), 1)
        np.add.at(self._stat_neg, bins[labels == 0].astype(int), 1)

    def accumulate(self) -> float:
        """The chance that a positive sample lies in a higher bin than a negative. Ties are half."""
        positive, negative = self._stat_pos, self._stat_neg
        outranked = np.cumsum(negative) - negative / 2
        return _ratio(float(positive @ outranked), positive.sum() * negative.sum())

    def reset(self) -> None:
        self._stat_pos, self._stat_neg = np.zeros((2, self._num_thresholds + 1))

    def name(self) -> str:
        return self._name


def accuracy(
    input: Tensor,
    label: Tensor,
    k: int = 1,
    correct: Tensor | None = None,
    total: Tensor | None = None,
    name: str | None = None,
) -> Tensor:
    """The share of one batch's samples whose label is among the `k` highest scores.

    Args:
        input: Scores, [batch, classes].
        label: Classes, [batch, 1].
        k: How many of the highest scores count.
        correct: A tensor that is given the number of such samples.
        total: A tensor that is given the number of all samples.
    """
    share, *counts = _C_ops.accuracy(*tensor.topk(input, k), label.astype("int64"))
    for target, count in zip((correct, total), counts):
        if target is not None:
            tensor.assign(count, target)
    return share


def _as_array(value: Any, what: str) -> NDArray[Any]:
    if not isinstance(value, (Tensor, np.ndarray, np.generic)):
        raise ArgumentError(f"{what} must be a tensor or an array, not {type(value).__name__}")
    return np.asarray(value)


def _paired(scores: NDArray[Any], labels: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    labels = _as_array(labels, "labels")
    if scores.size != labels.size:
        raise ShapeError(f"there are {scores.size} probabilities for {labels.size} labels")
    return scores.ravel(), labels.ravel()


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _unless_single(values: list[float]) -> Any:
    return values[0] if len(values) == 1 else values
