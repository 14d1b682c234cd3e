"""Operands of different element types, where a function has a rule of its own."""

LINES = """
paddle.maximum(c, d0); paddle.fmin(d0, c); paddle.atan2(c, d0); j // i0
[loose] paddle.logaddexp(c, d0)  # Part of it is computed in float32.
[values] paddle.matmul(m, i); F.linear(m, i[:, None]); paddle.inner(m, j)  # Paddle's backward pass refuses the mix.
[values] paddle.mm(m, z.T); paddle.matmul(z, c); paddle.kron(c, z); paddle.cross(c[:3], d[1:])  # As above.
[values] F.smooth_l1_loss(c, d); F.cross_entropy(d[None], j[3:], c.abs())  # As above.
[values] F.sequence_mask(p * 2); F.sequence_mask(c, 3)  # The mask has no gradient.
[raises] paddle.matmul(i, c); paddle.matmul(c, d); paddle.meshgrid(c, d); paddle.broadcast_tensors([c, i])
"""
