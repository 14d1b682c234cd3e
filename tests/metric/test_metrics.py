import numpy as np
import pytest

import pirjax as paddle
from pirjax import metric

SCORES = [[0.1, 0.7, 0.2], [0.5, 0.2, 0.3], [0.6, 0.3, 0.1], [0.1, 0.2, 0.7]]
LABELS = np.array([1, 2, 2, 2])


@pytest.mark.parametrize("labels", [LABELS, LABELS[:, None], np.eye(3)[LABELS]])
def test_accuracy_adds_up_over_batches(labels):
    accuracy = metric.Accuracy((1, 2))
    marks = accuracy.compute(paddle.to_tensor(SCORES), paddle.to_tensor(labels))
    assert accuracy.update(marks[:1]) == [1, 1]
    accuracy.update(marks.numpy()[1:])
    assert dict(zip(accuracy.name(), accuracy.accumulate())) == {"acc_top1": 0.5, "acc_top2": 0.75}
    accuracy.reset()
    assert accuracy.accumulate() == [0, 0]


def test_the_function_gives_its_counts():
    correct, total = paddle.zeros([], "int32"), paddle.zeros([], "int32")
    labels = paddle.to_tensor(LABELS[:, None], "int32")
    share = metric.accuracy(paddle.to_tensor(SCORES), labels, 2, correct, total)
    assert (share.item(), correct.item(), total.item()) == (0.75, 3, 4)


def test_two_classes():
    scores, labels = np.array([0.1, 0.4, 0.35, 0.8, 0.9]), np.array([[0], [0], [1], [1], [0]])
    precision, recall, auc = metric.Precision(), metric.Recall(), metric.Auc()
    precision.update(scores, labels)
    recall.update(scores, labels)
    auc.update(np.stack([1 - scores, scores], 1), labels)
    assert [each.accumulate() for each in (precision, recall, auc)] == [0.5, 0.5, 0.5]


def test_bad_input():
    with pytest.raises(ValueError, match="tensor or an array, not list"):
        metric.Recall().update([1], np.ones(1))
    with pytest.raises(ValueError, match="4 probabilities for 2 labels"):
        metric.Precision().update(np.ones((2, 2)), np.ones(2))
    with pytest.raises(ValueError, match="from 0 to 1"):
        metric.Auc().update(-np.ones((2, 2)), np.ones(2))
    with pytest.raises(NotImplementedError, match="'PR'"):
        metric.Auc("PR")
