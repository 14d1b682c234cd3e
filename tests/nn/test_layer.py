import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import ArgumentError, DTypeError, ShapeError
from tests.helpers import check, f32, normal


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.gain = self.create_parameter([1], default_initializer=nn.initializer.Constant(2))
        self.register_buffer("offset", paddle.ones([1]))
        self.register_buffer("scratch", paddle.ones([1]), persistable=False)
        self.body = nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 1, bias_attr=False))
        self.shared = self.body[0]

    def forward(self, x):
        return self.body(x) * self.gain + self.offset


def test_members_are_listed_by_path_and_shared_ones_once():
    block = Block()
    names = ["gain", "body.0.weight", "body.0.bias", "body.2.weight"]
    assert [name for name, _ in block.named_parameters()] == names
    assert [name for name, _ in block.named_sublayers()] == ["body", "body.0", "body.1", "body.2"]
    assert list(block.state_dict()) == [
        "gain",
        "offset",
        *names[1:],
        "shared.weight",
        "shared.bias",
    ]
    assert "(1): ReLU()" in repr(block)


def test_a_state_dict_moves_the_weights():
    source, target = Block(), Block()
    assert target.set_state_dict(source.state_dict()) == ([], [])
    check(target(normal(3, 2)), source(normal(3, 2)).numpy())


def test_a_state_dict_that_does_not_fit():
    layer = nn.Linear(2, 1)
    before = layer.weight.numpy()
    with pytest.raises(ShapeError, match="bias has shape"):
        layer.set_state_dict({"weight": f32([[1], [2]]), "bias": f32([1, 2])})
    check(layer.weight, before)
    with pytest.warns(UserWarning, match="missing keys .'weight'., unexpected keys .'w'."):
        layer.set_state_dict({"w": before, "bias": f32([1])})


def test_modes_reach_the_sublayers():
    block = Block().eval()
    assert not any(layer.training for layer in block.sublayers(include_self=True))
    assert block.train().body[2].training


def test_hooks():
    layer = nn.Identity()
    before = layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] + 1)
    layer.register_forward_post_hook(lambda layer, inputs, out: out * 10)
    assert layer(1) == 20
    before.remove()
    assert layer(1) == 10


def test_mistakes():
    class Forgetful(nn.Layer):
        def __init__(self):
            self.inner = nn.ReLU()

    with pytest.raises(ArgumentError, match=r"super\(\).__init__\(\)"):
        Forgetful()
    with pytest.raises(DTypeError, match="weight must be a Parameter"):
        nn.Linear(1, 1).weight = 3


def test_gradient_descent_fits_a_line():
    layer, x = paddle.jit.to_static(nn.Linear(1, 1)), normal(32, 1)
    for _ in range(60):
        (layer(x) - (3 * x - 1)).square().mean().backward()
        with paddle.no_grad():
            for parameter in layer.parameters():
                parameter.subtract_(0.2 * parameter.grad)
        layer.clear_gradients()
    np.testing.assert_allclose([layer.weight.item(), layer.bias.item()], [3, -1], atol=1e-3)
