"""Ordinary model code, saved by Paddle with open sizes and run by pirjax at two of them."""

import jax
import numpy as np
import pytest

import pirjax
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

INPUTS = [
    (normal(2, 5, 8), np.array([1, 0, 1])),
    (normal(3, 7, 8, seed=1), np.array([2, 0, 1, 1])),
]


def reading(paddle, x, index):
    first = index[0]
    return [
        x[index],
        x[first, index],
        x[index, :, index],
        x[index[:, None], index],
        x[:, index],
        x[[1, 0]],
        x[x > 0],
        x[x[:, :, 0] > 0],
        x[:, x[0, :, 0] > 0],
        x[:, None, 1:-1:2],
        x[::-1, ..., first:],
        x[:, first::-1],
        x[-1, -2],
        x[..., None, 0],
    ]


def writing(paddle, x, index):
    a, b, c, d, e, f = x + 1, x + 2, x + 3, x + 4, x + 5, x + 6
    a[..., 0] = 1.0
    a[:, 1:3, ::2] = x[:, :1, :4]
    a[-1, -1] += 2
    b[index[:2]] = x[:2]
    b[index[0], 2] = -1
    c[x > 0] = 0.5
    d[x > 0] = 2 * x[x > 0]
    e[x[:, :, 0] > 0] = x[0, 0]
    e[:, x[0, :, 1] > 0] = 3
    f[index, :, index] = 7
    f[None, 0, 1:] = paddle.arange(8, dtype="float32")
    return [a, b, c, d, e, f]


def text_encoder(paddle, x, index):
    """Positions, masks and attention, as in ERNIE."""
    nn = paddle.nn
    ids = (x[:, :, 0] > -1).astype("int64")
    ones = paddle.ones_like(ids)
    positions = paddle.cumsum(ones, axis=1) - ones
    hidden = x + positions.unsqueeze(-1).astype("float32") / 8
    bias = paddle.unsqueeze((ids == 0).astype("float32") * -1e4, axis=[1, 2])
    causal = paddle.triu(paddle.full([paddle.shape(x)[1], paddle.shape(x)[1]], -1e4), 1)
    heads = hidden.reshape([0, 0, 2, 4]).transpose([0, 2, 1, 3])
    scores = paddle.matmul(heads * 4**-0.5, heads, transpose_y=True) + bias + causal
    mixed = paddle.einsum("bhqk,bhkd->bqhd", nn.functional.softmax(scores), heads).flatten(2)
    low, high = paddle.chunk(mixed, 2, -1)
    rotated = paddle.concat([-high, low], -1) * paddle.cos(paddle.linspace(0, 1, 8))
    spread = paddle.rsqrt(rotated.pow(2).mean(-1, keepdim=True) + 1e-6)
    return [
        paddle.tanh(nn.functional.gelu(rotated * spread)[:, 0]),
        scores.masked_fill(bias < 0, 0.0),
        nn.functional.normalize(mixed, axis=-1),
        nn.functional.sequence_mask(index + 1),
        paddle.repeat_interleave(x[0, :2], index[:2] + 1, 0),
        mixed.std(-1),
        paddle.sqrt(index),
    ]


def windows(paddle, x, index):
    """Packed projections and shifted windows, as in SVTR and Swin."""
    qkv = paddle.tile(x, [1, 1, 3]).reshape((0, -1, 3, 2, 4)).transpose((2, 0, 3, 1, 4))
    q, k, v = qkv.unbind(0)
    out = q.matmul(k.transpose((0, 1, 3, 2))).matmul(qkv[2] + v)
    token = x[:1, :1].expand([paddle.shape(x)[0], -1, -1])
    return [
        paddle.roll(out, (-1, 2), (2, 3)),
        paddle.concat([token, x], 1),
        token.expand_as(x),
        paddle.bmm(x, x.transpose([0, 2, 1])),
        paddle.index_select(x, index, 1).flip([1]),
        paddle.nn.functional.mish(x),
    ]


def query_selection(paddle, x, index):
    """Anchors, the best queries and their boxes, as in RT-DETR."""
    batch, length = paddle.shape(x)[0], paddle.shape(x)[1]
    rows, columns = paddle.meshgrid(paddle.arange(length, dtype="float32"), paddle.arange(2.0))
    anchors = (paddle.stack([columns, rows], -1) + 0.5) / length.astype("float32")
    is_valid = ((anchors > 0.1) * (anchors < 0.9)).all(-1, keepdim=True)
    anchors = paddle.where(is_valid, paddle.log(anchors / (1 - anchors)), paddle.to_tensor(9.0))
    scores, best = paddle.topk(paddle.nn.functional.sigmoid(x).flatten(1), 4, axis=-1)
    images = paddle.arange(end=batch).unsqueeze(-1).tile([1, 4])
    picked = paddle.gather_nd(x, paddle.stack([images, best // 8], axis=-1))
    centres, sizes = picked[..., :4].clip(min=0.0, max=1.0).split(2, -1)
    return [
        anchors,
        scores,
        best % 8,
        paddle.concat([centres - 0.5 * sizes, centres + 0.5 * sizes], -1),
        paddle.take_along_axis(x, (best // 8).unsqueeze(-1).tile([1, 1, 8]), 1)[index],
        paddle.index_sample(x[:, 0], best % 8),
    ]


def box_filter(paddle, x, index):
    """Sizes that depend on the data, as in the heads of R-CNN."""
    boxes = x.reshape([-1, 4])
    kept = paddle.nonzero(paddle.logical_and(boxes[:, 2] > -1, boxes[:, 3] < 1)).flatten()
    chosen = paddle.gather(boxes, kept)
    count = paddle.minimum(paddle.shape(chosen)[0], paddle.to_tensor(15))
    _, order = paddle.topk(chosen[:, 0], count)
    x1, y1, x2, y2 = paddle.unstack(chosen, 1)
    labels = paddle.scatter(paddle.zeros_like(boxes[:, 0]), kept, (x2 - x1) * (y2 - y1))
    return [
        chosen[order][index],
        labels,
        paddle.floor(paddle.log2(labels.abs() + 1e-3)),
        paddle.scatter_nd(kept.unsqueeze(1), chosen, paddle.shape(boxes)),
        paddle.linalg.norm(chosen, axis=1),
    ]


FUNCTIONS = {
    function.__name__: function
    for function in (reading, writing, text_encoder, windows, query_selection, box_filter)
}


def save(paddle, folder, name):
    specs = [paddle.static.InputSpec([None, None, 8]), paddle.static.InputSpec([None], "int64")]
    function = FUNCTIONS[name]

    def forward(x, index):
        return function(paddle, x, index)

    paddle.jit.save(paddle.jit.to_static(forward, specs, full_graph=True), f"{folder}/{name}")
    results = [forward(*map(paddle.to_tensor, inputs)) for inputs in INPUTS]
    return jax.tree.map(lambda tensor: np.array(tensor.numpy()), results)


def save_all(paddle, folder, names):
    return {name: save(paddle, folder, name) for name in names}


@pytest.fixture(scope="module")
def saved(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    return folder, in_paddle(save_all, str(folder), selected(request, "name"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_saved_code_gives_paddles_results(name, saved):
    folder, results = saved
    model = pirjax.jit.load(folder / name)
    check([[out.numpy() for out in model(*inputs)] for inputs in INPUTS], results[name])
