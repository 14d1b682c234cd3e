"""Saving forward passes that call `paddle.grad`."""

import jax
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec
from pirjax.testing.case import as_arrays, as_tensors
from tests.helpers import check, leaf, normal


def derivatives(function, *xs):
    """The first and second derivatives of a sum that weighs the function's results unevenly."""
    for x in xs:
        x.stop_gradient = False
    found, ys = [], jax.tree.leaves(function(*xs))
    for _ in range(2):
        if terms := [paddle.sin(y + 1).sum() for y in ys if y is not None and not y.stop_gradient]:
            ys = paddle.grad(sum(terms), xs, create_graph=True, allow_unused=True)
            found += [y for y in ys if y is not None]
    return found


class Derivatives(nn.Layer):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.net = function, nn.Sequential(*layers)

    def forward(self, *xs):
        return derivatives(lambda *xs: self.function(self.net, *xs), *xs)


def field():
    def function(net, x, t):
        u, v = net(paddle.concat([x, t], -1)).split(2, -1)
        return paddle.stack([u[:, 0] * t[:, -1], v.T.reshape([-1]) / x.exp().mean(1)])

    layers = nn.Linear(3, 4), nn.Tanh(), nn.LayerNorm(4), nn.GELU(), nn.Dropout(), nn.Linear(4, 2)
    return Derivatives(function, *layers), [(5, 2), (5, 1)]


def critic():
    layers = nn.Conv2D(2, 3, 3, 2, 1), nn.BatchNorm2D(3), nn.Silu(), nn.MaxPool2D(2), nn.Flatten()
    return Derivatives(lambda net, x: net(x).norm(axis=1), *layers), [(3, 2, 8, 7)]


def stretched():
    """The second batch turns out to be 1, and broadcasts."""
    return Derivatives(lambda net, x, y: (x * y + y)[1:, ::2] ** 2), [(4, 3), (1, 3)]


def indexed():
    """The index turns out to be -1."""

    def function(net, x):
        last, y = (x[0, 0] * 0 - 1).astype("int64"), x.exp()
        y[last] = x[0] * 2
        return y * x[last]

    return Derivatives(function), [(3, 2)]


def branching():
    def function(net, x):
        def inner():
            return paddle.static.nn.cond(x.max() > 9, lambda: x * 2, lambda: x.tanh() * x)

        return [paddle.static.nn.cond(sign * x.sum() > 0, inner, x.exp) for sign in (1, -1)]

    return Derivatives(function), [(3, 2)]


MODELS = {make.__name__: make for make in (field, critic, stretched, indexed, branching)}


def saved(name, prefix):
    """Save with open batches. Gives inputs, and the eager results for them."""
    layer, shapes = MODELS[name]()
    layer.eval()
    paddle.jit.save(layer, prefix, [InputSpec([None, *shape[1:]]) for shape in shapes])
    inputs = [normal(*shape) for shape in shapes]
    return inputs, as_arrays(layer(*as_tensors(inputs)))


@pytest.mark.parametrize("name", MODELS)
def test_derivatives_save_as_forward_ops(name, tmp_path):
    inputs, expected = saved(name, tmp_path / "model")
    loaded = paddle.jit.load(tmp_path / "model")
    assert len(loaded.parameters()) == len(MODELS[name]()[0].parameters())
    assert not any(op.has("gradient") for op in loaded.program().walk())
    check(as_arrays(loaded(*as_tensors(inputs))), expected, 1e-4)


@pytest.mark.parametrize(("create_graph", "expected"), [(True, 12.0), (False, 4.0)])
def test_a_saved_derivative_has_a_gradient_only_with_create_graph(create_graph, expected, tmp_path):
    def function(x):
        x.stop_gradient = False
        (slope,) = paddle.grad(paddle.concat([x, x]) ** 2 / 2, x, create_graph=create_graph)
        return slope * (x + 2 * create_graph)

    paddle.jit.save(function, tmp_path / "model", [InputSpec([None])])
    paddle.jit.load(tmp_path / "model")(x := leaf([2.0])).backward()
    assert x.grad.item() == expected
