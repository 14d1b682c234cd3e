import copy
import pickle

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.errors import ArgumentError, DTypeError, StateDictError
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
    with pytest.warns(UserWarning, match=r"bias receives a shape \[2\], but the expected .* \[1\]"):
        keys = layer.set_state_dict({"weight": before + 1, "bias": f32([1, 2])})
    assert keys == (["bias"], ["bias"])
    check(layer.weight, before + 1)
    with pytest.raises(StateDictError, match="missing keys .'bias'."), pytest.warns(match="bias"):
        layer.load_state_dict({"weight": before})
    with pytest.warns(UserWarning, match="weight is not found in the provided dict.$"):
        assert layer.set_state_dict({"w": before, "bias": f32([1])}) == (["weight"], ["w"])


def test_astype_casts_the_parameters():
    block = Block().astype("float64")
    assert (block.body[0].bias.dtype, block.offset.dtype) == (paddle.float64, paddle.float32)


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


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_has_its_own_weights_and_the_same_sharing(duplicate):
    block, x = Block(), normal(3, 2)
    nn.utils.weight_norm(block.body[2])
    twin, want = duplicate(block), block(x).numpy()
    for parameter in block.parameters():
        nn.init.zeros_(parameter)
    check(twin(x), want)
    assert twin.shared is twin.body[0]
    assert list(twin.state_dict()) == list(block.state_dict())


def test_lazy_parameters_are_filled_on_demand():
    with paddle.LazyGuard():
        layer = nn.Linear(1, 1, nn.initializer.Constant(2), nn.initializer.Constant(3))
    assert layer.weight.shape == [1, 1]
    assert not layer.weight._is_initialized()
    layer.weight.initialize()
    assert layer.weight._is_initialized()
    assert not layer.bias._is_initialized()
    check(layer(f32([[1]])), f32([[5]]))


class Reaching(nn.Layer):
    """Uses its sublayers without calling them."""

    def __init__(self):
        super().__init__()
        self.inner, self.factor, self.traces = nn.Linear(1, 1, nn.initializer.Constant(1)), 1, []
        self.extras = nn.ParameterDict()

    def forward(self, x):
        self.traces.append(None)
        y = x * self.inner.weight * (self.factor if self.inner.training else -1)
        return sum(self.extras.values(), y)


def test_to_static_retraces_for_changes_but_not_for_new_values():
    layer, x = paddle.jit.to_static(Reaching(), full_graph=True), paddle.ones([1, 1])
    changes = [
        (lambda: None, 1, 1),
        (lambda: layer.inner.weight.set_value(f32([[2]])), 2, 1),
        (lambda: setattr(layer, "factor", 3), 6, 2),
        (lambda: layer.inner.eval(), -2, 3),
        (lambda: layer.inner.train(), 6, 3),
        (lambda: setattr(layer.inner, "weight", nn.Parameter(x * 5)), 15, 4),
        (lambda: layer.extras.update({"a": nn.Parameter(x)}), 16, 5),
        (lambda: layer.inner.requires_grad_(False), 16, 6),
    ]
    for change, value, traces in changes:
        change()
        assert (layer(x).item(), len(layer.traces)) == (value, traces)


def test_to_static_keeps_a_python_counter_running():
    class Counting(nn.Layer):
        steps = 0

        def forward(self, x):
            self.steps += 1
            return x * self.steps

    layer = paddle.jit.to_static(Counting())
    assert [layer(paddle.ones([])).item() for _ in range(3)] == [1, 2, 3]
