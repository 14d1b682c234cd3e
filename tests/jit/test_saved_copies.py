"""A layer and its saved copy agree in outputs and gradients."""

import json

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import ArgumentError
from pirjax.static import InputSpec
from tests.helpers import check
from tests.jit import saved_layers
from tests.jit.saved_layers import FORWARDS, X, network, observed, observed_in_copy, save


class SteepRounding(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.round(), x * 2

    @staticmethod
    def backward(ctx, rounded, doubled):
        return rounded * ctx.saved_tensor()[0] + doubled


def custom_gradient(paddle, net, x):
    return net.b(paddle.multiply(*SteepRounding.apply(net.a(x))))


def no_grad_around_frozen_weights(paddle, net, x):
    with paddle.no_grad():
        features = paddle.matmul(x, net.frozen.weight)
    return net.b(features)


@pytest.mark.parametrize("forward", [*FORWARDS, custom_gradient, no_grad_around_frozen_weights])
def test_outputs_and_gradients_survive_two_saves(tmp_path, forward):
    want = observed(paddle, network(paddle, forward))
    save(paddle, forward, tmp_path / "first")
    paddle.jit.save(paddle.jit.load(tmp_path / "first"), tmp_path / "second")
    check(observed_in_copy(paddle, tmp_path / "second"), want)


def rewrite_ops(graph, edit):
    document = json.loads(graph.read_text())
    for op in document["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] != "p":
            edit(op)
    graph.write_text(json.dumps(document))


@pytest.mark.parametrize("forward", [saved_layers.frozen_backbone, saved_layers.frozen_weight])
def test_paddles_flags_alone_cut_the_same_gradients(tmp_path, forward):
    save(paddle, forward, tmp_path / "m")
    rewrite_ops(
        tmp_path / "m.json", lambda op: op.update(A=[a for a in op["A"] if a["N"] != "no_grad"])
    )
    check(observed_in_copy(paddle, tmp_path / "m"), observed(paddle, network(paddle, forward)))


def test_the_wrong_flags_of_the_first_release_cut_nothing(tmp_path):
    def as_then(op):
        op["OA"].reverse()
        for flag in op["OA"][0]["AT"]["D"]:
            flag["D"] |= op["#"] in ("1.batch_norm_", "1.fetch")

    save(paddle, saved_layers.normalised, tmp_path / "m")
    rewrite_ops(tmp_path / "m.json", as_then)
    want = observed(paddle, network(paddle, saved_layers.normalised))
    check(observed_in_copy(paddle, tmp_path / "m"), want)


def test_a_weight_that_was_frozen_after_loading_is_saved_so(tmp_path):
    save(paddle, saved_layers.detached, tmp_path / "first")
    copy = paddle.jit.load(tmp_path / "first")
    copy.parameters()[0].stop_gradient = True
    paddle.jit.save(copy, tmp_path / "second")
    flags = [weight.stop_gradient for weight in paddle.jit.load(tmp_path / "second").parameters()]
    assert flags == [True, False, False, False]


@pytest.mark.parametrize(
    "kind", [nn.Dropout, nn.Dropout2D, nn.AlphaDropout, nn.FeatureAlphaDropout, nn.RReLU]
)
def test_train_restores_the_modes_that_the_layer_was_saved_in(tmp_path, kind):
    x, on, off = -paddle.ones([8, 8, 1, 1]), kind(), kind()
    off.eval()
    paddle.jit.save(lambda x: (on(x), off(x)), tmp_path / "m", [x])
    copy, still = paddle.jit.load(tmp_path), off(x).numpy()
    check(copy(x), [still, still])
    copy.train()
    drawn, kept = copy(x)
    check(kept, still)
    assert len(np.unique(drawn.numpy())) > 1


@pytest.mark.parametrize("combine_params", [False, True])
def test_every_static_method_is_saved_and_shares_its_weights(tmp_path, combine_params):
    layer = saved_layers.with_two_methods(paddle)
    paddle.jit.save(layer, tmp_path / "a" / "m", combine_params=combine_params)
    assert (tmp_path / "a" / "m.head.pdiparams").exists() != combine_params
    paddle.jit.save(copy := paddle.jit.load(tmp_path / "a"), tmp_path / "b" / "m")
    check(saved_layers.from_both_methods(paddle, tmp_path / "b"), saved_layers.BOTH_METHODS)
    assert len(copy.parameters()) == 4
    copy.program().weights[layer.body.weight.name].set_value(np.zeros((2, 2), "f4"))
    check(paddle.jit.compile(copy.program("head"))(X), np.zeros_like(X))
    with pytest.raises(ArgumentError, match="no method 'tail'; it has forward, head"):
        copy.program("tail")


def test_skip_forward_saves_only_the_other_methods(tmp_path):
    paddle.jit.save(saved_layers.with_two_methods(paddle), tmp_path / "m", skip_forward=True)
    check(paddle.jit.load(tmp_path / "m.head")(X), saved_layers.BOTH_METHODS[2])
    assert not (tmp_path / "m.json").exists()


def test_another_checkpoint_beside_a_model_is_no_method(tmp_path):
    layer, spec = nn.Linear(2, 2), [InputSpec([None, 2])]
    paddle.jit.save(layer, tmp_path / "m.best", spec)
    layer.weight.set_value(layer.weight + 1)
    paddle.jit.save(layer, tmp_path / "m", spec)
    (tmp_path / "m.config.json").write_text("[]")
    copy = paddle.jit.load(tmp_path / "m")
    assert copy.method_names == ["forward"]
    check(copy(X), layer(paddle.to_tensor(X)).numpy())


def test_skip_prune_program_keeps_unused_ops(tmp_path):
    paddle.jit.save(lambda x: (x.exp(), x.sin())[1], tmp_path / "m", [X], skip_prune_program=True)
    assert "1.exp" in (tmp_path / "m.json").read_text()


def test_a_static_program_is_saved_with_its_cuts(tmp_path):
    first, second = nn.Linear(2, 2), nn.Linear(2, 1)
    with paddle.static.program_guard(paddle.static.Program()):
        x = paddle.static.data("x", [None, 2])
        features = first(x)
        features.stop_gradient = True
        y = second(features)
    paddle.static.save_inference_model(tmp_path / "m", [x], [y])
    copy = paddle.jit.load(tmp_path)
    copy(X).sum().backward()
    trained = {weight.name for weight in copy.parameters() if weight.grad is not None}
    assert trained == {second.weight.name, second.bias.name}


def test_weight_decay_leaves_a_frozen_backbone_alone(tmp_path):
    save(paddle, saved_layers.frozen_backbone, tmp_path / "m")
    copy = paddle.jit.load(tmp_path)
    before = [weight.numpy() for weight in copy.parameters()]
    copy(X).sum().backward()
    paddle.optimizer.AdamW(0.1, parameters=copy.parameters(), weight_decay=0.5).step()
    kept = [np.array_equal(*pair) for pair in zip(before, copy.parameters())]
    assert sorted(kept) == [False, False, True, True]
