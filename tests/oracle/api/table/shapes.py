"""Rearranging, joining, cutting, gathering and scattering."""

import numpy as np

from tests.helpers import normal

ARRAYS = {
    "n": normal(3, 4, seed=5),
    "k": np.array([2, 0, 2]),
    "u": np.int32([2, 0]),
    "along": np.array([[0, 2, 1, 0], [0, 1, 1, 2]]),
    "column": np.array([[1], [0], [1]]),
    "pairs": np.array([[0, 1], [2, 3], [0, 1]]),
    "tall": normal(7, 3),
    "cube": normal(3, 3, 3),
}
LINES = """
x.reshape(4, -1); x.view(-1, i0); x.view_as(x.flatten()); x.flatten(start_dim=1, end_dim=2); s.ravel(); e.reshape([-1, 2])
x.unflatten(-1, [2, -1]); x.unflatten(2, [i0, 2]); x.unflatten(1, paddle.to_tensor([3, 1])); x.unsqueeze(dim=paddle.to_tensor(2)).squeeze(dim=2)
x.transpose(0, -1); x.swapaxes(axis0=1, axis1=2); x.permute(2, 0, 1); x.moveaxis([0, -1], [2, 1]); x.mT; z.t_(); x.transpose_([1, 2, 0])
x.flip([0, -1]); b.flip(0); x.roll(5); x.roll([1, -2], [0, 2]); x.roll(i0, dims=1); e.roll(1, 0)
x.rot90(); x.rot90(2, [2, 0]); x.rot90(-1, [-1, 1]); m.rot90(4)
c.expand(2, 1, -1); s.expand([i0, 3]); c.repeat(2, 3); m.tile([i0]); paddle.broadcast_tensors([x, c, s])
paddle.broadcast_shape([-1, 1, 3], [2, 5, 1]); paddle.broadcast_shapes([0], [-1, 1], []); paddle.zeros(paddle.broadcast_shape(x.shape, m[:, :1].shape))
m.repeat_interleave(2); m.repeat_interleave(k, 0); m.repeat_interleave(k, dim=-2, output_size=4); s.repeat_interleave(i0); m.repeat_interleave(c.shape[0], 1)
paddle.cartesian_prod([c, m[:, 0], c[:2]]); paddle.cartesian_prod([i]); c.combinations(); c.combinations(3, True); c.combinations(1); c.combinations(0); c.combinations(5)
paddle.cat(tensors=[m, e, n], dim=paddle.to_tensor(0)); paddle.stack([s, s], -1); paddle.hstack([c, s]); paddle.hstack([m, n]); paddle.vstack([c, m])
paddle.dstack([m, n]); paddle.dstack([c, c]); paddle.column_stack([m[:, 0], n]); paddle.block_diag([m, s, c, e])
paddle.atleast_1d(s, 2.5, c); paddle.atleast_2d([s, c, x]); paddle.atleast_3d(s, c, m, x); paddle.atleast_2d([1, 2])
x.tensor_split(3, -1); x.tensor_split(indices=[3, 1, -1, 9], dim=2); c.hsplit(5); x.hsplit([1]); x.vsplit(2); x.dsplit(3)
x.split([j0, -1], paddle.to_tensor(2)); x.chunk(2, dim=-1); x.unbind(1); c.unbind(); x.unstack(-1); e.unstack()
[eager] m.split_with_sizes([1, 0, 3], 1)  # The check of the sum needs the size.
x.narrow(-1, 1, 2); x.narrow(1, -2, 2); x.narrow(2, i0, 1); m.narrow(0, 3, 0)
paddle.crop(x, [1, i0, -1], [1, 0, j0]); paddle.crop(m); x.strided_slice([1, 2], [j0, -1], [3, 0], [1, -2])
x.unfold(-1, 2, 2); x.as_strided([3, 2], [1, 6], 8)
[values] x.unfold(1, 2, 1)  # Paddle does not add up the gradients of overlapping windows.
[values] m.view("int32"); j.view("uint8"); m.view("float64"); z.view("float32")  # Paddle reads the gradient's bytes as the other type too.
[raises] m.rot90(1, [0, -2]); c.mT; x.t(); x.moveaxis([0, 0], [1, 2]); c.vsplit(2); m.dsplit(2); m.tensor_split(0); paddle.block_diag([x])
[raises] m.narrow(0, 2, 2); m.narrow(2, 0, 1); m.narrow(0, -3 * i0, 1); m.unstack(0, 2); m.unfold(0, 4, 1); m.repeat_interleave(u, 0); m.combinations(); paddle.broadcast_shape([2], [3])
m.gather(k, paddle.to_tensor(1)); m.gather(i0); m.gather(0, along); m.gather(dim=1, index=column); x.gather_nd(column); m.index_select(1, u); z.index_select(k, dim=1)
m.index_sample(column); m.take(pairs - 2); m.take(i * 3, "wrap"); m.take(j * 5, mode="clip"); m.take(i0)
m.take_along_axis(along, 0); m.take_along_axis(column[:1], 1); m[:1].take_along_axis(column, -1); m.take_along_axis(column[:2], 1, False)
paddle.multiplex([m, n], column.astype("int32")); paddle.shard_index(column * 5, 7, 2, 1, -3)
m.put_along_axis(column, 5.0, 1); m.put_along_axis(column[:1], c, 0, "add"); m.put_along_axis(along, n[:2], 0, "mul", broadcast=False); m.put_along_axis_(column, s, -1, "mean", False)
m.scatter_reduce(0, along, n[:2], "amax"); m.scatter_reduce(0, along, n[:2], "sum", include_self=False); m.scatter_add_(0, along, n[1:]); m.scatter(1, column, value=2); m.scatter_(1, column, n[:, :1], "add")
[values] m.scatter_add(1, column, n)  # Paddle gives the gradient of n the shape of the index.
m.scatter(u, n[:2]); m.scatter_(k, n, overwrite=False); m.scatter(i0, c); m.scatter_nd_add(pairs, c[:3]); paddle.scatter_nd(column, m, [i0, 4])
m.index_add(k, 0, n); m.index_add_(1, u, n[:, :2], alpha=2); m.index_fill(u, -1, 2); m.index_fill_(u, 0, s)
m.index_put((u, u), c[:2]); m.index_put_([k], c, True); x.index_put([x[..., 0] > 0], s)
m.masked_fill(b, 2); m.masked_fill(x > 0, -float("inf")); i.masked_fill_(j - 1, 9); m.masked_scatter(b, n); m.masked_scatter_(n > 0, x)
x.select_scatter(m, 0, -1); m.select_scatter(i[:3], -1, 1); x.slice_scatter(c[:2], [0, 2], [1, 0], [2, 4], [1, 2])
m.diagonal_scatter(c[:2].detach(), 2); x.diagonal_scatter(m[:, :2].detach(), -1, -1, 0); m.fill_diagonal_tensor_(c[:2].detach(), -1)
m.fill_diagonal_(2, 1); tall.fill_diagonal_(2, -1); tall.fill_diagonal_(2, 1, True); cube.fill_diagonal_(0.5)
[raises] m.take(i * 9); m.take(i, "drop"); m.take_along_axis(along + 2, 0); m.take_along_axis(k, 0); m.index_select(i); paddle.multiplex([m, n], column.astype("int32") + 1); paddle.shard_index(column * 9, 7, 2, 1)
[raises] m.put_along_axis(along + 2, 1.0, 0); m.scatter(k + 1, n); m.index_add(k + 1, 0, n); m.index_fill(u, 0, c); m.masked_scatter(b, c); m.select_scatter(c, 1, 0); m.diagonal_scatter(c); m.masked_fill(b, i0)
"""
