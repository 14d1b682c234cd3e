"""Distributions and transforms give Paddle's values, types and shapes.

Paddle's backward pass crashes in many of them, so gradients are set against its values' slopes.
"""

import numpy as np
import pytest

import pirjax
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

_STEP = 1e-5
_RANDOM = np.random.default_rng(0)
_FACTORS = np.tril(_RANDOM.uniform(0.2, 0.9, (2, 2, 3, 3)))
_COVARIANCES = _FACTORS @ _FACTORS.swapaxes(-1, -2)
ARRAYS = {
    **{name: _RANDOM.normal(size=(2, 3)) for name in ("a", "b", "x")},
    **{name: _RANDOM.uniform(0.5, 3, (2, 3)) for name in ("s", "t", "v", "w", "y")},
    **{name: _RANDOM.uniform(0.1, 0.9, (2, 3)) for name in ("p", "q", "u")},
    "flat": np.array([[0.4995, 0.5004, 0.2], [0.9, 0.502, 0.498]]),
    "z": _RANDOM.normal(size=(2, 3)) + 1j * _RANDOM.normal(size=(2, 3)),
    "shares": _RANDOM.dirichlet([2, 2, 2], 2),
    "k": np.array([[0, 2, 1], [1, 1, 2]]),
    "counts": np.array([[0.0, 3, 1], [2, 1, 1]]),
    "tril": _FACTORS[0],
    "cov": _COVARIANCES[1],
    "unit_rows": _FACTORS[0] / np.linalg.norm(_FACTORS[0], axis=-1, keepdims=True),
}

MOMENTS = "d.mean; d.variance; d.entropy(); "
SHAPES = "d.batch_shape; d.event_shape; d.sample([4, 5]).shape; d.sample([4, 5]).dtype; "
ALL = MOMENTS + SHAPES
BIJECTION = (
    "d(x); d.forward_log_det_jacobian(x); d.inverse(d(x)); d.inverse_log_det_jacobian(d(x)); "
    "d.forward_shape([2, 3]); d.inverse_shape(d(x).shape); "
)
CASES = {
    "Normal(a, s)": ALL + "d.log_prob(x); d.probs(x); d.prob(x); kl(d, Normal(b, t))",
    "Normal(1, 2)": ALL + "d.rsample([3]).shape; d.log_prob(x); d.sample().shape",
    "Normal([0.0, 1.0], [[1.0], [2.0]])": ALL,
    "Normal(z, s)": ALL + "d.log_prob(z * 2); d.probs(z * 2); kl(d, Normal(z * 3, t))",
    "LogNormal(a, s)": ALL + "d.log_prob(y); d.probs(y); kl(d, LogNormal(b, t))",
    "Uniform(-s, t)": SHAPES + "d.entropy(); d.log_prob(u - 0.5); d.probs(x * 3); d.probs(t)",
    "Uniform(0, 1)": SHAPES + "d.log_prob(x)",
    "Gumbel(a, s)": ALL + "d.stddev; d.log_prob(x); d.prob(x); d.cdf(x)",
    "Gumbel(0, 1)": ALL + "d.rsample([2, 3]).shape",
    "Laplace(a, s)": ALL + "d.stddev; d.log_prob(x); d.cdf(x); d.icdf(u); kl(d, Laplace(b, t))",
    "Cauchy(a, s)": SHAPES + "d.entropy(); d.log_prob(x); d.cdf(x); kl(d, Cauchy(b, t))",
    "StudentT(s, a, t)": SHAPES + "d.mean; d.variance; d.entropy(); d.log_prob(x)",
    "Exponential(s)": ALL + "d.log_prob(y); d.prob(y); d.cdf(y); d.icdf(u); kl(d, Exponential(t))",
    "Gamma(s, t)": ALL + "d.log_prob(y); kl(d, Gamma(v, w))",
    "Chi2(s)": ALL + "d.log_prob(y); kl(d, Gamma(v, w))",
    "Beta(s, t)": ALL + "d.log_prob(u); kl(d, Beta(v, w))",
    "Dirichlet(s)": ALL + "d.log_prob(shares); kl(d, Dirichlet(t))",
    "Bernoulli(p)": ALL + "d.logits; d.log_prob(u); d.cdf(x); kl(d, Bernoulli(q))",
    "ContinuousBernoulli(p)": ALL + "d.log_prob(u); d.cdf(x); d.icdf(u); kl(d, type(d)(q))",
    "ContinuousBernoulli(flat)": ALL + "d.log_prob(u); d.cdf(u); d.icdf(u)",
    "ContinuousBernoulli(0.3)": ALL,
    "Binomial(k + 2, p)": ALL + "d.log_prob(k); kl(d, Binomial(k + 2, q))",
    "Geometric(p)": SHAPES + "d.mean; d.stddev; d.entropy(); d.log_pmf(2); d.cdf(3)",
    "Poisson(s)": ALL + "d.log_prob(k); kl(d, Poisson(t))",
    "Poisson(2.0)": SHAPES,
    "Categorical(s)": "d.sample([4, 5]).shape; d.sample([1]).dtype; d.entropy(); d.probs(k); "
    "d.log_prob(k[0]); d.log_prob(k[:, :1]); kl(d, Categorical(a))",
    "Categorical(s[0])": "d.sample([4]).shape; d.entropy(); d.probs(k); kl(d, Categorical(a[0]))",
    "Multinomial(4, s)": ALL + "d.log_prob(counts)",
    "MultivariateNormal(a, scale_tril=tril)": ALL + "d.log_prob(x); d.covariance_matrix",
    "MultivariateNormal(a[0], cov)": ALL + "d.covariance_matrix; d.log_prob(x[:, None]); "
    "kl(d, MultivariateNormal(b, scale_tril=tril))",
    "MultivariateNormal(a, precision_matrix=cov[0])": ALL + "d.log_prob(x)",
    "LKJCholesky(3, s[:, 0])": SHAPES + "d.log_prob(unit_rows)",
    "Independent(Normal(a, s), 1)": ALL + "d.log_prob(x)",
    "TransformedDistribution(Normal(a, s), [AffineTransform(b, t), TanhTransform()])": SHAPES
    + "d.log_prob(u)",
    "StickBreakingTransform()(Normal(a[:, :2], s[:, :2]))": "d.batch_shape; d.event_shape; "
    "d.log_prob(shares)",
    "AbsTransform()": "d(x); d.inverse(y)[0]; d.inverse(y)[1]; d.inverse_log_det_jacobian(y)[1]",
    "AffineTransform(a, b)": BIJECTION + "d.forward_shape([4, 1, 1])",
    "ExpTransform()": BIJECTION,
    "PowerTransform(s)": BIJECTION.replace("(x)", "(y)"),
    "SigmoidTransform()": BIJECTION,
    "TanhTransform()": BIJECTION,
    "SoftmaxTransform()": "d(x); d.inverse(shares); d.forward_shape([2, 3])",
    "StickBreakingTransform()": BIJECTION,
    "ReshapeTransform([2, 3], [3, 1, 2])": BIJECTION + "d.in_event_shape",
    "IndependentTransform(TanhTransform(), 1)": BIJECTION,
    "StackTransform([ExpTransform(), TanhTransform()])": BIJECTION,
    "TanhTransform()(ReshapeTransform([3], [1, 3]))": BIJECTION,
}
"""For each expression `d`, what is asked of it."""


