"""`rnn`: stacked recurrent layers over a padded, time-major batch.

The dropout masks between the layers are the result `reserve`, so the gradient draws nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, LoweringState
from pirjax.compiler.ops.families.checks import require_positive, require_rank, require_shape
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.packing import within_lengths
from pirjax.compiler.ops.lower import pull_back
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, VectorMeta
from pirjax.errors import ArgumentError

State: TypeAlias = tuple[Array, ...]
Cell: TypeAlias = Callable[[Array, Array, State], State]
"""From the projected input, the projected hidden state and the state, to the next state."""


def _lstm(from_input: Array, from_hidden: Array, state: State) -> State:
    admit, keep, candidate, show = jnp.split(from_input + from_hidden, 4, -1)
    cell = jax.nn.sigmoid(keep) * state[1] + jax.nn.sigmoid(admit) * jnp.tanh(candidate)
    return jax.nn.sigmoid(show) * jnp.tanh(cell), cell


def _gru(from_input: Array, from_hidden: Array, state: State) -> State:
    a, b = jnp.split(from_input, 3, -1), jnp.split(from_hidden, 3, -1)
    reset, keep = jax.nn.sigmoid(a[0] + b[0]), jax.nn.sigmoid(a[1] + b[1])
    return (keep * state[0] + (1 - keep) * jnp.tanh(a[2] + reset * b[2]),)


def _plain(activation: Callable[[Array], Array]) -> Cell:
    return lambda from_input, from_hidden, _: (activation(from_input + from_hidden),)


_CELLS = {"LSTM": _lstm, "GRU": _gru, "RNN_TANH": _plain(jnp.tanh), "RNN_RELU": _plain(jax.nn.relu)}
_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}


def _cell_weights(weight_list: Sequence[Any]) -> list[tuple[Any, ...]]:
    """For each layer and direction: w_ih, w_hh, b_ih, b_hh. The list has all matrices first."""
    matrices, biases = weight_list[: len(weight_list) // 2], weight_list[len(weight_list) // 2 :]
    return list(zip(matrices[::2], matrices[1::2], biases[::2], biases[1::2]))


@rule("rnn")
def rnn_rule(
    dims: Solver,
    x: TensorMeta,
    pre_state: VectorMeta,
    weight_list: VectorMeta,
    sequence_length: TensorMeta | None,
    dropout_state_in: TensorMeta | None,
    *,
    dropout_prob: float,
    is_bidirec: bool,
    hidden_size: int,
    num_layers: int,
    mode: str,
    is_test: bool,
    **_: Any,
) -> tuple[TensorMeta, TensorMeta, list[TensorMeta], TensorMeta]:
    require_rank(x, "x", 3)
    require_positive("hidden_size and num_layers", [hidden_size, num_layers], 2)
    if not 0 <= dropout_prob <= 1:
        raise ArgumentError(f"dropout_prob must be from 0 to 1, not {dropout_prob}")
    steps, batch, features = x.shape
    directions, width = 1 + is_bidirec, _GATES[mode] * hidden_size
    cells, states = num_layers * directions, 2 if mode == "LSTM" else 1
    if (len(pre_state), len(weight_list)) != (states, 4 * cells):
        raise ArgumentError(
            f"these {mode} layers need {states} states and {4 * cells} weights, "
            f"not {len(pre_state)} and {len(weight_list)}"
        )
    common_dtype(x, *pre_state, *weight_list)
    for state in pre_state:
        require_shape(dims, state, "pre_state", [cells, batch, hidden_size])
    for cell, (w_ih, w_hh, *biases) in enumerate(_cell_weights(weight_list)):
        inputs = features if cell < directions else directions * hidden_size
        require_shape(dims, w_ih, "an input weight", [width, inputs])
        require_shape(dims, w_hh, "a hidden weight", [width, hidden_size])
        for bias in biases:
            require_shape(dims, bias, "a bias", [width])
    require_shape(dims, sequence_length, "sequence_length", [batch])
    out = x.like([steps, batch, directions * hidden_size])
    masks = num_layers - 1 if dropout_prob and not is_test else 0
    return (
        out,
        TensorMeta((0,), dtypes.uint8) if dropout_state_in is None else dropout_state_in.like(),
        [state.like() for state in pre_state],
        TensorMeta((masks, *out.shape), dtypes.uint8),
    )


def _sweep(
    ctx: Context,
    cell: Cell,
    x: Array,
    start: State,
    weights: Sequence[Sequence[Array]],
    counts: Array | None,
) -> tuple[State, Array]:
    """One layer. Its directions share a loop, and are the first axis of the states.

    A step that does not count gives zeros and keeps the state.
    """
    dot = partial(jnp.matmul, precision=ctx.precision)
    w_ih, w_hh, b_ih, b_hh = zip(*weights)
    recurrent, bias = jnp.stack([weight.T for weight in w_hh]), jnp.stack(b_hh)[:, None]

    def turned(sequences: Iterable[Array]) -> list[Array]:
        return [jnp.flip(each, 0) if is_back else each for is_back, each in enumerate(sequences)]

    def step(state: State, inputs: tuple[Array, Array | None]) -> tuple[State, Array]:
        from_input, counts = inputs
        new = cell(from_input, dot(state[0], recurrent) + bias, state)
        if counts is None:
            return new, new[0]
        return jax.tree.map(partial(jnp.where, counts), new, state), jnp.where(counts, new[0], 0)

    projected = jnp.stack([dot(y, w.T) + b for y, w, b in zip(turned([x, x]), w_ih, b_ih)], 1)
    counts = None if counts is None else jnp.stack(turned([counts] * len(weights)), 1)
    final, outputs = lax.scan(step, start, (projected, counts))
    return final, jnp.concatenate(turned(jnp.unstack(outputs, axis=1)), -1)


def _layers(
    ctx: Context,
    x: Array,
    pre_state: Sequence[Array],
    weight_list: Sequence[Array],
    sequence_length: Array | None,
    masks: Array,
    *,
    dropout_prob: float,
    is_bidirec: bool,
    num_layers: int,
    mode: str,
    **_: Any,
) -> tuple[Array, list[Array]]:
    counts = None
    if sequence_length is not None:
        counts = within_lengths(ctx, sequence_length, x.shape[0]).T[..., None]
    weights, directions = _cell_weights(weight_list), 1 + is_bidirec
    finals: list[State] = []
    for layer in range(num_layers):
        if 0 < layer <= masks.shape[0]:
            x = jnp.where(masks[layer - 1] != 0, x / (1 - dropout_prob or 1), 0)
        own = slice(layer * directions, (layer + 1) * directions)
        start = tuple([state[own] for state in pre_state])
        final, x = _sweep(ctx, _CELLS[mode], x, start, weights[own], counts)
        finals.append(final)
    return x, [jnp.concatenate(parts) for parts in zip(*finals)]


@lowering("pd_op.rnn")
def rnn(
    ctx: Context,
    x: Array,
    pre_state: list[Array],
    weight_list: list[Array],
    sequence_length: Array | None,
    dropout_state_in: Array | None,
    *,
    seed: int,
    **attrs: Any,
) -> tuple[Array, Array, list[Array], Array]:
    shape: Any = ctx.results[3].shape  # type: ignore[union-attr]
    draws = jax.random.uniform(ctx.key(seed), shape, jnp.float32) if shape[0] else jnp.zeros(shape)
    masks = (draws >= attrs["dropout_prob"]).astype(jnp.uint8)
    out, state = _layers(ctx, x, pre_state, weight_list, sequence_length, masks, **attrs)
    # Paddle keeps cuDNN's generator there. Here it holds nothing, and is passed on.
    dropout_state = jnp.zeros(0, jnp.uint8) if dropout_state_in is None else dropout_state_in
    return out, dropout_state, state, masks


@rule("rnn_grad")
def rnn_grad_rule(
    dims: Solver,
    x: TensorMeta,
    pre_state: VectorMeta,
    weight_list: VectorMeta,
    sequence_length: TensorMeta | None,
    *saved_and_gradients: Any,
    **attrs: Any,
) -> tuple[TensorMeta, list[TensorMeta], list[TensorMeta]]:
    *_, reserve, out_grad, _ = saved_and_gradients
    out, _, state, masks = rnn_rule(dims, x, pre_state, weight_list, sequence_length, None, **attrs)
    require_shape(dims, reserve, "reserve", masks.shape)
    require_shape(dims, out_grad, "out_grad", out.shape)
    return x.like(), state, [weight.like() for weight in weight_list]


@lowering("pd_op.rnn_grad")
def rnn_grad(
    ctx: Context,
    x: Array,
    pre_state: list[Array],
    weight_list: list[Array],
    sequence_length: Array | None,
    *saved_and_gradients: Any,
    **attrs: Any,
) -> list[Any]:
    *_, masks, out_grad, state_grad = saved_and_gradients
    # A state of its own: the forward op has already checked the lengths.
    inner = Context(LoweringState(ctx.dims, ctx.state.options), ())

    def forward(varied: list[Any]) -> Sequence[Any]:
        x, pre_state, weight_list = varied
        return _layers(inner, x, pre_state, weight_list, sequence_length, masks, **attrs)

    return pull_back(forward, [x, pre_state, weight_list], range(3), [out_grad, state_grad])
