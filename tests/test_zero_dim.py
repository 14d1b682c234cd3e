"""0-D tensors through the public API: values, shapes and gradient shapes, in every mode.

The numbers in the names are those of the rows in Paddle's list of 0-D tests to port to PIR.
"""

import operator

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import static
from pirjax.errors import RetiredError
from tests.helpers import check, f32, i32, i64, normal, positive


def run_eager(function, arrays):
    inputs = [paddle.to_tensor(array, stop_gradient=False) for array in arrays]
    found = []
    for out in function(*inputs):
        out.retain_grads()
        out.backward(retain_graph=True)
        found.append([out, *(x.grad for x in (out, *inputs))])
        for x in out, *inputs:
            x.grad = None
    return found


def run_static(function, arrays):
    with static.program_guard(program := static.Program()):
        inputs = [static.data(f"x{i}", x.shape, x.dtype) for i, x in enumerate(arrays)]
        for x in inputs:
            x.stop_gradient = False
        found = [
            [out, *(grad for _, grad in static.append_backward(out, [out, *inputs]))]
            for out in function(*inputs)
        ]
    fetches = [item for items in found for item in items if item is not None]
    feed = {f"x{i}": array for i, array in enumerate(arrays)}
    fetched = iter(static.Executor().run(program, feed, fetches))
    return [[item if item is None else next(fetched) for item in items] for items in found]


def run_traced(function, arrays):
    def with_gradients(*inputs):
        for x in inputs:
            x.stop_gradient = False
        outputs = function(*inputs)
        return [[y, *paddle.grad(y, [y, *inputs], allow_unused=True)] for y in outputs]

    return paddle.jit.compile(paddle.jit.trace(with_gradients, *arrays))(*arrays)


@pytest.fixture(params=[run_eager, run_static, run_traced])
def expect(request):
    """Checks a function's results, and that gradients are shaped like what they belong to.

    A tuple stands for a float32 result of that shape. Returns each result's input gradients.
    """

    def run(function, arrays, wants, has_gradients=True):
        found = request.param(function, arrays)
        for (out, own, *gradients), want in zip(found, wants, strict=True):
            if isinstance(want, tuple):
                assert (np.asarray(out).shape, np.asarray(out).dtype) == (want, np.float32)
            else:
                check(out, np.asarray(want))
            if has_gradients:
                check(own, np.ones_like(np.asarray(out)))
                reached = [(g, x) for g, x in zip(gradients, arrays) if g is not None]
                assert reached
                assert all(tuple(g.shape) == x.shape for g, x in reached)
            elif has_gradients is not None:
                assert all(gradient is None for gradient in gradients)
        return [gradients for _, _, *gradients in found]

    return run


def sizes():
    return [paddle.full([], n, "int32") for n in (2, 3, 4)]


A, B, CUBE = f32(1.5), f32(0.75), positive(2, 3, 4)
WITH_GRADIENTS = {
    **{name: getattr(np, name) for name in ("add", "subtract", "multiply", "divide", "kron")},
    **{name: getattr(np, name) for name in ("maximum", "minimum", "fmax", "fmin", "logaddexp")},
    **dict.fromkeys(["remainder", "mod", "floor_mod"], np.mod),
    "pow": np.power,
    "heaviside": np.heaviside,
    "complex": lambda x, y: np.complex64(x + 1j * y),
    "polar": lambda x, y: np.complex64(x * np.exp(1j * y)),
    "ldexp": lambda x, y: x * 2**y,
}
WITHOUT_GRADIENTS = {
    **{name: getattr(np, name) for name in ("equal", "not_equal", "less_equal", "greater_equal")},
    **{name: getattr(np, name) for name in ("logical_and", "logical_or", "logical_xor")},
    "less_than": np.less,
    "greater_than": np.greater,
    "nextafter": np.nextafter,
}
ON_INTEGERS = {
    n: getattr(np, n) for n in ("bitwise_and", "bitwise_or", "bitwise_xor", "gcd", "lcm")
}
OPERATORS = [getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "mod", "pow")]


@pytest.mark.parametrize("ranks", ["00", "0n", "n0"])
def test_01_binary(expect, ranks):
    floats = [CUBE if rank == "n" else x for rank, x in zip(ranks, (A, B))]
    ints = [i64(normal(3, 5) * 9) if rank == "n" else i64(x) for rank, x in zip(ranks, (6, 4))]
    for table, arrays in (WITH_GRADIENTS, floats), (WITHOUT_GRADIENTS, floats), (ON_INTEGERS, ints):
        expect(
            lambda x, y, table=table: [getattr(paddle, name)(x, y) for name in table],
            arrays,
            [reference(*arrays) for reference in table.values()],
            has_gradients=table is WITH_GRADIENTS,
        )


