"""The public names of `paddle.distribution`."""

from pirjax.distribution.base import Distribution as Distribution
from pirjax.distribution.bernoulli import Bernoulli as Bernoulli
from pirjax.distribution.bernoulli import ContinuousBernoulli as ContinuousBernoulli
from pirjax.distribution.categorical import Categorical as Categorical
from pirjax.distribution.categorical import Multinomial as Multinomial
from pirjax.distribution.counts import Binomial as Binomial
from pirjax.distribution.counts import Geometric as Geometric
from pirjax.distribution.counts import Poisson as Poisson
from pirjax.distribution.dirichlet import Beta as Beta
from pirjax.distribution.dirichlet import Dirichlet as Dirichlet
from pirjax.distribution.exponential_family import ExponentialFamily as ExponentialFamily
from pirjax.distribution.gamma import Chi2 as Chi2
from pirjax.distribution.gamma import Exponential as Exponential
from pirjax.distribution.gamma import Gamma as Gamma
from pirjax.distribution.gumbel import Gumbel as Gumbel
from pirjax.distribution.heavy_tails import Cauchy as Cauchy
from pirjax.distribution.heavy_tails import Laplace as Laplace
from pirjax.distribution.heavy_tails import StudentT as StudentT
from pirjax.distribution.independent import Independent as Independent
from pirjax.distribution.kl import kl_divergence as kl_divergence
from pirjax.distribution.kl import register_kl as register_kl
from pirjax.distribution.lkj_cholesky import LKJCholesky as LKJCholesky
from pirjax.distribution.multivariate_normal import MultivariateNormal as MultivariateNormal
from pirjax.distribution.normal import LogNormal as LogNormal
from pirjax.distribution.normal import Normal as Normal
from pirjax.distribution.transform import AbsTransform as AbsTransform
from pirjax.distribution.transform import AffineTransform as AffineTransform
from pirjax.distribution.transform import ExpTransform as ExpTransform
from pirjax.distribution.transform import IndependentTransform as IndependentTransform
from pirjax.distribution.transform import PowerTransform as PowerTransform
from pirjax.distribution.transform import ReshapeTransform as ReshapeTransform
from pirjax.distribution.transform import SigmoidTransform as SigmoidTransform
from pirjax.distribution.transform import SoftmaxTransform as SoftmaxTransform
from pirjax.distribution.transform import StackTransform as StackTransform
from pirjax.distribution.transform import StickBreakingTransform as StickBreakingTransform
from pirjax.distribution.transform import TanhTransform as TanhTransform
from pirjax.distribution.transformed_distribution import ChainTransform as ChainTransform
from pirjax.distribution.transformed_distribution import Transform as Transform
from pirjax.distribution.transformed_distribution import (
    TransformedDistribution as TransformedDistribution,
)
from pirjax.distribution.uniform import Uniform as Uniform
