"""Cells, recurrent layers and decoding."""

import numpy as np

from tests.helpers import normal
from tests.oracle.api.case import marked

ARRAYS = {
    "seq": normal(2, 3, 2),
    "step": normal(2, 2),
    "hid": normal(2, 3, seed=1),
    "hids": normal(2, 2, 3, seed=2),
    "lengths": np.array([3, 1]),
}
LINES = """
nn.SimpleRNNCell(2, 3, "relu") <- step; nn.GRUCell(2, 3, weight_hh_attr=False, bias_ih_attr=False) <- step, hid
nn.LSTMCell(2, 3) <- step; nn.LSTMCell(2, 3, proj_size=2) <- step, (step, hid)
nn.SimpleRNN(2, 3) <- seq; nn.SimpleRNN(2, 3, 2, time_major=True, activation="relu") <- seq
nn.GRU(2, 3, 2) <- seq, hids, lengths
[values] nn.GRU(2, 3, 2, "bidirectional", dropout=0.5).eval() <- seq  # Paddle has no gradient in eval mode.
nn.LSTM(2, 3, direction="bidirect") <- seq, (hids, hids * 2); nn.LSTM(2, 3, 2, proj_size=2) <- seq[:, :2]
nn.LSTM(2, 3, direction="bidirect", proj_size=1) <- seq[:, :2], None, lengths - 1
[values] nn.LSTM(2, 3, direction="bidirect") <- seq, None, lengths  # A defect in Paddle's gradient.
nn.RNN(nn.GRUCell(2, 3), True) <- seq, hid, lengths; nn.RNN(nn.SimpleRNNCell(2, 3), time_major=True) <- seq
nn.BiRNN(nn.SimpleRNNCell(2, 3), nn.SimpleRNNCell(2, 2)) <- seq, [hid, step], lengths
nn.RNNCellBase().get_initial_states(seq, ([2], [-1, 1, 3]), ("int32", "float64"), 2, 1)
[raises] nn.LSTM(2, 3, direction="backward"); nn.GRUCell(2, 0); nn.LSTMCell(2, 3, proj_size=3); nn.SimpleRNN(2, 3, activation="gelu")
[raises] nn.BiRNN(nn.GRUCell(1, 2), nn.GRUCell(2, 2))
"""


def _beam_search(paddle, hid, end_token, **options):
    table = paddle.to_tensor(normal(5, 3, seed=3))

    def cell(inputs, state):
        state = paddle.tanh(inputs + state)
        return state, state

    decoder = paddle.nn.BeamSearchDecoder(
        cell, 0, end_token, 2, lambda ids: table[ids], lambda out: out @ table.T
    )
    tiled = decoder.tile_beam_merge_with_batch(hid, 2)
    return paddle.nn.dynamic_decode(decoder, hid, return_length=True, **options), tiled


def case_beam_search_with_a_limit(paddle, hid):
    return _beam_search(paddle, hid, 1, max_step_num=3)


@marked("values", why="Paddle cannot differentiate the integer states")
def case_own_decoder_without_a_limit(paddle, lengths):
    class Countdown(paddle.nn.decode.Decoder):
        def initialize(self, inits):
            return inits, inits.unsqueeze(1), inits < 0

        def step(self, time, inputs, states, by):
            return inputs * time, states + 10, inputs - by, inputs <= 1

    options = {"output_time_major": True, "impute_finished": True, "return_length": True}
    return paddle.nn.dynamic_decode(Countdown(), lengths, by=1, **options)
