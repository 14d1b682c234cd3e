"""Making tensors: from data, from numbers, along diagonals, and at random."""

import numpy as np

from tests.oracle.api.case import marked

ARRAYS = {"chance": np.float32([[0.2, 0.5, 0.3], [0.0, 0.9, 0.1]])}
LINES = """
paddle.to_tensor([np.int32(1), np.int32(2)]); paddle.to_tensor(np.float64(1)); paddle.to_tensor([1.7], "int32", "cpu")
paddle.to_tensor([s, 2.0]); paddle.to_tensor([j0, j0]); paddle.to_tensor([[d0], [d0]]); paddle.to_tensor(c, "float64")
paddle.tensor([1, 2], dtype="float32", device="cpu"); paddle.asarray([[1.5]]); paddle.from_numpy(np.arange(3.0))
paddle.assign(1.5); paddle.assign([[1, 2]]); paddle.assign(c, paddle.zeros([4]))
paddle.zeros(2, 3, dtype="int32"); paddle.ones(size=[j0, 2], device="cpu"); paddle.full(paddle.shape(m), s); paddle.full([1], "-inf")
paddle.full_like(input=c, fill_value=s, dtype="float64"); paddle.zeros_like(z); paddle.ones([2], out=paddle.zeros([2]))
paddle.ones_like(s, requires_grad=True).stop_gradient; paddle.rank(x); [e.is_empty(), paddle.is_empty(s)]
paddle.arange(0, 2.1, 0.3); paddle.arange(0, 0.09, 0.01); paddle.arange(0.5, 3.5, 1, "int32"); paddle.arange(j0, d0 * 3, d0)
paddle.arange(end=x.shape[2], dtype="float64"); paddle.range(0, 1, 0.1); paddle.range(i0, -3, -2, "int64"); paddle.range(0, 0.3, 0.1, "float64")
paddle.linspace(s, d0.astype("float32"), j0 + 4); paddle.linspace(0.5, end=10.7, steps=4, dtype="int64"); paddle.linspace(0, 0.1, 3, "float64")
paddle.logspace(-1, 2, 4); paddle.logspace(0, 3, 4, dtype="int32"); paddle.logspace(s, s + 1, j0 + 2, s * s, "float32")
paddle.meshgrid(c, m[:, 0], s); paddle.meshgrid([i, i[:2]], indexing="xy")
paddle.eye(3); paddle.eye(n=i0, m=j0 + 2, dtype="int32"); paddle.eye(x.shape[1], 0)
paddle.diag(c, -1, 2.5); m.diag(1); paddle.diag(s); paddle.diagflat(m[:2, :2], 1); paddle.diag_embed(i, 1)
[values] paddle.diag_embed(m); m.diag_embed(-1, 2, 0)  # Paddle has no gradient for it
x.diagonal(1, 2, 1); paddle.diagonal(input=z, dim1=1, dim2=0); paddle.tril(x, -1); z.triu(2); m.tril_(); paddle.triu(e)
paddle.tril_indices(3, 4, 1); paddle.tril_indices(4, 2, -1, "int32"); paddle.triu_indices(3); paddle.triu_indices(2, 5, -7); paddle.triu_indices(4, 3, 1)
paddle.vander(c); i.vander(3, True); paddle.vander(c, 0)
[types] paddle.empty(2, 3); paddle.empty([i0], "bool"); paddle.empty_like(x, "int32")
[types] paddle.rand(2, 3); paddle.randn([j0, 2], "complex64"); paddle.uniform(paddle.shape(m), "complex128", s, 9.0); paddle.standard_normal([])
[types] paddle.rand_like(d); paddle.randn_like(x, "float64"); paddle.randint_like(x, 5); paddle.randint(2, 9, [i0], "int32"); paddle.randint(3); paddle.randperm(4, "float32")
[types] paddle.normal(d0, s); paddle.normal(1.0, p); paddle.normal(1 + 1j, 2.0, [i0]); paddle.log_normal(shape=[2])
[types] paddle.bernoulli(chance); paddle.bernoulli(d, 0.3); paddle.binomial(j0, chance); paddle.poisson(p); chance.multinomial(i0)
[types] [m.uniform_(), d.normal_(), c.log_normal_(), x.exponential_(2.0)]; [m.cauchy_(), d.geometric_(0.3), x.bernoulli_(), j.random_(), c.random_(2, 5)]
[raises] paddle.arange(0, 3, 0.5, "int32"); paddle.arange(float("inf")); paddle.vander(m); paddle.tril(c); paddle.diag_embed(m, 0, 1, 1)
[raises] paddle.randint(0); paddle.bernoulli(p); paddle.multinomial(chance, 3); paddle.multinomial(chance, 0); paddle.from_numpy([1])
"""


@marked("values", why="Paddle takes no gradient through a write to a view")
def case_write_through_a_diagonal(paddle, x):
    x.diagonal(1, 2, 1).scale_(3)
    return x
