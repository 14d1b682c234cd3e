"""Tiny models of PaddleNLP, whose weights are the same under either framework."""

import numpy as np
from paddlenlp import transformers

VOCABULARY = 128
SIZES = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": 64,
}
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def model(family, head, **settings):
    config = getattr(transformers, f"{family}Config")(**SIZES | settings)
    built, rng = getattr(transformers, family + head)(config), np.random.default_rng(0)
    for _, weight in sorted(built.named_parameters()):
        if weight.ndim > 1:
            weight.set_value(0.2 * rng.standard_normal(weight.shape, np.float32))
    return built
