import re
import sys
import types

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec
from tests.distributed.launching import launcher, succeed

X = np.random.RandomState(0).randn(10, 4).astype("float32")
LABELS = X[:, :2].argmax(1, keepdims=True)
BATCHES = [(X[:5], LABELS[:5]), (X[5:], LABELS[5:])]


def prepared(network=None, inputs=None, amp=None):
    paddle.seed(0)
    with paddle.utils.unique_name.guard():
        model = paddle.Model(network or nn.Linear(4, 2), inputs)
        optimizer = paddle.optimizer.Momentum(
            paddle.optimizer.lr.StepDecay(0.1, 2), parameters=model.parameters()
        )
    model.prepare(optimizer, nn.CrossEntropyLoss(), paddle.metric.Accuracy(), amp)
    return model


def assert_same_weights(first, second):
    for ours, theirs in zip(first.parameters(), second.parameters(), strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), rtol=1e-5, atol=1e-7)


def test_a_step_is_one_program_that_is_replayed():
    model = prepared()
    model.fit(BATCHES, BATCHES, epochs=4, verbose=0)
    for step, most_runs in (model._train, 3), (model._evaluate, 1):
        explanation = paddle.jit.explain(step)
        assert (explanation.calls, explanation.way) == (8, "replay"), explanation
        assert explanation.python_runs <= most_runs, str(explanation)


def test_any_python_may_run_in_the_network():
    class Moody(nn.Linear):
        calls = 0

        def forward(self, x):
            self.calls += 1
            return super().forward(x) * (self.calls if x.sum() > 0 else -1)

    paddle.seed(0)
    model = prepared(Moody(4, 2))
    model.fit(BATCHES, epochs=2, verbose=0)
    plain = prepared(Moody(4, 2))
    for x, label in BATCHES * 2:
        plain._loss(plain.network(paddle.to_tensor(x)), paddle.to_tensor(label)).backward()
        plain._optimizer.step()
        plain._optimizer.clear_grad()
        plain._optimizer._learning_rate.step()
    assert_same_weights(model, plain)


def test_a_stream_applies_its_last_gradients():
    listed, streamed = prepared(), prepared()
    listed.fit(BATCHES, accumulate_grad_batches=3, verbose=0)
    streamed.fit(iter(BATCHES), accumulate_grad_batches=3, verbose=0)
    assert_same_weights(listed, streamed)
    assert not np.allclose(listed.network.weight, prepared().network.weight)


def test_num_iters_counts_training_steps_and_ends_with_the_call():
    model = prepared()
    model.fit(BATCHES, BATCHES, num_iters=3, verbose=0)
    model.fit(BATCHES, epochs=2, verbose=0)
    assert model._optimizer._learning_rate.last_epoch == 3 + 4


def test_a_checkpoint_resumes_training(tmp_path):
    whole, resumed = prepared(), prepared()
    whole.fit(BATCHES, save_dir=tmp_path, verbose=0)
    resumed.load(tmp_path / "final.pdparams")
    for model in whole, resumed:
        model.train_batch(*BATCHES[0])
    assert_same_weights(whole, resumed)

    other = prepared(nn.Linear(3, 2))
    with pytest.raises(ValueError, match=r"weight has the shape \[4, 2\]"):
        other.load(tmp_path / "final")
    assert not other.network.bias.any()
    with pytest.warns(UserWarning, match="Skip loading for weight"):
        other.load(tmp_path / "final", skip_mismatch=True)
    assert other.network.bias.any()


def test_an_inference_model(tmp_path):
    model = prepared(inputs=InputSpec([None, 4]))
    model.save(tmp_path / "any", training=False)
    loaded = paddle.jit.load(tmp_path / "any")
    np.testing.assert_allclose(loaded(paddle.to_tensor(X)), model.predict_batch(X)[0], rtol=1e-5)
    assert model.summary() == {"total_params": 10, "trainable_params": 10}

    model = prepared()
    with pytest.raises(RuntimeError, match="shapes are not known"):
        model.save(tmp_path / "fixed", training=False)
    model.predict_batch(X)
    with pytest.warns(UserWarning, match=r"\[\[10, 4\]\]"):
        model.save(tmp_path / "fixed", training=False)


@pytest.mark.parametrize("level", ["O1", "O2"])
def test_mixed_precision(level, tmp_path):
    configs = {
        "level": level,
        "init_loss_scaling": 4.0,
        "incr_every_n_steps": 1,
        "custom_black_list": {"exp"},
    }
    model, types_seen = prepared(amp=configs), []
    model.network.register_forward_post_hook(lambda _, x, y: types_seen.append(y.dtype))
    model.fit(BATCHES, save_dir=tmp_path, verbose=0)
    assert types_seen == [paddle.float16] * 2
    assert model.network.weight.dtype == (paddle.float16 if level == "O2" else paddle.float32)
    resumed = prepared(amp=configs)
    resumed.load(tmp_path / "final")
    assert resumed._scaler.state_dict()["scale"] == 16


@pytest.mark.parametrize(
    ("verbose", "pattern"),
    [(1, r"2/2 .*acc: "), (2, r"step 2/2 - loss: \d\.\d{4} - acc: "), (3, "avg_reader_cost")],
)
def test_progress(verbose, pattern, capsys):
    prepared().evaluate(BATCHES, verbose=verbose)
    assert re.search(f"(?s){pattern}.*Eval samples: 10", capsys.readouterr().out)


def test_visualdl_is_given_each_figure(monkeypatch):
    written = []
    writer = types.SimpleNamespace(
        add_scalar=lambda tag, step, value: written.append(f"{tag}:{step}"),
        close=lambda: written.append("close"),
    )
    monkeypatch.setitem(sys.modules, "visualdl", types.SimpleNamespace(LogWriter=lambda _: writer))
    prepared().fit(BATCHES[:1], BATCHES, callbacks=paddle.callbacks.VisualDL("log"))
    assert written == ["train/loss:1", "train/acc:1", "eval/loss:0", "eval/acc:0", "close"]


def test_mistakes():
    with pytest.raises(RuntimeError, match="needs an optimizer and a loss"):
        paddle.Model(nn.Linear(4, 2)).fit(BATCHES, verbose=0)
    with pytest.raises(ValueError, match="no batches"):
        prepared().evaluate([], verbose=0)
    with pytest.raises(ValueError, match=r"unknown keys \['use_pure_fp16'\]"):
        prepared(amp={"use_pure_fp16": True})
    with pytest.raises(ValueError, match="one at most None"):
        paddle.summary(nn.Linear(4, 2), (None, None, 4))
    paddle.enable_static()
    with pytest.raises(NotImplementedError, match="static mode"):
        paddle.Model(nn.Identity())


def test_describing_a_network_computes_nothing_and_leaves_it_as_it_was():
    network = nn.Sequential(nn.Conv2D(3, 4, 1), nn.BatchNorm2D(4), nn.Upsample(scale_factor=2**16))
    network[1].eval()
    paddle.jit.to_static(network)
    assert paddle.summary(network, (1, 3, 8, 8)) == {"total_params": 32, "trainable_params": 24}
    assert paddle.flops(network, [1, 3, 8, 8]) == 256 * (4 + 2)
    assert [layer.training for layer in network] == [True, False, True]
    assert not network[0]._forward_post_hooks
    assert list(network[0].state_dict()) == ["weight", "bias"]


@pytest.mark.slow
def test_two_processes_train_as_one(tmp_path):
    assert succeed(launcher(tmp_path, 2, "fit.py")).count("Eval samples: 7") == 2
