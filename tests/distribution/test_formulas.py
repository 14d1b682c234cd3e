"""What Paddle cannot be asked: its defects, subclasses, and bad arguments."""

import math

import numpy as np
import pytest
from scipy import stats

import pirjax as paddle
from pirjax import distribution as D
from pirjax.distribution import kl


def close(found, expected):
    np.testing.assert_allclose(found, expected, 1e-5, 1e-6)


def test_the_divergence_of_geometric_distributions():
    p, q = (stats.geom.pmf(np.arange(1, 200), chance) for chance in (0.3, 0.6))
    close(D.kl_divergence(D.Geometric(0.3), D.Geometric(0.6)), stats.entropy(p, q))


def test_a_divergence_is_infinite_where_the_support_is_not_covered():
    close(D.kl_divergence(D.Uniform(0, [1, 3]), D.Uniform(0, 2)), [math.log(2), math.inf])
    p, q = (stats.binom.pmf(range(4), count, 0.5) for count in (2, 3))
    found = D.kl_divergence(D.Binomial([2, 4], 0.5), D.Binomial(3, 0.5))
    close(found, [stats.entropy(p, q), math.inf])


def test_impossible_outcomes():
    close(D.Binomial(2, 0.5).prob([1, 3]), [0.5, 0])
    close(D.Poisson(0).prob([0, 1]), [1, 0])
    close(D.Categorical([0, 0, -math.inf]).entropy(), math.log(2))
    close(D.Geometric(1).entropy(), 0)


def test_a_density_far_in_the_tail_has_a_logarithm():
    close(D.Gumbel(0, 1).log_prob(200), -200)


def test_a_batch_has_the_shape_of_all_parameters():
    d = D.Normal(paddle.zeros([1]), paddle.ones([3]))
    assert d.batch_shape == (3,)
    assert len(set(d.rsample().tolist())) == 3


def test_a_distribution_sees_updates_to_its_parameters():
    loc = paddle.zeros([3])
    d = D.Normal(loc, 1)
    loc.add_(paddle.ones([3]))
    close(d.log_prob(1), [stats.norm.logpdf(0)] * 3)


def test_a_seed_repeats_a_draw():
    d = D.Uniform(0, 1)
    assert (
        d.sample([3], seed=7).tolist() == d.sample([3], seed=7).tolist() != d.sample([3]).tolist()
    )


def test_draws_carry_gradients():
    loc = paddle.zeros([3]).requires_grad_()
    close(paddle.grad(D.Gumbel(loc, 1).rsample(), loc)[0], [1, 1, 1])
    assert D.Gumbel(loc, 1).sample().stop_gradient


def test_a_shared_scale_counts_for_each_element_of_an_event():
    d = D.AffineTransform(0, 2)(D.Independent(D.Normal([0, 0, 0], 1), 1))
    close(d.log_prob([1, 1, 1]), 3 * stats.norm.logpdf(1, scale=2))


def test_a_stack_along_the_last_axis_is_elementwise():
    stacked = D.StackTransform([D.ExpTransform(), D.AffineTransform(0, 1)], -1)
    close(stacked(D.Normal([0, 0], 1)).log_prob([1, 1]), stats.norm.logpdf([0, 1]))


def test_a_chain_undoes_shapes_from_its_end():
    chain = D.ChainTransform([D.StickBreakingTransform(), D.ReshapeTransform([4], [2, 2])])
    assert chain.inverse_shape([5, 2, 2]) == (5, 3)


def test_a_transform_needs_only_one_jacobian():
    class Cube(D.Transform):
        def _forward(self, x):
            return x**3

        def _inverse_log_det_jacobian(self, y):
            return (y ** (-2 / 3) / 3).log()

    close(Cube().forward_log_det_jacobian(2), math.log(12))


class Waiting(D.ExponentialFamily):
    _mean_carrier_measure = 0

    def __init__(self, rate):
        super().__init__(rate.shape)
        self.rate = rate

    @property
    def _natural_parameters(self):
        return (-self.rate,)

    def _log_normalizer(self, x):
        return -(-x).log()


def test_a_log_normalizer_gives_entropy_and_divergence():
    p, q = paddle.to_tensor([1.0, 2, 3], stop_gradient=False), paddle.to_tensor([2.0, 1, 3])
    found, expected = (
        family(p).entropy() + family(q).entropy() + D.kl_divergence(family(p), family(q))
        for family in (Waiting, D.Exponential)
    )
    close(found, expected)
    close(paddle.grad(found, p)[0], paddle.grad(expected, p)[0])


def test_the_most_specific_divergence_is_chosen(monkeypatch):
    class Special(D.Normal):
        pass

    monkeypatch.setattr(kl, "_REGISTERED", {})
    special, normal = Special(0, 1), D.Normal(1, 1)
    D.register_kl(Special, D.Normal)(lambda p, q: p.kl_divergence(q) + 1)
    close([D.kl_divergence(special, normal), D.kl_divergence(normal, special)], [1.5, 0.5])
    D.register_kl(D.Normal, Special)(lambda p, q: None)
    with pytest.warns(RuntimeWarning, match="several divergences fit Special and Special"):
        close(D.kl_divergence(special, special), 1)


@pytest.mark.parametrize(
    ("source", "error", "words"),
    [
        ("kl_divergence(Normal(0, 1), Laplace(0, 1))", NotImplementedError, "Normal and Laplace"),
        ("kl_divergence(Gamma(1, 1), Beta(1, 1))", NotImplementedError, "Gamma and Beta"),
        ("Normal(0, 1).kl_divergence(Normal(1j, 1))", ValueError, "a real and a complex"),
        ("Laplace(0, 1).kl_divergence(Normal(0, 1))", TypeError, "class Laplace, not Normal"),
        ("register_kl(int, Normal)", TypeError, "subclasses of Distribution"),
        ("Cauchy(0, 1).mean", ValueError, "no mean"),
        ("Poisson(1).rsample()", NotImplementedError, "Poisson has no rsample"),
        ("Chi2(0)", ValueError, "df must be positive"),
        ("Dirichlet(1)", ValueError, "rank 1 or more"),
        ("Multinomial(0, [1])", ValueError, "total_count must be a positive int"),
        ("MultivariateNormal([0, 0])", ValueError, "give one of"),
        ("MultivariateNormal([0, 0], [[1]])", ValueError, "must be 2 by 2"),
        ("LKJCholesky(2, 1, 'vine')", ValueError, "onion, cvine"),
        ("Independent(Normal(0, 1), 1)", ValueError, "from 1 to the batch's 0"),
        ("ChainTransform([abs])", TypeError, "class Transform"),
        ("AbsTransform().forward_log_det_jacobian(1)", NotImplementedError, "not injective"),
        ("ReshapeTransform([2], [3])", ValueError, "differ in their elements"),
        ("ReshapeTransform([2], [2, 1]).forward([1, 2, 3])", ValueError, r"must end in \[2\]"),
        ("StackTransform([ExpTransform()]).forward([1, 2])", ValueError, "must have size 1"),
    ],
)
def test_mistakes(source, error, words):
    with pytest.raises(error, match=words):
        eval(source, {name: getattr(D, name) for name in dir(D)})
