"""Sizes, axes and scalars that are given as tensors."""

import numpy as np

ARRAYS = {
    "f0": np.array(0.4, np.float32),
    "hw": np.int32([5, 6]),
    "src": np.array([0, 1, 2, 0]),
    "dst": np.array([1, 0, 1, 1]),
}
LINES = """
x.clip(-f0, f0); paddle.crop(m, [i0, 2], [j0, 1]); c.broadcast_to([i0, 4]); x.reshape_([i0, -1]); c.repeat([i0, j0]); x.new_ones([i0, 1])
paddle.strided_slice(x, [2], [j0], [4], [2]); x.roll([i0, j0], [1, 2]); x.split([j0, -1], 1)
paddle.logspace(0, 2, j0 + 2); paddle.linalg.matrix_rank(m, atol=f0 + 1); paddle.full_like(x, f0); m.index_fill(src[:1], 0, f0); paddle.bincount(src, minlength=i0 + 3)
[types] paddle.normal(f0, 1.0); paddle.uniform([i0], min=-f0, max=f0); paddle.empty([i0]); paddle.randn([j0]); m.bernoulli_(f0); m.geometric_(f0); paddle.multinomial(p, i0)
F.upsample(img, scale_factor=[f0 + 1, 2]); F.adaptive_avg_pool2d(img, [i0, 3]); F.dropout(x, f0 * 0); F.sequence_mask(src, i0)
nn.Upsample(paddle.to_tensor([5, 6])) <- img; nn.Pad2D(paddle.to_tensor([1, 2, 0, 1], "int32"), "reflect") <- img; nn.Unflatten(2, [paddle.to_tensor(2), -1]) <- x
paddle.geometric.send_u_recv(m, src, dst, "max", i0); paddle.geometric.send_ue_recv(m, c, src, dst, "mul", "mean", i0)
paddle.concat([x, x], paddle.full([], 1, "int32")); x.sum([paddle.to_tensor(2), 0]); x.argmax(paddle.to_tensor(1))
[eager] x.mean(j0); x.max(j0); x.prod(j0); x.cumsum(j0); x.unsqueeze_(j0).squeeze(j0); x.flip(j0)  # A program needs its axes when it is built.
[eager] paddle.crop(m, hw - 3, hw - 5); x.new_zeros(hw)  # A shape of open length has no rank.
"""
