"""Attention and transformers."""

import numpy as np

from tests.helpers import normal

ARRAYS = {
    "q": normal(2, 3, 4, 2),
    "kv": normal(2, 5, 2, 2, seed=1),
    "memory": normal(2, 2, 4, seed=2),
    "past": normal(2, 2, 1, 2, seed=3),
    "seen": np.tril(np.ones((3, 3), bool)),
    "shift": normal(2, 1, 3, 5, seed=4),
}
LINES = """
F.scaled_dot_product_attention(q, kv, kv * 2, shift, 0.5, training=False); F.scaled_dot_product_attention(q, kv, kv, is_causal=True, scale=0.3)
F.scaled_dot_product_attention(q[0], q[1], q[1], seen, enable_gqa=False); F.scaled_dot_product_attention(q[:0], q[:0], q[:0])
nn.MultiHeadAttention(4, 2, need_weights=True) <- x, attn_mask=seen
nn.MultiHeadAttention(4, 1, 0.5, 2, 3, bias_attr=False).eval() <- x, x[..., :2], x[..., 1:], seen.astype("int64")
nn.MultiHeadAttention(4, 2) <- x, attn_mask=c.astype("float64"), cache=layer.gen_cache(past, past * 2)
nn.MultiHeadAttention(4, 2, need_weights=True) <- x, cache=layer.gen_cache(memory, memory, layer.StaticCache)
nn.TransformerEncoderLayer(4, 2, 3, 0, "gelu", normalize_before=True, bias_attr=[False, None], layer_norm_eps=0.001) <- x, seen
nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 3), 2, nn.LayerNorm(4)).eval().to(dtype="float64") <- x.double(), cache=layer.gen_cache(x.double())
nn.TransformerDecoder(nn.TransformerDecoderLayer(4, 2, 3, 0), 1) <- x, memory, seen, seen[:, :2], layer.gen_cache(memory)
nn.Transformer(4, 2, 1, 1, 3, 0, bias_attr=[None, False]) <- memory, x, None, layer.generate_square_subsequent_mask(3)
[raises] nn.MultiHeadAttention(4, 3); F.scaled_dot_product_attention(q, kv, kv, enable_gqa=False); nn.TransformerEncoderLayer(4, 2, 3, bias_attr=[None])
"""
