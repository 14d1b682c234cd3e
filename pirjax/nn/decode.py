"""Generating sequences with a cell."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pirjax import _C_ops
from pirjax.compiler.dtypes import default_float
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor
from pirjax.nn import functional as F
from pirjax.nn.sequence_loop import choose_rows, leaves, map_nested, repeat, swap_batch_and_time
from pirjax.tensor import arange, full, gather, where, zeros_like
from pirjax.tensor.arguments import sizes

__all__ = ["BeamSearchDecoder", "dynamic_decode"]

_IMPOSSIBLE = -1e9
"""The log-probability of a beam or a token that must not be chosen."""


class Decoder:
    """The interface of a decoder that `dynamic_decode` can run."""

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
    """Keeps the likeliest sequences at each step. Its tensors start with [batch, beam_size].

    Args:
        cell: Maps inputs and states to outputs and the next states, for `batch * beam_size` rows.
        start_token: The id that is the first input of every sequence.
        end_token: The id that ends a sequence.
        beam_size: How many sequences are kept for each sample.
        embedding_fn: Maps ids to the cell's inputs. With None, the cell takes the ids.
        output_fn: Maps the cell's outputs to a logit for each token. With None, they are the
            logits.
    """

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
        states = map_nested(self._expand_to_beam_size, initial_cell_states)
        log_probs = _only_choice(0, self.beam_size, default_float()).expand(shape)
        state = self.StateWrapper(states, log_probs, finished, zeros_like(tokens))
        return self._embed(tokens), state, finished

    def step(self, time: Tensor, inputs: Any, states: Any, **kwargs: Any) -> tuple[Any, ...]:
        merged = map_nested(self._merge_batch_beams, (inputs, states.cell_states))
        outputs, cell_states = map_nested(self._split_batch_beams, self.cell(*merged, **kwargs))
        logits = outputs if self.output_fn is None else self.output_fn(outputs)
        output, state = self._beam_search_step(
            time=time, logits=logits, next_cell_states=cell_states, beam_state=states
        )
        return output, state, self._embed(output.predicted_ids), state.finished

    def finalize(
        self, outputs: Any, final_states: Any, sequence_lengths: Tensor
    ) -> tuple[Any, Any]:
        return _C_ops.gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states

    # The parts of a step, which Paddle's model libraries call and override

    def _beam_search_step(
        self, time: Tensor, logits: Tensor, next_cell_states: Any, beam_state: Any
    ) -> tuple[OutputWrapper, StateWrapper]:
        """Extend each beam by each token, and keep the likeliest."""
        (batch, beams), words = sizes(beam_state.finished), sizes(logits)[-1]
        added = self._mask_probs(F.log_softmax(logits), beam_state.finished)
        scores, best = (beam_state.log_probs.unsqueeze(-1) + added).flatten(1).topk(beams)
        parents, tokens = best // words, best % words
        cell_states, finished, lengths = map_nested(
            lambda x: self._gather(x, parents, batch),
            (next_cell_states, beam_state.finished, beam_state.lengths),
        )
        lengths = lengths + (~finished).astype(lengths.dtype)
        finished = finished | (tokens == self.end_token)
        state = self.StateWrapper(cell_states, scores, finished, lengths)
        return self.OutputWrapper(scores, tokens, parents), state

    def _mask_probs(self, probs: Tensor, finished: Tensor) -> Any:
        """A beam that has ended can only end again."""
        only_end = _only_choice(self.end_token, sizes(probs)[-1], probs.dtype)
        return where(finished.unsqueeze(-1), only_end, probs)

    def _gather(self, x: Tensor, indices: Tensor, batch_size: Any) -> Any:
        """`x[i, indices[i, j]]` at each [i, j]."""
        rows = indices + sizes(x)[1] * arange(batch_size).unsqueeze(-1)
        return gather(_merge(x), rows.flatten()).reshape([*sizes(indices), *sizes(x)[2:]])

    def _expand_to_beam_size(self, x: Tensor) -> Any:
        return _for_each_beam(x, self.beam_size)

    def _merge_batch_beams(self, x: Tensor) -> Tensor:
        return _merge(x)

    def _split_batch_beams(self, x: Tensor) -> Any:
        rows, *rest = sizes(x)
        return x.reshape([rows // self.beam_size, self.beam_size, *rest])

    def _embed(self, tokens: Tensor) -> Any:
        return tokens if self.embedding_fn is None else self.embedding_fn(tokens)


def _for_each_beam(x: Tensor, beam_size: int) -> Any:
    batch, *rest = sizes(x)
    return x.unsqueeze(1).expand([batch, beam_size, *rest])


def _merge(x: Tensor) -> Tensor:
    merged: Tensor = x.flatten(0, 1)
    return merged


def _only_choice(choice: int, count: Any, dtype: Any) -> Any:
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
    """Run a decoder step by step until every sequence has ended.

    Args:
        decoder: A `BeamSearchDecoder`, or another object with the methods of `Decoder`.
        inits: What the decoder's `initialize` takes. For a beam search, it is the cell's first
            state.
        max_step_num: Stop after one step more than this. None means no limit.
        output_time_major: Return outputs as [time, batch, ...] instead of [batch, time, ...].
        impute_finished: Keep the state of a sequence that has ended. It has no effect on a decoder
            that `tracks_own_finished`, such as a beam search.
        is_test: Has no effect. It is a hint for Paddle's own executor.
        return_length: Also return each sequence's length.
        **kwargs: Are passed to the decoder at each step.

    Returns:
        The outputs, the last states and, with `return_length`, the lengths.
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
