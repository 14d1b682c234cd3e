"""Transformers: encoder and decoder layers, stacks of them, and the whole model."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

from pirjax.compiler.dtypes import default_float
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, args_from
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.containers import LayerList
from pirjax.nn.layer.attention import MultiHeadAttention, as_bias
from pirjax.nn.layer.common import Dropout
from pirjax.nn.layer.dense import Linear
from pirjax.nn.layer.normalization import LayerNorm
from pirjax.nn.parameters import AttrLike, ParamAttr
from pirjax.tensor import full
from pirjax.tensor.checks import require_at_least

__all__ = [
    "MultiHeadAttention",
    "Transformer",
    "TransformerDecoder",
    "TransformerDecoderLayer",
    "TransformerEncoder",
    "TransformerEncoderLayer",
]

Attrs: TypeAlias = AttrLike | Sequence[AttrLike]
"""One for a whole layer, or one for each attention and one for the feed-forward network."""
Mask: TypeAlias = Tensor | None

_convert_attention_mask = as_bias
"""Private in Paddle, but its model libraries import it."""

_CALL_ARGS = """Args:
    src: The source sequences, [batch, source length, d_model].
    tgt: The target sequences, [batch, target length, d_model].
    memory: The encoder's result, [batch, source length, d_model].
    src_mask: Broadcasts to [batch, heads, source length, source length]. False or 0 in a bool or
        integer mask hides a position; a float mask is added to the scores.
    tgt_mask: Broadcasts to [batch, heads, target length, target length]. False or 0 in a bool or
        integer mask hides a position; a float mask is added to the scores.
    memory_mask: A mask of the same kind that broadcasts to [batch, heads, target length, source
        length].
    cache: What `gen_cache` or the previous call returned. With it, the result is a pair that ends
        with the new cache.
"""


def _convert_param_attr_to_list(param_attr: Attrs, n: int) -> list[AttrLike]:
    """An attribute for each of `n` parts. Paddle's model libraries import it by this name."""
    if isinstance(attr := ParamAttr._to_attr(param_attr), list):
        if len(attr) != n:
            raise ArgumentError(f"expected {n} parameter attributes, not {len(attr)}")
        return attr
    if attr is False:
        return [False] * n
    return [dataclasses.replace(attr, name=attr.name and f"{attr.name}_{i}") for i in range(n)]


class _Block(Layer):
    """Attentions and then a feed-forward network, each in a residual branch with a norm.

    Args:
        d_model: The number of features of the input and of the result.
        nhead: How many heads each attention has. It must divide `d_model`.
        dim_feedforward: The hidden size of the feed-forward network.
        dropout: The probability of dropping each element of a residual branch's result in training.
        activation: The name of the feed-forward network's activation in `nn.functional`.
        attn_dropout: The probability of dropping an attention weight. None means `dropout`.
        act_dropout: The probability of dropping an element after the activation. None means
            `dropout`.
        normalize_before: Normalise each branch's input, instead of the sum after the branch.
        weight_attr: A `ParamAttr` or an initializer for all the weights, or a list with one for
            each attention and one for the feed-forward network.
        bias_attr: The same for the biases. False means no biases.
        layer_norm_eps: The `epsilon` of each `LayerNorm`.
    """

    _attentions: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Attrs = None,
        bias_attr: Attrs = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        arguments = {k: v for k, v in locals().items() if k not in ("self", "__class__")}
        super().__init__()
        require_at_least("dim_feedforward", dim_feedforward, 1)
        self._config, self.normalize_before = arguments, normalize_before
        parts = range(1, len(self._attentions) + 2)
        weight_attrs = _convert_param_attr_to_list(weight_attr, len(parts))
        attrs = list(zip(weight_attrs, _convert_param_attr_to_list(bias_attr, len(parts))))
        rate = dropout if attn_dropout is None else attn_dropout
        for name, (weight, bias) in zip(self._attentions, attrs):
            attention = MultiHeadAttention(d_model, nhead, rate, weight_attr=weight, bias_attr=bias)
            self.add_sublayer(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, *attrs[-1])
        self.dropout = Dropout(dropout if act_dropout is None else act_dropout)
        self.linear2 = Linear(dim_feedforward, d_model, *attrs[-1])
        for part in parts:
            self.add_sublayer(f"norm{part}", LayerNorm(d_model, layer_norm_eps))
        for part in parts:
            self.add_sublayer(f"dropout{part}", Dropout(dropout))
        self.activation = getattr(F, activation)

    def _residual(self, part: int, x: Tensor, function: Callable[[Tensor], Any]) -> tuple[Any, Any]:
        """Add the function's result to x, with a norm and a dropout. Also pass on any cache."""
        norm, dropout = getattr(self, f"norm{part}"), getattr(self, f"dropout{part}")
        result = function(norm(x) if self.normalize_before else x)
        change, cache = result if isinstance(result, tuple) else (result, None)
        x = x + dropout(change)
        return x if self.normalize_before else norm(x), cache

    def _feed_forward(self, x: Tensor) -> Any:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


