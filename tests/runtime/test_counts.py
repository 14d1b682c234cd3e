"""Counts that depend on data are padded to buckets, with unchanged results."""

import numpy as np
import pytest

import pirjax as paddle
import pirjax.nn.functional as F
from pirjax import _C_ops, jit
from pirjax.errors import OutOfRangeError, ShapeError, TracingError
from pirjax.static import InputSpec
from pirjax.vision import ops
from tests.helpers import check, f32, i64, normal

X = normal(16, 4)


def above(x, threshold):
    return x[x[:, 0] > threshold]


def threshold_for(count):
    """It lets `count` rows of X through."""
    return f32([np.inf, *np.sort(X[:, 0])[::-1], -np.inf][count + 1])


def compare(function, calls):
    """The compilations so far after each call, whose results must be those at the true sizes."""
    program = jit.trace(function, *calls[0])
    padded, exact = jit.compile(program), jit.compile(program, optimize=False)
    counts = []
    for arrays in calls:
        check(padded(*arrays), [tensor.numpy() for tensor in exact(*arrays)])
        counts.append(padded.compilations)
    return counts


@pytest.mark.parametrize(
    "tail",
    [
        lambda y: [F.softmax(y @ paddle.to_tensor(X[:4]), 0), y.mean(), paddle.shape(y)],
        lambda y: [F.softmax(y @ y.T) @ y],
        lambda y: [*y.topk(2), paddle.concat([y, y[:2]]), paddle.nonzero(y > 0.5)],
    ],
)
def test_one_kernel_serves_every_count_up_to_its_capacity(tail):
    calls = [(X, threshold_for(count)) for count in (5, 1, 8, 9, 16, 5)]
    counts = compare(lambda x, threshold: tail(above(x, threshold)), calls)
    assert counts == [2, 2, 2, 3, 3, 3]


def decode(x, steps):
    """As a language model does, with keys, values and a mask whose lengths inference cannot tie."""

    def step(i, keys, values, mask):
        row = paddle.to_tensor(normal(64, 4))[: keys.shape[0] + 1].gather_nd(i.reshape([1, 1]) - 2)
        keys, values = paddle.concat([keys, row]), paddle.concat([values, values[-1:] + row])
        mixed = F.softmax(row @ keys.T + mask) @ values
        return i + 1, keys, values, paddle.concat([mask, mixed[0, :1]])

    start = [paddle.zeros([], "int64"), x[:2], x[2:4], x[:3, 0]]
    return paddle.static.nn.while_loop(lambda i, *_: i < steps, step, start)


@pytest.mark.slow
def test_sizes_that_grow_in_a_loop_compile_once_for_each_doubling():
    compiled = jit.compile(jit.trace(decode, X, i64(1)))
    counts = []
    for steps in 1, 28, 29, 45:
        want = decode(paddle.to_tensor(X), steps)
        check(compiled(X, i64(steps)), [tensor.numpy() for tensor in want])
        counts.append(compiled.compilations)
    assert np.diff(counts).tolist() == [0, 0, 1]


def test_a_count_in_a_loop_is_that_of_its_own_round():
    def sums(x, thresholds):
        def step(i, total):
            rows = above(x, thresholds[i])
            return i + 1, total + paddle.concat([rows, rows]).mean(0)

        return paddle.static.nn.while_loop(lambda i, _: i < 3, step, [0, x[0]])[1:]

    compare(sums, [(X, np.stack([threshold_for(count) for count in (9, 2, 5)]))])


def test_what_padding_would_change_runs_at_the_true_size():
    calls = [(X, threshold_for(count)) for count in (5, 3, 5)]
    assert compare(lambda x, t: [above(x, t).roll(1, 0)], calls) == [2, 3, 3]


def test_of_a_size_from_a_tensor_only_the_op_that_takes_it_compiles_again():
    counts = compare(lambda x, n: [x[:n].exp()], [(X, i64(n)) for n in (3, 0, 7)])
    assert np.diff(counts).tolist() == [1, 1]


