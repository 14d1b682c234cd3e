"""The LSTM and GRU of Paddle's older programs, whose inputs have already been projected."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.ops.context import Context
from pirjax.compiler.ops.families.checks import require_rank, require_shape
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.packing import Packing, rows_at, sequence_count
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Dim, Solver, TensorMeta
from pirjax.errors import ArgumentError

State: TypeAlias = tuple[Array, ...]
Activation: TypeAlias = Callable[[Array], Array]

_ACTIVATIONS: dict[str, Activation] = {
    "identity": lambda x: x,
    "sigmoid": jax.nn.sigmoid,
    "tanh": jnp.tanh,
    "relu": jax.nn.relu,
}
"""In the order in which `gru_unit` numbers them."""


def _hidden_size(
    dims: Solver,
    gates: int,
    x: TensorMeta,
    weight: TensorMeta,
    bias: TensorMeta | None,
    batch: Dim,
    *states: TensorMeta | None,
    peepholes: int = 0,
) -> Dim:
    require_rank(x, "input", 2)
    require_rank(weight, "weight", 2)
    size = weight.shape[0]
    require_shape(dims, weight, "weight", [size, gates * size])
    require_shape(dims, x, "input", [x.shape[0], gates * size])
    require_shape(dims, bias, "bias", [1, (gates + peepholes) * size])
    for state in states:
        require_shape(dims, state, "the initial state", [batch, size])
    common_dtype(x, weight, bias, *states)
    return size


def _recur(
    step: Callable[[State, Array], State], x: Array, start: State, packing: Packing, reverse: bool
) -> State:
    """The state after each row. It goes back to its sequence's `start` at each boundary."""

    def visit(state: State, inputs: tuple[Array, Array, Array]) -> tuple[State, State]:
        row, sequence, is_first = inputs
        state = tuple(jnp.where(is_first, rows_at(a, sequence), b) for a, b in zip(start, state))
        new = step(state, row)
        return new, new

    is_first = (packing.after if reverse else packing.before) == 0
    blank = tuple(jnp.zeros(part.shape[1:], part.dtype) for part in start)
    return lax.scan(visit, blank, (x, packing.sequence, is_first), reverse=reverse)[1]


def _or_zeros(ctx: Context, state: Array | None, lengths: Array) -> Array:
    return jnp.zeros((lengths.shape[0], ctx.shape[1]), ctx.dtype) if state is None else state


# LSTM


@rule("packed_lstm")
def packed_lstm_rule(
    dims: Solver,
    x: TensorMeta,
    lengths: TensorMeta,
    h0: TensorMeta | None,
    c0: TensorMeta | None,
    weight: TensorMeta,
    bias: TensorMeta,
    *,
    use_peepholes: bool,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta]:
    if (h0 is None) != (c0 is None):
        raise ArgumentError("h0 and c0 must be given together")
    batch = sequence_count(x, lengths)
    size = _hidden_size(dims, 4, x, weight, bias, batch, h0, c0, peepholes=3 * use_peepholes)
    return x.like([x.shape[0], size]), x.like([x.shape[0], size])


@lowering("legacy.lstm")
def packed_lstm(
    ctx: Context,
    x: Array,
    lengths: Array,
    h0: Array | None,
    c0: Array | None,
    weight: Array,
    bias: Array,
    *,
    use_peepholes: bool,
    is_reverse: bool,
    gate_activation: str,
    cell_activation: str,
    candidate_activation: str,
) -> State:
    gate, width = _ACTIVATIONS[gate_activation], x.shape[1]
    peepholes: Any = jnp.split(bias[0, width:], 3) if use_peepholes else (0, 0, 0)

    def step(state: State, row: Array) -> State:
        hidden, cell = state
        projected = row + jnp.matmul(hidden, weight, precision=ctx.precision)
        candidate, admit, keep, show = jnp.split(projected, 4, -1)
        admitted = gate(admit + peepholes[0] * cell) * _ACTIVATIONS[candidate_activation](candidate)
        cell = admitted + gate(keep + peepholes[1] * cell) * cell
        return gate(show + peepholes[2] * cell) * _ACTIVATIONS[cell_activation](cell), cell

    start = _or_zeros(ctx, h0, lengths), _or_zeros(ctx, c0, lengths)
    packing = Packing.checked(ctx, lengths, x.shape[0])
    return _recur(step, x + bias[:, :width], start, packing, is_reverse)