@args_from(_Block)
class TransformerEncoderLayer(_Block):
    """Self-attention and a feed-forward network."""

    _attentions = ("self_attn",)

    @args_from(_CALL_ARGS)
    def forward(self, src: Tensor, src_mask: Mask = None, cache: Any = None) -> Any:
        """Encode the source, keeping its shape."""
        src, new_cache = self._residual(1, src, lambda x: self.self_attn(x, x, x, src_mask, cache))
        src, _ = self._residual(2, src, self._feed_forward)
        return src if cache is None else (src, new_cache)

    def gen_cache(self, src: Tensor) -> Any:
        return self.self_attn.gen_cache(src)


@args_from(_Block)
class TransformerDecoderLayer(_Block):
    """Self-attention, attention to an encoder's result, and a feed-forward network."""

    _attentions = ("self_attn", "cross_attn")

    @args_from(_CALL_ARGS)
    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        cache: Any = None,
    ) -> Any:
        """Decode the target while attending to the encoder's result, keeping the target's shape."""
        own, fixed = cache or (None, None)
        tgt, new_cache = self._residual(1, tgt, lambda x: self.self_attn(x, x, x, tgt_mask, own))
        tgt, _ = self._residual(
            2, tgt, lambda x: self.cross_attn(x, memory, memory, memory_mask, fixed)
        )
        tgt, _ = self._residual(3, tgt, self._feed_forward)
        return tgt if cache is None else (tgt, (new_cache, fixed))

    def gen_cache(self, memory: Tensor) -> tuple[Any, Any]:
        fixed = self.cross_attn.gen_cache(memory, memory, MultiHeadAttention.StaticCache)
        return self.self_attn.gen_cache(memory), fixed


class _Stack(Layer):
    """The given layer, and more that are made with its arguments but have weights of their own."""

    def __init__(self, first: Layer, num_layers: int, norm: Layer | None) -> None:
        super().__init__()
        self.layers = LayerList(
            type(first)(**first._config) if depth else first for depth in range(num_layers)
        )
        self.num_layers, self.norm = num_layers, norm

    def _run(self, x: Tensor, caches: Any, *args: Any, **masks: Mask) -> Any:
        new_caches = []
        for depth, layer in enumerate(self.layers):
            if caches is None:
                x = layer(x, *args, **masks)
            else:
                x, cache = layer(x, *args, **masks, cache=caches[depth])
                new_caches.append(cache)
        x = x if self.norm is None else self.norm(x)
        return x if caches is None else (x, new_caches)


