"""`Model`, its callbacks, the metrics, `summary` and `flops`, against Paddle's."""

import contextlib
import copy
import io
import os
import re
import tempfile
import warnings

import numpy as np
import pytest

import pirjax
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle


def classifier(paddle):
    nn, random = paddle.nn, np.random.RandomState(0)
    network = nn.Sequential(
        nn.Linear(4, 8, bias_attr=False), nn.BatchNorm1D(8), nn.Tanh(), nn.Linear(8, 3)
    )
    for weight in network.parameters():
        if weight.ndim == 2:
            weight.set_value(random.randn(*weight.shape).astype("float32"))
    return paddle.Model(network)


def points(paddle, count):
    class Points(paddle.io.Dataset):
        x = np.random.RandomState(count).randn(count, 4).astype("float32")

        def __getitem__(self, index):
            return self.x[index], self.x[index, :3].argmax(keepdims=True)

        def __len__(self):
            return count

    return Points()


def recorder(paddle, events):
    """Paddle's logs keep the keys of earlier passes, so only those that an event sets are taken."""

    def hook(name):
        def record(self, *args):
            *place, logs = args
            if name.startswith("on_predict") and name.endswith("end"):
                logs = {key: logs[key] for key in ("step", "batch_size")}
            is_stale = name.endswith(("batch_begin", "train_end"))
            rate = self.model._optimizer.get_lr()
            events.append([name, place, None if is_stale else copy.deepcopy(logs), rate])

        return record

    hooks = {name: hook(name) for name in dir(paddle.callbacks.Callback) if name.startswith("on_")}
    return type("Recorder", (paddle.callbacks.Callback,), hooks)()


def run(paddle, rate, *callbacks, **options):
    model, events = classifier(paddle), []
    optimizer = paddle.optimizer.Momentum(rate, parameters=model.parameters())
    model.prepare(optimizer, paddle.nn.CrossEntropyLoss(), paddle.metric.Accuracy((1, 2)))
    callbacks = [recorder(paddle, events), *callbacks]
    with tempfile.TemporaryDirectory() as folder:
        data = points(paddle, 19)
        model.fit(
            data, batch_size=(8, 4), verbose=0, save_dir=folder, callbacks=callbacks, **options
        )
        files = sorted(os.listdir(folder))
    return model, [events, files, [weight.numpy() for weight in model.parameters()]]


def fit(paddle):
    schedule = paddle.optimizer.lr.StepDecay(0.1, 2, 0.5)
    model, found = run(
        paddle, schedule, eval_data=points(paddle, 7), epochs=3, eval_freq=2, save_freq=2
    )
    data, options = points(paddle, 7), {"verbose": 0, "callbacks": recorder(paddle, found[0])}
    x, label = data.x[:4], np.array([[0], [1], [2], [0]])
    return [
        found,
        model.evaluate(data, 4, **options),
        model.predict(data, 4, **options),
        model.predict(data, 4, stack_outputs=True, verbose=0),
        model.evaluate(data, 4, verbose=0, num_iters=1),
        model.train_batch([x], [label], update=False),
        model.eval_batch([x], [label]),
        model.predict_batch(x),
    ]


def accumulation(paddle):
    by_epoch = paddle.callbacks.LRScheduler(by_step=False, by_epoch=True)
    schedule = paddle.optimizer.lr.ExponentialDecay(0.1, 0.5)
    return run(paddle, schedule, by_epoch, accumulate_grad_batches=2, num_iters=7, shuffle=False)[1]


def plateau(paddle):
    class Lower(paddle.callbacks.ReduceLROnPlateau):
        def on_epoch_begin(self, epoch, logs=None):
            """Paddle's reports the new rate, but goes on training with the old one."""
            if paddle is not pirjax:
                self.model._optimizer.set_lr(self.model._optimizer.get_lr())

    lower = Lower(patience=1, factor=0.5, min_delta=0.3, cooldown=2)
    stop = paddle.callbacks.EarlyStopping("acc_top1", patience=4, min_delta=0.3)
    return run(paddle, 0.05, lower, stop, eval_data=points(paddle, 4), epochs=12, drop_last=True)[1]


def metrics(paddle):
    random, found = np.random.RandomState(0), []
    scores, labels = random.rand(2, 50, 1).round(1), random.randint(2, size=(2, 50, 1))
    for each in paddle.metric.Precision(), paddle.metric.Recall(), paddle.metric.Auc("ROC", 7):
        for score, label in zip(scores, labels):
            each.update(np.hstack([1 - score, score]) if each.name() == "auc" else score, label)
        found.append([each.name(), each.accumulate()])
    logits, label = paddle.to_tensor(random.rand(50, 4), "float32"), paddle.to_tensor(labels[0])
    return [found, paddle.metric.accuracy(logits, label, k=2).numpy()]


def counts(paddle):
    nn = paddle.nn

    class Network(nn.Layer):
        def __init__(self):
            super().__init__()
            self.scale, self.unused = self.create_parameter([1]), nn.Linear(9, 9)
            self.images = nn.Sequential(
                *(nn.Conv2D(4, 6, 3, groups=2), nn.BatchNorm2D(6), nn.LeakyReLU(), nn.AvgPool2D(2)),
                *(nn.Conv2DTranspose(6, 2, 3, bias_attr=False), nn.GroupNorm(1, 2), nn.ReLU()),
                *(nn.AdaptiveAvgPool2D(2), nn.Flatten(2)),
            )
            self.rnn, self.twice = nn.LSTM(4, 5), nn.Linear(5, 5)
            self.twice.bias.stop_gradient = True

        def forward(self, x):
            return self.twice(self.twice(self.rnn(self.images(x))[0])) * self.scale

    def count_norm(layer, inputs, output):
        layer.total_ops += int(3 * inputs[0].numel())

    if paddle is not pirjax:  # Its flops converts arrays of one element, which NumPy now refuses.
        paddle.Tensor.__int__ = lambda self: int(self.item())
    network = Network()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        found = [
            paddle.summary(network, (None, 4, 64, 64)),
            paddle.summary(nn.GRU(2, 3), input=paddle.ones([1, 2, 2])),
            paddle.summary(nn.Bilinear(2, 3, 4), [(1, 2), (1, 3)]),
            paddle.summary(nn.Embedding(5, 3), (1, 2), "int64"),
            paddle.flops(network, [2, 4, 12, 12], {nn.GroupNorm: count_norm}, print_detail=True),
        ]
    figures = re.findall(r"(?:params|Params|\(MB\)): ([\d,.]+)", printed.getvalue())
    return [found, figures, network.training]


CASES = {case.__name__: case for case in (fit, accumulation, plateau, metrics, counts)}


def result(paddle, name):
    with warnings.catch_warnings(action="ignore"):
        return CASES[name](paddle)


@pytest.fixture(scope="module")
def expected(request):
    return for_each_selected(request, result)


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert_same(sorted(ours.items()), sorted(theirs.items()))
    elif isinstance(theirs, (list, tuple)):
        assert type(ours) is type(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    elif isinstance(theirs, (float, np.ndarray)):
        assert np.shape(ours) == np.shape(theirs)
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)
    else:
        assert ours == theirs


@pytest.mark.parametrize("name", CASES)
def test_as_in_paddle(name, expected):
    assert_same(result(pirjax, name), expected[name])