@rule("lstm_unit")
def lstm_unit_rule(
    dims: Solver, x: TensorMeta, c_prev: TensorMeta, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(c_prev, "c_prev", 2)
    require_shape(dims, x, "x", [c_prev.shape[0], 4 * c_prev.shape[1]])
    common_dtype(x, c_prev)
    return c_prev.like(), c_prev.like()


@lowering("legacy.lstm_unit")
def lstm_unit(x: Array, c_prev: Array, *, forget_bias: float) -> State:
    admit, keep, show, candidate = jnp.split(x, 4, -1)
    cell = jax.nn.sigmoid(keep + forget_bias) * c_prev + jax.nn.sigmoid(admit) * jnp.tanh(candidate)
    return cell, jax.nn.sigmoid(show) * jnp.tanh(cell)


# GRU


def _gru_step(
    ctx: Context, weight: Array, activation: Activation, gate: Activation, origin_mode: bool
) -> Callable[[Array, Array], State]:
    """A function from the input and the hidden state to `gru_unit`'s three results."""
    size, dot = weight.shape[0], partial(jnp.matmul, precision=ctx.precision)
    # Whatever its shape says, the weight is two matrices stored one after the other.
    for_gates = weight.ravel()[: 2 * size * size].reshape(size, 2 * size)
    for_candidate = weight.ravel()[2 * size * size :].reshape(size, size)

    def step(x: Array, hidden: Array) -> State:
        update, reset = jnp.split(gate(x[..., : 2 * size] + dot(hidden, for_gates)), 2, -1)
        candidate = activation(x[..., 2 * size :] + dot(reset * hidden, for_candidate))
        chosen, other = (hidden, candidate) if origin_mode else (candidate, hidden)
        gates = jnp.concatenate([update, reset, candidate], -1)
        return gates, reset * hidden, update * chosen + (1 - update) * other

    return step


@rule("packed_gru")
def packed_gru_rule(
    dims: Solver,
    x: TensorMeta,
    lengths: TensorMeta,
    h0: TensorMeta | None,
    weight: TensorMeta,
    bias: TensorMeta | None,
    **_: Any,
) -> TensorMeta:
    size = _hidden_size(dims, 3, x, weight, bias, sequence_count(x, lengths), h0)
    return x.like([x.shape[0], size])


@lowering("legacy.gru")
def packed_gru(
    ctx: Context,
    x: Array,
    lengths: Array,
    h0: Array | None,
    weight: Array,
    bias: Array | None,
    *,
    activation: str,
    gate_activation: str,
    is_reverse: bool,
    origin_mode: bool,
) -> Array:
    unit = _gru_step(
        ctx, weight, _ACTIVATIONS[activation], _ACTIVATIONS[gate_activation], origin_mode
    )
    (hidden,) = _recur(
        lambda state, row: unit(row, state[0])[2:],
        x if bias is None else x + bias,
        (_or_zeros(ctx, h0, lengths),),
        Packing.checked(ctx, lengths, x.shape[0]),
        is_reverse,
    )
    return hidden


@rule("gru_unit")
def gru_unit_rule(
    dims: Solver,
    x: TensorMeta,
    hidden_prev: TensorMeta,
    weight: TensorMeta,
    bias: TensorMeta | None,
    **_: Any,
) -> tuple[TensorMeta, ...]:
    require_rank(x, "input", 2)
    _hidden_size(dims, 3, x, weight, bias, x.shape[0], hidden_prev)
    return x.like(), hidden_prev.like(), hidden_prev.like()


@lowering("pd_op.gru_unit")
def gru_unit(
    ctx: Context,
    x: Array,
    hidden_prev: Array,
    weight: Array,
    bias: Array | None,
    *,
    activation: int,
    gate_activation: int,
    origin_mode: bool,
) -> State:
    numbered = list(_ACTIVATIONS.values())
    unit = _gru_step(ctx, weight, numbered[activation], numbered[gate_activation], origin_mode)
    return unit(x if bias is None else x + bias, hidden_prev)