class TransformerEncoder(_Stack):
    """A stack of encoder layers.

    Args:
        encoder_layer: The first layer. The others are made with its arguments, and have weights of
            their own.
        num_layers: How many layers there are, counting the first.
        norm: A layer, such as a `LayerNorm`, to apply to the last one's result.
    """

    def __init__(self, encoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    @args_from(_CALL_ARGS)
    def forward(self, src: Tensor, src_mask: Mask = None, cache: Any = None) -> Any:
        """Encode the source, keeping its shape."""
        return self._run(src, cache, src_mask=as_bias(src_mask, src.dtype))

    def gen_cache(self, src: Tensor) -> list[Any]:
        return [layer.gen_cache(src) for layer in self.layers]


class TransformerDecoder(_Stack):
    """A stack of decoder layers.

    Args:
        decoder_layer: The first layer. The others are made with its arguments, and have weights of
            their own.
        num_layers: How many layers there are, counting the first.
        norm: A layer, such as a `LayerNorm`, to apply to the last one's result.
    """

    def __init__(self, decoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    @args_from(_CALL_ARGS)
    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        cache: Any = None,
    ) -> Any:
        """Decode the target while attending to the encoder's result, keeping the target's shape."""
        tgt_mask, memory_mask = as_bias(tgt_mask, tgt.dtype), as_bias(memory_mask, tgt.dtype)
        return self._run(tgt, cache, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        """For each layer, an empty cache for self-attention and a fixed one of the memory.

        Args:
            memory: The encoder's result, [batch, source length, d_model].
            do_zip: Return the caches grouped by kind instead of by layer.
        """
        caches = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*caches)) if do_zip else caches


def _select_attrs(given: Any, *parts: int) -> Any:
    """From a list of one to three attributes, those for these parts of a decoder layer."""
    if not isinstance(given, (list, tuple)):
        return given
    if not 1 <= len(given) <= 3:
        raise ArgumentError(f"expected 1 to 3 parameter attributes, not {len(given)}")
    return [(given[0], given[len(given) == 3], given[-1])[part] for part in parts]


@args_from(_Block)
class Transformer(Layer):
    """An encoder and a decoder, each of which ends with a `LayerNorm`.

    Args:
        num_encoder_layers: How many `TransformerEncoderLayer`s there are.
        num_decoder_layers: How many `TransformerDecoderLayer`s there are.
        weight_attr: A `ParamAttr` or an initializer for all the weights, or a list of one to three.
            The first is for self-attention and the last for the feed-forward networks. The
            decoder's attention to the encoder takes the middle one of three, or else the first.
        custom_encoder: A layer to use as the encoder instead.
        custom_decoder: A layer to use as the decoder instead.
    """

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Attrs = None,
        bias_attr: Attrs = None,
        custom_encoder: Layer | None = None,
        custom_decoder: Layer | None = None,
    ) -> None:
        super().__init__()
        self.d_model, self.nhead = d_model, nhead
        options = dropout, activation, attn_dropout, act_dropout, normalize_before

        def build(stack: Any, block: type[_Block], depth: int, *parts: int) -> Any:
            attrs = _select_attrs(weight_attr, *parts), _select_attrs(bias_attr, *parts)
            first = block(d_model, nhead, dim_feedforward, *options, *attrs)
            return stack(first, depth, LayerNorm(d_model))

        encoder = TransformerEncoder, TransformerEncoderLayer, num_encoder_layers, 0, 2
        decoder = TransformerDecoder, TransformerDecoderLayer, num_decoder_layers, 0, 1, 2
        self.encoder = build(*encoder) if custom_encoder is None else custom_encoder
        self.decoder = build(*decoder) if custom_decoder is None else custom_decoder

    @args_from(_CALL_ARGS)
    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Mask = None,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
    ) -> Any:
        """Encode the source and decode the target. The result has the target's shape."""
        memory = self.encoder(src, src_mask=as_bias(src_mask, src.dtype))
        tgt_mask, memory_mask = as_bias(tgt_mask, tgt.dtype), as_bias(memory_mask, tgt.dtype)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: Any) -> Any:
        """A float mask of [length, length] that hides from each position those after it."""
        return full([length, length], -float("inf"), default_float()).triu(1)
