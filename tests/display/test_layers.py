import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.display.layers import constant_ops, layer_paths
from pirjax.display.terms import short_name
from pirjax.static import InputSpec
from tests.display.programs import IMAGES, Network


def paths(program):
    found, constants = layer_paths(program), constant_ops(program)
    return [(short_name(op), *found[op]) for op in program.walk() if op not in constants]


def test_a_traced_op_is_in_the_layers_that_were_being_called():
    network = Network()
    root, found = f"{network.full_name()}: Network", paths(jit.trace(network, IMAGES))
    block = root, "stages.0: Sequential", "0: Block"
    assert found[:7] == [
        ("data",),
        ("conv2d", root, "stem: Conv2D"),
        ("add", root, "stem: Conv2D"),
        ("conv2d", *block, "conv: Conv2D"),
        ("add", *block, "conv: Conv2D"),
        ("batch_norm", *block, "norm: BatchNorm2D"),
        ("add", *block),
    ]
    assert ("mean", root) in found


def test_a_layer_that_raises_is_left():
    class Failing(nn.Layer):
        def forward(self, x):
            raise KeyError

    def function(x):
        with pytest.raises(KeyError):
            Failing()(x)
        return x.exp()

    assert paths(jit.trace(function, InputSpec([1])))[1] == ("exp",)


def test_layers_survive_saving_twice(tmp_path):
    network = Network()
    jit.save(network, tmp_path / "first", [IMAGES])
    jit.save(jit.load(tmp_path / "first"), tmp_path / "second")
    loaded = paths(jit.load(tmp_path / "second").program())
    assert [x[1:] for x in loaded] == [x[1:] for x in paths(jit.trace(network, IMAGES))]


def with_weights_named(*names):
    """A stem and a residual block, as PIR text, which has no layers."""
    weights = [paddle.to_tensor(np.eye(2, dtype="float32")) for _ in names]
    for weight, name in zip(weights, names):
        weight.name = name

    def function(x):
        x = (x @ weights[0]).tanh()
        return (((x @ weights[1]).sin() @ weights[2] + x) @ weights[3]).sum()

    return paddle.pir.parse(str(jit.trace(function, InputSpec([1, 2]))))


def test_the_names_of_weights_give_nested_layers():
    program = with_weights_named("conv1_w", "res2a_up_w", "res2a_down_w", "res2b_up_w")
    assert paths(program)[1:-1] == [
        ("matmul", "conv1"),
        ("tanh", "conv1"),
        ("matmul", "res2", "res2a", "res2a_up"),
        ("sin", "res2", "res2a", "res2a_up"),
        ("matmul", "res2", "res2a", "res2a_down"),
        ("add", "res2", "res2a"),
        ("matmul", "res2", "res2b", "res2b_up"),
        ("sum",),
    ]


def test_generated_names_give_single_layers():
    program = with_weights_named(*(f"linear_{n}.w_0" for n in range(4)))
    assert [x[1:] for x in paths(program)[1:7]] == [
        *[("linear_0",)] * 2,
        *[("linear_1",)] * 2,
        ("linear_2",),
        (),
    ]
