"""Rows for packed sequences, recurrent layers and decoding."""

import itertools

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, i64, normal

LENGTHS = i32([2, 0, 3])
PACKED = normal(5, 2)
COLUMN = f32([[1], [2], [3], [4], [5]])
TOKENS = i64([[1], [1], [1], [0], [1]])


def sequences(x, lengths=LENGTHS):
    return np.split(x, np.cumsum(lengths)[:-1])


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def two_way_lstm(x, state, weights, lengths, _):
    out, hidden, cell = np.zeros((*x.shape[:2], 2), x.dtype), state[0].copy(), state[1].copy()
    for way, (n, length) in itertools.product((0, 1), enumerate(lengths)):
        w_ih, w_hh, b_ih, b_hh = (weights[2 * way + k] for k in (0, 1, 4, 5))
        for t in range(length)[:: 1 - 2 * way]:
            i, f, g, o = w_ih @ x[t, n] + b_ih + w_hh @ hidden[way, n] + b_hh
            cell[way, n] = sigmoid(f) * cell[way, n] + sigmoid(i) * np.tanh(g)
            out[t, n, way : way + 1] = hidden[way, n] = sigmoid(o) * np.tanh(cell[way, n])
    return {"out": out, "state": [hidden, cell]}


def peephole_lstm(x, lengths, h0, c0, weight, bias):
    states = []
    for rows, hidden, cell in zip(sequences(x, lengths), h0, c0):
        for row in rows:
            g, i, f, o = row + hidden @ weight + bias[0, :4]
            cell = (
                sigmoid(i + bias[0, 4] * cell) * np.tanh(g) + sigmoid(f + bias[0, 5] * cell) * cell
            )
            hidden = sigmoid(o + bias[0, 6] * cell) * np.tanh(cell)
            states.append((hidden, cell))
    return tuple(map(np.stack, zip(*states)))


def gru_step(x, hidden, weight):
    """For a hidden size of 2."""
    gates = sigmoid(x[..., :4] + hidden @ weight.ravel()[:8].reshape(2, 4))
    candidate = np.tanh(x[..., 4:] + gates[..., 2:] * hidden @ weight.ravel()[8:].reshape(2, 2))
    return hidden + gates[..., :2] * (candidate - hidden)


def backward_gru(x, lengths, h0, weight, bias):
    out = []
    for rows in sequences(x + bias, lengths):
        states = [f32([0, 0])]
        for row in rows[::-1]:
            states.append(gru_step(row, states[-1], weight))
        out += states[:0:-1]
    return np.stack(out)


def lstm_step(x, cell):
    i, f, o, g = np.split(x, 4, 1)
    cell = sigmoid(f + 1) * cell + sigmoid(i) * np.tanh(g)
    return cell, sigmoid(o) * np.tanh(cell)


def best_path(emissions, moves, start, stop):
    """By trying every path."""

    def score(path):
        inner = sum(moves[a, b] for a, b in itertools.pairwise(path))
        return start[path[0]] + emissions[range(len(path)), path].sum() + inner + stop[path[-1]]

    best = max(itertools.product(range(len(moves)), repeat=len(emissions)), key=score)
    return score(best), list(best)


def viterbi(potentials, moves, lengths):
    found = [best_path(x[:n], moves, moves[-1], moves[-2]) for x, n in zip(potentials, lengths)]
    paths = [path + [0] * (max(lengths) - len(path)) for _, path in found]
    return f32([score for score, _ in found]), i64(paths)


def crf_path(emissions, transition):
    return best_path(emissions, transition[2:], *transition[:2])[1] if len(emissions) else []


def windows_of_rows(x, lengths, padding, weight):
    padded = [np.vstack([padding[:1], rows, padding[1:]]) for rows in sequences(x, lengths)]
    return np.stack([p[i : i + 3].ravel() for p in padded for i in range(len(p) - 2)]) @ weight


ONE = f32([[[1]]])
RELU = {"mode": "RNN_RELU", "input_size": 1, "hidden_size": 1}
RELU_WEIGHTS = [f32([[2]]), f32([[3]]), f32([0.5]), f32([0.5])]
LSTM_WEIGHTS = [normal(*shape, seed=i) for i, shape in enumerate([(4, 2), (4, 1)] * 2 + [(4,)] * 4)]

