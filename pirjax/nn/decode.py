"""Generating sequences with a cell."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pirjax import _C_ops
from pirjax.dispatch import Tensor
from pirjax.dtypes import default_float
from pirjax.errors import UnsupportedError
from pirjax.nn import functional as F
from pirjax.nn.stepping import choose_rows, leaves, map_nested, repeat, swap_batch_and_time
from pirjax.tensor import arange, full, gather, where, zeros_like
from pirjax.tensor.arguments import sizes

__all__ = ["BeamSearchDecoder", "dynamic_decode"]

_IMPOSSIBLE = -1e9
"""The log-probability of a beam or a token that must not be chosen."""


class Decoder:
    """What `dynamic_decode` drives."""

    @property
    def tracks_own_finished(self) -> bool:
        """Whether `step` reorders the sequences, and so must itself say which have ended."""
        return False

    def initialize(self, inits: Any) -> tuple[Any, Any, Tensor]:
        """The first inputs and states, and which sequences have ended."""
        raise UnsupportedError(f"{type(self).__name__} does not define initialize")

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The outputs, the next states and inputs, and which sequences have ended."""
        raise UnsupportedError(f"{type(self).__name__} does not define step")

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Tensor
    ) -> tuple[Any, Any]:
        """The results, from the time-major outputs of all the steps."""
        return outputs, final_states


@dataclass(eq=False)
class BeamSearchDecoder(Decoder):
    """Keeps the `beam_size` likeliest sequences. Its tensors start with [batch, beam_size]."""

    cell: Callable[..., Any]
    start_token: int
    end_token: int
    beam_size: int
    embedding_fn: Callable[[Tensor], Any] | None = None
    output_fn: Callable[[Any], Tensor] | None = None

    class OutputWrapper(NamedTuple):
        scores: Tensor
        predicted_ids: Tensor
        parent_ids: Tensor

    class StateWrapper(NamedTuple):
        cell_states: Any
        log_probs: Tensor
        finished: Tensor
        lengths: Tensor

    @property
    def tracks_own_finished(self) -> bool:
        return True

    @staticmethod
    def tile_beam_merge_with_batch(x: Tensor, beam_size: int) -> Tensor:
        """Each row of x, `beam_size` times in succession."""
        return _merge(_for_each_beam(x, beam_size))

    def initialize(self, initial_cell_states: Any) -> tuple[Any, StateWrapper, Tensor]:
        shape = [sizes(leaves(initial_cell_states)[0])[0], self.beam_size]
        tokens, finished = full(shape, self.start_token, "int64"), full(shape, False, "bool")
        states = map_nested(lambda x: _for_each_beam(x, self.beam_size), initial_cell_states)
        log_probs = _certain(0, self.beam_size, default_float()).expand(shape)
        state = self.StateWrapper(states, log_probs, finished, zeros_like(tokens))
        return self._embed(tokens), state, finished

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        batch, beams = sizes(states.finished)

        def split(x: Tensor) -> Any:
            return x.reshape([batch, beams, *sizes(x)[1:]])

        merged = map_nested(_merge, (inputs, states.cell_states))
        outputs, cell_states = map_nested(split, self.cell(*merged, **kwargs))
        logits = outputs if self.output_fn is None else self.output_fn(outputs)
        words = sizes(logits)[-1]
        only_end = _certain(self.end_token, words, logits.dtype)
        added = where(states.finished.unsqueeze(-1), only_end, F.log_softmax(logits))
        scores, best = (states.log_probs.unsqueeze(-1) + added).flatten(1).topk(beams)
        parents, tokens = best // words, best % words
        rows = (parents + beams * arange(batch).unsqueeze(-1)).flatten()
        cell_states, finished, lengths = map_nested(
            lambda x: split(gather(_merge(x), rows)), (cell_states, states.finished, states.lengths)
        )
        lengths = lengths + (~finished).astype(lengths.dtype)
        finished = finished | (tokens == self.end_token)
        state = self.StateWrapper(cell_states, scores, finished, lengths)
        return self.OutputWrapper(scores, tokens, parents), state, self._embed(tokens), finished

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Tensor
    ) -> tuple[Any, Any]:
        return _C_ops.gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states

    def _embed(self, tokens: Tensor) -> Any:
        return tokens if self.embedding_fn is None else self.embedding_fn(tokens)


def _for_each_beam(x: Tensor, beam_size: int) -> Any:
    batch, *rest = sizes(x)
    return x.unsqueeze(1).expand([batch, beam_size, *rest])


def _merge(x: Tensor) -> Tensor:
    merged: Tensor = x.flatten(0, 1)
    return merged


def _certain(choice: int, count: Any, dtype: Any) -> Any:
    """The log-probabilities of `count` choices, of which only one is possible."""
    return (arange(count) != choice % count).astype(dtype) * _IMPOSSIBLE


def dynamic_decode(
    decoder: Decoder,
    inits: Any = None,
    max_step_num: Any = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
    **kwargs: Any,
) -> tuple[Any, ...]:
    """Step until every sequence has ended, or `max_step_num + 1` times.

    `impute_finished` keeps the states of ended sequences. `is_test` is a hint for Paddle's own
    executor, and changes nothing here.
    """

    def step(time: Tensor, carried: Any) -> tuple[Any, Any, Tensor]:
        inputs, states, finished, lengths = carried
        outputs, following, inputs, ended = decoder.step(
            time.reshape([1]), inputs, states, **kwargs
        )
        if decoder.tracks_own_finished:
            lengths = getattr(following, "lengths", lengths)
        else:
            ended = ended | finished
            lengths = lengths + (~ended).astype(lengths.dtype)
            following = choose_rows(~ended, following, states) if impute_finished else following
        return outputs, (inputs, following, ended, lengths), ~ended.all()

    inputs, states, finished = decoder.initialize(inits)
    start = inputs, states, finished, zeros_like(finished, "int64")
    limit = None if max_step_num is None else max_step_num + 1
    outputs, (_, states, _, lengths) = repeat(step, start, limit)
    outputs, states = decoder.finalize(outputs, states, lengths)
    outputs = outputs if output_time_major else swap_batch_and_time(outputs)
    return (outputs, states, lengths) if return_length else (outputs, states)