@pytest.mark.parametrize(
    "function",
    [
        lambda x, n: paddle.arange(n, n * 3, n),
        lambda x, n: F.pad(x[None, None], [n, 0, 1, n + 1], "reflect"),
    ],
)
def test_sizes_that_mix_several_elements_run_exactly_and_refuse_to_export(function):
    program = jit.trace(function, InputSpec([None, 4]), i64(1))
    check(jit.compile(program)(X, i64(1)), function(*map(paddle.to_tensor, (X, i64(1)))).numpy())
    with pytest.raises(TracingError, match="its sizes cannot be padded"):
        jit.export(program, bounds=dict.fromkeys(program.constraints.ceilings, 32))


def test_errors_speak_of_the_true_size():
    def function(x, threshold, index):
        kept = above(x, threshold)
        return [paddle.gather(kept, index), kept.reshape([-1, 8])]

    run = jit.compile(jit.trace(function, X, f32(0), i64([0])))
    check(run(X, threshold_for(4), i64([-1]))[0], above(X, threshold_for(4))[-1:])
    with pytest.raises(ShapeError):
        run(X, threshold_for(3), i64([0]))
    run = jit.compile(jit.trace(lambda *xs: function(*xs)[0], X, f32(0), i64([0])))
    with pytest.raises(OutOfRangeError, match="index 5 .* 4"):
        run(X, threshold_for(4), i64([5]))


def detector(maps, boxes, scores, threshold):
    """Two images; two levels of proposals, of which each image has half."""
    levels = []
    for level in 0, 1:
        is_kept = scores[level] > threshold
        levels.append((boxes[level][is_kept], scores[level][is_kept], is_kept.sum(1, "int32")))
    rois, values, lengths = map(list, zip(*levels))
    rois, counts = _C_ops.collect_fpn_proposals(rois, values, lengths, 20)
    parts, order, numbers = ops.distribute_fpn_proposals(rois, 2, 3, 2, 4, rois_num=counts)
    pooled = [
        op(maps, *pair, 2) for op, *pair in zip([ops.roi_align, ops.roi_pool], parts, numbers)
    ]
    features = paddle.gather(paddle.concat(pooled), order[:, 0]).flatten(1)
    own = rois.unsqueeze(1).expand([-1, 3, 4])
    found = _C_ops.multiclass_nms3(own, F.softmax(features[:, :3]), counts, 0.1, -1, 9, 0.3)
    return [rois, counts, *numbers, features, *found]


@pytest.mark.slow
def test_a_two_stage_detector_stops_compiling():
    corners = np.abs(normal(2, 2, 8, 2)) * 2
    boxes = np.concatenate([corners, corners + np.abs(normal(2, 2, 8, 2, seed=1)) * 12], -1)
    maps, scores = normal(2, 3, 12, 12), np.round(normal(2, 2, 8), 1)
    counts = compare(detector, [(maps, boxes, scores, f32(t)) for t in (-9, -0.3, 0, 0.2, -0.6)])
    assert counts[2] == counts[-1]


def test_open_input_sizes_are_not_padded():
    run = jit.compile(jit.trace(lambda x: x[x > 0].sum() + x.mean(), InputSpec([None])))
    for x in f32([1, -4]), f32([1, -4, 6]), f32([-1, -1]):
        check(run(x), x[x > 0].sum() + x.mean())


@pytest.mark.parametrize(
    "use",
    [
        lambda x, count: x[count],
        lambda x, count: x[count : count + 2],
        lambda x, count: x.roll(count, 0),
        lambda x, count: x * count + x / count,
        lambda x, count: x[count:],
        lambda x, count: x[:count].tile([count, 1]),
        lambda x, count: paddle.arange(count, 9) + paddle.arange(1, 10 - count),
        lambda x, count: paddle.arange(count, 2 * count) * paddle.arange(0, 2 * count, 2),
    ],
)
def test_a_count_that_is_used_as_a_number_has_its_true_value(use):
    def function(x, threshold):
        kept = above(x, threshold)
        return [use(x, kept.shape[0]), kept.exp()]

    program = jit.trace(function, X, f32(0))
    for count in 2, 3:
        want = use(paddle.to_tensor(X), count).numpy()
        check(jit.compile(program)(X, threshold_for(count))[0], want)
