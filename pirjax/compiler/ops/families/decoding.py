"""Turning a model's scores into sequences of tags or tokens."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler import dtypes
from pirjax.compiler.ops.context import Context, index_dtype
from pirjax.compiler.ops.families.checks import require_rank, require_shape, require_size
from pirjax.compiler.ops.families.common import common_dtype
from pirjax.compiler.ops.families.numerics import check_indices
from pirjax.compiler.ops.families.packing import Packing, sequence_count, within_lengths
from pirjax.compiler.ops.registry import lowering, rule
from pirjax.compiler.symbolic import Solver, TensorMeta, product

# Viterbi


def _viterbi(
    emissions: Array, moves: Array, start: Array, stop: Array, is_first: Array, is_last: Array
) -> tuple[Array, Array]:
    """For each step: the best score of a path that ends there, and the tag on the winning path.

    Time is the first axis, and the flags mark the ends of the sequences along it, so this serves
    a padded batch and packed rows alike. A tie goes to the lower tag.
    """

    def forward(scores: Array, inputs: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
        emission, is_first = inputs
        routes = scores[..., None] + moves
        scores = jnp.where(is_first[..., None], start, routes.max(-2)) + emission
        return scores, (scores + stop, lax.argmax(routes, routes.ndim - 2, jnp.int32))

    def backward(tag: Array, inputs: tuple[Array, Array, Array]) -> tuple[Array, Array]:
        origins, best, is_last = inputs
        tag = jnp.where(is_last, best, tag)
        return jnp.take_along_axis(origins, tag[..., None], -1)[..., 0], tag

    blank = jnp.zeros(emissions.shape[1:], emissions.dtype)
    totals, origins = lax.scan(forward, blank, (emissions, is_first))[1]
    best = lax.argmax(totals, totals.ndim - 1, jnp.int32)
    untagged = jnp.zeros(best.shape[1:], jnp.int32)
    _, path = lax.scan(backward, untagged, (origins, best, is_last), reverse=True)
    return totals.max(-1), path.astype(index_dtype())


def _padded_viterbi(
    emissions: Array, moves: Array, start: Array, stop: Array, lengths: Array
) -> tuple[Array, Array]:
    """The scores [batch] and the paths [batch, steps], which are arbitrary past their ends."""
    step = jnp.arange(emissions.shape[1])[:, None]
    is_last = step == lengths.ravel() - 1
    scores, path = _viterbi(emissions.swapaxes(0, 1), moves, start, stop, step == 0, is_last)
    return scores.sum(0, where=is_last), path.T


@rule("viterbi_decode")
def viterbi_decode_rule(
    dims: Solver,
    potentials: TensorMeta,
    transitions: TensorMeta,
    lengths: TensorMeta,
    *,
    include_bos_eos_tag: bool,
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(potentials, "potentials", 3)
    batch, steps, tags = potentials.shape
    dims.at_least(tags, 1 + include_bos_eos_tag, "there are {} tags, but must be {} or more")
    require_shape(dims, transitions, "transition_params", [tags, tags])
    require_shape(dims, lengths, "lengths", [batch])
    scores = TensorMeta((batch,), common_dtype(potentials, transitions))
    return scores, TensorMeta((batch, dims.fresh(at_most=steps)), dtypes.int64)


@lowering("pd_op.viterbi_decode")
def viterbi_decode(
    ctx: Context, potentials: Array, moves: Array, lengths: Array, *, include_bos_eos_tag: bool
) -> tuple[Array, Array]:
    counts = within_lengths(ctx, lengths, potentials.shape[1])
    ctx.counts = counts.any(0).sum(dtype=index_dtype(), keepdims=True)
    start, stop = (moves[-1], moves[-2]) if include_bos_eos_tag else [jnp.zeros_like(moves[0])] * 2
    scores, path = _padded_viterbi(potentials, moves, start, stop, lengths)
    return scores, jnp.where(counts, path, 0)


def _check_crf(
    dims: Solver, emission: TensorMeta, transition: TensorMeta, label: TensorMeta | None
) -> None:
    """The transition's rows are the scores for starting, for stopping, then for leaving a tag."""
    tags = emission.shape[-1]
    dims.at_least(tags, 1, "there are {} tags, but must be {} or more")
    require_shape(dims, transition, "transition", [tags + 2, tags])
    require_size(dims, product(emission.shape[:-1]), label=label)
    common_dtype(emission, transition)


def _marked(path: Array, label: Array | None) -> Array:
    return path if label is None else (path == label.reshape(path.shape)).astype(path.dtype)


@rule("crf_decoding")
def crf_decoding_rule(
    dims: Solver,
    emission: TensorMeta,
    transition: TensorMeta,
    label: TensorMeta | None,
    length: TensorMeta,
) -> TensorMeta:
    require_rank(emission, "emission", 3)
    _check_crf(dims, emission, transition, label)
    require_size(dims, emission.shape[0], length=length)
    return TensorMeta(emission.shape[:2], dtypes.int64)


