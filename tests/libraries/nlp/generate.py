"""A user's script for PaddleNLP's `generate`: `generate.py [REPEATS]`.

A tiny Llama and a tiny GPT continue the prompts in each way. They are then exported with their loop
or, with REPEATS, search greedily so many times against the clock.
"""

import json
import sys
import timeit
from functools import partial
from pathlib import Path

import paddle
import prompts
import tiny

SETTINGS = {"Llama": {"num_key_value_heads": 2}, "GPT": {}}
TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
STRATEGIES = {
    "greedy_search": {},
    "beam_search": {"num_beams": 3, "repetition_penalty": 1.2},
    "sampling": {"top_k": 5, "top_p": 0.9, "temperature": 0.8},
}


def generate(model, strategy):
    inputs = {name: paddle.to_tensor(array) for name, array in prompts.INPUTS.items()}
    options = STRATEGIES[strategy] | {"max_new_tokens": prompts.NEW_TOKENS}
    tokens, scores = model.generate(**inputs, decode_strategy=strategy, **options)
    return {"tokens": tokens.tolist(), "scores": scores.tolist()}


paddle.seed(0)
report = {}
for family in prompts.FAMILIES:
    model = tiny.model(family, "ForCausalLM", **SETTINGS[family], **TOKENS)
    model.eval()
    report[family] = {strategy: generate(model, strategy) for strategy in STRATEGIES}
    if sys.argv[1:]:
        call = partial(generate, model, "greedy_search")
        report[family]["times"] = timeit.repeat(call, number=1, repeat=int(sys.argv[1]))
    else:  # Paddle samples by `top_p` only on a GPU.
        model.to_static(f"{family}/model", {"use_top_p": False, "dtype": "float32"})
Path("generate.json").write_text(json.dumps(report))
