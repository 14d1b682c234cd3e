"""Draws have the moments and the entropy that their distribution states."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import distribution as D

pytestmark = pytest.mark.slow

COUNT = 20_000
LOC, SCALE, PROBS = np.array([-1.0, 2.0]), np.array([0.5, 3.0]), np.array([0.2, 0.7])
WITH_MOMENTS = {
    "Normal": (LOC, SCALE),
    "LogNormal": (LOC, SCALE / 6),
    "Uniform": (LOC, SCALE),
    "Gumbel": (LOC, SCALE),
    "Laplace": (LOC, SCALE),
    "StudentT": (SCALE + 8, LOC, SCALE),
    "Exponential": (SCALE,),
    "Gamma": (SCALE, PROBS),
    "Beta": (SCALE, PROBS),
    "Dirichlet": (SCALE,),
    "Bernoulli": (PROBS,),
    "ContinuousBernoulli": (PROBS,),
    "Binomial": ([3, 10], PROBS),
    "Geometric": (PROBS,),
    "Poisson": (SCALE,),
    "Multinomial": (5, PROBS),
    "MultivariateNormal": (LOC, [[2.0, 0.9], [0.9, 1.0]]),
}


@pytest.fixture(autouse=True)
def _seeded():
    paddle.seed(1)


def assert_mean(draws, expected):
    """Within 4.5 standard errors."""
    error = np.abs(draws.mean(0) - np.asarray(expected))
    assert np.all(error <= 4.5 * draws.std(0) / np.sqrt(len(draws)) + 1e-9)


@pytest.mark.parametrize("family", WITH_MOMENTS)
def test_moments_and_entropy(family):
    d = getattr(D, family)(*WITH_MOMENTS[family])
    draws = d.sample([COUNT])
    assert_mean(draws.numpy(), d.mean)
    assert_mean((draws.numpy() - d.mean.numpy()) ** 2, d.variance)
    assert_mean(-d.log_prob(draws).numpy(), d.entropy())


def test_the_quartiles_of_a_cauchy_distribution():
    assert_mean(D.Cauchy(LOC, SCALE).sample([COUNT]).numpy() < LOC + SCALE, 0.75)


def test_categorical_draws_follow_the_softmax():
    logits = np.log([[0.2, 0.3, 0.5], [0.7, 0.2, 0.1]])
    assert_mean(np.eye(3)[D.Categorical(logits + 5).sample([COUNT]).numpy()], np.exp(logits))


def test_relaxed_bernoulli_draws_have_the_right_sign():
    assert_mean(D.Bernoulli(PROBS).rsample([COUNT], temperature=0.3).numpy() > 0, PROBS)


def test_a_small_concentration_puts_draws_at_the_ends():
    draws = D.Beta(np.full(2, 1e-4), 3e-4).sample([COUNT]).numpy()
    assert_mean(draws > 0.5, 0.25)
    assert np.mean(np.minimum(draws, 1 - draws) < 0.01) > 0.99


@pytest.mark.parametrize("method", ["onion", "cvine"])
def test_all_correlations_have_one_variance(method):
    factors = D.LKJCholesky(4, np.array(1.5), method).sample([COUNT]).numpy()
    assert not np.triu(factors, 1).any()
    correlations = factors @ factors.swapaxes(1, 2)
    assert_mean(correlations**2, np.where(np.eye(4), 1, 1 / (2 * 1.5 + 4 - 1)))


def test_a_variational_loss_traces_with_an_open_batch(tmp_path):
    def loss(loc, scale):
        posterior = D.Independent(D.Normal(loc, scale), 1)
        squashed = D.TransformedDistribution(
            posterior, [D.AffineTransform(0, 2), D.TanhTransform()]
        )
        draws = squashed.rsample([2]), D.Categorical(loc).sample([2]), D.Gumbel(loc, 1).sample()
        divergence = D.kl_divergence(D.Normal(loc, scale), D.Normal(0, 1)).sum(-1)
        return divergence - squashed.log_prob(loc / 9) + D.Poisson(scale).entropy().sum(-1), draws

    spec = paddle.static.InputSpec([None, 2], "float64")
    traced = paddle.jit.to_static(loss, input_spec=[spec, spec], full_graph=True)
    loc, scale = (paddle.to_tensor(np.tile(x, [3, 1]), stop_gradient=False) for x in (LOC, SCALE))
    (found, draws), (expected, _) = traced(loc, scale), loss(loc, scale)
    assert [x.shape for x in draws] == [[2, 3, 2], [2, 3], [3, 2]]
    np.testing.assert_allclose(found, expected)
    np.testing.assert_allclose(paddle.grad(found, scale)[0], paddle.grad(expected, scale)[0])