@lowering("pd_op.crf_decoding")
def crf_decoding(
    ctx: Context, emission: Array, transition: Array, label: Array | None, length: Array
) -> Array:
    _, path = _padded_viterbi(emission, transition[2:], transition[0], transition[1], length)
    return jnp.where(within_lengths(ctx, length, emission.shape[1]), _marked(path, label), 0)


@rule("packed_crf_decoding")
def packed_crf_decoding_rule(
    dims: Solver,
    emission: TensorMeta,
    lengths: TensorMeta,
    transition: TensorMeta,
    label: TensorMeta | None,
) -> TensorMeta:
    require_rank(emission, "emission", 2)
    sequence_count(emission, lengths)
    _check_crf(dims, emission, transition, label)
    return TensorMeta((emission.shape[0], 1), dtypes.int64)


@lowering("legacy.crf_decoding")
def packed_crf_decoding(
    ctx: Context, emission: Array, lengths: Array, transition: Array, label: Array | None
) -> Array:
    packing = Packing.checked(ctx, lengths, emission.shape[0])
    ends = packing.before == 0, packing.after == 0
    _, path = _viterbi(emission, transition[2:], transition[0], transition[1], *ends)
    return _marked(path[:, None], label)


# CTC


def _is_kept(tokens: Array, is_first: Array, *, blank: int, merge_repeated: bool) -> Array:
    is_repeat = (tokens == jnp.roll(tokens, 1, -1)) & ~is_first
    return (tokens != blank) & ~(is_repeat & merge_repeated)


def _compacted(tokens: Array, is_kept: Array, filler: int) -> Array:
    """Along the last axis: the tokens that are kept, then `filler`."""
    order = jnp.argsort(~is_kept, -1, stable=True)
    return jnp.take_along_axis(jnp.where(is_kept, tokens, filler), order, -1)


@rule("ctc_align")
def ctc_align_rule(
    dims: Solver, tokens: TensorMeta, input_length: TensorMeta, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    require_rank(tokens, "input", 2)
    require_size(dims, tokens.shape[0], input_length=input_length)
    return tokens.like(), tokens.like([tokens.shape[0], 1])


@lowering("pd_op.ctc_align")
def ctc_align(
    ctx: Context, tokens: Array, input_length: Array, *, padding_value: int, **attrs: Any
) -> tuple[Array, Array]:
    steps = tokens.shape[1]
    is_kept = _is_kept(tokens, jnp.arange(steps) == 0, **attrs)
    is_kept &= within_lengths(ctx, input_length, steps)
    return _compacted(tokens, is_kept, padding_value), is_kept.sum(1, tokens.dtype, keepdims=True)


@rule("packed_ctc_align")
def packed_ctc_align_rule(
    dims: Solver, tokens: TensorMeta, lengths: TensorMeta, **_: Any
) -> tuple[TensorMeta, TensorMeta]:
    batch = sequence_count(tokens, lengths)
    require_size(dims, tokens.shape[0], input=tokens)
    rows = dims.fresh(at_most=dims.max(tokens.shape[0], 1))
    return tokens.like([rows, 1]), TensorMeta((batch,), dtypes.int32)


@lowering("legacy.ctc_align")
def packed_ctc_align(
    ctx: Context, tokens: Array, lengths: Array, **attrs: Any
) -> tuple[Array, Array]:
    packing, tokens = Packing.checked(ctx, lengths, tokens.shape[0]), tokens.ravel()
    is_kept = _is_kept(tokens, packing.before == 0, **attrs)
    ctx.counts = jnp.maximum(is_kept.sum(dtype=index_dtype(), keepdims=True), 1)
    out = jnp.append(_compacted(tokens, is_kept, -1), jnp.full(1, -1, tokens.dtype))
    return out[: ctx.shape[0], None], packing.sum(is_kept.astype(jnp.int32))


# Beam search


@rule("gather_tree")
def gather_tree_rule(dims: Solver, ids: TensorMeta, parents: TensorMeta) -> TensorMeta:
    require_rank(ids, "ids", 3)
    require_shape(dims, parents, "parents", ids.shape)
    return ids.like()


@lowering("pd_op.gather_tree")
def gather_tree(ctx: Context, ids: Array, parents: Array) -> Array:
    def step(beams: Array, inputs: tuple[Array, Array]) -> tuple[Array, tuple[Array, Array]]:
        tokens, origins = (jnp.take_along_axis(x, beams, 1, mode="clip") for x in inputs)
        return origins, (tokens, beams)

    width = ids.shape[2]
    last = jnp.broadcast_to(jnp.arange(width, dtype=parents.dtype), ids.shape[1:])
    tokens, beams = lax.scan(step, last, (ids, parents), reverse=True)[1]
    check_indices(ctx, "parent", beams, width, wraps=False)
    return tokens