def test_01_operators(expect):
    def results(x, y):
        return [f(*pair) for f in OPERATORS for pair in [(x, y), (x, 0.5), (0.5, y)]]

    expect(results, [A, B], results(A, B))


def test_02_a_parameter(expect):
    weight = paddle.create_parameter(
        [], "float32", default_initializer=paddle.nn.initializer.Constant(2)
    )
    expect(lambda x: [x * weight], [A], [f32(3)])
    check(static.Executor().run(static.Program(), fetch_list=[weight])[0], f32(2))


@pytest.mark.parametrize("dtype", [np.int64, np.float32])
def test_03_getitem(expect, dtype):
    def items(x):
        one, two, three, four = (paddle.full([], n, "int32") for n in (1, 2, 3, 4))
        return [
            x[1, 2, 3, 4],
            x[one, two, three, four],
            x[1, 2, None, 3, 4],
            x[1, None, 2, None, 3, 4],
            x[one.reshape([1])],
        ]

    x = np.arange(120, dtype=dtype).reshape(2, 3, 4, 5)
    last = x[1, 2, 3, 4]
    for (gradient,) in expect(items, [x], [last, last, [last], [[last]], x[[1]]])[:4]:
        check(gradient, (x == 119).astype(dtype))


def test_04_setitem(expect):
    def updated(x, value):
        in_place = x * 2
        in_place[1, paddle.full([], 2, "int32")] = value
        return [in_place, static.setitem(x * 2, (1, 2), value), static.setitem(x * 2, (1, 2), 1.5)]

    x, is_last = f32(np.arange(6).reshape(2, 3)), np.arange(6).reshape(2, 3) == 5
    gradients = expect(updated, [x, A], [np.where(is_last, A, x * 2)] * 3)
    check([of_x for of_x, _ in gradients], [f32(2 * ~is_last)] * 3)
    check([of_value for _, of_value in gradients[:2]], [f32(1)] * 2)


def test_05_tensordot(expect):
    v, m = normal(10), normal(2, 3)
    expect(
        lambda v, m: [paddle.tensordot(v, v, axes=1), paddle.tensordot(m, m, axes=2)],
        [v, m],
        [v @ v, (m * m).sum()],
    )


def test_06_t(expect):
    check(expect(lambda x: [paddle.t(x * 1)], [A], [A]), [[f32(1)]])


def test_08_feeding_numbers_and_fetching_by_name(expect):
    expect(lambda x, y: [x + y], [f32(100.5), f32(200.5)], [f32(301)])
    with static.program_guard(program := static.Program()):
        total = static.data("x1", []) + static.data("x2", [])
    for feed in {"x1": 100.5, "x2": 200.5}, {"x1": f32(100.5), "x2": f32(200.5)}:
        check(static.Executor().run(program, feed, ["x1", total.name]), [f32(100.5), f32(301)])


@pytest.mark.parametrize(
    ("call", "replacement"),
    [
        (lambda x: static.create_global_var([], 0.5, "float32"), "paddle.full"),
        (lambda x: static.nn.sequence_pad(x, x), "pad"),
        (lambda x: static.nn.prelu(x, "all"), "PReLU"),
        (lambda x: static.nn.embedding(x, (20, 3)), "Embedding"),
    ],
    ids=["02", "07", "09", "23"],
)
def test_retired_functions_name_their_replacement(call, replacement):
    with (
        static.program_guard(static.Program()),
        pytest.raises(RetiredError, match=f"use .*{replacement}"),
    ):
        call(static.data("x", []))


def test_07_09_23_their_replacements(expect):
    def padded(rows, value):
        pieces = paddle.split(rows, [3, 3, 4])
        return [
            paddle.stack([F.pad(piece, [0, 4 - len(piece), 0, 0], value=value) for piece in pieces])
        ]

    want = np.insert(rows := normal(10, 2), [3, 6], A, axis=0).reshape(3, 4, 2)
    expect(padded, [rows, A], [want])
    prelu, table = paddle.nn.PReLU(), paddle.nn.Embedding(20, 3)
    expect(lambda x: [prelu(x)], [f32(1)], [f32(1)])
    expect(lambda ids: [table(ids)], [i64(1)], [table.weight.numpy()[1]], has_gradients=None)


