"""Products, norms and distances."""

import numpy as np

from tests.helpers import normal

ARRAYS = {
    "y": normal(2, 4, 5),
    "n": normal(3, 4, seed=1),
    "v": normal(3),
    "q": normal(3, 3),
    "one": normal(1),
    "rows": normal(27, 4),
    "ties": np.float32([[2, -2, 0], [0, 0, 0], [1, 2, -2]]),
    "zv": (normal(4, seed=4) + 1j * normal(4, seed=5)).astype(np.complex64),
}
LINES = """
paddle.mm(x, y); paddle.bmm(x, mat2=y); m.mv(c); paddle.matmul(z, z, True)
paddle.dot(m, n); zv.dot(tensor=z[0]); paddle.vecdot(z, zv); paddle.linalg.vecdot(x, m, axis=1)
paddle.inner(x, m); paddle.inner(m, x); paddle.inner(c, c); paddle.inner(s, m)
paddle.outer(m, vec2=c); paddle.outer(s, e); paddle.matrix_transpose(x)
paddle.addmm(v, m, n.T, beta=0.5, alpha=2); q.addmm_(m, n.T); paddle.baddbmm(y[:, :1], x, y, 2, 3); y[:, :3].clone().baddbmm_(x, y)
[values] paddle.baddbmm(y[:, 0], x, y)  # Paddle raises in the backward pass.
paddle.kron(m, x); paddle.kron(s, s); zv.kron(z)
paddle.cross(m, n); paddle.cross(q, q.T, dim=-1); paddle.linalg.cross(z, z * z, None)
x.trace(-1, 2, 1); paddle.trace(z, 1)
paddle.linalg.multi_dot([v, m, n.T, q]); paddle.linalg.multi_dot([c, c])
paddle.tensordot(m, n); paddle.tensordot(x, y[0], 1); paddle.tensordot(v, s, 0); paddle.tensordot(x, y, [[0, -1], [0, 1]]); paddle.tensordot(x, x, [[0], [0, 2]]); paddle.tensordot(m, n[:1])
[eager] paddle.tensordot(m, n, j[3:])  # The axes decide the result's rank.
paddle.einsum("bij,bjk->bki", x, y); paddle.einsum("...j,j", x, c); paddle.einsum("ii->i", q); paddle.einsum("Ii", q); paddle.einsum("...ij,...j->i...", x, c)
paddle.einsum("ij,j->ij", m, one); paddle.einsum("i,ij,kj,k", v, m, n, v); paddle.einsum(",i", s, c); paddle.einsum("ij,j", z, zv)
paddle.dist(x, m); paddle.dist(m, n, 0); paddle.dist(m, n, -float("inf")); paddle.dist(m, m, 3); paddle.dist(ties, ties * 0, float("inf"))
paddle.cdist(x, n); paddle.cdist(m, x, 1.5); paddle.cdist(m, m); rows.cdist(x); paddle.cdist(m, n, compute_mode="use_mm_for_euclid_dist")
paddle.pdist(m, 1); paddle.pdist(m[:1])
paddle.renorm(x, 2, 1, 2.5); c.renorm_(3, 0, 0.5)
paddle.norm(x); x.norm(1, keepdim=True); paddle.norm(x, 0, -1); paddle.linalg.norm(A=x, ord=-1.5, dim=[0]); paddle.norm(m, "nuc"); paddle.norm(x, axis=(0, 2)); paddle.norm(z, 3, 0); paddle.norm(i, dtype="float64"); paddle.norm(s); paddle.norm(e, axis=0)
paddle.norm(ties, axis=1); paddle.norm(ties, 1, 1); paddle.norm(ties, float("inf"), 1); paddle.linalg.vector_norm(ties, float("inf"), [0, 1])
paddle.linalg.vector_norm(x, 3, [2, 0], True); paddle.linalg.vector_norm(z, axis=[0, 1], out=paddle.zeros([]))
[values] paddle.linalg.vector_norm(x, 0, [0, 1])  # Paddle gives the count a gradient.
paddle.linalg.matrix_norm(x); paddle.linalg.matrix_norm(x, "nuc", [2, 0], True); paddle.linalg.matrix_norm(x, 1, [2, 1]); paddle.linalg.matrix_norm(x, -float("inf"), keepdim=True); paddle.linalg.matrix_norm(x, -2); paddle.linalg.matrix_norm(z, 2)
[raises] paddle.bmm(m, m); paddle.inner(m, v); paddle.cross(x[:, :2], x[:, :2]); paddle.cross(m, n, 4); paddle.addmm(c, m, n.T); paddle.tensordot(m, q); paddle.einsum("...i->i", m)
[raises] paddle.cdist(m, n, compute_mode="fast"); paddle.cdist(m, q); paddle.norm(x, "nuc"); paddle.norm(x, 3, [0, 1]); paddle.linalg.vector_norm(x, "fro"); paddle.renorm(m, 2, 2, 1); paddle.linalg.multi_dot([m])
"""
