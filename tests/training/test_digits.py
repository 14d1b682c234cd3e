import jax
import pytest

import pirjax as paddle
from tests.helpers import check
from tests.oracle.runner import has_paddle, in_paddle
from tests.training.digits import split, train

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["eager", "compiled"])
def trained(request):
    return train(paddle, epochs=6, compiled=request.param == "compiled")


def test_a_small_cnn_learns_the_digits(trained):
    assert trained[1] >= 0.97


@pytest.mark.oracle
@pytest.mark.skipif(not has_paddle(), reason="Paddle is not installed")
def test_the_first_losses_are_paddles(trained):
    check(trained[0][:20], in_paddle(train, 1)[0][:20])


def test_a_loaded_model_trains_with_optax(tmp_path):
    optax, (training, held_out) = pytest.importorskip("optax"), split()
    nn = paddle.nn
    model = nn.Sequential(nn.Flatten(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
    paddle.jit.save(model, tmp_path / "model", [paddle.static.InputSpec([None, 1, 8, 8])])
    function, params = paddle.jit.to_jax(paddle.jit.load(tmp_path / "model").program())
    adam = optax.adam(0.02)

    def loss(params):
        logits = function(params, training[0])
        return optax.softmax_cross_entropy_with_integer_labels(logits, training[1]).mean()

    @jax.jit
    def step(params, state):
        updates, state = adam.update(jax.grad(loss)(params), state)
        return optax.apply_updates(params, updates), state

    state = adam.init(params)
    for _ in range(100):
        params, state = step(params, state)
    assert (function(params, held_out[0]).argmax(1) == held_out[1]).mean() > 0.95
