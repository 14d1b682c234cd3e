"""Recurrent, decoding, loss and optimizer ops against Paddle: every result, and the gradients."""

from typing import Any, NamedTuple

import jax
import numpy as np
import pytest

import pirjax
from tests.helpers import check, f32, i32, i64, normal, positive
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle


class Case(NamedTuple):
    op: str
    arguments: list[Any]
    varied: tuple[int, ...] = ()
    """The arguments whose gradients are compared."""
    results: tuple[int, ...] | None = None
    seeded: tuple[int, ...] = (0,)


def rnn_case(mode, layers, directions, lengths, dropout=0.0, is_test=False):
    width, cells = {"LSTM": 12, "GRU": 9}.get(mode, 3), layers * directions
    inputs = [2] * directions + [3 * directions] * (cells - directions)
    shapes = [(width, n) for size in inputs for n in (size, 3)] + [(width,)] * 2 * cells
    weights = [normal(*shape, seed=i) / 2 for i, shape in enumerate(shapes)]
    states = [normal(cells, 3, 3, seed=i) for i in range(1 + (mode == "LSTM"))]
    operands = [normal(4, 3, 2), states, weights, lengths, np.zeros(0, np.uint8)]
    attrs = [dropout, directions == 2, 2, 3, layers, mode, 0, is_test]
    # Paddle's gradient is wrong for the reverse direction of a padded sequence.
    has_gradient = not is_test and (directions == 1 or lengths is None)
    return Case("rnn", operands + attrs, (0, 1, 2) if has_gradient else (), (0, 2), (0, 2))


def adam_case(op, *decay, skip=None, use_global_beta_pow=False, amsgrad=False):
    moments = [normal(2, 3, seed=2), positive(2, 3), positive(2, 3, seed=1) if amsgrad else None]
    operands = [X, normal(2, 3, seed=1), f32([0.1]), *moments, f32([0.7]), f32([0.8]), None, skip]
    flags = [False, 1000, False, use_global_beta_pow, amsgrad]
    return Case(op, [*operands, 0.9, 0.8, 0.01, *decay, *flags])


def entropy_case(x, label, *, use_softmax=True, axis=-1, varied=(0,)):
    attrs = [label.dtype.kind == "f", use_softmax, True, 1, axis]
    return Case("cross_entropy_with_softmax", [x, label, *attrs], varied, seeded=(1,))


def classes(count, *shape):
    return np.random.default_rng(0).integers(0, count, shape)


X, CUBE = normal(2, 3), normal(2, 3, 4)
SHARES = positive(2, 3, 4) / positive(2, 3, 4).sum(1, keepdims=True)
TIES = classes(2, 3, 5, 4).astype(np.float32), classes(2, 4, 4).astype(np.float32)
CASES = {
    "lstm": rnn_case("LSTM", 2, 2, i32([2, 4, 1])),
    "lstm-one-way": rnn_case("LSTM", 1, 1, i32([0, 3, 4])),
    "gru": rnn_case("GRU", 2, 1, None),
    "gru-lengths": rnn_case("GRU", 1, 2, i32([3, 1, 4])),
    "tanh": rnn_case("RNN_TANH", 1, 2, None),
    "relu": rnn_case("RNN_RELU", 2, 1, i32([3, 1, 2]), dropout=0.5, is_test=True),
    "embedding": Case("embedding", [i32([[1], [-1], [0]]), X, 1, False]),
    "embedding-0d": Case("embedding", [i64(1), X, -1, False], (1,)),
    "gather_tree": Case("gather_tree", [classes(9, 4, 2, 3), classes(3, 4, 2, 3)]),
    "viterbi": Case("viterbi_decode", [normal(3, 5, 4), normal(4, 4), i64([2, 4, 1]), False]),
    "viterbi-ties": Case("viterbi_decode", [*TIES, i64([5, 1, 3]), True]),
    "entropy-axis": entropy_case(CUBE, classes(3, 2, 1, 4), axis=1),
    "entropy-soft": entropy_case(CUBE, SHARES, axis=-2),
    "entropy-given": entropy_case(SHARES, classes(4, 2, 3, 1).astype(np.int32), use_softmax=False),
    "entropy-zero": entropy_case(f32([[0, 1]]), i64([[0]]), use_softmax=False, varied=()),
    "entropy-both": entropy_case(SHARES, SHARES[::-1], use_softmax=False, axis=1),
    "sigmoid": Case(
        "sigmoid_cross_entropy_with_logits",
        [X * 30, f32([[0, 1, -1], [0.3, -1, 1]]), positive(2, 3), True, -1],
        (0,),
    ),
    "bce-ends": Case("bce_loss", [f32([0, 1, 0, 1]), f32([0, 0, 1, 1])]),
    "huber": Case("huber_loss", [CUBE, SHARES, 0.5], (0, 1)),
    "label_smooth": Case("label_smooth", [SHARES, positive(1, 4), 0.2], (0,)),
    "nll-ignored": Case("nll_loss", [X, i64([1, 1]), None, 1, "mean"]),
    "nesterov": Case(
        "momentum_", [X, -X / 3, X * X, f32(0.1), None, 0.9, True, "l2_decay", 0.3, False, 1.0]
    ),
    "amsgrad": adam_case("adam_", amsgrad=True),
    "adam-global": adam_case("adam_", use_global_beta_pow=True),
    "adam-skipped": adam_case("adam_", skip=np.array([True])),
    "adamw": adam_case("adamw_", 1.0, 0.3, True, amsgrad=True),
    "adamw-no-decay": adam_case("adamw_", 1.0, 0.3, False),
    "adamw-skipped": adam_case("adamw_", 1.0, 0.3, True, skip=np.array([True])),
}
for reduction in ("none", "mean", "sum"):
    CASES[f"nll-{reduction}"] = Case(
        "nll_loss", [normal(2, 3, 2, 2), classes(3, 2, 2, 2), positive(3), 1, reduction], (0,)
    )
    CASES[f"kldiv-{reduction}"] = Case(
        "kldiv_loss", [X, normal(2, 3, seed=1), reduction, reduction == "sum"], (0,)
    )


def run(paddle, name):
    case = CASES[name]

    def convert(position, argument):
        def tensor(x):
            is_array = isinstance(x, np.ndarray)
            return paddle.to_tensor(x, stop_gradient=position not in case.varied) if is_array else x

        return jax.tree.map(tensor, argument)

    arguments = [convert(*each) for each in enumerate(case.arguments)]
    results = getattr(paddle._C_ops, case.op)(*arguments)
    results = results if isinstance(results, (tuple, list)) else [results]
    found = jax.tree.leaves([results[i] for i in case.results or range(len(results))])
    if case.varied:
        outputs = jax.tree.leaves([results[i] for i in case.seeded])
        seeds = [paddle.to_tensor(normal(*out.shape)) for out in outputs]
        found += paddle.grad(outputs, jax.tree.leaves([arguments[i] for i in case.varied]), seeds)
    return [np.array(tensor.numpy()) for tensor in found]


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, run)


@pytest.mark.parametrize("name", CASES)
def test_case(name, paddles):
    check(run(pirjax, name), paddles[name])
