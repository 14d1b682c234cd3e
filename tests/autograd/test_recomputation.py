"""`recompute` gives the gradients of a plain call, in less memory."""

import gc
import random

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.autograd.recomputation import recompute, recompute_sequential
from pirjax.errors import GradientError, UnsupportedError, UsageError
from pirjax.runtime import xla
from pirjax.runtime.buffers import Buffer
from tests.helpers import check, leaf, normal

WAYS = {
    "eager": lambda step: step,
    "default": paddle.jit.to_static,
    "full_graph": paddle.jit.to_static(full_graph=True),
}


def plainly(function, *args, **kwargs):
    return function(*args, **kwargs)


def nested(function, *args, **kwargs):
    return recompute(recompute, function, *args, use_reentrant=False, **kwargs)


class Block(nn.Layer):
    def __init__(self):
        super().__init__()
        self.first, self.drop, self.second = nn.Linear(4, 4), nn.Dropout(), nn.Linear(4, 4)

    def forward(self, x, *, shift):
        left, right = self.drop(self.first(x).tanh()).split(2, axis=1)
        return {"y": self.second(paddle.concat([right, left], 1) + shift[0]), "note": None}


@pytest.mark.parametrize("way", [*WAYS, pytest.param("forward only", marks=pytest.mark.slow)])
def test_gradients_masks_and_types_are_those_of_a_plain_call(way):
    def gradients(call):
        paddle.seed(1)
        block, found = Block(), []

        def forward(x):
            with paddle.amp.auto_cast(dtype="bfloat16"):
                y = call(block, x, shift=[x * 2])["y"]
            return block.drop(y.float()).square().sum()

        if way == "forward only":
            static = paddle.jit.to_static(forward)
            step = lambda x: static(x).backward()  # noqa: E731
        else:
            step = WAYS[way](lambda x: forward(x).backward())
        for _ in range(3):
            step(paddle.to_tensor(normal(8, 4)))
            found += [p.grad.numpy() for p in block.parameters()]
            block.clear_gradients(False)
        if way == "default":
            assert paddle.jit.explain(step).python_runs == 1
        return [*found, paddle.rand([2]).numpy()]

    want = gradients(plainly)
    for call in recompute, nested:
        for a, b in zip(gradients(call), want):
            check(a, b, 0 if way == "eager" else 0.03)  # XLA may skip a rounding to bfloat16.


@pytest.mark.parametrize("way", WAYS)
def test_second_derivatives(way):
    @WAYS[way]
    def curvature(x):
        (slope,) = paddle.grad(recompute(lambda x: x.sin() * x, x), x, create_graph=True)
        return paddle.grad(slope, x)[0]

    x = normal(3)
    check(curvature(leaf(x)), 2 * np.cos(x) - x * np.sin(x))


@pytest.mark.parametrize("preserves", [True, False])
def test_pythons_and_numpys_generators_are_rewound_too(preserves):
    x = leaf([1.0])
    y = recompute(
        lambda x: x * random.random() * np.random.rand() * paddle.rand([1]),
        x,
        preserve_rng_state=preserves,
    )
    state = random.getstate()
    y.backward()
    assert np.isclose(float(x.grad), float(y), 1e-5, 0) == preserves
    assert (random.getstate() == state) == preserves


@pytest.mark.parametrize(("way", "updates"), [("eager", 2), ("default", 2), ("full_graph", 1)])
def test_batch_norm_updates_its_statistics_in_each_run(way, updates):
    norm, x = nn.BatchNorm1D(2), normal(8, 2)
    WAYS[way](lambda x: recompute(norm, x).square().sum().backward())(paddle.to_tensor(x))
    check(norm._mean, x.mean(0) * np.float32(1 - 0.9**updates))


def test_a_gradient_may_come_through_a_tensor_that_is_not_returned():
    x, kept = leaf([2.0]), []

    def function(a, b):
        assert a is b
        kept.append(a * b)
        return kept[-1] * 3

    recompute(function, x, x)
    kept[0].backward()
    check(x.grad, np.float32([4]))


def test_a_function_that_changes_is_refused():
    chain = nn.Sequential(nn.Tanh())
    y = recompute(chain, leaf(normal(4)))
    chain.append(nn.Tanh())
    with pytest.raises(GradientError, match="other ops the second time"):
        y.backward()
    with pytest.raises(UnsupportedError):
        recompute(chain, y, offload_indices=[0])
    with pytest.raises(UsageError):
        recompute_sequential({"segments": 2}, [chain], y)


def test_the_last_segment_runs_once():
    calls, x = [], leaf([0.5])
    chain = [lambda x, i=i: calls.append(i) or x * x for i in range(5)]
    recompute_sequential({"segments": 2}, chain, x).backward()
    assert calls == [0, 1, 2, 3, 4, 0, 1]
    check(x.grad, np.float32([32 * 0.5**31]))


ROWS, WIDTH, BLOCKS, DEPTH = 2048, 16, 6, 4


def deep_network(activation=nn.Tanh):
    layers = (x for _ in range(BLOCKS * DEPTH) for x in (nn.Linear(WIDTH, WIDTH), activation()))
    return nn.Sequential(*layers)


@pytest.mark.parametrize("way", ["eager", "default"])
def test_the_tape_keeps_less(way):
    def activations_kept(segments):
        def count():
            buffers = (x.array for x in gc.get_objects() if type(x) is Buffer)
            arrays = {id(x): x for x in (*jax.live_arrays(), *buffers)}
            return sum(array.shape == (ROWS, WIDTH) for array in arrays.values())

        net, before = deep_network(), count()
        forward = WAYS[way](lambda x: recompute_sequential({"segments": segments}, net, x).sum())
        loss = forward(paddle.ones([ROWS, WIDTH]))
        kept = count() - before
        loss.backward()
        assert count() <= before
        return kept

    assert activations_kept(BLOCKS) <= BLOCKS + 3 * DEPTH
    assert way != "eager" or activations_kept(1) >= 2 * BLOCKS * DEPTH


@pytest.mark.parametrize(
    ("way", "activation"),
    [
        ("default", nn.Tanh),
        # Such a program keeps what dropout has drawn.
        pytest.param("full_graph", nn.Tanh, marks=pytest.mark.slow),
        pytest.param("default", nn.Dropout, marks=pytest.mark.slow),
    ],
)
def test_a_compiled_step_needs_less_scratch_memory(way, activation, monkeypatch):
    sizes, compile_lowered = [], xla.compile_lowered

    def measuring(*args, **kwargs):
        compiled = compile_lowered(*args, **kwargs)
        sizes.append(compiled.memory_analysis().temp_size_in_bytes)
        return compiled

    def scratch(segments):
        net, x = deep_network(activation), paddle.ones([ROWS, WIDTH])
        sizes.clear()
        WAYS[way](lambda x: recompute_sequential({"segments": segments}, net, x).sum().backward())(
            x
        )
        return max(sizes)

    monkeypatch.setattr(xla, "compile_lowered", measuring)
    assert scratch(BLOCKS) < 0.6 * scratch(1)
