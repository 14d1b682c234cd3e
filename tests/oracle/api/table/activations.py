"""Activations, dropout, padding, embeddings and distances."""

import inspect

from tests.helpers import f32, i32, i64, normal
from tests.oracle.api.case import marked

ARRAYS = {
    "kinks": f32([-30, -3, -1, -0.5, 0, 0.5, 1, 3, 6, 30]),
    "ids": i64([[2, 0], [2, 2]]),
    "volume": normal(1, 2, 3, 4, 3),
    "amounts": i32([1, 2, 0, 3]),
    "cube": normal(2, 4, 4),
    "beams": i64([[[2, 2], [6, 1]], [[3, 9], [6, 1]], [[0, 1], [9, 0]]]),
    "parents": i64([[[0, 0], [1, 1]], [[1, 0], [1, 0]], [[0, 0], [0, 1]]]),
}
LINES = """
F.celu(kinks, 2.0); F.elu(kinks, 0.3); F.selu(kinks, 1.5, 2.0); F.mish(kinks); F.softsign(kinks); F.tanhshrink(kinks)
F.hardshrink(input=kinks, lambd=1.0); F.softshrink(kinks); F.hardtanh(kinks, -0.5, 3.0); F.hardtanh(kinks, 1.0, -1.0)
F.softplus(kinks, 2, 2); F.logsigmoid(kinks); F.thresholded_relu(kinks, 0.5, -2.0); F.rrelu(kinks, 0.1, 0.4, False)
F.hardswish(kinks); F.relu6(kinks); F.gelu(input=kinks, approximate="tanh"); F.log_softmax(x, 1, "float64")
F.prelu(kinks, s); F.prelu(img, c); F.prelu(x, c, "NLC"); F.maxout(img, 3, -1); F.glu(x, dim=0); F.swiglu(x); F.swiglu(m, p)
paddle.softmax(x); m.softmax(); paddle.softmax(input=m, dim=0, dtype="float64"); F.softmax(s); F.softmax(e, dim=1)
[F.elu_(c, 0.5), c]; [F.hardtanh_(c, max=0.2), c]; [F.thresholded_relu_(c, 0.1), c]; [F.softmax_(m, 0), m]; [F.tanh_(c), c]; [F.silu(c, True), c]
F.silu(z); F.softplus(z); F.log_sigmoid(z); F.hardswish(z * 3)
[values] F.softsign(z)  # Paddle's gradient is that of a real argument
[eager] F.elu(c, d0); F.softplus(c, d0); F.softmax(x, i0)  # The op takes it as an attribute
[raises] F.celu(c, 0); F.selu(c, 0.5); F.softshrink(c, -1); F.rrelu(c, 0.5, 0.2); F.glu(x, 1); F.swiglu(m.T); F.gumbel_softmax(c, 0.0)
[types] F.gumbel_softmax(x, 0.5, True, 1); F.gumbel_softmax(s, hard=True); F.rrelu(d); F.alpha_dropout(d); F.feature_alpha_dropout(x)
[types] F.dropout1d(m); nn.Dropout2D(data_format="NHWC") <- img; nn.Dropout3D() <- volume; nn.Dropout(0.3, False, [0, 2]) <- x
F.dropout(x, 1.0, 1); F.dropout(x, d0 - 0.5); F.dropout(x, 0.2, 1, False, mode="downscale_in_infer"); F.alpha_dropout(x, 1); F.alpha_dropout(x, 0.0)
[raises] F.dropout(x, 1.5); F.dropout(x, axis=3); F.dropout2d(x); F.feature_alpha_dropout(c)
nn.PReLU(4) <- img; nn.Softmax2D() <- x; nn.GLU(dim=0) <- x; nn.Maxout(2) <- img; nn.Softplus(2, 1) <- c; nn.LogSoftmax(0) <- m; nn.RReLU().eval() <- c

F.pad(x, [1, 0, 0, 2, 3, 1], value=2); F.pad(x, [1, 0, 0, 2, 3, 1], pad_from_left_axis=False); F.pad(img, (1, 2)); F.pad(i, [1, 2], value=7)
F.pad(x, [2, 1], "reflect"); F.pad(x, [2, 1], "circular", data_format="NLC"); F.pad(img, [1, -2, 0, 3], value=0.5, data_format="nhwc")
F.pad(img, amounts, "replicate"); F.pad(img, [i0, 0, 1, j0], "reflect"); F.pad(volume, [1, 2, 0, 1, 2, 0], "circular", data_format="NDHWC")
F.pad(z[None], [1, 1], "reflect"); F.pad(e, [1, 1]); F.pad(x, [x.shape[2] % 3, 0]); F.zeropad2d(img, [1, 0, 2, 1])
[values] F.pad(x, [1, 2], value=s, data_format="NLC")  # Paddle reads the value as a number
[raises] F.pad(x, [4, 0], "reflect"); F.pad(m, [1, 1], "reflect"); F.pad(img, [1, 1], "replicate"); F.pad(x, [1, 1], "wrap")
nn.Pad1D(1, "circular") <- x; nn.ConstantPad2d([1, 0, 2, 1], 3.0, "NHWC") <- img; nn.ReflectionPad3D(2) <- volume; nn.ZeroPad2D(1) <- x

F.embedding(ids, m); F.embedding(j0, m); F.embedding(ids, m, -1); F.embedding(ids, m, 0, scale_grad_by_freq=True); F.embedding(ids[:0], m)
[values] F.embedding(i0, m, sparse=True)  # Paddle's gradient lists only the rows that were used
nn.Embedding(3, 4, max_norm=1.0, norm_type=1.0) <- ids; nn.Embedding(5, 2, 2, dtype="float64") <- ids; nn.Embedding(4, 2, -2).weight[2]
F.one_hot(ids); F.one_hot(ids, i0 + 2); F.label_smooth(p, c[None], 0.3); F.sequence_mask(ids); F.sequence_mask(ids, i0 + 1, "bool"); F.gather_tree(beams, parents)
[raises] F.embedding(ids + 1, m); F.embedding(ids, m, 3); F.one_hot(ids, 2); F.label_smooth(p, epsilon=2); F.bilinear(m, m.T, cube)
F.linear(c, m.T); F.bilinear(m, p, cube); nn.Bilinear(4, 2, 3) <- m, p[:, :2]; nn.Flatten(0, 1) <- x; nn.Unflatten(2, [2, -1]) <- x
F.normalize(x); F.normalize(x, 1, dim=-1); F.normalize(m * 0); F.pairwise_distance(m, c, 3, keepdim=True); F.pairwise_distance(x1=m, x2=p, p=np.inf, eps=0)
[values] F.normalize(x, 1, dim=-1, eps=3.0)  # Paddle's gradient is off by more, the larger eps is
F.cosine_similarity(x, x[:, :1]); F.cosine_similarity(m, c, dim=-1, eps=5.0); nn.CosineSimilarity(0) <- m, p; nn.PairwiseDistance(1.0, eps=0.5) <- m, p
"""

