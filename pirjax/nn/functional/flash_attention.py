"""Attention with the arguments of Paddle's FlashAttention kernels, on any device and type.

As in those kernels, a causal mask puts the last query level with the last key, and a query that
sees no key gives zeros.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pirjax.errors import ShapeError, UnsupportedError
from pirjax.frontend import Tensor, args_from
from pirjax.frontend.policy import cast_as
from pirjax.nn.functional.attention import (
    attend,
    default_scale,
    heads_first,
    scaled_dot_product_attention,
    swap_heads_and_length,
)
from pirjax.tensor import arange, full, searchsorted, where
from pirjax.tensor.arguments import repeated, sizes
from pirjax.tensor.checks import require, require_rank

__all__ = [
    "flash_attention",
    "flash_attn_unpadded",
    "flashmask_attention",
    "scaled_dot_product_attention",
    "sdp_kernel",
]


@cast_as("flash_attn")
def flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    *,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: str | None = None,
    softmax_scale: float | None = None,
) -> tuple[Tensor, Tensor | None]:
    """Average the values, weighted by the softmax of each query's products with the keys.

    Args:
        query: [batch, queries, heads, size].
        key: [batch, keys, key_heads, size], where `heads` is a multiple of `key_heads`.
        value: [batch, keys, key_heads, value_size].
        dropout: The probability of zeroing an attention weight.
        causal: The last query sees all keys, and each query before it sees one fewer.
        return_softmax: Return the weights too.
        fixed_seed_offset: Must be None. Dropout draws from the one generator.
        rng_name: Must be empty, for the same reason.
        training: If False, there is no dropout.
        softmax_scale: Multiplies the scores. None means `size ** -0.5`.

    Returns:
        [batch, queries, heads, value_size], and None or weights, [batch, heads, queries, keys].
    """
    _refuse(fixed_seed_offset=fixed_seed_offset is not None, rng_name=rng_name)
    dropout = dropout if training else 0.0
    return _attend((query, key, value), None, causal, softmax_scale, dropout, return_softmax)


@cast_as("flash_attn")
@args_from(flash_attention)
def flash_attn_unpadded(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    cu_seqlens_q: Tensor,
    cu_seqlens_k: Tensor,
    max_seqlen_q: int,
    max_seqlen_k: int,
    scale: float,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: str | None = None,
) -> tuple[Tensor, None]:
    """Attention within each of several sequences that lie end to end.

    It masks the scores of all queries with all keys, so its cost grows with their product.

    Args:
        query: [all queries, heads, size].
        key: [all keys, key_heads, size].
        value: [all keys, key_heads, value_size].
        cu_seqlens_q: Where each sequence's queries start, followed by their total.
        cu_seqlens_k: The same for the keys.
        max_seqlen_q: No sequence may have more queries.
        max_seqlen_k: No sequence may have more keys.
        scale: Multiplies the scores.
        return_softmax: Must be False.
    """
    _refuse(
        fixed_seed_offset=fixed_seed_offset is not None,
        rng_name=rng_name,
        return_softmax=return_softmax,
    )
    query_owners, queries_left = _places(query, cu_seqlens_q, max_seqlen_q)
    key_owners, keys_left = _places(key, cu_seqlens_k, max_seqlen_k)
    hidden = query_owners.unsqueeze(1) != key_owners
    if causal:
        hidden = hidden | (queries_left.unsqueeze(1) > keys_left)
    operands = query.unsqueeze(0), key.unsqueeze(0), value.unsqueeze(0)
    out, _ = _attend(operands, hidden, False, scale, dropout if training else 0.0)
    return out[0], None


def _places(tokens: Tensor, starts: Tensor, longest: int) -> tuple[Tensor, Tensor]:
    """Each token's sequence, and its distance from the end of that."""
    require_rank(tokens, "packed queries and keys", 3)
    count, starts = sizes(tokens)[0], starts.astype("int64")
    require(starts[-1] == count, "cu_seqlens must end in the number of tokens")
    require(starts.diff() <= longest, "a sequence is longer than its max_seqlen")
    positions = arange(count)
    owners = searchsorted(starts, positions, right=True)
    return owners, starts[owners] - positions


