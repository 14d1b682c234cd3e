"""What Paddle has in `paddle.tensor.random`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import bernoulli as bernoulli
from pirjax.tensor import bernoulli_ as bernoulli_
from pirjax.tensor import binomial as binomial
from pirjax.tensor import exponential_ as exponential_
from pirjax.tensor import log_normal as log_normal
from pirjax.tensor import log_normal_ as log_normal_
from pirjax.tensor import multinomial as multinomial
from pirjax.tensor import normal as normal
from pirjax.tensor import normal_ as normal_
from pirjax.tensor import poisson as poisson
from pirjax.tensor import rand as rand
from pirjax.tensor import rand_like as rand_like
from pirjax.tensor import randint as randint
from pirjax.tensor import randint_like as randint_like
from pirjax.tensor import randn as randn
from pirjax.tensor import randn_like as randn_like
from pirjax.tensor import random_ as random_
from pirjax.tensor import randperm as randperm
from pirjax.tensor import standard_gamma as standard_gamma
from pirjax.tensor import standard_normal as standard_normal
from pirjax.tensor import uniform as uniform
from pirjax.tensor import uniform_ as uniform_
from pirjax.tensor.sampling import gaussian as gaussian
