"""Code that serves a range of input sizes gives the results of exact code."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import jit, nn
from pirjax.compiler.nests import leaves
from pirjax.errors import OutOfRangeError
from pirjax.static import InputSpec
from tests.helpers import check, i64, leaf, normal


def compiled(function, *shapes, **options):
    return jit.compile(jit.trace(function, *map(InputSpec, shapes)), **options)


def counts_after(run, function, shapes):
    """The compilations so far after each call, whose results must be those of eager code."""
    counts = []
    for shape in shapes:
        x = paddle.to_tensor(normal(*shape))
        check(run(x), [y.numpy() for y in function(x)], 1e-4)
        counts.append(run.compilations)
    return counts


def image_network():
    conv, up = nn.Conv2D(2, 3, 3, 2, 1), nn.Conv2DTranspose(3, 2, 3, 2)

    def network(x):
        y = F.avg_pool2d(conv(x).exp(), 2, 2, 1, ceil_mode=True)
        gate = F.adaptive_avg_pool2d(y, [1, 2]).mean([2, 3], keepdim=True)
        resized = F.interpolate(up(y * gate), x.shape[2:], mode="bilinear")
        return [resized + x, F.max_pool2d(-y, 3, 1, 1).flatten(1)]

    return network


def text_network():
    encoder, gru = nn.TransformerEncoderLayer(4, 2, 8).eval(), nn.GRU(4, 2, 1, "bidirect").eval()
    places = paddle.to_tensor(normal(20, 4))

    def network(x):
        length = x.shape[1]
        mask = paddle.triu(paddle.full([length, length], -1e9), 1)
        counts = F.sequence_mask((x[:, 0, 0] > 0).astype("int64") + 1, length, "float32")
        y, state = gru(encoder(x * counts[..., None] + places[:length], mask) / length)
        return [y[:, -1], y.cumsum(1).flip(1), state]

    return network


@pytest.mark.parametrize(
    ("make", "spec", "shapes"),
    [
        (image_network, [None, 2, None, None], [(1, 2, 6, 5), (2, 2, 13, 11), (1, 2, 7, 10)]),
        (text_network, [None, None, 4], [(1, 2, 4), (3, 13, 4), (2, 7, 4)]),
    ],
)
@pytest.mark.slow
def test_the_second_size_brings_code_for_the_others_and_their_gradients(make, spec, shapes):
    network = make()
    run = compiled(network, spec)
    with paddle.no_grad():
        assert counts_after(run, network, shapes) == [1, 2, 2]
    for shape in shapes:
        x = leaf(normal(*shape))
        got, want = (paddle.grad([y.sin() for y in f(x)], x) for f in (run, network))
        check(got, [want[0].numpy()], 1e-4)
    assert run.compilations == 4


def test_a_size_that_keeps_coming_gets_exact_code():
    function = lambda x: [x.mean() * x.shape[0], paddle.arange(x.shape[0])]  # noqa: E731
    counts = counts_after(compiled(function, [None]), function, [(2,), *[(3,)] * 20, (4,)])
    assert counts == [1, *[2] * 15, *[3] * 6]


def test_compilations_level_off():
    run = compiled(lambda x: x.sum(), [None, None])
    for rows, columns in np.random.default_rng(0).integers(1, 200, (400, 2)):
        assert run(np.ones((rows, columns), np.float32)).item() == rows * columns
    assert run.compilations < 8


def test_a_size_that_an_op_cannot_pad_stays_exact_and_the_batch_does_not():
    function = lambda x: [paddle.roll(x, 1, 1)]  # noqa: E731
    assert counts_after(compiled(function, [None, None]), function, [(2, 3), (3, 4)]) == [1, 2]
    function = lambda x: [F.label_smooth(x)]  # noqa: E731
    shapes = [(2, 3), (3, 4), (4, 4), (5, 4), (1, 4)]
    assert counts_after(compiled(function, [None, None]), function, shapes) == [1, 2, 3, 3, 3]


@pytest.mark.parametrize(
    ("function", "calls"),
    [
        (lambda x: [(x * 2).T, F.softmax(x)], 2),
        (lambda x: [x - x.mean(0)], 3),
        (lambda x: [x.cumsum(0)], 3),
        (lambda x: [x * x.shape[0]], 3),
        (lambda x: [x + x[0]], 3),
        (lambda x: [x + paddle.arange(200.0)[x.shape[0] - 1]], 3),
        (lambda x: [x + paddle.arange(200.0)[: x.shape[0], None]], 3),
        (lambda x: [x + paddle.arange(x.shape[0], dtype="float32")[:, None]], 3),
        (lambda x: [x.T.reshape([-1, 2])], 3),
    ],
)
def test_only_independent_rows_are_fed_in_several_calls(function, calls, monkeypatch):
    monkeypatch.setattr("pirjax.runtime.padding.capacities._CHUNK", 40)
    shapes = [(2, 2), (5, 2), (71, 2)]
    assert counts_after(compiled(function, [None, 2]), function, shapes)[-1] == calls


def test_capacities_meet_the_requirements_of_the_ops():
    table = paddle.to_tensor(normal(77))
    function = lambda x: [(x + table[: x.shape[0]]).reshape([-1, 2])]  # noqa: E731
    counts = counts_after(compiled(function, [None]), function, [(2,), (70,), (66,), (76,)])
    assert counts[:3] == [1, 2, 2]


def test_an_error_speaks_of_the_true_size():
    specs = InputSpec([None]), InputSpec([None], "int64")
    run = jit.compile(jit.trace(paddle.gather, *specs))
    run(normal(2), i64([0])), run(normal(3), i64([0, -1]))
    with pytest.raises(OutOfRangeError, match=r"index 5 is out of range.* 5\b"):
        run(normal(5), i64([5]))


def test_an_empty_tensor_on_the_way_is_treated_as_by_exact_code():
    function = lambda x: [x[1:].mean(), x[:0]]  # noqa: E731
    assert counts_after(compiled(function, [None]), function, [(2,), (3,), (1,)]) == [1, 2, 3]


@pytest.mark.parametrize(
    "function",
    [
        F.dropout,
        lambda x: paddle.rand(x.shape),
        lambda x: paddle.randn([2, *x.shape]),
        lambda x: paddle.randint(0, 99, x.shape),
        lambda x: F.dropout(x, axis=1),
    ],
)
def test_a_seed_gives_padded_code_the_numbers_of_exact_code(function):
    exact, padded = (compiled(function, [None, None]) for _ in range(2))
    padded(normal(2, 2)), padded(normal(4, 7))
    draws = [(paddle.seed(0), run(normal(3, 5)).tolist())[1] for run in (exact, padded)]
    assert draws[0] == draws[1]
    assert padded.compilations == 2


def convolutional():
    norms = nn.BatchNorm2D(4), nn.GroupNorm(2, 4), nn.InstanceNorm2D(4)
    layers = [each for norm in norms for each in (nn.Conv2D(4, 4, 3, 1, 1), norm, nn.Tanh())]
    return nn.Sequential(*layers), [(2, 4, 3, 4), (3, 4, 7, 6), (2, 4, 5, 7), (3, 4, 6, 3)]


def transformer():
    return nn.TransformerEncoderLayer(4, 2, 8), [(2, 3, 4), (5, 9, 4), (3, 7, 4), (6, 11, 4)]


def recurrent(kind):
    return kind(4, 3, 2, "bidirect"), [(2, 3, 4), (5, 9, 4), (3, 7, 4), (6, 11, 4)]


@pytest.mark.slow
@pytest.mark.parametrize("full_graph", [False, True])
@pytest.mark.parametrize(
    "make", [convolutional, transformer, partial(recurrent, nn.LSTM), partial(recurrent, nn.GRU)]
)
def test_a_training_step_serves_a_range_of_sizes(make, full_graph):
    def train(steps_exactly):
        paddle.seed(0)
        network, shapes = make()
        optimizer = paddle.optimizer.Momentum(0.1, parameters=network.parameters())

        def step(x):
            loss = next(leaves(network(x))).sin().mean()
            loss.backward()
            optimizer.step()
            optimizer.clear_grad()
            return loss

        spec = [None if len({*sizes}) > 1 else sizes[0] for sizes in zip(*shapes)]
        options = {"input_spec": [InputSpec(spec)]} if full_graph else {}
        static = partial(jit.to_static, step, full_graph=full_graph, **options)
        run, losses, counts = static(), [], []
        for shape in shapes:
            losses.append((static() if steps_exactly else run)(paddle.to_tensor(normal(*shape))))
            counts.append(run.compilations)
        return [*losses, *network.state_dict().values()], counts

    (got, counts), (want, _) = train(False), train(True)
    check(got, [each.numpy() for each in want], 1e-4)
    assert counts[-1] == counts[1]


def branching(x):
    if x.mean() > 0:
        return [F.softmax(x, 0), x.max()]
    return [x.flip(0) / x.shape[0], x.exp().mean()]


def looping(x):
    rounds = paddle.zeros([], "int64")
    while x.abs().mean() < 4:
        x, rounds = x * 1.5 + x.mean(0), rounds + 1
    return [x, rounds]


def counted(x):
    total = paddle.zeros([2])
    for row in range(x.shape[0]):
        total = total * 0.5 + x[row]
    return [total]


class Centred(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x.exp()

    @staticmethod
    def backward(ctx, gradient):
        return gradient - gradient.mean(0)


@pytest.mark.slow
@pytest.mark.parametrize("function", [branching, looping, counted, lambda x: [Centred.apply(x)]])
def test_regions_are_padded(function):
    run, shapes = compiled(function, [None, 2]), [(rows, 2) for rows in (2, 9, 3, 14, 6, 11)]
    with paddle.no_grad():
        assert counts_after(run, function, shapes)[-1] == 2
    for shape in shapes[:4]:
        x = leaf(normal(*shape))
        got, want = (paddle.grad(f(x)[0].sin(), x)[0] for f in (run, function))
        check(got, want.numpy(), 1e-4)


def test_segments_are_padded_for_inputs_and_counts_alike():
    function = lambda x: [F.softmax(x[x > 0]), x.mean()]  # noqa: E731
    counts = counts_after(compiled(function, [None]), function, [(4,), (9,), (11,), (7,), (10,)])
    assert len(set(counts[1:])) == 1


def test_threads_share_the_code():
    run = compiled(lambda x: x.mean(), [None])
    with ThreadPoolExecutor(4) as pool:
        means = pool.map(lambda n: run(np.arange(n, dtype="float32")).item(), range(1, 60))
    assert list(means) == [n / 2 for n in range(59)]
    assert run.compilations == 2
