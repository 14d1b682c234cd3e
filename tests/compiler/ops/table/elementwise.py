"""Rows for elementwise ops, reductions, products and random draws."""

import math
from functools import partial

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal, positive

X, Y, P = normal(2, 3), normal(3, seed=1), positive(2, 3)
A, B = i64([[-7, 7, 0], [5, -9, 2**40 + 1]]), i64([2, -2, 3])
SPECIAL = f32([np.nan, np.inf, -np.inf, 0, 1])
MASK = np.array([[True, False, True], [False, False, True]])
CUBE = normal(2, 3, 4)


def erf(x):
    return np.vectorize(math.erf)(x).astype(x.dtype)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softplus(x):
    return np.log1p(np.exp(x))


def digamma(x):
    step, lgamma = 1e-5, np.vectorize(math.lgamma)
    return f32((lgamma(np.float64(x) + step) - lgamma(np.float64(x) - step)) / (2 * step))


def softmax(x, axis):
    return np.exp(x) / np.exp(x).sum(axis, keepdims=True)


ON_ANY_FLOAT = {
    "exp": np.exp,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "erf": erf,
    "square": np.square,
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.round,
    "sign": np.sign,
    "assign": np.copy,
    "share_data_": np.copy,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "sigmoid": sigmoid,
    "silu": lambda x: x * sigmoid(x),
    "swish": lambda x: x * sigmoid(x),
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "hardsigmoid": lambda x: np.clip(0.2 * x + 0.5, 0, 1),
    "leaky_relu": lambda x: np.where(x < 0, 0.02 * x, x),
    "gelu": lambda x: x * (1 + erf(x / math.sqrt(2))) / 2,
    "trunc": np.trunc,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "asinh": np.arcsinh,
    "expm1": np.expm1,
    "elu": lambda x: np.where(x > 0, x, np.expm1(x)),
    "celu": lambda x: np.where(x > 0, x, np.expm1(x)),
    "selu": lambda x: 1.050701 * np.where(x > 0, x, 1.673263 * np.expm1(x)),
    "softplus": softplus,
    "mish": lambda x: x * np.tanh(softplus(x)),
    "softsign": lambda x: x / (1 + np.abs(x)),
    "logsigmoid": lambda x: np.log(sigmoid(x)),
    "stanh": lambda x: 1.7159 * np.tanh(0.67 * x),
    "hardtanh": lambda x: np.clip(x, 0, 24),
    "hardshrink": lambda x: x * (np.abs(x) > 0.5),
    "softshrink": lambda x: x - np.clip(x, -0.5, 0.5),
    "tanh_shrink": lambda x: x - np.tanh(x),
    "thresholded_relu": lambda x: x * (x > 1),
}
ON_FRACTIONS = {
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atanh": np.arctanh,
    "logit": lambda x: np.log(x) - np.log1p(-x),
}
ON_POSITIVES = {
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "lgamma": lambda x: f32(np.vectorize(math.lgamma)(x)),
    "digamma": digamma,
    "log": np.log,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: x**-0.5,
    "reciprocal": np.reciprocal,
}
ARITHMETIC = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "floor_divide": np.floor_divide,
    "remainder": np.remainder,
}
TESTS = {
    "equal": np.equal,
    "not_equal": np.not_equal,
    "less_than": np.less,
    "less_equal": np.less_equal,
    "greater_than": np.greater,
    "greater_equal": np.greater_equal,
    "logical_and": np.logical_and,
    "logical_or": np.logical_or,
    "logical_xor": np.logical_xor,
}
REDUCTIONS = {"sum": np.sum, "mean": np.mean, "prod": np.prod, "max": np.max, "min": np.min}

