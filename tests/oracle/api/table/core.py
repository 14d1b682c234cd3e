"""Operators, promotion, and the commonest use of the commonest functions."""

import numpy as np

from tests.helpers import normal

_CORNERS = normal(40, 2) * 4
ARRAYS = {
    "w": normal(4, 2, 3, 3),
    "boxes": np.hstack([_CORNERS, _CORNERS + 3 + abs(normal(40, 2, seed=1))]),
    "scores": normal(40),
    "kinds": np.arange(40) % 3,
}
LINES = """
x + 1; 2 - x; x * 2.5; x / 4; 3 / x; x ** 2; 2 ** x; x // 0.5; x % 0.75; -x; abs(x); x @ m.T
i + 1; i * 1.5; i / 2; i // -2; i % -2; i ** 2; i / i; j * 2; j > 1.5; b + 1; b * 2.5; ~b; b & b; i | i
x + d; h + c; x + d0; j + i0; j + d0; j0 + i0; x * i0; x > d0; x == 1
[loose] x @ d  # The operator makes d float32, so its float64 gradient has that precision
x * 1j; paddle.where(b, c, d); paddle.where(b, 1.0, 2.5)
paddle.exp(i); paddle.sqrt(j * j); paddle.floor(i); i.clip(0.5, 3.0); i.clip(max=2); x.clip(min=0)
x.sum(); j.sum(); b.sum(); i.mean(); j.prod(); x.mean(axis=[]); x.max(1, keepdim=True); x.min([0, -1])
x.sum(1, dtype="float64"); x.argmax(); x.argmin(axis=-1, keepdim=True); x.argmax(keepdim=True); b.all(); b.any(0)
x[0]; x[-1]; x[1, 2, 3]; x[:, 1:]; x[..., ::2]; x[::-1, None, 1]; x[None]; x[:, -2:, None, 3:0:-2]; x[5:]
x[j0]; x[:, i0]; x[:, :i0]; x[...]; d0[None]; x[:, -9:9]
x.reshape([0, -1]); x.reshape([i0, -1]); x.flatten(); x.flatten(1); x.unsqueeze([0, -1]).squeeze()
x.squeeze(1); x.transpose([2, 0, 1]); x.T; m.t(); c.expand([2, -1]); c.expand_as(m); c.tile([2, 2])
paddle.split(x, 2, -1); paddle.split(x, [1, -1], 1); paddle.chunk(m, 3); paddle.stack([m, m], 1)
paddle.gather(x, i[2:], 2); paddle.slice(x, [1, 2], [0, -3], [2, 100]); paddle.add_n([m, m])
paddle.to_tensor(3); paddle.to_tensor([1.5, 2]); paddle.to_tensor([[True]]); paddle.to_tensor(1j); paddle.to_tensor(2**40 + 1)
paddle.full([2], 1); paddle.full([1], True); paddle.ones([2, i0]); paddle.zeros([], "int32"); paddle.full_like(j, 2.7)
paddle.arange(4); paddle.arange(1, 2, 0.25); paddle.arange(5, 0, -2, "int32"); paddle.shape(x); x.numel(); x.astype("int32")
paddle.scale(x, 2, 1, False); paddle.round(x * 3); paddle.maximum(m, c); paddle.logical_xor(b, b); paddle.pow(x, 3)
x[x > 0]; m[:, b]; x[:, i[2:] - 1]; x[[0, 1], :, [3, 0]]; x[:, [[0], [2]], [1, 3]]; x[1, :, b]; x[..., [True, False, True, False]]; x[True]
paddle.nonzero(x > 1); paddle.nonzero(m > 9); list(paddle.where(m > 0)); m.masked_select(b); paddle.sort(x, 1); x.argsort(descending=True)
list(paddle.unique((x * 2).astype("int64"), True, True, True)); paddle.unique((m > 0).astype("int32"), axis=1); list(paddle.unique_consecutive(b.astype("int32"), True, True))
paddle.vision.ops.nms(boxes, 0.3); paddle.vision.ops.nms(boxes, 0.1, scores); paddle.vision.ops.nms(boxes, 0.1, scores, kinds, [0, 2]); paddle.vision.ops.nms(boxes, 0.2, scores, kinds, [0, 1, 2], 5)
paddle.static.nn.cond(i0 > 1, lambda: m + 1, lambda: m[:1]); paddle.static.nn.switch_case(j0, {3: lambda: c, 7: lambda: -c})
paddle.static.nn.case([(i0 < 0, lambda: c), (i0 < 1, lambda: 2 * c)]); list(paddle.static.nn.while_loop(lambda k, v: k < 5, lambda k, v: [k + 1, v * 2], [i0, c]))
F.leaky_relu(x); F.hardsigmoid(x * 3); F.gelu(x); F.softmax(x, 1); F.log_softmax(x); F.linear(x, m.T, c[:3])
F.dropout(x, 0.3, training=False); F.dropout(x, 0.3, training=False, mode="downscale_in_infer")
F.conv2d(img, w, c, stride=2, padding=[1, 2], groups=2); F.conv2d(img, w, padding="same", groups=2)
F.conv2d(img, w, padding=[[0, 0], [0, 0], [1, 2], [0, 1]], groups=2)
F.conv2d_transpose(img, w, c[:2], stride=2, padding=1, output_padding=1); F.conv2d_transpose(img, w, stride=2, padding="SAME")
F.max_pool2d(img, 2); F.max_pool2d(img, 3, 2, 1, ceil_mode=True); F.max_pool2d(img, 8); F.avg_pool2d(img, 3, 2, "SAME")
F.avg_pool2d(img, 2, ceil_mode=True, exclusive=False); F.avg_pool2d(img, 2, divisor_override=3); F.adaptive_avg_pool2d(img, [None, 4])
F.interpolate(img, scale_factor=1.7); F.interpolate(img, size=[3, 20]); F.interpolate(img, size=[i0, 5], mode="bilinear")
F.interpolate(img, scale_factor=[0.6, 2.3], mode="bilinear"); F.interpolate(img, size=[1, 14], mode="bilinear", align_corners=True)
F.batch_norm(img, c, c * c, c, c); F.batch_norm(img, c + 0, c * c, c, c, training=True); F.layer_norm(x, 4, c, c)
paddle.geometric.send_u_recv(m, i[2:] - 1, i[2:] - 2, "mean"); paddle.geometric.send_u_recv(m, i[2:] - 1, i[2:], "max", i0 + 3)
[raises] m[b]; i + j; i + c; b + j; i < j; paddle.concat([c, d]); x[3]; x[0, 0, 0, 0]; x.reshape([5]); paddle.split(x, 2, 1); paddle.gather(x, i); F.conv2d(img, w)
[raises] paddle.vision.ops.nms(boxes, 0.2, scores, kinds, [0, 1, 2], -2); paddle.searchsorted(m, m[:2], sorter=m[:2].argsort()); paddle.signal.istft(z, 4, length=-2)
nn.Linear(4, 3) <- x; nn.BatchNorm2D(4) <- img
"""
