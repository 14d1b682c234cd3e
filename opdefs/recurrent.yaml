- op: rnn
  summary: Run stacked LSTM, GRU or plain recurrent layers over a time-major batch
  operands:
    x: FloatTensor
    pre_state: list of FloatTensor
    weight_list: list of FloatTensor
    sequence_length: optional IndexTensor
    dropout_state_in: optional Tensor
  attrs: &rnn
    dropout_prob: {type: float32, default: 0.0}
    is_bidirec: &off {type: bool, default: false}
    input_size: {type: int, default: 10}
    hidden_size: {type: int, default: 100}
    num_layers: {type: int, default: 1}
    mode: {type: str, default: RNN_TANH, choices: [LSTM, GRU, RNN_TANH, RNN_RELU]}
    seed: {type: int, default: 0}
    is_test: *off
  results: {out: Tensor, dropout_state_out: Tensor, state: list of Tensor, reserve: Tensor}
  infer: rnn
  inplace: {dropout_state_in: dropout_state_out}
  intermediate: [reserve]
  no_gradient: [sequence_length, dropout_state_in, dropout_state_out]
  backward: rnn_grad
  traits: [pure, random]

- op: rnn_grad
  summary: Differentiate rnn, with the dropout masks that it left in reserve
  operands:
    x: FloatTensor
    pre_state: list of FloatTensor
    weight_list: list of FloatTensor
    sequence_length: optional IndexTensor
    out: optional Tensor
    dropout_state_out: optional Tensor
    reserve: Tensor
    out_grad: optional FloatTensor
    state_grad: optional list of FloatTensor
  attrs: *rnn
  results: {x_grad: Tensor, pre_state_grad: list of Tensor, weight_list_grad: list of Tensor}
  infer: rnn_grad
  no_gradient: [sequence_length, out, dropout_state_out, reserve]
  traits: [pure]

- op: legacy.lstm
  summary: Run an LSTM over packed rows that hold the projected candidate and the three gates
  operands:
    input: FloatTensor
    lengths: IndexTensor
    h0: optional FloatTensor
    c0: optional FloatTensor
    weight: FloatTensor
    bias: FloatTensor
  attrs:
    use_peepholes: {type: bool, default: true}
    is_reverse: *off
    gate_activation: &sigmoid
      {type: str, default: sigmoid, choices: &activations [identity, sigmoid, tanh, relu]}
    cell_activation: &tanh {type: str, default: tanh, choices: *activations}
    candidate_activation: *tanh
  results: {hidden: Tensor, cell: Tensor}
  infer: packed_lstm
  traits: [pure, internal]

- op: legacy.lstm_unit
  summary: Take one LSTM step from the three gates and the candidate
  operands: {x: FloatTensor, c_prev: FloatTensor}
  attrs: {forget_bias: {type: float32, default: 0.0}}
  results: {c: Tensor, h: Tensor}
  infer: lstm_unit
  traits: [pure, internal]

- op: legacy.gru
  summary: Run a GRU over packed rows that hold the two projected gates and the candidate
  operands:
    input: FloatTensor
    lengths: IndexTensor
    h0: optional FloatTensor
    weight: FloatTensor
    bias: optional FloatTensor
  attrs: {activation: *tanh, gate_activation: *sigmoid, is_reverse: *off, origin_mode: *off}
  results: {hidden: Tensor}
  infer: packed_gru
  traits: [pure, internal]

- op: gru_unit
  summary: Take one GRU step; the activations 0 to 3 are identity, sigmoid, tanh and relu
  operands:
    input: FloatTensor
    hidden_prev: FloatTensor
    weight: FloatTensor
    bias: optional FloatTensor
  attrs:
    activation: {type: int, default: 2, choices: [0, 1, 2, 3]}
    gate_activation: {type: int, default: 1, choices: [0, 1, 2, 3]}
    origin_mode: *off
  results: {gate: Tensor, reset_hidden_prev: Tensor, hidden: Tensor}
  infer: gru_unit
  intermediate: [gate, reset_hidden_prev]
  traits: [pure]
