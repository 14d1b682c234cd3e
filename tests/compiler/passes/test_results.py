"""No pass changes a result or a gradient."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.compiler.passes.manager import STANDARD
from pirjax.pir import PassManager
from tests.compiler.passes.networks import random_program
from tests.helpers import check, normal

SEEDS = [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 16))]
X = normal(2, 4, 5, 6, dtype=np.float64)


def with_gradients(program, optimize):
    x = paddle.to_tensor(X, stop_gradient=False)
    out = jit.compile(program, optimize=optimize)(x)
    trained = [weight for weight in program.weights.values() if not weight.stop_gradient]
    gradients = paddle.grad(out, [x, *trained], paddle.to_tensor(normal(*out.shape, dtype=float)))
    return [tensor.numpy() for tensor in (out, *gradients)]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_pass_keeps_the_results_of_a_random_program(seed):
    program = random_program(seed)
    want = jit.compile(program, optimize=False)(X).numpy()
    for name in STANDARD:
        changed = PassManager(name).run(program.clone())
        if str(changed) != str(program):
            check(jit.compile(changed, optimize=False)(X), want)


@pytest.mark.parametrize("seed", SEEDS)
def test_all_the_passes_keep_the_gradients_of_a_random_program(seed):
    program = random_program(seed)
    check(with_gradients(program, optimize=True), with_gradients(program, optimize=False))


def normalised_network():
    network = nn.Sequential(nn.Conv2D(4, 3, 3), nn.BatchNorm2D(3), nn.ReLU(), nn.Conv2D(3, 2, 1))
    network.eval()
    return network, normal(2, 4, 5, 6)


def test_what_is_computed_ahead_follows_its_parameters():
    network, x = normalised_network()
    run = jit.compile(jit.trace(network, x))
    optimizer = paddle.optimizer.SGD(0.1, network.parameters())
    losses = []
    for _ in range(3):
        check(run(x), network(paddle.to_tensor(x)).numpy())
        (loss := run(x).square().mean()).backward()
        optimizer.step()
        optimizer.clear_grad()
        network[1]._variance.set_value(network[1]._variance * 2)
        losses.append(float(loss))
    assert losses[0] > losses[1] > losses[2]


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3))])
def test_a_training_step_is_the_same_channels_last(seed):
    def weights_after_two_steps(optimize):
        forward = jit.compile(program := random_program(seed))
        trained = [weight for weight in program.weights.values() if not weight.stop_gradient]
        optimizer = paddle.optimizer.SGD(0.01, trained)

        def step(x):
            forward(x).square().mean().backward()
            optimizer.step()
            optimizer.clear_grad()

        run = jit.compile(jit.trace(step, X), optimize=optimize)
        run(X), run(X)
        return [weight.numpy() for weight in trained]

    check(weights_after_two_steps(True), weights_after_two_steps(False))


def test_saving_writes_plain_ops_after_a_call_and_after_the_passes(tmp_path):
    network, x = normalised_network()
    static = jit.to_static(network)
    want = static(paddle.to_tensor(x)).numpy()
    jit.save(static, tmp_path / "called")
    model = jit.load(tmp_path / "called")
    assert "pd_op.batch_norm" in str(model.program())
    PassManager.standard().run(model.program())
    jit.save(model, tmp_path / "folded")
    folded = jit.load(tmp_path / "folded")
    assert {op.name().partition(".")[0] for op in folded.program().walk()} == {"pd_op", "builtin"}
    assert "pd_op.batch_norm" not in str(folded.program())
    check(folded(x), want)
