"""Two prompts, of which the shorter is padded on the left."""

import numpy as np

IDS = np.array([[5, 9, 33, 7, 100], [0, 0, 17, 4, 61]])
MASK = (IDS > 0).astype("int64")
INPUTS = {"input_ids": IDS, "attention_mask": MASK, "position_ids": (MASK.cumsum(1) - 1).clip(0)}
FAMILIES = "Llama", "GPT"
NEW_TOKENS = 8
