"""Attention with several heads."""

from __future__ import annotations

from typing import Any, NamedTuple

from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.nn.base import Layer
from pirjax.nn.functional.attention import attend, swap_heads_and_length
from pirjax.nn.layer.dense import Linear
from pirjax.nn.parameters import AttrLike
from pirjax.tensor import concat, zeros
from pirjax.tensor.arguments import sizes


def as_bias(mask: Tensor | None, dtype: DTypeLike) -> Any:
    """What a mask adds to the scores. In a bool or integer mask, 0 hides a position."""
    if mask is None:
        return None
    bias = mask if mask.dtype.is_inexact else (mask.astype("float32") - 1) * 1e9
    return bias.astype(dtype)


class MultiHeadAttention(Layer):
    """Projects queries, keys and values, attends with each head, and projects the result.

    Args:
        embed_dim: The number of features of the queries and of the result.
        num_heads: How many heads share those features. It must divide `embed_dim`.
        dropout: The probability of dropping each attention weight in training.
        kdim: The number of features of the keys. None means `embed_dim`.
        vdim: The number of features of the values. None means `embed_dim`.
        need_weights: Also return the attention weights, [batch, heads, queries, keys].
        weight_attr: A `ParamAttr` or an initializer for the weights of the four projections.
        bias_attr: The same for their biases. False means no biases.
    """

    class Cache(NamedTuple):
        """The projected keys and values so far, to which each call adds its own."""

        k: Tensor
        v: Tensor

    class StaticCache(NamedTuple):
        """Projected keys and values that replace those of the call."""

        k: Tensor
        v: Tensor

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
    ) -> None:
        super().__init__()
        if min(embed_dim, num_heads) < 1 or embed_dim % num_heads:
            raise ArgumentError(f"{embed_dim} features cannot form {num_heads} equal heads")
        self.embed_dim, self.num_heads, self.head_dim = embed_dim, num_heads, embed_dim // num_heads
        self.kdim, self.vdim = kdim or embed_dim, vdim or embed_dim
        self.dropout, self.need_weights = dropout, need_weights
        self.q_proj, self.k_proj, self.v_proj, self.out_proj = (
            Linear(features, embed_dim, weight_attr, bias_attr)
            for features in (embed_dim, self.kdim, self.vdim, embed_dim)
        )

    def _heads(self, x: Tensor) -> Any:
        return swap_heads_and_length(x.reshape([*sizes(x)[:2], self.num_heads, self.head_dim]))

    def compute_kv(self, key: Tensor, value: Tensor | None) -> tuple[Tensor, Tensor]:
        """Project keys and values, each to [batch, heads, length, head size].

        Args:
            key: [batch, length, kdim].
            value: [batch, length, vdim]. None means the keys.
        """
        value = key if value is None else value
        return self._heads(self.k_proj(key)), self._heads(self.v_proj(value))

    def gen_cache(self, key: Tensor, value: Tensor | None = None, type: Any = Cache) -> Any:
        """Make a cache to give to `forward` while decoding step by step.

        Args:
            key: For a `StaticCache`, the keys to project. For an empty `Cache`, any tensor with the
                right batch size and type. With `value`, a `Cache`'s projected keys so far.
            value: The values that go with the keys. With None, a `Cache` starts empty.
            type: `MultiHeadAttention.Cache` or `MultiHeadAttention.StaticCache`.
        """
        if type is self.StaticCache:
            return self.StaticCache(*self.compute_kv(key, value))
        if value is None:
            key = value = zeros([sizes(key)[0], self.num_heads, 0, self.head_dim], key.dtype)
        return self.Cache(key, value)

    def _prepare_qkv(
        self, query: Tensor, key: Tensor, value: Tensor, cache: Cache | StaticCache | None = None
    ) -> tuple[Any, ...]:
        """The three projections, followed by the new cache if given one."""
        q = self._heads(self.q_proj(query))
        k, v = cache if isinstance(cache, self.StaticCache) else self.compute_kv(key, value)
        if isinstance(cache, self.Cache):
            k, v = cache = self.Cache(concat([cache.k, k], 2), concat([cache.v, v], 2))
        return (q, k, v) if cache is None else (q, k, v, cache)

    def forward(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        attn_mask: Tensor | None = None,
        cache: Cache | StaticCache | None = None,
    ) -> Any:
        """Attend from each query to the keys.

        Args:
            query: [batch, queries, embed_dim].
            key: [batch, keys, kdim]. None means the queries.
            value: [batch, keys, vdim]. None means the queries.
            attn_mask: It broadcasts to [batch, heads, queries, keys]. False or 0 in a bool or
                integer mask hides a position; a float mask is added to the scores.
            cache: What `gen_cache` or the previous call returned.

        Returns:
            [batch, queries, embed_dim]. In a tuple, the weights follow if `need_weights`, and then
            the new cache if one was given.
        """
        key, value = (query if x is None else x for x in (key, value))
        q, k, v, *caches = self._prepare_qkv(query, key, value, cache)
        biases = [] if attn_mask is None else [as_bias(attn_mask, q.dtype)]
        out, weights = attend(
            q,
            k,
            v,
            self.head_dim**-0.5,
            biases,
            self.dropout,
            self.training,
            needs_weights=self.need_weights,
        )
        out = self.out_proj(out.flatten(2))
        extras = [weights] * bool(self.need_weights) + caches * (cache is not None)
        return (out, *extras) if extras else out
