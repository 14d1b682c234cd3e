"""Padding rules for the ops that run along sequences, and take their lengths."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.ops import opdef_of
from pirjax.compiler.symbolic import Dim, TensorMeta
from pirjax.errors import ArgumentError
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _check_lengths(call: Ragged, lengths: Array, steps: Dim) -> None:
    """The op itself compares them with the capacity."""
    if call.padding.is_padded(steps):
        message = "a sequence's length is {}, which is more than there are steps"
        ok = lengths <= call.padding.length(steps)
        call.padding.check(ok, lengths, ArgumentError, message)


def _rnn(call: Ragged) -> list[RuntimeValue]:
    """The steps in the padding are treated as those past the end of a sequence."""
    call.require_unpadded(0, [2])
    call.require_unpadded(2)
    if call.op.has("gradient"):
        operands = call.filled(zero)
    else:
        call.require(call.attr("is_test") or not call.attr("dropout_prob"))
        operands = call.masked(zero, [0])
    steps = call.meta(0).shape[0]
    if call.meta(3) is not None:
        _check_lengths(call, operands[3].array, steps)
    elif call.padding.is_padded(steps):
        lengths = jnp.full(operands[0].array.shape[1], call.padding.length(steps), jnp.int32)
        operands[3] = RuntimeValue(TensorMeta(lengths.shape, dtypes.int32), lengths)
    return call.run(operands)


def _viterbi(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    operands = call.filled(zero)
    _check_lengths(call, operands[2].array, call.meta(0).shape[1])
    return call.run(operands)


def _packed(call: Ragged) -> list[RuntimeValue]:
    """The rows in the padding make one more sequence, after the others and any empty ones."""
    names, operands = opdef_of(call.op).operand_names, call.filled(zero)
    call.require(call.padded_axes(call.meta(0)) <= {0})
    spare = operands[0].array.shape[0] - call.padding.length(call.meta(0).shape[0])
    for position, (name, (_, x)) in enumerate(zip(names, operands)):
        if x is not None and name in ("lengths", "h0", "c0"):
            last = jnp.full((1, *x.shape[1:]), spare if name == "lengths" else 0, x.dtype)
            longer = jnp.concatenate([x, last])
            operands[position] = RuntimeValue(call.meta(position).like(longer.shape), longer)
        elif position:
            call.require_unpadded(position)
    return call.run(operands)


def _sequence_pool(call: Ragged) -> list[RuntimeValue]:
    pooled = _packed(call)[0].array[:-1]
    return [RuntimeValue(call.result.like(pooled.shape), pooled)]


_ROW_BY_ROW = "lstm", "gru", "sequence_conv", "sequence_reverse", "sequence_softmax", "crf_decoding"
RULES: dict[str, Rule] = {
    **dict.fromkeys(["rnn", "rnn_grad"], _rnn),
    **dict.fromkeys([f"legacy.{name}" for name in _ROW_BY_ROW], _packed),
    "legacy.sequence_pool": _sequence_pool,
    "viterbi_decode": _viterbi,
}