@cast_as("flash_attn")
@args_from(flash_attention)
def flashmask_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    startend_row_indices: Tensor | None = None,
    *,
    dropout: float = 0.0,
    causal: bool = False,
    window_size: int | tuple[int, int] | None = None,
    return_softmax_lse: bool = False,
    return_seed_offset: bool = False,
    fixed_seed_offset: Tensor | None = None,
    rng_name: str = "",
    training: bool = True,
    name: str | None = None,
    softmax_scale: float | None = None,
    block_mask: Tensor | None = None,
) -> Tensor:
    """Attention in which each key is hidden from one or two ranges of queries.

    Args:
        startend_row_indices: The bounds of those ranges, [batch, 1 or key_heads, keys, n]. With
            `causal` they are (a) for the queries from a on, or (a, b) for those in [a, b). Without,
            they are (a, b) for those from a on and before b, or (a, b, c, d) for [a, b) and [c, d).
        window_size: In their place, how far a query sees back and ahead: a pair, or one for both.
        return_softmax_lse: Must be False.
        return_seed_offset: Must be False.
        block_mask: Must be None.
    """
    _refuse(
        return_softmax_lse=return_softmax_lse,
        return_seed_offset=return_seed_offset,
        fixed_seed_offset=fixed_seed_offset is not None,
        rng_name=rng_name,
        block_mask=block_mask is not None,
    )
    rows, hidden = arange(sizes(query)[1], dtype="int32").unsqueeze(1), None
    if window_size is not None:
        require(startend_row_indices is None, "give window_size or startend_row_indices, not both")
        back, ahead = repeated(window_size, 2, "window_size")
        distances = arange(sizes(key)[1], dtype="int32") - rows
        hidden = (distances < -back) | (distances > ahead)
    elif startend_row_indices is not None:
        hidden = _in_ranges(rows, startend_row_indices, causal, int(sizes(query)[2]))
    dropout = dropout if training else 0.0
    return _attend((query, key, value), hidden, causal, softmax_scale, dropout)[0]


def _in_ranges(rows: Tensor, bounds: Tensor, causal: bool, heads: int) -> Tensor:
    require_rank(bounds, "startend_row_indices", 4)
    if (own_heads := int(sizes(bounds)[1])) not in (1, heads):
        bounds = bounds.repeat_interleave(heads // own_heads, axis=1)
    match bool(causal), [rows >= x for x in bounds.astype("int32").unsqueeze(2).unbind(4)]:
        case True, [a]:
            return a
        case True, [a, b]:
            return a & ~b
        case False, [a, b]:
            return a | ~b
        case False, [a, b, c, d]:
            return (a & ~b) | (c & ~d)
    counts = "1 or 2" if causal else "2 or 4"
    raise ShapeError(f"with causal={causal}, a key has {counts} bounds, not {sizes(bounds)[3]}")


def _attend(
    operands: tuple[Tensor, Tensor, Tensor],
    hidden: Tensor | None,
    causal: bool,
    scale: float | None,
    dropout: float,
    needs_weights: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """`hidden` broadcasts to [batch, heads, queries, keys]."""
    require_rank(operands[0], "query", 4)
    q, k, v = heads_first(*operands)
    scale = default_scale(q) if scale is None else scale
    if causal and (hidden is not None or q.meta.shape[2] != k.meta.shape[2]):
        queries, keys = sizes(q)[2], sizes(k)[2]
        later = arange(queries).unsqueeze(1) + (keys - queries) < arange(keys)
        hidden = later if hidden is None else hidden | later
    if hidden is None:
        options = {"is_causal": causal, "needs_weights": needs_weights}
        out, weights = attend(q, k, v, scale, [], dropout, True, **options)
        return out, weights if needs_weights else None
    sees_any, zero = ~hidden.all(-1, keepdim=True), full([], 0, q.dtype)
    bias = where(hidden & sees_any, full([], -float("inf"), q.dtype), zero)
    out, weights = attend(q, k, v, scale, [bias], dropout, True, needs_weights=needs_weights)
    out = swap_heads_and_length(where(sees_any, swap_heads_and_length(out), zero))
    return out, where(sees_any, weights, zero) if needs_weights and weights is not None else None


def _refuse(**given: Any) -> None:
    for name in filter(given.get, given):
        raise UnsupportedError(f"attention here does not take {name}", hint="leave it out")


@contextmanager
def sdp_kernel(
    enable_math: bool = False, enable_flash: bool = True, enable_mem_efficient: bool = True
) -> Iterator[None]:
    """In Paddle, chooses among kernels that give the same results. Here one serves for all.

    Args:
        enable_math: Allow the plain products. At least one of the three must be allowed.
        enable_flash: Allow FlashAttention.
        enable_mem_efficient: Allow the kernel that saves memory.
    """
    require(enable_math or enable_flash or enable_mem_efficient, "no attention kernel is allowed")
    yield
