"""Scaled dot-product attention, which the attention layers share."""

from __future__ import annotations

from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.passes.attention import CAUSAL_BIAS
from pirjax.errors import ShapeError, UnsupportedError
from pirjax.frontend import Tensor, bind, current_mode
from pirjax.frontend.policy import cast_as
from pirjax.nn import functional as F
from pirjax.runtime import default_options
from pirjax.tensor import full, matmul, where
from pirjax.tensor.arguments import sizes

__all__ = ["scaled_dot_product_attention"]


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    scale: float,
    biases: list[Tensor],
    dropout: float,
    training: bool,
    *,
    is_causal: bool = False,
    needs_weights: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Attend over [batch, heads, length, size]. Return [batch, length, heads, size] and weights."""
    is_fused = not (needs_weights or (dropout and training)) and _suits_one_op(query, key, value)
    if is_causal and (biases or not is_fused):
        later = full([sizes(query)[2], sizes(key)[2]], CAUSAL_BIAS, query.dtype).triu(1)
        biases, is_causal = [*biases, later], False
    if is_fused:
        attrs = {"scale": scale, "is_causal": is_causal}
        (out,) = bind("gpu.attention", query, key, value, biases or None, **attrs)
        return swap_heads_and_length(out), None
    weights = F.softmax(sum(biases, matmul(query * scale, key, transpose_y=True)))
    weights = F.dropout(weights, dropout, training=training) if dropout else weights
    return swap_heads_and_length(weights @ value), weights


def _suits_one_op(*tensors: Tensor) -> bool:
    """A traced program stays portable. A pass fuses it, once its device is known."""
    is_narrow = {x.dtype for x in tensors} in ({dtypes.float16}, {dtypes.bfloat16})
    return is_narrow and current_mode().has_values and default_options().platform == "gpu"


def swap_heads_and_length(x: Tensor) -> Any:
    return x.transpose([0, 2, 1, 3])


def heads_first(
    query: Tensor, key: Tensor, value: Tensor, enable_gqa: bool = True
) -> tuple[Tensor, Tensor, Tensor]:
    """The operands of `attend`, with a copy of the keys and values for each head that uses them."""
    if {query.ndim, key.ndim, value.ndim} not in ({3}, {4}):
        raise ShapeError("query, key and value must all have 4 axes, or all 3")
    q, k, v = (
        swap_heads_and_length(x.unsqueeze(0) if x.ndim == 3 else x) for x in (query, key, value)
    )
    heads = [int(sizes(x)[1]) for x in (q, k, v)]
    group = heads[0] // heads[1] if enable_gqa and heads[1] else 1
    if not heads[0] == group * heads[1] == group * heads[2]:
        raise ShapeError("the query's {} heads cannot use {} keys' and {} values'".format(*heads))
    if group != 1:
        k, v = (x.unsqueeze(2).tile([1, 1, group, 1, 1]).flatten(1, 2) for x in (k, v))
    return q, k, v


def default_scale(query: Tensor) -> float:
    return float(max(int(sizes(query)[3]), 1) ** -0.5)


@cast_as("flash_attn")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
    name: str | None = None,
) -> Tensor:
    """Average the values, weighted by the softmax of each query's products with the keys.

    Args:
        query: [batch, queries, heads, size]. The batch may be left out of all three tensors.
        key: [batch, keys, key_heads, size].
        value: [batch, keys, key_heads, value_size].
        attn_mask: Broadcasts to [batch, heads, queries, keys]. A bool mask is True where a key may
            be seen; a float mask is added to the scores.
        dropout_p: The probability of zeroing an attention weight.
        is_causal: Query i sees only the keys up to i. A mask applies as well.
        training: If False, there is no dropout.
        backend: Must be None. The implementation follows from the device, the types and the shapes.
        scale: Multiplies the scores. None means `size ** -0.5`.
        enable_gqa: Let `heads` be a multiple of `key_heads`, so that neighbouring heads share keys.

    Returns:
        [batch, queries, heads, value_size].
    """
    if backend is not None:
        raise UnsupportedError(f"attention has one implementation, and no backend {backend!r}")
    q, k, v = heads_first(query, key, value, enable_gqa)
    biases = [] if attn_mask is None else [attn_mask]
    if attn_mask is not None and attn_mask.dtype is dtypes.bool_:
        biases = [where(attn_mask, full([], 0, q.dtype), full([], -float("inf"), q.dtype))]
    scale = default_scale(q) if scale is None else scale
    out, _ = attend(q, k, v, scale, biases, dropout_p, training, is_causal=is_causal)
    return out[0] if query.ndim == 3 else out
