"""Transformers: their layers, their stacks, and the whole."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

from pirjax.compiler.dtypes import default_float
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.containers import LayerList
from pirjax.nn.layers.attention import MultiHeadAttention, as_bias
from pirjax.nn.layers.dense import Linear
from pirjax.nn.layers.dropout import Dropout
from pirjax.nn.layers.normalization import LayerNorm
from pirjax.nn.parameters import AttrLike, as_attr
from pirjax.tensor import full

__all__ = [
    "Transformer",
    "TransformerDecoder",
    "TransformerDecoderLayer",
    "TransformerEncoder",
    "TransformerEncoderLayer",
]

Attrs: TypeAlias = AttrLike | Sequence[AttrLike]
"""One for all the parts of a layer, or one for each attention and one for the dense part."""
Mask: TypeAlias = Tensor | None


def _for_each_part(given: Any, count: int) -> list[AttrLike]:
    if isinstance(given, (list, tuple)):
        if len(given) != count:
            raise ArgumentError(f"expected {count} parameter attributes, not {len(given)}")
        return list(given)
    if given is False or (attr := as_attr(given)).name is None:
        return [given] * count
    return [dataclasses.replace(attr, name=f"{attr.name}_{part}") for part in range(count)]


class _Block(Layer):
    """Attentions and then a dense part, each in a residual branch with a norm and a dropout."""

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
        if dim_feedforward < 1:
            raise ArgumentError(f"dim_feedforward must be positive, not {dim_feedforward}")
        self._config, self.normalize_before = arguments, normalize_before
        parts = range(1, len(self._attentions) + 2)
        attrs = list(
            zip(*(_for_each_part(given, len(parts)) for given in (weight_attr, bias_attr)))
        )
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

    def _branch(self, part: int, x: Tensor, function: Callable[[Tensor], Any]) -> tuple[Any, Any]:
        """The branch's result, and the cache if the function returns one."""
        norm, dropout = getattr(self, f"norm{part}"), getattr(self, f"dropout{part}")
        result = function(norm(x) if self.normalize_before else x)
        change, cache = result if isinstance(result, tuple) else (result, None)
        x = x + dropout(change)
        return x if self.normalize_before else norm(x), cache

    def _dense(self, x: Tensor) -> Any:
        return self.linear2(self.dropout(self.activation(self.linear1(x))))


class TransformerEncoderLayer(_Block):
    """Self-attention and a dense part."""

    _attentions = ("self_attn",)

    def forward(self, src: Tensor, src_mask: Mask = None, cache: Any = None) -> Any:
        src, grown = self._branch(1, src, lambda x: self.self_attn(x, x, x, src_mask, cache))
        src, _ = self._branch(2, src, self._dense)
        return src if cache is None else (src, grown)

    def gen_cache(self, src: Tensor) -> Any:
        return self.self_attn.gen_cache(src)


class TransformerDecoderLayer(_Block):
    """Self-attention, attention to an encoder's result, and a dense part."""

    _attentions = ("self_attn", "cross_attn")

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        cache: Any = None,
    ) -> Any:
        own, fixed = cache or (None, None)
        tgt, grown = self._branch(1, tgt, lambda x: self.self_attn(x, x, x, tgt_mask, own))
        tgt, _ = self._branch(
            2, tgt, lambda x: self.cross_attn(x, memory, memory, memory_mask, fixed)
        )
        tgt, _ = self._branch(3, tgt, self._dense)
        return tgt if cache is None else (tgt, (grown, fixed))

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
        grown = []
        for depth, layer in enumerate(self.layers):
            if caches is None:
                x = layer(x, *args, **masks)
            else:
                x, cache = layer(x, *args, **masks, cache=caches[depth])
                grown.append(cache)
        x = x if self.norm is None else self.norm(x)
        return x if caches is None else (x, grown)


class TransformerEncoder(_Stack):
    """A stack of encoder layers, and perhaps a last norm."""

    def __init__(self, encoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(encoder_layer, num_layers, norm)

    def forward(self, src: Tensor, src_mask: Mask = None, cache: Any = None) -> Any:
        return self._run(src, cache, src_mask=as_bias(src_mask, src.dtype))

    def gen_cache(self, src: Tensor) -> list[Any]:
        return [layer.gen_cache(src) for layer in self.layers]


class TransformerDecoder(_Stack):
    """A stack of decoder layers, and perhaps a last norm."""

    def __init__(self, decoder_layer: Layer, num_layers: int, norm: Layer | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
        cache: Any = None,
    ) -> Any:
        tgt_mask, memory_mask = as_bias(tgt_mask, tgt.dtype), as_bias(memory_mask, tgt.dtype)
        return self._run(tgt, cache, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def gen_cache(self, memory: Tensor, do_zip: bool = False) -> list[Any]:
        """A pair of caches for each layer or, with `do_zip`, a pair of tuples of them."""
        caches = [layer.gen_cache(memory) for layer in self.layers]
        return list(zip(*caches)) if do_zip else caches


def _selected(given: Any, *parts: int) -> Any:
    """From a list of one to three attributes, those for these parts of a decoder layer."""
    if not isinstance(given, (list, tuple)):
        return given
    if not 1 <= len(given) <= 3:
        raise ArgumentError(f"expected 1 to 3 parameter attributes, not {len(given)}")
    return [(given[0], given[len(given) == 3], given[-1])[part] for part in parts]


class Transformer(Layer):
    """An encoder and a decoder, each with a last norm."""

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
            attrs = _selected(weight_attr, *parts), _selected(bias_attr, *parts)
            first = block(d_model, nhead, dim_feedforward, *options, *attrs)
            return stack(first, depth, LayerNorm(d_model))

        encoder = TransformerEncoder, TransformerEncoderLayer, num_encoder_layers, 0, 2
        decoder = TransformerDecoder, TransformerDecoderLayer, num_decoder_layers, 0, 1, 2
        self.encoder = build(*encoder) if custom_encoder is None else custom_encoder
        self.decoder = build(*decoder) if custom_decoder is None else custom_decoder

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Mask = None,
        tgt_mask: Mask = None,
        memory_mask: Mask = None,
    ) -> Any:
        memory = self.encoder(src, src_mask=as_bias(src_mask, src.dtype))
        tgt_mask, memory_mask = as_bias(tgt_mask, tgt.dtype), as_bias(memory_mask, tgt.dtype)
        return self.decoder(tgt, memory, tgt_mask=tgt_mask, memory_mask=memory_mask)

    def generate_square_subsequent_mask(self, length: Any) -> Any:
        """A float mask that hides the later positions from each."""
        return full([length, length], -float("inf"), default_float()).triu(1)
