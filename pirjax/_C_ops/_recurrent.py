"""Generated from opdefs/recurrent.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "gru_unit",
    "rnn",
    "rnn_",
    "rnn_grad",
]


def rnn(
    x: TensorLike,
    pre_state: Sequence[TensorLike],
    weight_list: Sequence[TensorLike],
    sequence_length: TensorLike | None,
    dropout_state_in: TensorLike | None,
    dropout_prob: float = 0.0,
    is_bidirec: bool = False,
    input_size: int = 10,
    hidden_size: int = 100,
    num_layers: int = 1,
    mode: str = "RNN_TANH",
    seed: int = 0,
    is_test: bool = False,
) -> tuple[Tensor, Tensor, list[Tensor]]:
    """Run stacked LSTM, GRU or plain recurrent layers over a time-major batch."""
    results = bind(
        "pd_op.rnn",
        x,
        pre_state,
        weight_list,
        sequence_length,
        dropout_state_in,
        dropout_prob=dropout_prob,
        is_bidirec=is_bidirec,
        input_size=input_size,
        hidden_size=hidden_size,
        num_layers=num_layers,
        mode=mode,
        seed=seed,
        is_test=is_test,
    )
    return results[0], results[1], results[2]


def rnn_(
    x: TensorLike,
    pre_state: Sequence[TensorLike],
    weight_list: Sequence[TensorLike],
    sequence_length: TensorLike | None,
    dropout_state_in: TensorLike | None,
    dropout_prob: float = 0.0,
    is_bidirec: bool = False,
    input_size: int = 10,
    hidden_size: int = 100,
    num_layers: int = 1,
    mode: str = "RNN_TANH",
    seed: int = 0,
    is_test: bool = False,
) -> tuple[Tensor, Tensor, list[Tensor]]:
    """`rnn`, updating dropout_state_in in place."""
    results = bind(
        "pd_op.rnn_",
        x,
        pre_state,
        weight_list,
        sequence_length,
        dropout_state_in,
        dropout_prob=dropout_prob,
        is_bidirec=is_bidirec,
        input_size=input_size,
        hidden_size=hidden_size,
        num_layers=num_layers,
        mode=mode,
        seed=seed,
        is_test=is_test,
    )
    return results[0], results[1], results[2]


def rnn_grad(
    x: TensorLike,
    pre_state: Sequence[TensorLike],
    weight_list: Sequence[TensorLike],
    sequence_length: TensorLike | None,
    out: TensorLike | None,
    dropout_state_out: TensorLike | None,
    reserve: TensorLike,
    out_grad: TensorLike | None,
    state_grad: Sequence[TensorLike] | None,
    dropout_prob: float = 0.0,
    is_bidirec: bool = False,
    input_size: int = 10,
    hidden_size: int = 100,
    num_layers: int = 1,
    mode: str = "RNN_TANH",
    seed: int = 0,
    is_test: bool = False,
) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    """Differentiate rnn, with the dropout masks that it left in reserve."""
    results = bind(
        "pd_op.rnn_grad",
        x,
        pre_state,
        weight_list,
        sequence_length,
        out,
        dropout_state_out,
        reserve,
        out_grad,
        state_grad,
        dropout_prob=dropout_prob,
        is_bidirec=is_bidirec,
        input_size=input_size,
        hidden_size=hidden_size,
        num_layers=num_layers,
        mode=mode,
        seed=seed,
        is_test=is_test,
    )
    return results[0], results[1], results[2]


def gru_unit(
    input: TensorLike,
    hidden_prev: TensorLike,
    weight: TensorLike,
    bias: TensorLike | None,
    activation: int = 2,
    gate_activation: int = 1,
    origin_mode: bool = False,
) -> Tensor:
    """Take one GRU step; the activations 0 to 3 are identity, sigmoid, tanh and relu."""
    result: Tensor = bind(
        "pd_op.gru_unit",
        input,
        hidden_prev,
        weight,
        bias,
        activation=activation,
        gate_activation=gate_activation,
        origin_mode=origin_mode,
    )[2]
    return result