ROWS = [
    Row(
        "embedding",
        [i64([[2, 1], [2, 0]]), f32([[1, 2], [3, 4], [5, 6]])],
        {"padding_idx": 1},
        f32([[[5, 6], [0, 0]], [[5, 6], [1, 2]]]),
    ),
    Row(
        "rnn",
        [normal(3, 2, 2), [normal(2, 2, 1), normal(2, 2, 1, seed=1)], LSTM_WEIGHTS, i32([3, 2])],
        {"mode": "LSTM", "is_bidirec": True, "input_size": 2, "hidden_size": 1},
        two_way_lstm,
    ),
    Row(
        "rnn_grad",
        {
            "x": 5 * ONE,
            "pre_state": [7 * ONE],
            "weight_list": RELU_WEIGHTS,
            "reserve": np.zeros((0, 1, 1, 1), np.uint8),
            "out_grad": ONE,
            "state_grad": [ONE],
        },
        RELU,
        (4 * ONE, [6 * ONE], [f32([[10]]), f32([[14]]), f32([2]), f32([2])]),
    ),
    Row(
        "legacy.lstm",
        [normal(5, 4), LENGTHS, normal(3, 1), normal(3, 1, seed=1), normal(1, 4), normal(1, 7)],
        want=peephole_lstm,
    ),
    Row("legacy.lstm_unit", [normal(3, 8), normal(3, 2)], {"forget_bias": 1}, lstm_step),
    Row(
        "legacy.gru",
        [normal(5, 6), LENGTHS, None, normal(2, 6), normal(1, 6)],
        {"is_reverse": True},
        backward_gru,
    ),
    Row(
        "gru_unit",
        [normal(3, 6), normal(3, 2), normal(2, 6), normal(1, 6)],
        want=lambda x, hidden, weight, bias: {"hidden": gru_step(x + bias, hidden, weight)},
    ),
    Row(
        "legacy.sequence_pool",
        [PACKED, LENGTHS],
        {"pooltype": "MAX", "pad_value": 7},
        f32([PACKED[:2].max(0), [7, 7], PACKED[2:].max(0)]),
    ),
    Row("legacy.sequence_pool", [COLUMN, LENGTHS], want=f32([[1.5], [0], [4]]), label="average"),
    Row(
        "legacy.sequence_softmax",
        [np.log(COLUMN), LENGTHS],
        want=COLUMN / f32([[3], [3], [12], [12], [12]]),
    ),
    Row(
        "legacy.sequence_conv",
        [PACKED, LENGTHS, normal(2, 2), normal(6, 1)],
        {"context_length": 3, "context_start": -1},
        windows_of_rows,
    ),
    Row("legacy.sequence_reverse", [PACKED, LENGTHS], want=PACKED[[1, 0, 4, 3, 2]]),
    Row("legacy.sequence_expand_as", [PACKED[:3], COLUMN, LENGTHS], want=PACKED[[0, 0, 2, 2, 2]]),
    Row(
        "legacy.sequence_expand",
        [PACKED[:4], i32([2, 1, 1]), COLUMN, LENGTHS, i64(7)],
        want=(PACKED[[0, 1, 0, 1, 3, 3, 3]], i32([2, 2, 1, 1, 1])),
    ),
    Row(
        "legacy.sequence_concat",
        [[COLUMN, -COLUMN[:2]], [LENGTHS, i32([1, 1, 0])]],
        want=(f32([[1], [2], [-1], [-2], [3], [4], [5]]), i32([3, 1, 3])),
    ),
    Row(
        "legacy.sequence_pad",
        [COLUMN[:, 0], LENGTHS, f32(9)],
        {"padded_length": 4},
        (f32([[1, 2, 9, 9], [9, 9, 9, 9], [3, 4, 5, 9]]), i64(LENGTHS)),
    ),
    Row(
        "legacy.sequence_unpad",
        [f32([[1, 2, 9, 9], [9, 9, 9, 9], [3, 4, 5, 9]]), i64(LENGTHS)],
        want=(COLUMN, LENGTHS),
    ),
    Row(
        "legacy.im2sequence",
        [f32([[[[1, 2, 3], [4, 5, 6]]]])],
        {"kernels": [2, 2], "strides": [1, 2], "paddings": [0, 1, 0, 0]},
        (f32([[0, 1, 0, 4], [2, 3, 5, 6]]), i32([2])),
    ),
    Row("viterbi_decode", [normal(2, 5, 4), normal(4, 4), i64([1, 3])], want=viterbi),
    Row(
        "crf_decoding",
        [normal(2, 4, 3), normal(5, 3), None, i64([4, 2])],
        want=lambda x, moves, *_: i64([crf_path(x[0], moves), [*crf_path(x[1, :2], moves), 0, 0]]),
    ),
    Row(
        "legacy.crf_decoding",
        [normal(5, 4), LENGTHS, normal(6, 4)],
        want=lambda x, _, moves, __: i64([[t] for s in sequences(x) for t in crf_path(s, moves)]),
    ),
    Row(
        "ctc_align",
        [i64([[1, 1, 0, 1], [0, 2, 3, 4]]), i64([[4], [2]])],
        {"padding_value": 9},
        (i64([[1, 1, 9, 9], [2, 9, 9, 9]]), i64([[2], [1]])),
    ),
    Row("legacy.ctc_align", [TOKENS, LENGTHS], want=(TOKENS[:3], i32([1, 0, 2]))),
    Row("legacy.ctc_align", [0 * TOKENS, LENGTHS], want=(i64([[-1]]), 0 * LENGTHS), label="none"),
    Row(
        "gather_tree",
        [i64([[[1, 2]], [[3, 4]], [[5, 6]]]), i64([[[0, 0]], [[1, 1]], [[1, 0]]])],
        want=i64([[[2, 2]], [[4, 3]], [[5, 6]]]),
    ),
]

NOT_COMPARED = {
    **{str(row): "Paddle 3 has no such op" for row in ROWS if row.op.startswith("legacy.")},
    "rnn": "Paddle needs a dropout_state_in; tests/oracle/test_sequences.py compares the op",
    "rnn_grad": "its reserve is opaque in Paddle",
}