ROWS = [
    *(Row(op, [3 * X], want=want) for op, want in ON_ANY_FLOAT.items()),
    *(Row(op, [P], want=want) for op, want in ON_POSITIVES.items()),
    *(Row(op, [sigmoid(X)], want=want) for op, want in ON_FRACTIONS.items()),
    Row("acosh", [1 + P], want=np.arccosh),
    Row("erfinv", [erf(X / 2)], want=X / 2),
    *(
        Row(op, [SPECIAL], want=getattr(np, op))
        for op in ("isnan", "isinf", "isfinite", "logical_not")
    ),
    Row("exp", [f32(1.5)], want=np.exp, label="zero-dim"),
    Row("exp", [X.astype(np.float64)], want=np.exp, label="float64"),
    Row("exp", [X.astype(np.float16)], want=np.exp, label="float16"),
    Row("abs", [np.array([3 + 4j], np.complex64)], want=f32([5]), label="complex"),
    Row("abs", [f32([-1, 0, 2])], want=f32([1, 0, 2]), want_grads={"x": [-1, 0, 1]}, label="kink"),
    Row("relu", [f32([-1, 0, 2])], want=f32([0, 0, 2]), want_grads={"x": [0, 0, 1]}, label="kink"),
    Row("relu6", [f32([0, 3, 6])], want=f32([0, 3, 6]), want_grads={"x": [0, 1, 0]}, label="kink"),
    Row(
        "leaky_relu",
        [f32([-1, 0])],
        {"negative_slope": 0.5},
        f32([-0.5, 0]),
        want_grads={"x": [0.5, 1]},
        label="kink",
    ),
    Row(
        "gelu",
        [X],
        {"approximate": True},
        lambda x: x * sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)),
        label="tanh",
    ),
    Row(
        "round",
        [f32([0.5, 1.5, 2.5, -0.5])],
        want=f32([0, 2, 2, 0]),
        want_grads={"x": [0] * 4},
        label="ties",
    ),
    Row("round", [f32([1.234, 27.77])], {"decimals": 1}, f32([1.2, 27.8]), label="decimals"),
    Row("round", [f32([149, 251])], {"decimals": -2}, f32([100, 300]), label="hundreds"),
    Row("floor", [A], want=A, label="int"),
    Row("bitwise_not", [A], want=np.invert),
    Row("pow", [X], {"y": 3}, lambda x: x**3),
    Row("pow", [P], {"y": -1.5}, lambda x: x**-1.5, label="fraction"),
    Row("scale", [X], {"scale": 2.5, "bias": 1}, lambda x: 2.5 * x + 1),
    Row(
        "scale",
        [X],
        {"scale": 2, "bias": 1, "bias_after_scale": False},
        lambda x: 2 * (x + 1),
        label="bias-first",
    ),
    Row("scale", [i64([3, 5])], {"scale": 2.5, "bias": 1.5}, i64([7, 11]), label="int"),
    Row("clip", [X], {"min": -0.5, "max": 0.5}, lambda x: np.clip(x, -0.5, 0.5)),
    Row(
        "clip",
        [f32([-2, 0, 1])],
        {"min": 0, "max": 1},
        f32([0, 0, 1]),
        want_grads={"x": [0, 1, 1]},
        label="bounds",
    ),
    Row("cast", [f32([-1.7, 0.2, 2.9])], {"dtype": "int32"}, i32([-1, 0, 2])),
    Row("cast", [X], {"dtype": "float64"}, lambda x: x.astype(np.float64), label="widen"),
    Row("cast", [i64([0, 3])], {"dtype": "bool"}, np.array([False, True]), label="bool"),
    Row("softmax", [CUBE], {"axis": 1}, partial(softmax, axis=1)),
    Row("softmax", [f32(3)], want=f32(1), label="zero-dim"),
    Row("log_softmax", [CUBE], want=lambda x: np.log(softmax(x, -1))),
    *(Row(op, [X, Y], want=want) for op, want in ARITHMETIC.items()),
    *(Row(op, [A, B], want=want, label="int") for op, want in ARITHMETIC.items()),
    *(
        Row(op, [i64([[0, 1, 3], [2, -2, 0]]), i64([0, -2, 3])], want=want)
        for op, want in TESTS.items()
    ),
    *(Row(op, [A, B], want=getattr(np, op)) for op in ("bitwise_and", "bitwise_or", "bitwise_xor")),
    Row("add", [normal(2, 1, 3), normal(4, 1)], want=np.add, label="both-stretch"),
    Row("add", [f32(1), f32(2)], want=f32(3), label="zero-dim"),
    Row("add", [normal(0, 3), Y], want=np.add, label="empty"),
    Row(
        "maximum",
        [f32([1, 2]), f32([1, 0])],
        want=f32([1, 2]),
        want_grads={"x": [0.5, 1], "y": [0.5, 0]},
        label="tie",
    ),
    Row("divide", [X, positive(3)], want=np.divide),
    Row("elementwise_pow", [P, Y], want=np.power),
    Row(
        "elementwise_pow",
        [i64([2, 2, -1, 1]), i64([10, -1, -3, -2])],
        want=i64([1024, 0, -1, 1]),
        label="int",
    ),
    Row("where", [MASK, X, Y], want=np.where),
    Row("masked_fill", [X, MASK, f32(7)], want=np.where(MASK, 7, X)),
    Row("fmax", [X, Y], want=np.fmax),
    Row("fmin", [X, Y], want=np.fmin),
    Row("atan2", [X, Y], want=np.arctan2),
    Row("heaviside", [i64([-2, 0, 3]), i64([7])], want=i64([0, 7, 1])),
    Row("lerp", [X, Y, f32(0.25)], want=0.75 * X + 0.25 * Y),
    Row("isclose", [X, P], {"rtol": 0.5, "atol": 0.3}, np.isclose(X, P, 0.5, 0.3)),
    Row("allclose", [SPECIAL, SPECIAL], {"equal_nan": True}, np.array(True)),
    Row("equal_all", [A, A], want=np.array(True)),
    Row("add_n", [[X, P, X]], want=sum),
    Row("add_n", [[normal(), normal(1), normal(seed=1)]], want=sum, label="ranks"),
    *(Row(op, [CUBE], {"axis": [0, -1]}, partial(f, axis=(0, 2))) for op, f in REDUCTIONS.items()),
    *(
        Row(op, [X], {"keepdim": True}, partial(f, keepdims=True), label="all")
        for op, f in REDUCTIONS.items()
    ),
    *(Row(op, [f32(3)], {"axis": [-1]}, f32(3), label="zero-dim") for op in REDUCTIONS),
    *(Row(op, [B], want=REDUCTIONS[op], label="int") for op in ("sum", "prod", "max", "min")),
    Row("sum", [i32([2**31 - 1, 1])], want=i64(2**31), label="widens"),
    Row("sum", [MASK], {"axis": [1]}, i64([2, 1]), label="bool"),
    Row("sum", [normal(0, 3)], {"axis": [0]}, f32([0, 0, 0]), label="empty"),
    Row("mean", [i64([-1, -2])], want=i64(-1), label="int"),
    Row("max", [f32([1, 3, 3])], want=f32(3), want_grads={"x": [0, 0.5, 0.5]}, label="tie"),
    Row("all", [MASK], {"axis": [0]}, np.array([False, False, True])),
    Row("any", [MASK], {"keepdim": True}, np.array([[True]])),
    Row("argmax", [CUBE], {"axis": 1}, partial(np.argmax, axis=1)),
    Row(
        "argmax",
        [i64([[1, 3], [3, 0]])],
        {"axis": 0, "flatten": True, "dtype": "int32"},
        i32(1),
        label="tie",
    ),
    Row(
        "argmin", [CUBE], {"axis": -1, "keepdims": True}, partial(np.argmin, axis=-1, keepdims=True)
    ),
    Row("matmul", [X, normal(3, 4)], want=np.matmul),
    Row("matmul", [normal(5, 1, 2, 3), normal(4, 3, 2)], want=np.matmul, label="batches"),
    Row(
        "matmul",
        [normal(3, 2), normal(4, 3)],
        {"transpose_x": True, "transpose_y": True},
        lambda x, y: x.T @ y.T,
        label="transposed",
    ),
    Row("matmul", [Y, Y], want=np.matmul, label="vectors"),
    Row("matmul", [X, Y], want=np.matmul, label="matrix-vector"),
    Row("matmul", [Y, CUBE], want=np.matmul, label="vector-batch"),
    Row(
        "uniform",
        [],
        {"shape": [50, 40], "dtype": "float32", "min": 2, "max": 4},
        holds=lambda x: 2 <= x.min() < 2.1 and 3.9 < x.max() < 4 and abs(x.mean() - 3) < 0.1,
    ),
    Row(
        "gaussian",
        [],
        {"shape": [4000], "mean": 1, "std": 2, "seed": 0, "dtype": "float64"},
        holds=lambda x: abs(x.mean() - 1) < 0.2 and abs(x.std() - 2) < 0.2,
    ),
    Row(
        "truncated_gaussian_random",
        [],
        {"shape": [2000], "mean": 1, "std": 2, "a": 1, "b": 3},
        holds=lambda x: 1 <= x.min() < 1.1 and 2.9 < x.max() <= 3 and abs(x.mean() - 1.92) < 0.07,
    ),
    Row("randint", [], {"low": -1, "high": 2, "shape": [99]}, holds=lambda x: {*x} == {-1, 0, 1}),
    Row("randperm", [], {"n": 20}, holds=lambda x: list(x) != sorted(x) == list(range(20))),
    Row(
        "bernoulli",
        [np.full(2000, 0.25, np.float32)],
        holds=lambda x: {*x} == {0, 1} and abs(x.mean() - 0.25) < 0.05,
    ),
    Row(
        "multinomial",
        [f32([[1, 0, 3], [0, 2, 2]])],
        {"num_samples": 2},
        holds=lambda x: np.sort(x).tolist() == [[0, 2], [1, 2]],
    ),
    Row(
        "dropout",
        [np.ones((50, 40), np.float32)],
        {"p": 0.75, "mode": "upscale_in_train", "fix_seed": True},
        holds=lambda x, mask: (x == 4 * mask).all() and abs(mask.mean() - 0.25) < 0.05,
    ),
    Row("dropout", [X], {"p": 0.25, "is_test": True}, lambda x, _: 0.75 * x, label="downscale"),
    Row("dropout", [X], {"p": 1, "mode": "upscale_in_train"}, 0 * P, label="everything"),
    Row(
        "dropout_grad",
        [MASK.astype(np.uint8), X],
        {"p": 0.5, "mode": "upscale_in_train"},
        lambda m, g: 2 * m * g,
    ),
]

NOT_COMPARED = {
    **dict.fromkeys(
        ["where", "atan2"],
        "Paddle's op does not broadcast; its public function does, which test_api compares",
    ),
    **dict.fromkeys(
        ["argmax", "argmax-tie", "argmin"],
        "Paddle's `_C_ops` has the public signature here; test_api compares that",
    ),
}
GRADIENT_NOT_COMPARED = {
    **dict.fromkeys(
        ["exp-float16", "floor_divide", "dropout_grad"], "Paddle has no gradient for it on a CPU"
    ),
    "add_n-ranks": "Paddle gives a 0-D operand a gradient of shape [1]",
    "masked_fill": "Paddle gives the value a gradient of 0",
    "lerp": "Paddle gives the weight no gradient",
    "matmul-batches": "Paddle's gradient raises",
}