def test_10_dist(expect):
    expect(
        lambda x, y: [paddle.dist(x, y)], [f32([[3, 3], [3, 3]]), f32([[3, 3], [3, 1]])], [f32(2)]
    )


def test_11_norm(expect):
    def norms(v, m):
        norm = paddle.linalg.norm
        return [
            norm(v),
            norm(v, 1),
            norm(v, 1, 0),
            norm(v, "fro", 0),
            norm(m),
            norm(m, 1, [0, 1]),
            norm(m, -np.inf, [0, 1]),
        ]

    v, m, norm = normal(24), normal(4, 6), np.linalg.norm
    expect(
        norms,
        [v, m],
        [norm(v), norm(v, 1), norm(v, 1), norm(v), norm(m), norm(m, 1), norm(m, -np.inf)],
    )


def test_12_trace(expect):
    check(
        expect(lambda x: [paddle.trace(x)], [f32([[3, 2], [1, 9]])], [f32(12)]), [[f32(np.eye(2))]]
    )


def test_13_normal(expect):
    def draws(mean, std):
        return [paddle.normal(mean, std), paddle.normal(shape=[]), paddle.normal(shape=sizes())]

    expect(draws, [A, B], [(), (), (2, 3, 4)], has_gradients=None)


@pytest.mark.parametrize("name", ["rand", "randn", "standard_normal", "uniform"])
def test_14_to_17_random(expect, name):
    draw = getattr(paddle, name)
    expect(lambda: [draw([]), draw(sizes())], [], [(), (2, 3, 4)], has_gradients=False)


@pytest.mark.parametrize(("name", "fill"), [("empty", None), ("ones", 1), ("zeros", 0)])
def test_18_20_21_filled(expect, name, fill):
    make, like = getattr(paddle, name), getattr(paddle, f"{name}_like")
    wants = [shape if fill is None else np.full(shape, f32(fill)) for shape in [(), (2, 3, 4), ()]]
    expect(lambda x: [make([]), make(sizes()), like(x)], [A], wants, has_gradients=False)


def test_19_full(expect):
    def filled(x):
        return [
            paddle.full([], 1.5),
            paddle.full_like(x, 1.5),
            paddle.full(sizes(), 1.5),
            paddle.full(sizes(), x),
        ]

    expect(filled, [A], [A, A, np.full((2, 3, 4), A), np.full((2, 3, 4), A)], has_gradients=None)


def test_22_embedding(expect):
    table = f32(np.arange(3, 9).reshape(3, 2))
    expect(lambda ids, w: [F.embedding(ids, w, sparse=True)], [i64(1), table], [f32([5, 6])])


def test_24_25_unique(expect):
    def found(x):
        return [*paddle.unique_consecutive(x, True, True), *paddle.unique(x, True, True, True)]

    value, zero, one = f32([1.5]), i64([0]), i64([1])
    expect(found, [A], [value, zero, one, value, zero, zero, one], has_gradients=None)


def test_26_slice(expect):
    x = normal(5, 3, 3)
    expect(
        lambda x, a, b: [paddle.slice(x, [1, 2], [a, a], [b, b])],
        [x, i32(1), i32(3)],
        [x[:, 1:, 1:]],
    )


def test_27_linspace(expect):
    arrays = [f32(1), f32(5), i32(5)]
    expect(lambda *xs: [paddle.linspace(*xs)], arrays, [f32([1, 2, 3, 4, 5])], has_gradients=None)


REDUCTIONS = {
    **{name: getattr(np, name) for name in ("sum", "mean", "nansum", "nanmean", "prod")},
    **{name: getattr(np, name) for name in ("median", "nanmedian", "min", "max", "amin", "amax")},
    "logsumexp": lambda x: np.log(np.exp(x).sum()),
}


@pytest.mark.parametrize("name", [*REDUCTIONS, "all", "any", "count_nonzero"])
def test_28_reductions(expect, name):
    axes = [None, 0, -1] + [[]] * ("median" not in name)
    arrays = [A, positive(3, 5), positive(5)]
    reduce, reference = getattr(paddle, name), REDUCTIONS.get(name) or getattr(np, name)
    gradients = expect(
        lambda x, m, v: [*(reduce(x, axis) for axis in axes), reduce(m), reduce(v)],
        arrays,
        [*map(reference, [A] * len(axes) + arrays[1:])],
        has_gradients=name in REDUCTIONS,
    )
    if name in REDUCTIONS:
        check([of_x for of_x, _, _ in gradients[: len(axes)]], [f32(1)] * len(axes))
