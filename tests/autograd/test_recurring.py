"""A recorded backward pass that keeps coming back is compiled, and gives what it gave before."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.autograd.derivatives import LEAST_ELEMENTS
from pirjax.errors import GradientError
from pirjax.frontend.explanation import Explanation
from pirjax.frontend.lazy import recurring
from pirjax.frontend.lazy.cache import ComputationCache
from pirjax.runtime import BoundedCache
from pirjax.runtime.tiering import eager_tier
from tests.helpers import leaf, normal


@pytest.fixture
def explanation(monkeypatch):
    explanation = Explanation("grad")
    monkeypatch.setattr(recurring, "CALLS_OP_BY_OP", 1)
    monkeypatch.setattr(recurring, "_CALLS", BoundedCache(8))
    monkeypatch.setattr(recurring, "_CACHE", ComputationCache(explanation))
    with eager_tier("auto"):
        yield explanation


def step(count, hook=None):
    x, weight = leaf(normal(count)), leaf(0.7)
    hidden = x * weight
    if hook:
        hidden.register_hook(hook)
    (slope,) = paddle.grad(hidden.sin(), x, create_graph=True)
    (bend,) = paddle.grad(slope, x, create_graph=True)
    bend.square().mean().backward()
    return np.concatenate([bend, x.grad * count, weight.grad.reshape([1])])


@pytest.mark.parametrize("hook", [None, lambda gradient: gradient * 2], ids=["plain", "hooked"])
def test_values_and_gradients_stay_the_same(explanation, hook):
    expected = step(LEAST_ELEMENTS, hook)
    assert explanation.programs == 0
    np.testing.assert_allclose(step(LEAST_ELEMENTS, hook), expected, 1e-4, 1e-6)
    programs = explanation.programs
    np.testing.assert_allclose(step(LEAST_ELEMENTS, hook), expected, 1e-4, 1e-6)
    assert explanation.programs == programs > 0


@pytest.mark.parametrize(("count", "tier"), [(8, "auto"), (LEAST_ELEMENTS, "numpy")])
def test_small_inputs_and_a_chosen_tier_run_op_by_op(explanation, count, tier):
    with eager_tier(tier):
        step(count), step(count)
    assert explanation.programs == 0


def test_an_unused_input_is_still_refused(explanation):
    x, unused = leaf(normal(LEAST_ELEMENTS)), leaf(1.0)
    for _ in range(2):
        with pytest.raises(GradientError, match="input 1 has no gradient"):
            paddle.grad(x.sin(), [x, unused], create_graph=True)
