"""Padding rules for the ops that run along sequences, and take their lengths."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array

from pirjax.compiler import dtypes
from pirjax.compiler.symbolic import Dim, TensorMeta
from pirjax.errors import ArgumentError
from pirjax.runtime.padding.ragged import Ragged, Rule, zero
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


RULES: dict[str, Rule] = {"rnn": _rnn, "rnn_grad": _rnn, "viterbi_decode": _viterbi}