def _direction(array):
    """One that keeps a matrix symmetric or triangular."""
    return array * np.cos(np.indices(array.shape).sum(0))


def evaluate(paddle, name, step=0.0):
    """The results, a step away from the arrays, and the tensors that they can be derived by."""
    module = paddle.distribution
    variables = {
        key: paddle.to_tensor(array + step * _direction(array), stop_gradient=False)
        for key, array in ARRAYS.items()
        if array.dtype == np.float64
    }
    scope = {key: getattr(module, key) for key in dir(module)} | {"kl": module.kl_divergence}
    scope |= {key: paddle.to_tensor(array) for key, array in ARRAYS.items()} | variables
    scope["d"] = eval(name, scope)
    sources = filter(None, map(str.strip, CASES[name].split(";")))
    return {source: eval(source, scope) for source in sources}, variables


def plain(paddle, result):
    if isinstance(result, paddle.Tensor):
        return result.numpy()
    return list(result) if isinstance(result, (list, tuple)) else str(result)


def three_points(paddle, name):
    return [
        {source: plain(paddle, y) for source, y in evaluate(paddle, name, step)[0].items()}
        for step in (-_STEP, 0.0, _STEP)
    ]


def slope(y, weights, variables):
    gradients = pirjax.grad(
        y, list(variables.values()), pirjax.to_tensor(weights), True, allow_unused=True
    )
    pairs = zip(gradients, map(ARRAYS.get, variables))
    return sum((g.numpy() * _direction(array)).sum() for g, array in pairs if g is not None)


@pytest.fixture(scope="module")
def in_paddle(request):
    return for_each_selected(request, three_points)


@pytest.mark.parametrize("name", CASES)
def test_it_gives_what_paddle_does(name, in_paddle):
    (results, variables), (before, values, after) = evaluate(pirjax, name), in_paddle[name]
    for source, expected in values.items():
        found = plain(pirjax, results[source])
        if not isinstance(expected, np.ndarray):
            assert found == expected, source
            continue
        # Paddle rounds the constants in its formulas to float32.
        np.testing.assert_allclose(found, expected, 1e-5, 1e-6, err_msg=source, strict=True)
        if expected.dtype == np.float64 and np.isfinite(expected).all():
            weights = _direction(np.ones(expected.shape))
            rise = (weights * (after[source] - before[source])).sum()
            wanted = pytest.approx(rise / (2 * _STEP), 1e-4, 1e-5)
            assert slope(results[source], weights, variables) == wanted, source
