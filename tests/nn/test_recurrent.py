import numpy as np

import pirjax as paddle
from pirjax import nn
from pirjax.static import InputSpec
from tests.helpers import check, normal


def test_rnn_and_its_gradient_return_their_lists_through_split():
    layer = nn.LSTM(2, 2)

    def gradients(x, h, c):
        out, (_, last) = layer(x, (h, c))
        return paddle.grad(out.sum() + last.sum(), [h, c, *layer.parameters()])

    arrays = normal(1, 3, 2), normal(1, 1, 2), normal(1, 1, 2, seed=1)
    program = paddle.jit.trace(gradients, *arrays)
    ops = {op.name(): op for op in program.global_block().ops}
    lists = [ops["pd_op.rnn"].result(2), *ops["pd_op.rnn_grad"].results()[1:]]
    users = [[(op.name(), op.num_results()) for op in each.all_used_ops()] for each in lists]
    assert users == [[("builtin.split", count)] for count in (2, 2, 4)]
    eager = gradients(*(paddle.to_tensor(x, stop_gradient=False) for x in arrays))
    for got, want in zip(paddle.jit.compile(program)(*arrays), eager, strict=True):
        check(got, want.numpy())


def test_a_cell_runs_over_an_open_number_of_steps():
    layer, lengths = nn.RNN(nn.SimpleRNNCell(2, 3), is_reverse=True), np.array([3, 1])
    program = paddle.jit.trace(layer, InputSpec([2, None, 2]), None, lengths)
    assert "pd_op.while" in str(program)
    x = normal(2, 3, 2)
    eager = layer(paddle.to_tensor(x), None, paddle.to_tensor(lengths))
    compiled = paddle.jit.compile(program)(x, lengths)
    for got, want in zip(compiled, eager, strict=True):
        check(got, want.numpy())
    got, want = (paddle.grad(out.sum(), layer.cell.weight_hh)[0] for out, _ in (compiled, eager))
    check(got, want.numpy())


def test_dropout_acts_between_layers_in_training_only():
    layer, x = nn.SimpleRNN(2, 8, 2, dropout=0.5), paddle.to_tensor(normal(2, 3, 2))
    (first, state), (second, again) = layer(x), layer(x)
    check(state[0], again[0].numpy())
    assert (first.numpy() != second.numpy()).any()
    check(layer.eval()(x)[0], layer(x)[0].numpy())


def test_a_bias_that_is_off_is_zero():
    layer, x = nn.GRU(2, 3, bias_ih_attr=False), paddle.to_tensor(normal(2, 1, 2))
    assert not layer[0].cell.bias_ih.numpy().any()
    check(layer(x)[0], layer[0](x)[0].numpy())


def test_states_fit_a_projection():
    states = nn.LSTMCell(2, 4, proj_size=3).get_initial_states(paddle.ones([5, 2]))
    assert [state.shape for state in states] == [[5, 3], [5, 4]]


def test_a_stack_that_runs_its_cells_agrees_with_the_op():
    gru, x = paddle.nn.GRU(3, 2, 2, "bidirect"), paddle.randn([2, 2, 3])
    outputs, state = gru(x)
    gru.could_use_cudnn = False
    check(gru(x)[0], outputs.numpy(), 1e-5)
    check(gru(x)[1], state.numpy(), 1e-5)