_REQUIRED = {
    "Bilinear": (2, 3, 4),
    "Embedding": (5, 2, 1),
    "Linear": (2, 3),
    "Maxout": (2,),
    "Unflatten": (1, [2, 3]),
}
_LAYERS = """
AlphaDropout Bilinear CELU CosineSimilarity Dropout Dropout2D Dropout3D ELU Embedding
FeatureAlphaDropout Flatten GELU GLU Hardshrink Hardsigmoid Hardswish Hardtanh LeakyReLU Linear
LogSigmoid LogSoftmax Maxout Mish PReLU PairwiseDistance RReLU ReLU ReLU6 SELU SiLU Sigmoid Softmax
Softmax2D Softplus Softshrink Softsign Swish Tanh Tanhshrink ThresholdedReLU Unflatten
"""
_PADS = [
    f"{kind}Pad{rank}D"
    for kind in ("", "Zero", "Constant", "Reflection", "Replication", "Circular")
    for rank in (1, 2, 3)
]


def parameters_of(function):
    return " ".join(
        f"{each.name}={each.default}" for each in inspect.signature(function).parameters.values()
    )


@marked("eager", why="it has no tensors")
def case_layers_have_paddles_parameters_and_text(paddle):
    required = _REQUIRED | {name: (1, 2.0) if "Constant" in name else (1,) for name in _PADS}
    classes = {name: getattr(paddle.nn, name) for name in [*_LAYERS.split(), *_PADS]}
    return [f"{cls(*required.get(name, ()))} {parameters_of(cls)}" for name, cls in classes.items()]


def case_settings_can_be_read_and_set(paddle, x):
    class Halving(paddle.nn.LeakyReLU):
        def __init__(self):
            super().__init__(negative_slope=0.5)

        def forward(self, x):
            return super().forward(x) + self._negative_slope

    dropout, shrink, pad = paddle.nn.Dropout(), paddle.nn.Softshrink(), paddle.nn.Pad1D(1)
    dropout.p, shrink.lambd, pad.padding, pad.value = 1.0, 0.1, [0, 2], 3.0
    return [Halving()(x), dropout(input=x), shrink(x), pad(x)]


def case_normalize_into_out(paddle, m):
    out = paddle.zeros_like(m)
    paddle.nn.functional.normalize(m.detach(), 2, 0, 1e-12, out)
    return out
